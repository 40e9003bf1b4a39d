//! Help for players of Pawns.

use super::{Pawns, Position, ends};
use crate::bits::{Bits, Grid};
use crate::help::why_no_piece_moves;
use crate::{Help, Move, Seat, Square, moves};

impl Help<Position> for Pawns {
    fn rules_in_brief(&self) -> &'static str {
        "Pawns step forward, by two from home, and capture diagonally or en passant: a2a3. \
         Reach the far rank, or leave your opponent no move."
    }

    fn side(&self, _: &Position, seat: Seat) -> &'static str {
        ["P, moving up", "p, moving down"][seat]
    }

    fn why_illegal(&self, position: &Position, text: &str) -> Option<String> {
        let pawns = position.pawns(Seat::First) | position.pawns(Seat::Second);
        let origin = |legal: Move| u64::square(ends(position.mover, legal.first())[0]);
        let is_empty = |square: Square| !pawns.has(square.index(u64::STRIDE));
        let has_move = |from| moves::legal(self, position).into_iter().any(|m| origin(m) == from);
        why_no_piece_moves(text, self.size(), is_empty, has_move)
    }
}
