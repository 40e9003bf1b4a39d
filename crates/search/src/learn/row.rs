//! A number for each hidden unit of a network, and arithmetic on all of them at once. It wraps.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, cast};
use wide::{i16x8, i32x4};

use crate::hardware::kernel::Avx2;

pub(super) const HIDDEN: usize = 32;

/// One cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Row(pub(super) [i16; HIDDEN]);

impl Row {
    /// This row and `amount` times `other`. An amount of 1 that the compiler sees costs nothing.
    #[inline(always)]
    pub(super) fn plus(self, amount: i16, other: Row, avx2: Option<Avx2>) -> Row {
        match avx2 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: an `Avx2` exists only once AVX2 has been detected.
            Some(_) => unsafe {
                let ([a, b], [c, d], amount) = (cast(self), cast(other), _mm256_set1_epi16(amount));
                let (c, d) = (_mm256_mullo_epi16(c, amount), _mm256_mullo_epi16(d, amount));
                cast([_mm256_add_epi16(a, c), _mm256_add_epi16(b, d)])
            },
            _ => {
                let (mut sums, terms): ([i16x8; 4], [i16x8; 4]) = (cast(self), cast(other));
                (0..4).for_each(|part| sums[part] += terms[part] * i16x8::splat(amount));
                cast(sums)
            }
        }
    }

    /// The sum of the numbers that are above zero, each times its weight.
    #[inline(always)]
    pub(super) fn weigh(self, weights: Row, avx2: Option<Avx2>) -> i32 {
        let totals: i32x4 = match avx2 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: an `Avx2` exists only once AVX2 has been detected.
            Some(_) => unsafe {
                let ([a, b], [c, d], zero) = (cast(self), cast(weights), _mm256_setzero_si256());
                let (a, b) = (_mm256_max_epi16(a, zero), _mm256_max_epi16(b, zero));
                let sums = _mm256_add_epi32(_mm256_madd_epi16(a, c), _mm256_madd_epi16(b, d));
                cast(_mm_add_epi32(
                    _mm256_castsi256_si128(sums),
                    _mm256_extracti128_si256::<1>(sums),
                ))
            },
            _ => {
                let (units, weights): ([i16x8; 4], [i16x8; 4]) = (cast(self), cast(weights));
                let part = |part: usize| units[part].max(i16x8::ZERO).dot(weights[part]);
                part(0) + part(1) + part(2) + part(3)
            }
        };
        totals.reduce_add()
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use torneio_rules::Dice;

    use super::*;

    #[test]
    fn both_paths_do_plain_arithmetic() {
        let mut dice = Dice::new(1);
        for amount in 0..300 {
            let [one, other] = [(); 2].map(|()| from_fn(|_| dice.word() as i16 >> 3));
            let sum =
                from_fn(|i| (i32::from(one[i]) + i32::from(amount) * i32::from(other[i])) as i16);
            let total = (0..HIDDEN).map(|i| i32::from(one[i].max(0)) * i32::from(other[i])).sum();
            for avx2 in [None, crate::hardware::kernel::fastest(|avx2| avx2)] {
                assert_eq!(Row(one).plus(amount, Row(other), avx2), Row(sum));
                assert_eq!(Row(one).weigh(Row(other), avx2), total);
            }
        }
    }
}
