//! What the ordering network sees of a position.

use super::board::{Board, beside, fill_down, fill_up};

pub(super) const PLANES: usize = 6;

/// Sets of squares, on a board stretched to eight ranks.
pub(super) type Inputs = [u64; PLANES];

/// Each side's pawns, then the relations between them that a small network is slow to find.
#[inline]
pub(super) fn inputs(board: &Board) -> Inputs {
    let near_half = (1 << (32 - board.unused_bits / 16 * 8)) - 1;
    let stretched = |set: u64| set & near_half | (set & !near_half) << board.unused_bits;
    let [own, other] = [board.own, board.other].map(stretched);
    // The goal ranks are empty while the game lasts, so they can carry other things.
    let en_passant = board.en_passant << (16 + board.unused_bits);
    let height = 1 << (board.unused_bits / 8);
    let own_passers = own & !fill_down((other | beside(other)) >> 8);
    let other_passers = other & !fill_up((own | beside(own)) << 8);
    let (blocked, attacked) = (own & other >> 8, own & beside(other) >> 8);
    [own | en_passant, other | height, own_passers, other_passers, blocked, attacked]
}
