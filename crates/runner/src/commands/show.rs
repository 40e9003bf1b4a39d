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
  torneio show --record game.sgf --svg game.svg
  torneio show --record games.txt --game-number 3 --save third.sgf";

/// Draw a position and list its legal moves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Draw the board in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write the game in this file: as SGF or OGN if its name ends so, or else as a text record
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let position = self.position.load(context)?;
        let guard = context.guard(self.position.inputs());
        // Neither file is written unless both can be.
        let mut files = Vec::new();
        if let Some(path) = &self.svg {
            files.push((guard.target(path, Kind::Picture)?, drawing::svg(&[position.figure()])));
        }
        if let Some(path) = &self.save {
            let mut record = position.record.clone();
            record.result = record.result.or(position.state.outcome());
            files.push((guard.target(path, Kind::Record)?, record.text_for(path)?));
        }
        files.into_iter().try_for_each(|(target, text)| target.write(text))?;
        let mut description = position.describe(!self.position.inputs().is_empty());
        description.svg = self.svg.map(|path| path.display().to_string());
        context.print(&description)
    }
}
