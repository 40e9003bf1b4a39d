//! A run's game as the viewer of a page takes it.

use serde::Serialize;
use torneio_board::web::{Look, Replay};
use torneio_rules::InputError;
use torneio_search::Ruleset;

use super::{Figures, Played};
use crate::openings::origin;

/// A stored game, played again. Its JSON is the `Game` of the board's `types.d.ts`.
#[derive(Serialize)]
pub(crate) struct ShownGame {
    id: u64,
    opening: u64,
    /// The agents' places in the run's list.
    seats: [usize; 2],
    winner: &'static str,
    ending: &'static str,
    /// The moves of the opening, which no agent chose.
    given: usize,
    #[serde(skip_serializing_if = "String::is_empty")]
    position: String,
    /// For each move after the opening, what its agent took the position to be worth.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    values: Vec<Option<f64>>,
    #[serde(flatten)]
    replay: Replay,
}

impl ShownGame {
    pub fn new(rules: &Ruleset, look: &Look, played: &Played) -> Result<ShownGame, InputError> {
        let Played { game, position, moves, figures, .. } = played;
        let mut state = origin(rules, position)?;
        let figures = Figures::read(figures).unwrap_or_default();
        let rounded = |value: f64| (100.0 * value).round() / 100.0;
        Ok(ShownGame {
            id: game.fixture.id(),
            opening: game.fixture.opening,
            seats: game.fixture.seats,
            winner: game.outcome.name(),
            ending: game.ending.name(),
            given: played.course().length().saturating_sub(game.chosen_moves()),
            position: position.clone(),
            values: figures.iter().map(|of_move| of_move.value.map(rounded)).collect(),
            replay: look.replay(&mut *state, moves.split_whitespace()),
        })
    }
}
