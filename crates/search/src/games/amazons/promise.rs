//! A guess at how quickly a move can be proved to win. It steers the search and proves nothing.

use torneio_rules::bits::Grid;

use super::field::{Field, flood};
use crate::solve::Outlook;

/// How good a field is for the owner, who has just moved.
///
/// The weights were fitted to pick, among sibling moves on boards from 4x6 to 5x6, the winning
/// one with the smallest proof. That is why cramping the opponent counts for more than growing.
#[inline]
pub(super) fn promise<B: Grid>(field: Field<B>) -> i32 {
    let Field { own, other, empty } = field;
    let count = |set: B| set.count() as i32;
    let (own_range, other_range) = (flood(own, empty), flood(other, empty));
    let (own_liberties, other_liberties) = (own.dilated() & empty, other.dilated() & empty);

    // An amazon's first three slides matter most: with fewer, one move can shut her in.
    let (mut mobility, mut other_reach) = (0, B::EMPTY);
    for from in field.mobile().members() {
        mobility += 15 * count(B::queen_reach(from, empty)).min(3);
    }
    for from in field.turned().mobile().members() {
        let reach = B::queen_reach(from, empty);
        other_reach |= reach;
        mobility += 32 - 10 * count(reach) - 14 * count(reach).min(3);
    }

    let threatened = other_reach.dilated() & empty;
    let other_front = other & (own_range & other_range).dilated();
    let (east, north) = (other_range.east(), other_range << B::STRIDE);
    let neighbours = [east, north, north.east(), north.west()];
    let other_links: i32 = neighbours.into_iter().map(|moved| count(other_range & moved)).sum();
    mobility + 44 * count(own_range) + 25 * count(own_liberties)
        - 42 * count(own_liberties & !threatened)
        - 25 * count(other_range)
        - 33 * count(other_liberties)
        - 83 * count(threatened)
        - 43 * count(other_front)
        - 16 * other_links
}

/// A stand-in for [`promise`], on another scale, for searches so short that a wrong guess costs
/// less than a good one.
#[inline]
pub(super) fn rough_promise<B: Grid>(field: Field<B>) -> i32 {
    let count = |set: B| set.count() as i32;
    let other_liberties = field.other.dilated() & field.empty;
    3 * (count(field.own.dilated() & field.empty) + count(field.mobile()))
        - 6 * (count(other_liberties) + count(other_liberties.dilated() & field.empty))
        - 2 * count(field.turned().mobile())
}

/// The promise of a field for the owner, who has just moved, and his first proof numbers.
#[inline]
pub(super) fn outlook<B: Grid>(field: Field<B>) -> Outlook {
    let promise = promise(field);
    let squares = flood(field.own | field.other, field.empty).count() as i32;
    // Both in hundredths of a doubling. The lead is about zero when the game is even.
    let lead = 3 * (promise + 127 * squares - 556);
    let size = 100 * squares - 200;
    let effort = |hundredths: i32| libm::exp2f(hundredths.clamp(0, 2800) as f32 / 100.0) as u32;
    Outlook { promise, to_reach: effort(size - lead), to_miss: effort(size + lead - 200) }
}
