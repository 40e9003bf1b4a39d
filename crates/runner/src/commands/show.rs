//! `torneio show`.

use std::fmt;

use anyhow::Result;
use serde::Serialize;

use super::Context;
use super::position::{Position, PositionArgs};
use crate::output::counted;
use crate::rules::{Diagram, Outcome, Seat};

const EXAMPLES: &str = "\
Examples:
  torneio show hex:size=5 --moves \"c3 swap b4\"
  torneio show pawns --position \".../ppp/.../PPP/... w -\" --json";

/// Draw a position and list its legal moves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
}

#[derive(Serialize)]
struct Shown {
    game: String,
    position: String,
    to_move: Option<&'static str>,
    legal: Vec<String>,
    winner: Option<&'static str>,
    score: Option<[u32; 2]>,
    #[serde(skip)]
    diagram: Diagram,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let Position { game, state } = self.position.load(&context.registry)?;
        context.print(&Shown {
            game: game.spec.full,
            position: state.position_text(),
            to_move: state.to_move().map(Seat::name),
            legal: state.legal_moves().into_iter().map(|legal| state.notation(legal)).collect(),
            winner: state.outcome().map(Outcome::name),
            score: state.score(),
            diagram: state.diagram(),
        })
    }
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_LISTED: usize = 60;
        const LIST_WIDTH: usize = 70;
        write!(f, "{}\n\ngame      {}\nposition  {}", self.diagram, self.game, self.position)?;
        if let Some([first, second]) = self.score {
            write!(f, "\nscore     first {first}, second {second}")?;
        }
        if let Some(winner) = self.winner {
            write!(f, "\nwinner    {winner}")?;
        }
        if let Some(mover) = self.to_move {
            let count = self.legal.len();
            write!(f, "\nto move   {mover}\nlegal     {}", counted(count as u64, "move"))?;
            let listed = &self.legal[..count.min(MOST_LISTED)];
            let widest = listed.iter().map(String::len).max().unwrap_or(0);
            for line in listed.chunks((LIST_WIDTH / (widest + 1)).max(1)) {
                write!(f, "\n          {}", line.join(" "))?;
            }
            if listed.len() < count {
                f.write_str("\n          … (--json lists them all)")?;
            }
        }
        Ok(())
    }
}
