//! A game and its written record, kept in step.

use torneio_rules::{Move, State};

/// A game in progress, with its moves written down as they are played.
pub(crate) struct Line {
    state: Box<dyn State>,
    notation: String,
}

impl Line {
    pub fn new(state: Box<dyn State>) -> Line {
        Line { state, notation: String::with_capacity(512) }
    }

    pub fn state(&self) -> &dyn State {
        &*self.state
    }

    pub fn play(&mut self, legal: Move) {
        if !self.notation.is_empty() {
            self.notation.push(' ');
        }
        self.state.write_move(legal, &mut self.notation);
        self.state.play(legal);
    }

    /// The moves, joined by spaces.
    pub fn into_notation(self) -> String {
        self.notation
    }
}
