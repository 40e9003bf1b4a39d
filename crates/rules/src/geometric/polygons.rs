//! The triangles and squares that a move completes.
//!
//! Sides hold no pieces, so each corner next to the moved piece is the nearest piece of a suitable
//! kind in its direction. Comparing all eight distances at once rules out most moves.

use super::drawing::{SQUARES, TRIANGLES};
use super::figure::{Figure, Landing};
use super::geometry::{Direction, nearest, offset, path};
use super::pieces::{Kind, Pieces};
use crate::bits::Bits;

/// The lowest bit of every byte. Byte `d` of a word belongs to direction `d`.
const BYTES: u64 = 0x0101_0101_0101_0101;

/// The bytes of the diagonal directions.
const DIAGONALS: u64 = 0xff00_ff00_ff00_ff00;

/// Calls `found` with each polygon that qualifies through the moved piece, and its points.
#[inline]
pub(super) fn find(landing: &Landing, kind: Kind, found: &mut impl FnMut(Figure, u32)) {
    let view = View::new(landing, partners(landing.pieces, kind));
    let steps = view.steps;
    // The hypotenuse over diagonal legs has twice their steps.
    let doubled = steps + (steps & DIAGONALS);
    // In each direction's byte: an acute corner over upright legs, the same over diagonal legs,
    // and a right angle.
    let pairs = alike(steps, 1) | alike(doubled, 1) << 1 | alike(steps, 2) << 2;
    for pair in pairs.members() {
        match pair % 8 {
            2 => view.right_corner(pair / 8, found),
            legs => view.acute_corner(pair / 8, legs == 1, found),
        }
    }
}

/// The pieces that can share a side with one of `kind`, without both having to draw it.
#[inline]
fn partners(pieces: &Pieces, kind: Kind) -> u128 {
    pieces.up_to(match kind {
        Kind::Point => Kind::Quadrilateral,
        Kind::Axis | Kind::Cross => Kind::AcuteAngle,
        Kind::RightAngle | Kind::AcuteAngle => Kind::Cross,
        Kind::Triangle | Kind::Quadrilateral | Kind::Round => Kind::Point,
    })
}

/// A 1 in each byte that is not zero and equals the one `turn` further on. All are below 128.
#[inline]
fn alike(bytes: u64, turn: u32) -> u64 {
    let nonzero = |bytes: u64| (bytes + 127 * BYTES) >> 7 & BYTES;
    nonzero(bytes) & !nonzero(bytes ^ bytes.rotate_right(8 * turn))
}

/// The moved piece's nearest partners, whether or not other pieces are in the way.
struct View<'a> {
    landing: &'a Landing<'a>,
    /// A byte for each direction: the steps to the partner, or zero if there is none.
    steps: u64,
}

impl<'a> View<'a> {
    #[inline]
    fn new(landing: &'a Landing, partners: u128) -> View<'a> {
        let square = landing.square;
        let steps = (0..8).fold(0, |steps, direction| {
            let bits = nearest(square, direction, partners).abs_diff(square) as u8;
            let distance = bits / offset(direction).unsigned_abs() as u8;
            steps | u64::from(distance) << (8 * direction)
        });
        View { landing, steps }
    }

    /// The square of the nearest partner in a direction that has one.
    #[inline]
    fn partner(&self, direction: Direction) -> u32 {
        let steps = self.steps.rotate_right(8 * direction) as u8;
        self.landing.square.wrapping_add_signed(i32::from(steps) * offset(direction))
    }

    /// Tries the triangle and the square whose sides leave the moved piece in `direction` and a
    /// quarter turn further on.
    #[inline]
    fn right_corner(&self, direction: Direction, found: &mut impl FnMut(Figure, u32)) {
        let Landing { pieces, square, .. } = *self.landing;
        let (next, last) = (self.partner(direction), self.partner(direction + 2));
        let diagonal = direction as usize % 2;
        let corners = [square, next, last];
        let legs_clear =
            || self.sees(square, next, direction) & self.sees(square, last, direction + 2);
        if TRIANGLES[diagonal].is_drawn(pieces, corners) & self.colours_allow(corners)
            && legs_clear() & self.sees(next, last, direction + 3)
        {
            found(Figure::triangle(corners), 1);
        }
        // A corner off the board may wrap round to some square, but not to one in these directions.
        let far = (next + last).wrapping_sub(square) % 128;
        let corners = [square, next, far, last];
        if self.sees(next, far, direction + 2) & self.sees(last, far, direction)
            && SQUARES[diagonal].is_drawn(pieces, corners) & self.colours_allow(corners)
            && legs_clear()
        {
            found(Figure::square(corners), 2);
        }
    }

    /// Tries the triangle whose sides leave the moved piece in `direction` and the next one.
    #[inline]
    fn acute_corner(
        &self,
        direction: Direction,
        diagonal_legs: bool,
        found: &mut impl FnMut(Figure, u32),
    ) {
        let Landing { pieces, square, .. } = *self.landing;
        let (next, last) = (self.partner(direction), self.partner(direction + 1));
        let leg_first = (direction % 2 == 1) == diagonal_legs;
        let corners = if leg_first { [next, last, square] } else { [last, square, next] };
        if TRIANGLES[usize::from(diagonal_legs)].is_drawn(pieces, corners)
            & self.colours_allow(corners)
            && self.sees(square, next, direction)
            && self.sees(square, last, direction + 1)
            && self.sees(next, last, direction + 3 - u32::from(leg_first))
        {
            found(Figure::triangle(corners), 1);
        }
    }

    /// Whether `to` holds the first piece in `direction` from `from`.
    #[inline]
    fn sees(&self, from: u32, to: u32, direction: Direction) -> bool {
        path(from, to, direction) & self.landing.pieces.occupied() == u128::bit(to)
    }

    #[inline]
    fn colours_allow<const N: usize>(&self, corners: [u32; N]) -> bool {
        self.landing.colours_allow(u128::of(corners), N as u32)
    }
}
