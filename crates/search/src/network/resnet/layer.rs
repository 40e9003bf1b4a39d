//! One layer in integers, and its vector kernel.
//!
//! Inputs and weights have 16 bits, and their sums 32. Sums wrap, so any numbers give the same
//! answer on every processor. Eight bits would be no faster without VNNI, since AVX2 multiplies 16
//! pairs in one instruction where it needs two for 32.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

#[cfg(target_arch = "x86_64")]
use bytemuck::cast;
use wide::{i16x8, i32x4};

use crate::hardware::kernel::Avx2;

/// The outputs that are summed together.
pub(super) const GROUP: usize = 16;

/// For each output of a group in turn, its weights on two neighbouring inputs.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct PairWeights([i16; 2 * GROUP]);

/// A layer whose inputs are some *runs* of consecutive numbers. A board keeps each cell's channels
/// together, so a 3x3 convolution has three runs of three cells, and a dense layer has one run.
pub(super) struct Layer {
    runs: usize,
    /// The pairs of inputs in a run.
    pairs: usize,
    /// By group, run and pair.
    weights: Vec<PairWeights>,
    pub biases: Vec<[i32; GROUP]>,
    /// A sum is so many bits larger than the output.
    pub shift: u32,
}

impl Layer {
    /// `weight` is given an output, a run and a place in it. The outputs are filled up to whole
    /// groups with zeros.
    pub fn new(
        [runs, run_length]: [usize; 2],
        weight: impl Fn(usize, usize, usize) -> i16,
        biases: &[i32],
        shift: u32,
    ) -> Layer {
        let (groups, pairs, mut weights) =
            (biases.len().div_ceil(GROUP), run_length / 2, Vec::new());
        for (group, run) in (0..groups).flat_map(|group| (0..runs).map(move |run| (group, run))) {
            weights.extend((0..pairs).map(|pair| {
                PairWeights(std::array::from_fn(|at| {
                    let output = GROUP * group + at / 2;
                    if output < biases.len() { weight(output, run, 2 * pair + at % 2) } else { 0 }
                }))
            }));
        }
        let of_group =
            |group| std::array::from_fn(|at| biases.get(GROUP * group + at).copied().unwrap_or(0));
        Layer { runs, pairs, weights, biases: (0..groups).map(of_group).collect(), shift }
    }

    /// A group's sums at `N` places at once, so that each weight is loaded once for all. The first
    /// run of each place begins at its `start`, and each next one `gap` later. Both count pairs.
    #[inline(always)]
    pub fn sums<const N: usize>(
        &self,
        (group, biases): (usize, [i32; GROUP]),
        inputs: &[[i16; 2]],
        (starts, gap): ([usize; N], usize),
        avx2: Option<Avx2>,
    ) -> [[i32; GROUP]; N] {
        let mut sums = [biases; N];
        for run in 0..self.runs {
            let weights = &self.weights[(group * self.runs + run) * self.pairs..][..self.pairs];
            let mut rows: [&[[i16; 2]]; N] = [&[]; N];
            for place in 0..N {
                rows[place] = &inputs[starts[place] + run * gap..][..weights.len()];
            }
            match avx2 {
                #[cfg(target_arch = "x86_64")]
                // SAFETY: an `Avx2` exists only once AVX2 has been detected.
                Some(_) => unsafe { add_products_avx2(&mut sums, weights, rows) },
                _ => add_products(&mut sums, weights, rows),
            }
        }
        sums
    }
}

#[inline(always)]
fn both(pair: [i16; 2]) -> i32 {
    bytemuck::cast(pair)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn add_products_avx2<const N: usize>(
    sums: &mut [[i32; GROUP]; N],
    weights: &[PairWeights],
    rows: [&[[i16; 2]]; N],
) {
    let mut vectors = [[_mm256_setzero_si256(); 2]; N];
    for place in 0..N {
        vectors[place] = cast(sums[place]);
    }
    for (pair, weights) in weights.iter().enumerate() {
        let halves: [__m256i; 2] = cast(weights.0);
        for place in 0..N {
            let inputs = _mm256_set1_epi32(both(rows[place][pair]));
            for half in 0..2 {
                let products = _mm256_madd_epi16(inputs, halves[half]);
                vectors[place][half] = _mm256_add_epi32(vectors[place][half], products);
            }
        }
    }
    for place in 0..N {
        sums[place] = cast(vectors[place]);
    }
}

#[inline(always)]
fn add_products<const N: usize>(
    sums: &mut [[i32; GROUP]; N],
    weights: &[PairWeights],
    rows: [&[[i16; 2]]; N],
) {
    for (sums, row) in sums.iter_mut().zip(rows) {
        let mut vectors: [i32x4; 4] = bytemuck::cast(*sums);
        for (weights, &pair) in weights.iter().zip(row) {
            let inputs: i16x8 = bytemuck::cast(i32x4::splat(both(pair)));
            let quarters: [i16x8; 4] = bytemuck::cast(weights.0);
            for quarter in 0..4 {
                vectors[quarter] += inputs.dot(quarters[quarter]);
            }
        }
        *sums = bytemuck::cast(vectors);
    }
}

/// ReLU of a sum, brought down by `shift` and added to `skip`.
#[inline(always)]
pub(super) fn activate(sums: &[i32; GROUP], shift: u32, skip: &[i16; GROUP]) -> [i16; GROUP] {
    let mut outputs = [0; GROUP];
    for at in 0..GROUP {
        let total = (sums[at] >> shift).wrapping_add(skip[at].into());
        outputs[at] = total.clamp(0, i16::MAX.into()) as i16;
    }
    outputs
}
