//! The circles that a move completes.
//!
//! Three Points include an opposite pair, so they lie at most four steps from the centre. No
//! circle that small passes through any square but its four on ranks and files, or on diagonals.

use super::figure::{Figure, Landing};
use super::geometry::{line, walk};
use super::pieces::Kind;
use crate::bits::Bits;

/// Calls `found` with each circle that qualifies through the moved piece, and its points.
#[inline]
pub(super) fn find(landing: &Landing, found: &mut impl FnMut(Figure, u32)) {
    let points = landing.pieces.of_kind(Kind::Point);
    for centre in landing.pieces.of_kind(Kind::Round).members() {
        for direction in 0..2 {
            let spokes = line(centre, direction) | line(centre, direction + 2);
            if (spokes & points).count() >= 3 {
                find_about(landing, centre, direction == 1, found);
            }
        }
    }
}

/// The four squares of a circle, some of which may be off the board.
#[inline]
pub(super) fn rim(centre: u32, diagonal: bool, steps: u32) -> [u32; 4] {
    [0, 2, 4, 6].map(|direction| walk(centre, direction + u32::from(diagonal), steps))
}

#[inline(never)]
fn find_about(landing: &Landing, centre: u32, diagonal: bool, found: &mut impl FnMut(Figure, u32)) {
    let points = landing.pieces.of_kind(Kind::Point);
    for steps in 1..=4 {
        let rim = u128::of(rim(centre, diagonal, steps)) & landing.pieces.occupied();
        let (count, circle) = (rim.count(), rim | u128::bit(centre));
        if count >= 3
            && rim & points == rim
            && circle.has(landing.square)
            && landing.colours_allow(circle, count + 1)
        {
            found(Figure::circle(centre, diagonal, steps, count), 2);
        }
    }
}
