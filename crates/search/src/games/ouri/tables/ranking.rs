//! A perfect ranking of the positions that have the same number of seeds.
//!
//! The houses are read alternately from the two rows, and their eleven running sums are the digits
//! of a number in the combinatorial system. Turning the board then only exchanges neighbouring
//! digits, so the successors of neighbouring positions lie near each other in memory.

use torneio_rules::ouri::{Houses, total};

/// The most seeds of any table: the last count whose ranks fit 32 bits.
pub const MOST_SEEDS: u32 = 31;

/// A one in each house of a row. Multiplying by it gives the row's running sums.
const EACH: u64 = 0x0101_0101_0101;

/// `DIGITS[place][sum]`: the ways to put fewer than `sum` seeds in `place + 1` houses.
static DIGITS: [[u32; 256]; 11] = {
    let mut digits = [[0; 256]; 11];
    let mut place = 0;
    while place < 11 {
        let mut sum = 1;
        while sum <= MOST_SEEDS as usize {
            digits[place][sum] =
                digits[place][sum - 1] + if place == 0 { 1 } else { digits[place - 1][sum] };
            sum += 1;
        }
        place += 1;
    }
    digits
};

/// The ways to put `seeds` in the twelve houses.
pub fn positions(seeds: u32) -> u64 {
    (1..=11).fold(1, |ways, houses| ways * (u64::from(seeds) + houses) / houses)
}

/// The seeds on the board.
#[inline]
pub fn seeds(houses: Houses) -> u32 {
    total(houses.own + houses.other)
}

/// The place of a position, of at most [`MOST_SEEDS`], among those with as many seeds.
#[inline]
pub fn rank(houses: Houses) -> usize {
    let odd = (houses.own + houses.other).wrapping_mul(EACH);
    let even = odd.wrapping_sub(houses.other);
    let digit = |place: usize| {
        let sums = if place.is_multiple_of(2) { even } else { odd };
        DIGITS[place][usize::from((sums >> (8 * (place / 2))) as u8)]
    };
    let rank = digit(0) + digit(1) + digit(2) + digit(3) + digit(4) + digit(5);
    (rank + digit(6) + digit(7) + digit(8) + digit(9) + digit(10)) as usize
}

/// The position with `seeds` that has this rank.
#[inline]
pub fn unrank(seeds: u32, rank: usize) -> Houses {
    let (mut left, mut sum, mut rows) = (rank as u32, seeds as u8, [0; 2]);
    for place in (0..11).rev() {
        let above = sum;
        while DIGITS[place][usize::from(sum)] > left {
            sum -= 1;
        }
        left -= DIGITS[place][usize::from(sum)];
        rows[(place + 1) % 2] |= u64::from(above - sum) << (8 * place.div_ceil(2));
    }
    Houses { own: rows[0] | u64::from(sum), other: rows[1] }
}

/// The positions with `seeds` in the order of their ranks, from `first` on. The caller must stop
/// at the last.
#[inline]
pub fn walk(seeds: u32, first: usize) -> impl Iterator<Item = Houses> {
    let mut coming = unrank(seeds, first);
    std::iter::repeat_with(move || {
        let houses = coming;
        coming = following(houses);
        houses
    })
}

/// Rank 0 has every seed in the last house. Each step takes one seed from the first occupied house
/// after house 0, and puts it, with all of house 0, in the house before that one.
#[inline]
fn following(Houses { own, other }: Houses) -> Houses {
    let (moved, own) = ((own & 0xff) + 1, own & !0xff);
    let shift = (own | other | 1 << 48).trailing_zeros() & !7;
    if (own >> shift) as u8 != 0 {
        Houses { own: own - (1 << shift), other: other + (moved << (shift - 8)) }
    } else {
        Houses { own: own + (moved << shift), other: other.wrapping_sub(1 << shift) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranking_is_perfect_up_to_the_largest_count() {
        for count in [0, 1, 2, 5, 18, MOST_SEEDS] {
            let all = positions(count) as usize;
            for first in [0, all / 3, all.saturating_sub(5000)] {
                for (index, houses) in (first..all).take(5000).zip(walk(count, first)) {
                    assert_eq!((seeds(houses), rank(houses)), (count, index));
                    assert_eq!(unrank(count, index), houses);
                }
            }
        }
    }
}
