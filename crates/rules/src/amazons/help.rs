//! Help for players of Amazons.

use super::{Amazons, Position, ends};
use crate::bits::Grid;
use crate::help::why_no_piece_moves;
use crate::{Help, Move, Seat, Square, moves};

impl<B: Grid> Help<Position<B>> for Amazons<B> {
    fn rules_in_brief(&self) -> &'static str {
        "Slide an amazon like a chess queen, then shoot an arrow from there in the same way: \
         c1-c2(d3), or c1 c2 d3. The last to move wins."
    }

    fn side(&self, _: &Position<B>, seat: Seat) -> &'static str {
        ["W", "B"][seat]
    }

    fn why_illegal(&self, position: &Position<B>, text: &str) -> Option<String> {
        let origin = |legal: Move| B::square(ends(legal.first())[0]);
        let is_empty = |square: Square| position.empty().has(square.index(B::STRIDE));
        let has_move = |from| moves::legal(self, position).into_iter().any(|m| origin(m) == from);
        why_no_piece_moves(text, self.size(), is_empty, has_move)
    }
}
