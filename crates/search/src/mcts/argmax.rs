//! The index of the highest of many scores, found with vector instructions. Of equal scores the
//! first wins, so both versions give the same answer.
//!
//! The scores come in groups of four or eight, and `group(n)` gives the nth group. The last group
//! may run past `len`, and its extra scores are ignored. Each lane keeps its own best score and
//! that score's index, and the lanes are compared at the end.

use std::ops::Range;

use wide::f32x4;

use crate::hardware::shared::AtomicU32;

/// The children's entries of a column in groups, the last of which may run past them.
#[inline(always)]
pub(super) fn groups<'a, const N: usize>(
    column: &'a [AtomicU32],
    children: &Range<usize>,
) -> &'a [[AtomicU32; N]] {
    &column[children.start..].as_chunks().0[..children.len().div_ceil(N)]
}

/// The sum of a group, in an order that is the same on every processor.
#[inline(always)]
pub(super) fn sum([a, b, c, d, e, f, g, h]: [f32; 8]) -> f32 {
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

#[inline(always)]
pub(super) fn by_fours(len: usize, group: impl Fn(usize) -> [f32; 4]) -> usize {
    let (end, lowest) = (f32x4::splat(len as i32 as f32), f32x4::splat(f32::MIN));
    let (mut best, mut best_index) = (lowest, f32x4::ZERO);
    let mut index = f32x4::new([0.0, 1.0, 2.0, 3.0]);
    for number in 0..len.div_ceil(4) {
        let score = index.simd_lt(end).select(f32x4::new(group(number)), lowest);
        // Indices rise from group to group, so taking a maximum does the work of a slower blend.
        best_index = best_index.fast_max(score.simd_gt(best) & index);
        best = best.fast_max(score);
        index += f32x4::splat(4.0);
    }
    let across = |lanes: f32x4, pick: fn(f32x4, f32x4) -> f32x4| {
        let [a, b, c, d] = lanes.to_array();
        let pairs = pick(lanes, f32x4::new([c, d, a, b]));
        let [a, b, c, d] = pairs.to_array();
        pick(pairs, f32x4::new([b, a, d, c]))
    };
    let candidates = best.simd_eq(across(best, f32x4::fast_max)).select(best_index, end);
    across(candidates, f32x4::fast_min).fast_trunc_int().to_array()[0] as usize
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn by_eights(
    _: crate::hardware::kernel::Avx2,
    len: usize,
    group: impl Fn(usize) -> [f32; 8],
) -> usize {
    use std::arch::x86_64::*;
    // SAFETY: an `Avx2` exists only once AVX2 has been detected, and these touch registers only.
    unsafe {
        let (end, lowest) = (_mm256_set1_epi32(len as i32), _mm256_set1_ps(f32::MIN));
        let (mut best, mut best_index) = (lowest, _mm256_setzero_si256());
        let mut index = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
        for number in 0..len.div_ceil(8) {
            let counts = _mm256_castsi256_ps(_mm256_cmpgt_epi32(end, index));
            let score = _mm256_blendv_ps(lowest, bytemuck::cast(group(number)), counts);
            let is_better = _mm256_castps_si256(_mm256_cmp_ps::<_CMP_GT_OQ>(score, best));
            best_index = _mm256_max_epi32(best_index, _mm256_and_si256(is_better, index));
            best = _mm256_max_ps(best, score);
            index = _mm256_add_epi32(index, _mm256_set1_epi32(8));
        }
        let mut most = _mm256_max_ps(best, _mm256_permute2f128_ps::<1>(best, best));
        most = _mm256_max_ps(most, _mm256_permute_ps::<0b01_00_11_10>(most));
        most = _mm256_max_ps(most, _mm256_permute_ps::<0b10_11_00_01>(most));
        if len <= 8 {
            let is_most = _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_EQ_OQ>(best, most));
            return is_most.trailing_zeros() as usize;
        }
        // Lanes that lack the highest score get the index -1. Packed to 16 bits that is the largest
        // unsigned number, and one instruction then finds the least index.
        let is_less = _mm256_castps_si256(_mm256_cmp_ps::<_CMP_LT_OQ>(best, most));
        let indices = _mm256_or_si256(best_index, is_less);
        let halves = _mm_packs_epi32(
            _mm256_castsi256_si128(indices),
            _mm256_extracti128_si256::<1>(indices),
        );
        usize::from(_mm_cvtsi128_si32(_mm_minpos_epu16(halves)) as u16)
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use torneio_rules::Dice;

    use super::*;
    use crate::mcts::tree::LANES;

    #[test]
    fn every_path_finds_the_first_highest() {
        let mut dice = Dice::new(1);
        for len in (1..50).cycle().take(2000).chain([8191]) {
            let scores: Vec<f32> = (0..len + LANES).map(|_| dice.below(12) as f32 - 6.0).collect();
            let first = (0..len).rev().max_by_key(|&index| scores[index] as i32).unwrap();
            assert_eq!(by_fours(len, |n| from_fn(|lane| scores[4 * n + lane])), first);
            #[cfg(target_arch = "x86_64")]
            if let Some(avx2) = crate::hardware::kernel::fastest(|avx2| avx2) {
                assert_eq!(by_eights(avx2, len, |n| from_fn(|lane| scores[8 * n + lane])), first);
            }
        }
    }
}
