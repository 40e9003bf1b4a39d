//! The squares of one seat's pieces in ascending order, which is how a throw picks a piece.

use super::armies::MAX_ARMY;
use super::place::Place;
use crate::bits::Bits;

/// Fills the slots after the last piece. It is above every place.
const NONE: u8 = u8::MAX;

/// A sorted list of places that fits in one vector register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(16))]
pub(super) struct Roster([u8; MAX_ARMY]);

impl Roster {
    #[inline(always)]
    pub fn of(pieces: u128) -> Roster {
        let mut squares = [NONE; MAX_ARMY];
        squares
            .iter_mut()
            .zip(pieces.members())
            .for_each(|(slot, square)| *slot = Place::of(square).0);
        Roster(squares)
    }

    pub fn squares(&self) -> u128 {
        self.0.iter().fold(0, |squares, &place| squares | Place(place).bit())
    }

    /// The place that has `n` below it.
    #[inline(always)]
    pub fn nth(&self, n: u8) -> Place {
        Place(self.0[usize::from(n) % MAX_ARMY])
    }

    /// Takes `from` out, and puts `to` in.
    #[inline(always)]
    pub fn shift(&mut self, Place(from): Place, Place(to): Place) {
        #[cfg(target_arch = "x86_64")]
        {
            // SAFETY: every x86-64 processor has SSE2.
            *self = unsafe { self.shifted_with_sse2(from, to) };
        }
        #[cfg(not(target_arch = "x86_64"))]
        {
            *self = self.shifted(from, to);
        }
    }

    /// Treats the list as one number: closes the gap that `from` leaves, and opens one for `to`.
    #[cfg_attr(target_arch = "x86_64", allow(dead_code))]
    #[inline(always)]
    fn shifted(&self, from: u8, to: u8) -> Roster {
        let below = |place: u8| self.0.iter().map(|&other| u8::from(other < place)).sum::<u8>();
        let (gap, slot) = (8 * below(from), 8 * (below(to) - u8::from(from < to)));
        let old = u128::from_le_bytes(self.0);
        let next = old >> 8 | u128::from(NONE) << 120;
        let rest = old ^ (old ^ next) & u128::MAX << gap;
        let later = rest & u128::MAX << slot;
        Roster((rest ^ later | u128::from(to) << slot | later << 8).to_le_bytes())
    }

    /// The places from `from` on take the next one's value. Then each slot takes the middle one of
    /// its own place, the one before it and `to`, which inserts `to` in order.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "sse2")]
    #[inline]
    fn shifted_with_sse2(&self, from: u8, to: u8) -> Roster {
        use std::arch::x86_64::*;
        use std::mem::transmute;

        // SAFETY: any sixteen bytes are a valid vector.
        let old = unsafe { transmute::<[u8; 16], __m128i>(self.0) };
        let next = _mm_or_si128(_mm_srli_si128::<1>(old), _mm_set_epi64x(i64::from(NONE) << 56, 0));
        let moves_down = _mm_cmpeq_epi8(_mm_max_epu8(old, _mm_set1_epi8(from as i8)), old);
        let rest = _mm_max_epu8(old, _mm_and_si128(moves_down, next));
        let before = _mm_slli_si128::<1>(rest);
        let new = _mm_max_epu8(_mm_min_epu8(rest, _mm_set1_epi8(to as i8)), before);
        // SAFETY: any vector is sixteen valid bytes.
        Roster(unsafe { transmute::<__m128i, [u8; 16]>(new) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Dice;
    use crate::geometric::geometry::BOARD;

    #[test]
    fn both_ways_to_shift_keep_the_squares_in_order() {
        let mut dice = Dice::new(1);
        for count in 1..=MAX_ARMY {
            let mut pieces = u128::of(BOARD.members().take(count));
            let mut roster = Roster::of(pieces);
            for _ in 0..200 {
                let (from, to) = (pieces.pick(&mut dice), (BOARD ^ pieces).pick(&mut dice));
                pieces ^= u128::of([from, to]);
                let [from, to] = [from, to].map(Place::of);
                assert_eq!(roster.shifted(from.0, to.0), Roster::of(pieces));
                roster.shift(from, to);
                assert_eq!((roster, roster.squares()), (Roster::of(pieces), pieces));
            }
        }
    }
}
