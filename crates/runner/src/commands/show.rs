//! `torneio show`.

use std::path::PathBuf;

use anyhow::Result;

use crate::arguments::PositionArgs;
use crate::context::Context;
use torneio_arena::files::Kind;
use torneio_board::drawing;

const EXAMPLES: &str = "\
Examples:
  torneio show hex:size=5 --moves \"c3 swap b4\"
  torneio show pawns --position \".../ppp/.../PPP/... w -\" --json
  torneio show --record game.sgf --svg game.svg";

/// Draw a position and list its legal moves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Draw the board in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let position = self.position.load(context)?;
        if let Some(path) = &self.svg {
            let target = context.guard(self.position.inputs()).target(path, Kind::Picture)?;
            target.write(drawing::svg(&[position.figure()]))?;
        }
        let mut description = position.describe(!self.position.inputs().is_empty());
        description.svg = self.svg.map(|path| path.display().to_string());
        context.print(&description)
    }
}
