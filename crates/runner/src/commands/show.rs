//! `torneio show`.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde::Serialize;

use super::Context;
use super::position::{Position, PositionArgs};
use crate::console::output::counted;
use crate::drawing::{self, Figure};
use crate::files::Kind;
use crate::rules::{Diagram, Outcome, Seat, State};

const EXAMPLES: &str = "\
Examples:
  torneio show hex:size=5 --moves \"c3 swap b4\"
  torneio show pawns --position \".../ppp/.../PPP/... w -\" --json
  torneio show --record game.sgf --svg game.svg";

/// Draw a position and list its legal moves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Draw the board in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

#[derive(Serialize)]
struct Shown {
    game: String,
    position: String,
    to_move: Option<&'static str>,
    legal: Vec<String>,
    winner: Option<&'static str>,
    score: Option<[u32; 2]>,
    record: Option<Recorded>,
    svg: Option<String>,
    #[serde(skip)]
    diagram: Diagram,
}

/// What a record says, which the board need not show: a player may have resigned.
#[derive(Serialize)]
struct Recorded {
    moves: Vec<String>,
    players: Option<[String; 2]>,
    result: Option<&'static str>,
    ending: Option<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let (Position { game, state }, record) =
            self.position.load_with_record(&context.registry)?;
        if let Some(path) = &self.svg {
            let drawn = drawing::svg(&[figure(&game.spec.short, &*state)]);
            let target = context.guard(self.position.inputs()).target(path, Kind::Picture)?;
            let written = target.write(|out| out.write_all(drawn.as_bytes()));
            written.with_context(|| format!("cannot write {}", path.display()))?;
        }
        context.print(&Shown {
            game: game.spec.full,
            position: state.position_text(),
            to_move: state.to_move().map(Seat::name),
            legal: state.legal_moves().into_iter().map(|legal| state.notation(legal)).collect(),
            winner: state.outcome().map(Outcome::name),
            score: state.score(),
            record: self.position.has_record().then(|| Recorded {
                moves: record.moves,
                players: record.players,
                result: record.result.map(Outcome::name),
                ending: record.ending,
            }),
            svg: self.svg.map(|path| path.display().to_string()),
            diagram: state.diagram(),
        })
    }
}

fn figure(game: &str, state: &dyn State) -> Figure {
    let mut notes = Vec::new();
    notes.extend(
        state.score().map(|[first, second]| format!("Score: first {first}, second {second}")),
    );
    notes.extend(state.to_move().map(|mover| format!("To move: {mover}")));
    notes.extend(state.outcome().map(|winner| format!("Winner: {winner}")));
    Figure { title: game.to_owned(), notes, ..Figure::new(state.diagram()) }
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_LISTED: usize = 60;
        const LIST_WIDTH: usize = 70;
        write!(f, "{}\n\ngame      {}\nposition  {}", self.diagram, self.game, self.position)?;
        if let Some(Recorded { players: Some([first, second]), .. }) = &self.record {
            write!(f, "\nplayers   {first} (first), {second} (second)")?;
        }
        if let Some(Recorded { result: Some(result), ending, .. }) = &self.record {
            let ending = ending.as_ref().map(|how| format!(" ({how})")).unwrap_or_default();
            let verb = if *result == "draw" { "" } else { " won" };
            write!(f, "\nrecorded  {result}{verb}{ending}")?;
        }
        if let Some(svg) = &self.svg {
            write!(f, "\ndrawn in  {svg}")?;
        }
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
