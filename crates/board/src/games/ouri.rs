//! A position of Ouri, looked up in the endgame tables.

use std::fmt::{self, Display};
use std::path::Path;

use serde::Serialize;

use crate::Position;
use crate::wording::{self, signed};
use torneio_rules::ouri::{Houses, MAJORITY, Ouri};
use torneio_rules::{Game, GameState, InputError, Seat, State, Step};
use torneio_search::games::ouri::tables::{Folder, Value};

/// The state as one of Ouri, the only game that has tables.
pub fn as_ouri(state: &dyn State) -> Result<&GameState<Ouri>, InputError> {
    state.downcast().ok_or_else(|| InputError::new("only `ouri` has endgame tables"))
}

/// The value of a position and of each move, as JSON or for people.
#[derive(Serialize)]
pub struct Probed {
    game: String,
    position: String,
    floor: i32,
    ceiling: i32,
    /// Whether the position has no history, so that the values are sure to hold.
    fresh: bool,
    best: Option<String>,
    moves: Vec<ProbedMove>,
    /// Why the values may not be those of the game in hand.
    #[serde(skip)]
    pub warning: Option<&'static str>,
}

#[derive(Serialize)]
struct ProbedMove {
    #[serde(rename = "move")]
    played: String,
    captured: u32,
    floor: i32,
    ceiling: i32,
}

impl Probed {
    /// Looks a position up in the tables of `directory`.
    pub fn new(root: &Position, directory: &Path) -> Result<Probed, InputError> {
        let state = as_ouri(&*root.state)?;
        let houses = Self::houses(state, root.record.position.as_deref());
        let mut probe = Folder::open(*state.game(), directory)?.probe(houses)?;
        let warning = if state.outcome().is_some() {
            (probe.best, probe.moves) = (None, Vec::new());
            Some("the game is over")
        } else {
            (!state.position().is_fresh())
                .then_some("these values ignore the moves since the last capture; `solve` does not")
        };
        let notation = |step: Step| state.notation(step.into());
        let moves = probe.moves.iter().map(|&(step, captured, Value { floor, ceiling })| {
            ProbedMove { played: notation(step), captured, floor, ceiling }
        });
        Ok(Probed {
            game: root.game.spec.full.clone(),
            position: state.position_text(),
            floor: probe.value.floor,
            ceiling: probe.value.ceiling,
            fresh: state.position().is_fresh(),
            best: probe.best.map(notation),
            moves: moves.collect(),
            warning,
        })
    }

    /// The houses to look up. Reading a position with no move collects its rows at once, but the
    /// user asked about the seeds as they were written.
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
        write!(out, "\n\n{}\n\nBest: {best}", wording::table(1, std::iter::once(head).chain(rows)))
    }
}
