//! The inner loop of a layer, for each kind of processor.
//!
//! Inputs and weights have 16 bits, and their sums 32. Sums wrap, so any numbers give the same
//! answer on every processor. Eight bits would be no faster without VNNI, since AVX2 multiplies 16
//! pairs in one instruction where it needs two for 32.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use bytemuck::cast;
use wide::{i16x8, i32x4};

use crate::hardware::kernel::Avx2;

/// The outputs that are summed together.
pub(super) const GROUP: usize = 16;

/// For each output of a group in turn, its weights on two neighbouring inputs.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct PairWeights(pub [i16; 2 * GROUP]);

/// The work of one group of outputs at `N` places at once, so that each weight is loaded once for all.
pub(super) struct Products<'a, const N: usize> {
    /// By run and pair.
    pub weights: &'a [PairWeights],
    /// The pairs of inputs in a run.
    pub pairs: usize,
    pub inputs: &'a [[i16; 2]],
    /// The pair at which each place's first run begins. Each next run begins `gap` pairs later.
    pub starts: [usize; N],
    pub gap: usize,
}

impl<const N: usize> Products<'_, N> {
    /// Calls `visit` with the weights on each pair of inputs, and with that pair at each place.
    #[inline(always)]
    fn for_each(&self, mut visit: impl FnMut(&PairWeights, [i32; N])) {
        let (mut rest, mut offset) = (self.weights, 0);
        while let Some(weights) = rest.split_off(..self.pairs) {
            let mut rows: [&[[i16; 2]]; N] = [&[]; N];
            for (row, start) in rows.iter_mut().zip(self.starts) {
                *row = &self.inputs[start + offset..][..weights.len()];
            }
            for (pair, weights) in weights.iter().enumerate() {
                let mut inputs = [0; N];
                for place in 0..N {
                    inputs[place] = cast(rows[place][pair]);
                }
                visit(weights, inputs);
            }
            offset += self.gap;
        }
    }
}

/// Instructions that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kernel(Instructions);

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
enum Instructions {
    Portable,
    Avx2,
    /// VNNI multiplies and adds in one instruction. Processors have it in either of two encodings.
    AvxVnni,
    Avx512Vnni,
}

impl Kernel {
    /// All that can be used, with the fastest last.
    #[inline(always)]
    pub fn available(avx2: Option<Avx2>) -> impl DoubleEndedIterator<Item = Kernel> {
        #[cfg(target_arch = "x86_64")]
        let vnni = [
            is_x86_feature_detected!("avx512vnni") && is_x86_feature_detected!("avx512vl"),
            is_x86_feature_detected!("avxvnni"),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let vnni = [false; 2];
        let all = [
            (Instructions::Portable, true),
            (Instructions::Avx2, avx2.is_some()),
            (Instructions::Avx512Vnni, avx2.is_some() && vnni[0]),
            (Instructions::AvxVnni, avx2.is_some() && vnni[1]),
        ];
        all.into_iter().filter_map(|(instructions, has)| has.then_some(Kernel(instructions)))
    }

    /// The sums at each place, which begin from `biases`.
    #[inline(always)]
    pub fn sums<const N: usize>(self, biases: [i32; GROUP], of: &Products<N>) -> [[i32; GROUP]; N] {
        match self.0 {
            // SAFETY: a `Kernel` is made only for instructions that have been detected.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => unsafe { sums_avx2(biases, of) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Instructions::AvxVnni => unsafe { sums_avx_vnni(biases, of) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512Vnni => unsafe { sums_avx512_vnni(biases, of) },
            _ => sums_portable(biases, of),
        }
    }
}

/// The kernels on vectors of 256 bits differ only in how they add products to a sum.
macro_rules! wide_kernel {
    ($name:ident, $features:literal, $add_products:expr) => {
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = $features)]
        #[inline]
        fn $name<const N: usize>(biases: [i32; GROUP], of: &Products<N>) -> [[i32; GROUP]; N] {
            let mut sums: [[__m256i; 2]; N] = [cast(biases); N];
            of.for_each(|weights, inputs| {
                let halves: [__m256i; 2] = cast(weights.0);
                for place in 0..N {
                    let inputs = _mm256_set1_epi32(inputs[place]);
                    for half in 0..2 {
                        sums[place][half] = $add_products(sums[place][half], inputs, halves[half]);
                    }
                }
            });
            cast_each(sums)
        }
    };
}

wide_kernel!(sums_avx2, "avx2", |sum, a, b| _mm256_add_epi32(sum, _mm256_madd_epi16(a, b)));
wide_kernel!(sums_avx_vnni, "avx2,avxvnni", _mm256_dpwssd_avx_epi32);
wide_kernel!(sums_avx512_vnni, "avx2,avx512vnni,avx512vl", _mm256_dpwssd_epi32);

/// It takes one place at a time, since the sums of several would not fit the registers.
#[inline(always)]
fn sums_portable<const N: usize>(biases: [i32; GROUP], of: &Products<N>) -> [[i32; GROUP]; N] {
    let &Products { weights, pairs, inputs, starts, gap } = of;
    let mut all: [[i32x4; 4]; N] = [cast(biases); N];
    for (sums, start) in all.iter_mut().zip(starts) {
        Products { weights, pairs, inputs, starts: [start], gap }.for_each(|weights, [pair]| {
            let (inputs, quarters): (i16x8, [i16x8; 4]) =
                (cast(i32x4::splat(pair)), cast(weights.0));
            for quarter in 0..4 {
                sums[quarter] += inputs.dot(quarters[quarter]);
            }
        });
    }
    cast_each(all)
}

#[inline(always)]
fn cast_each<T: bytemuck::Pod, const N: usize>(vectors: [T; N]) -> [[i32; GROUP]; N] {
    let mut sums = [[0; GROUP]; N];
    for place in 0..N {
        sums[place] = cast(vectors[place]);
    }
    sums
}
