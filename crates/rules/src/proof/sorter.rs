//! The order in which a proof answers the opponent's moves.

use crate::{Move, State};

/// Puts legal moves in byte order of their notation, in buffers that last from call to call.
#[derive(Default)]
pub(super) struct Sorter {
    text: String,
    moves: Vec<(std::ops::Range<usize>, Move)>,
}

impl Sorter {
    pub fn sorted(&mut self, state: &dyn State) -> impl DoubleEndedIterator<Item = Move> {
        self.text.clear();
        for legal in state.legal_moves() {
            let start = self.text.len();
            state.write_move(legal, &mut self.text);
            self.moves.push((start..self.text.len(), legal));
        }
        self.moves.sort_by_key(|(span, _)| &self.text.as_bytes()[span.clone()]);
        self.moves.drain(..).map(|(_, legal)| legal)
    }
}
