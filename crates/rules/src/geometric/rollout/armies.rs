//! The pieces of a rollout, numbered so that each can be followed from square to square.

use std::ops::Range;

use super::place::Place;
use crate::Seat;
use crate::bits::Bits;
use crate::geometric::Position;
use crate::geometric::pieces::Kind;

/// The most pieces that one seat may have.
pub(super) const MAX_ARMY: usize = 16;

/// The most pieces that both may have.
pub(super) const MAX_PIECES: usize = 2 * MAX_ARMY;

/// A set of pieces, with a bit for each number. It yields the numbers, lowest first.
#[derive(Clone, Copy, Default)]
pub(super) struct Squad(u32);

impl Squad {
    #[inline(always)]
    pub fn and(self, other: Squad) -> Squad {
        Squad(self.0 & other.0)
    }
}

impl Iterator for Squad {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lowest = std::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lowest as usize)
    }
}

/// Both seats' pieces, numbered in the order of their kinds. That makes loops over pieces run alike
/// in every rollout, so the processor predicts them.
pub(super) struct Armies {
    count: usize,
    seats: [Seat; MAX_PIECES],
    kinds: [Kind; MAX_PIECES],
    /// By piece, where it began.
    starts: [Place; MAX_PIECES],
    by_seat: [Squad; 2],
    by_kind: [Squad; Kind::ALL.len()],
}

impl Armies {
    /// Whether the seats have equally many pieces, and at most [`MAX_ARMY`] each.
    #[inline]
    pub fn fit(position: &Position) -> bool {
        let [first, second] = Seat::BOTH.map(|seat| position.pieces(seat).count());
        first == second && first as usize <= MAX_ARMY
    }

    #[inline(always)]
    pub fn of(position: &Position) -> Armies {
        let mut armies = Armies {
            count: 0,
            seats: [Seat::First; MAX_PIECES],
            kinds: [Kind::Point; MAX_PIECES],
            starts: [Place(0); MAX_PIECES],
            by_seat: Default::default(),
            by_kind: Default::default(),
        };
        for kind in Kind::ALL {
            for square in position.of_kind(kind).members() {
                let piece = armies.count;
                let seat = Seat::BOTH[usize::from(position.pieces(Seat::Second).has(square))];
                (armies.seats[piece], armies.kinds[piece]) = (seat, kind);
                armies.starts[piece] = Place::of(square);
                armies.by_seat[seat].0 |= 1 << piece;
                armies.by_kind[kind as usize].0 |= 1 << piece;
                armies.count += 1;
            }
        }
        armies
    }

    #[inline(always)]
    pub fn all(&self) -> Range<usize> {
        0..self.count.min(MAX_PIECES)
    }

    #[inline(always)]
    pub fn seat(&self, piece: usize) -> Seat {
        self.seats[piece]
    }

    #[inline(always)]
    pub fn of_seat(&self, seat: Seat) -> Squad {
        self.by_seat[seat]
    }

    /// The pieces whose kinds have their [flags](Kind::flag) in `kinds`.
    #[inline(always)]
    pub fn of_kinds(&self, kinds: u8) -> Squad {
        let of_kind = |kind: usize| self.by_kind[kind].0 * u32::from(kinds >> kind & 1);
        Squad((0..Kind::ALL.len()).map(of_kind).sum())
    }

    #[inline(always)]
    pub fn kind(&self, piece: usize) -> Kind {
        self.kinds[piece]
    }

    #[inline(always)]
    pub fn start(&self, piece: usize) -> Place {
        self.starts[piece]
    }
}
