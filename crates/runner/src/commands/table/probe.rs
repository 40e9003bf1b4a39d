//! `torneio table probe`.

use std::path::Path;

use anyhow::Result;

use super::Context;
use crate::board::games::ouri::Probed;
use crate::commands::position::PositionArgs;
use crate::console::output;

const EXAMPLES: &str = "\
Examples:
  torneio table probe ouri --position 0-1-1-2-2-3-0-1-0-2-0-0-18-18-S
  torneio table probe --record game.txt --json";

/// Give the value of a position and of each move
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
}

impl Args {
    pub fn run(self, context: &Context, directory: &Path) -> Result<()> {
        let probed = Probed::new(&self.position.load(&context.registry)?, directory)?;
        output::warn(probed.warning);
        context.print(&probed)
    }
}
