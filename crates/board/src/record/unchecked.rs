//! What the reader of each format gives.

use std::fmt::Display;

use super::Record;
use torneio_rules::{InputError, State};
use torneio_search::Ruleset;

/// What a file says, before the rules have seen it.
#[derive(Default)]
pub(crate) struct Unchecked {
    /// Its `game` holds only the options that the file gives, and is empty if it names no game.
    pub record: Record,
    pub game_line: usize,
    pub position_line: usize,
    /// The line of each move.
    pub move_lines: Vec<usize>,
    /// The moves of the file that went into the position, which still count in messages.
    pub folded: usize,
    /// Whether the moves are words as people write them, which the game may have more to say of.
    pub is_list: bool,
    pub warnings: Vec<String>,
    /// The number of games in the file.
    pub games: usize,
}

impl Unchecked {
    /// Where the moves begin.
    pub fn start(&self, game: &Ruleset) -> Result<Box<dyn State>, InputError> {
        let Some(position) = &self.record.position else { return Ok(game.start()) };
        game.start_at(position)
            .map_err(|error| error.at(format_args!("line {}", self.position_line)))
    }

    pub fn warn(&mut self, line: usize, warning: impl Display) {
        self.warnings.push(format!("line {line}: {warning}"));
    }

    pub fn push(&mut self, line: usize, played: impl Into<String>) {
        self.record.moves.push(played.into());
        self.move_lines.push(line);
    }
}
