//! `torneio table probe`.

use std::fmt::{self, Display};
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::{Context, as_ouri};
use crate::commands::position::PositionArgs;
use crate::console::output;
use crate::rules::ouri::{Houses, MAJORITY, Ouri};
use crate::rules::{Game, GameState, Seat, State, Step};
use crate::search::games::ouri::tables::{Folder, Value};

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

#[derive(Serialize)]
struct Probed {
    game: String,
    position: String,
    floor: i32,
    ceiling: i32,
    /// Whether the position has no history, so that the values are sure to hold.
    fresh: bool,
    best: Option<String>,
    moves: Vec<ProbedMove>,
}

#[derive(Serialize)]
struct ProbedMove {
    #[serde(rename = "move")]
    played: String,
    captured: u32,
    floor: i32,
    ceiling: i32,
}

impl Args {
    pub fn run(self, context: &Context, directory: &Path) -> Result<()> {
        let (root, record) = self.position.load_with_record(&context.registry)?;
        let state = as_ouri(&*root.state)?;
        let houses = Self::houses(state, record.position.as_deref());
        let mut probe = Folder::open(*state.game(), directory)?.probe(houses)?;
        let is_over = state.outcome().is_some();
        if is_over {
            (probe.best, probe.moves) = (None, Vec::new());
            output::warn(["the game is over"]);
        } else if !state.position().is_fresh() {
            output::warn([
                "these values ignore the moves since the last capture; `solve` does not",
            ]);
        }
        let notation = |step: Step| state.notation(step.into());
        let moves = probe.moves.iter().map(|&(step, captured, Value { floor, ceiling })| {
            ProbedMove { played: notation(step), captured, floor, ceiling }
        });
        context.print(&Probed {
            game: root.game.spec.full.clone(),
            position: state.position_text(),
            floor: probe.value.floor,
            ceiling: probe.value.ceiling,
            fresh: state.position().is_fresh(),
            best: probe.best.map(notation),
            moves: moves.collect(),
        })
    }

    /// The houses to look up. Reading a position with no move collects its rows at once, but the
    /// user asked about the seeds as he wrote them.
    fn houses(state: &GameState<Ouri>, text: Option<&str>) -> Houses {
        let position = state.position();
        let written = text.filter(|_| state.moves().is_empty()).and_then(|text| {
            let counts = text.split('-').take(12).map(|field| field.trim().parse::<u8>().ok());
            counts.collect::<Option<Vec<u8>>>()?.try_into().ok().map(Houses::from_counts)
        });
        let has_majority = Seat::BOTH.iter().any(|&seat| position.store(seat) >= MAJORITY);
        match (written, state.game().mover(position)) {
            (Some(houses), Seat::First) => houses,
            (Some(houses), Seat::Second) => houses.turned(),
            // The odd seed of a split is nobody's.
            _ if state.outcome().is_some() && !has_majority => Houses { own: 0, other: 0 },
            _ => position.houses(),
        }
    }
}

fn range(floor: i32, ceiling: i32) -> String {
    let signed = |seeds: i32| if seeds == 0 { "0".to_owned() } else { format!("{seeds:+}") };
    match floor == ceiling {
        true => signed(floor),
        false => format!("{} to {}", signed(floor), signed(ceiling)),
    }
}

impl Display for Probed {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let value = range(self.floor, self.ceiling);
        write!(out, "{}\nValue for the mover, in seeds from the board: {value}", self.position)?;
        let Some(best) = &self.best else { return Ok(()) };
        let rows = self.moves.iter().map(|found| {
            [found.played.clone(), found.captured.to_string(), range(found.floor, found.ceiling)]
        });
        let head = ["move", "captures", "value"].map(str::to_owned);
        write!(out, "\n\n{}\n\nBest: {best}", output::table(1, std::iter::once(head).chain(rows)))
    }
}
