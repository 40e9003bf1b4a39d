//! What stands on each square.

use crate::Seat;
use crate::bits::Bits;

/// A piece, apart from its colour. The kinds are ordered by the sides that they draw, with the
/// Round, which is never a corner, last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Point,
    Axis,
    Cross,
    RightAngle,
    AcuteAngle,
    Triangle,
    Quadrilateral,
    Round,
}

impl Kind {
    /// Every kind, at the index of its number.
    pub const ALL: [Kind; 8] = [
        Kind::Point,
        Kind::Axis,
        Kind::Cross,
        Kind::RightAngle,
        Kind::AcuteAngle,
        Kind::Triangle,
        Kind::Quadrilateral,
        Kind::Round,
    ];

    /// This kind's bit in a set of kinds.
    #[inline(always)]
    pub const fn flag(self) -> u8 {
        1 << self as u8
    }
}

/// The pieces on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pieces {
    by_seat: [u128; 2],
    /// Plane `i` holds bit `i` of each piece's kind, and zero on empty squares.
    planes: [u128; 3],
}

impl Pieces {
    /// The pieces on the squares of each seat, with the kinds that `by_kind` gives those squares.
    #[inline(always)]
    pub fn new(by_seat: [u128; 2], by_kind: [u128; 8]) -> Pieces {
        let [_, a, b, c, d, e, f, g] = by_kind;
        Pieces { by_seat, planes: [a | c | e | g, b | c | f | g, d | e | f | g] }
    }

    /// Puts a piece on an empty square.
    pub fn put(&mut self, square: u32, seat: Seat, kind: Kind) {
        self.flip(u128::bit(square), seat, kind);
    }

    /// Moves a piece of `seat` to an empty square, and returns its kind.
    #[inline]
    pub fn shift(&mut self, seat: Seat, from: u32, to: u32) -> Kind {
        let kind = self.kind(from);
        self.flip(u128::bit(from) | u128::bit(to), seat, kind);
        kind
    }

    #[inline]
    fn flip(&mut self, squares: u128, seat: Seat, kind: Kind) {
        self.by_seat[seat] ^= squares;
        for (index, plane) in self.planes.iter_mut().enumerate() {
            *plane ^= squares & (kind as u128 >> index & 1).wrapping_neg();
        }
    }

    #[inline]
    pub fn of_seat(&self, seat: Seat) -> u128 {
        self.by_seat[seat]
    }

    #[inline]
    pub fn occupied(&self) -> u128 {
        self.by_seat[0] | self.by_seat[1]
    }

    /// The pieces of one kind, in both colours.
    #[inline]
    pub fn of_kind(&self, kind: Kind) -> u128 {
        self.planes.iter().enumerate().fold(self.occupied(), |found, (index, &plane)| {
            found & if kind as usize >> index & 1 == 1 { plane } else { !plane }
        })
    }

    /// The pieces whose kind is `last` or comes before it.
    #[inline]
    pub fn up_to(&self, last: Kind) -> u128 {
        // A comparison of binary numbers on every square at once, from the lowest bit up.
        let later = self.planes.iter().enumerate().fold(0, |later, (index, &plane)| {
            let last_has_zero = (last as u128 >> index & 1).wrapping_sub(1);
            (later & plane) | ((later | plane) & last_has_zero)
        });
        self.occupied() & !later
    }

    /// The kind of the piece on an occupied square.
    #[inline]
    pub fn kind(&self, square: u32) -> Kind {
        let bit = |plane: usize| usize::from(self.planes[plane].has(square)) << plane;
        Kind::ALL[bit(0) | bit(1) | bit(2)]
    }

    /// Bitboards that together tell every arrangement from every other.
    #[inline]
    pub fn bitboards(&self) -> [u128; 5] {
        let ([first, second], [low, middle, high]) = (self.by_seat, self.planes);
        [first, second, low, middle, high]
    }
}
