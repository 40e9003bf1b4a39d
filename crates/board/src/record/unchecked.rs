//! What the reader of each format gives.

use super::Record;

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
    pub warnings: Vec<String>,
}

impl Unchecked {
    pub fn push(&mut self, line: usize, played: impl Into<String>) {
        self.record.moves.push(played.into());
        self.move_lines.push(line);
    }
}
