//! A position as its mover sees it, so that no rule needs to know the colours.

use torneio_rules::bits::{Bits, Grid};
use torneio_rules::pawns::{Pawns, Position};
use torneio_rules::{Game, Seat};

const FIRST_RANK: u64 = 0xff;

/// The mover's pawns go up, and the opponent's down. The width is left out: a pawn changes file
/// only by capturing, so a file off the board is like any other empty file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Board {
    pub own: u64,
    pub other: u64,
    /// The square on which the mover can capture en passant, as a set.
    pub en_passant: u64,
    /// Eight for each rank fewer than eight.
    pub unused_bits: u32,
}

/// The squares one file to either side.
#[inline]
pub(super) fn beside(squares: u64) -> u64 {
    squares.east() | squares.west()
}

/// These squares and all above them.
#[inline]
pub(super) fn fill_up(squares: u64) -> u64 {
    [8, 16, 32].into_iter().fold(squares, |filled, bits| filled | filled << bits)
}

/// These squares and all below them.
#[inline]
pub(super) fn fill_down(squares: u64) -> u64 {
    [8, 16, 32].into_iter().fold(squares, |filled, bits| filled | filled >> bits)
}

impl Board {
    /// The rank that the opponent must reach.
    pub const OTHER_GOAL: u64 = FIRST_RANK;

    /// The rank that the mover's double steps pass over.
    pub const OWN_PASSED: u64 = FIRST_RANK << 16;

    #[inline]
    pub fn of(game: &Pawns, position: &Position) -> Board {
        let (mover, unused_bits) = (game.mover(position), 64 - 8 * game.size().height);
        let seen = |squares: u64| {
            let flipped = squares.swap_bytes() >> unused_bits;
            std::hint::select_unpredictable(mover == Seat::First, squares, flipped)
        };
        let [own, other] = [mover, mover.other()].map(|seat| seen(position.pawns(seat)));
        Board { own, other, en_passant: seen(position.en_passant()), unused_bits }
    }

    #[inline]
    pub fn own_goal(&self) -> u64 {
        FIRST_RANK << 56 >> self.unused_bits
    }

    #[inline]
    pub fn other_passed(&self) -> u64 {
        self.own_goal() >> 16
    }

    /// The same pawns with the opponent to move, and no capture en passant.
    #[inline]
    pub fn turned(&self) -> Board {
        let [own, other] = [self.other, self.own].map(|set| set.swap_bytes() >> self.unused_bits);
        Board { own, other, en_passant: 0, ..*self }
    }

    /// The squares that the mover can reach by each kind of step, in the order of the rules.
    #[inline]
    pub fn targets(&self) -> [u64; 4] {
        let (ahead, empty) = (self.own << 8, !(self.own | self.other));
        let prey = self.other | self.en_passant;
        let double = (ahead & empty & Self::OWN_PASSED) << 8 & empty;
        [ahead & empty, double, ahead.west() & prey, ahead.east() & prey]
    }

    /// What the opponent sees after a step.
    #[inline]
    pub fn after(&self, kind: usize, target: u32) -> Board {
        let to = u64::bit(target);
        let from = to >> [8, 16, 7, 9][kind];
        let other = self.other & !(to | (to & self.en_passant) >> 8);
        let en_passant = from << 8 & to >> 8 & beside(other) >> 8;
        let next = Board { own: self.own ^ from ^ to, other, ..*self }.turned();
        Board { en_passant: en_passant.swap_bytes() >> self.unused_bits, ..next }
    }
}
