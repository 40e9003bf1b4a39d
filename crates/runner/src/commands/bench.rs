//! `torneio bench`.

use anyhow::Result;
use torneio_arena::bench::Bench;

use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  torneio bench
  torneio bench --json";

/// Time fixed searches in every game, and print a signature of what this build plays
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        context.print(&Bench::run(context.arena.registry())?)
    }
}
