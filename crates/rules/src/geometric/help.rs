//! Help for players of Geometric Chess.

use super::geometry::SIZE;
use super::{Geometric, Position, ends};
use crate::bits::{Bits, Grid};
use crate::help::why_no_piece_moves;
use crate::{Help, Move, Seat, Square, moves};

impl Help<Position> for Geometric {
    fn rules_in_brief(&self) -> &'static str {
        "Slide a piece like a chess queen, with no jump or capture: b1-b5. Lines, triangles, \
         squares and circles of both colours score. Rounds go to the first to 5, 10 and 15 \
         points, and two rounds win."
    }

    fn side(&self, _: &Position, seat: Seat) -> &'static str {
        ["Red, in capitals", "Black, in small letters"][seat]
    }

    fn why_illegal(&self, position: &Position, text: &str) -> Option<String> {
        let pieces = position.pieces(Seat::First) | position.pieces(Seat::Second);
        let origin = |legal: Move| u128::square(ends(legal.first())[0]);
        let is_empty = |square: Square| !pieces.has(square.index(u128::STRIDE));
        let has_move = |from| moves::legal(self, position).into_iter().any(|m| origin(m) == from);
        why_no_piece_moves(text, SIZE, is_empty, has_move)
    }
}
