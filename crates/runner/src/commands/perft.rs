//! `torneio perft`.

use anyhow::Result;

use crate::arguments::PositionArgs;
use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  torneio perft amazons --depth 2
  torneio perft ouri --moves \"C f\" --depth 9 --json";

/// Count the move sequences of one length, to check the rules against another program's
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The length of the sequences, in whole moves
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=500))]
    depth: u32,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        context.print(&self.position.load(context)?.perft(self.depth)?)
    }
}
