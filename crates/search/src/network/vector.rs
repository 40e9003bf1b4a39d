//! A 16-bit number for each unit of a layer, and SIMD arithmetic on all of them. Sums wrap.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

#[cfg(target_arch = "x86_64")]
use bytemuck::cast;
use wide::{i16x8, i32x4};

use crate::hardware::kernel::Avx2;

/// `N` is a multiple of 32, so that a vector fills whole cache lines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(64))]
pub(crate) struct Vector<const N: usize>(pub(super) [i16; N]);

impl<const N: usize> Vector<N> {
    pub const ZERO: Self = Vector([0; N]);

    /// Adds `amount` times `other`. The compiler drops the multiplication for a constant 1 or -1.
    #[inline(always)]
    pub(super) fn add_scaled(&mut self, amount: i16, other: &Self, avx2: Option<Avx2>) {
        match avx2 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: an `Avx2` exists only once AVX2 has been detected.
            Some(_) => unsafe {
                let (sums, terms) = (self.0.as_chunks_mut::<16>().0, other.0.as_chunks::<16>().0);
                for part in 0..N / 16 {
                    let term = _mm256_mullo_epi16(cast(terms[part]), _mm256_set1_epi16(amount));
                    sums[part] = cast(_mm256_add_epi16(cast(sums[part]), term));
                }
            },
            _ => {
                let (sums, terms) = (self.0.as_chunks_mut().0, other.0.as_chunks().0);
                for part in 0..N / 8 {
                    let term = i16x8::new(terms[part]) * i16x8::splat(amount);
                    sums[part] = (i16x8::new(sums[part]) + term).to_array();
                }
            }
        }
    }

    /// Applies ReLU to this vector and multiplies it by `weights`. The four numbers that are
    /// returned add up to the dot product.
    #[inline(always)]
    pub(super) fn relu_dot(&self, weights: &Self, avx2: Option<Avx2>) -> i32x4 {
        match avx2 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: an `Avx2` exists only once AVX2 has been detected.
            Some(_) => unsafe {
                let (units, weights) = (self.0.as_chunks::<16>().0, weights.0.as_chunks::<16>().0);
                let mut sums = _mm256_setzero_si256();
                for part in 0..N / 16 {
                    let active = _mm256_max_epi16(cast(units[part]), _mm256_setzero_si256());
                    sums = _mm256_add_epi32(sums, _mm256_madd_epi16(active, cast(weights[part])));
                }
                let high = _mm256_extracti128_si256::<1>(sums);
                cast(_mm_add_epi32(_mm256_castsi256_si128(sums), high))
            },
            _ => {
                let (units, weights) = (self.0.as_chunks().0, weights.0.as_chunks().0);
                let mut sums = i32x4::ZERO;
                for part in 0..N / 8 {
                    sums += i16x8::new(units[part]).max(i16x8::ZERO).dot(i16x8::new(weights[part]));
                }
                sums
            }
        }
    }

    /// The dot products of [`Vector::relu_dot`] for four units at once. Their sums stay in
    /// registers, where four separate calls would spill them.
    #[inline(always)]
    pub(super) fn relu_dots(&self, units: &[Self; 4], avx2: Option<Avx2>) -> i32x4 {
        match avx2 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: an `Avx2` exists only once AVX2 has been detected.
            Some(_) => unsafe {
                let mut sums = [_mm256_setzero_si256(); 4];
                for part in 0..N / 16 {
                    let of = |vector: &Self| cast(vector.0.as_chunks::<16>().0[part]);
                    let active = _mm256_max_epi16(of(self), _mm256_setzero_si256());
                    for (sum, weights) in sums.iter_mut().zip(units) {
                        *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(active, of(weights)));
                    }
                }
                let [a, b, c, d] = sums;
                let halves = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
                let high = _mm256_extracti128_si256::<1>(halves);
                cast(_mm_add_epi32(_mm256_castsi256_si128(halves), high))
            },
            _ => {
                let sums = units.each_ref().map(|weights| self.relu_dot(weights, None));
                let [a, b, c, d] = i32x4::transpose(sums);
                a + b + c + d
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use torneio_rules::Dice;

    use super::*;

    fn check<const N: usize>() {
        let mut dice = Dice::new(1);
        for amount in -1..300 {
            let [one, other]: [[i16; N]; 2] = from_fn(|_| from_fn(|_| dice.word() as i16 >> 4));
            let sum =
                from_fn(|i| (i32::from(one[i]) + i32::from(amount) * i32::from(other[i])) as i16);
            let total: i32 = (0..N).map(|i| i32::from(one[i].max(0)) * i32::from(other[i])).sum();
            for avx2 in [None, crate::hardware::kernel::fastest(|avx2| avx2)] {
                let (mut one, other) = (Vector(one), Vector(other));
                assert_eq!(one.relu_dot(&other, avx2).reduce_add(), total);
                let totals = one.relu_dots(&[other, Vector::ZERO, one, other], avx2).to_array();
                assert_eq!(totals, [total, 0, one.relu_dot(&one, None).reduce_add(), total]);
                one.add_scaled(amount, &other, avx2);
                assert_eq!(one, Vector(sum));
            }
        }
    }

    #[test]
    fn both_paths_do_plain_arithmetic() {
        check::<32>();
        check::<128>();
    }
}
