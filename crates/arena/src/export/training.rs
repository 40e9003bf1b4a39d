//! A game as JSON Lines, with one object for each move.

use serde::Serialize;

use super::{NOT_LEGAL, Row};
use crate::folder::RowError;
use crate::results::Figures;

#[derive(Serialize)]
struct Example<'a> {
    id: u64,
    game: &'a str,
    ply: usize,
    /// Before the move.
    position: String,
    to_move: &'static str,
    agent: &'a str,
    #[serde(rename = "move")]
    played: &'a str,
    opening: bool,
    /// The mover's: 1, 0 or -1.
    result: i32,
    ending: &'static str,
    forfeit: bool,
    #[serde(flatten)]
    figures: Option<&'a Figures<'a>>,
}

const DAMAGED: RowError = RowError::fault("has figures that do not fit its moves");

pub(super) fn write(row: &Row, out: &mut Vec<u8>) -> Result<(), RowError> {
    let mut figures = Figures::read(row.figures).ok_or(DAMAGED)?;
    let opening = opening_length(row, figures.len()).ok_or(DAMAGED)?;
    let (game, mut state) = (&row.game, row.origin()?);
    for (ply, &played) in row.moves.iter().enumerate() {
        let seat = state.to_move().ok_or(NOT_LEGAL)?;
        let mut own = ply.checked_sub(opening).and_then(|chosen| figures.get_mut(chosen));
        own.iter_mut().for_each(|figures| figures.reconcile(played));
        let example = Example {
            id: game.fixture.id(),
            game: &row.rules.spec.full,
            ply,
            position: state.position_text(),
            to_move: seat.name(),
            agent: &row.design.agents[game.fixture.seats[seat]].name,
            played,
            opening: ply < opening,
            result: game.outcome.sign(seat),
            ending: game.ending.name(),
            forfeit: row.is_forfeit(),
            figures: own.as_deref(),
        };
        state.play_text(played).or(Err(NOT_LEGAL))?;
        serde_json::to_writer(&mut *out, &example).expect("an example is plain data");
        out.push(b'\n');
    }
    Ok(())
}

/// The moves that no agent chose. Level openings and those of a file differ in length, so theirs
/// is what the agents' own moves leave.
fn opening_length(row: &Row, with_figures: usize) -> Option<usize> {
    let openings = &row.design.games[row.game.fixture.game].openings;
    let chosen = if row.design.figures {
        with_figures
    } else if openings.file.is_none() && !openings.level {
        return usize::try_from(openings.plies).ok();
    } else {
        row.game.chosen_moves()
    };
    row.moves.len().checked_sub(chosen)
}
