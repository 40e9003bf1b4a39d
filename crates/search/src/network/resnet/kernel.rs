//! The inner loop of a layer, for each kind of processor.
//!
//! Inputs and weights have 16 bits, and their sums 32. Sums wrap, so any numbers give the same
//! answer on every processor. Eight bits would be no faster without VNNI, since AVX2 multiplies 16
//! pairs in one instruction where it needs two for 32.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref};
use wide::{i16x8, i32x4};

use crate::hardware::kernel::fastest;

/// Channels are handled in groups of this many.
pub(super) const GROUP: usize = 16;

/// A number for each channel of a group. No vector of it crosses a cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Lanes<T>(pub [T; GROUP]);

pub(super) type Group = Lanes<i16>;
pub(super) type Sums = Lanes<i32>;

impl<T: Copy> Lanes<T> {
    /// The compiler turns this loop into vector instructions.
    #[inline(always)]
    pub fn zip<U: Copy>(mut self, other: Lanes<U>, operation: impl Fn(T, U) -> T) -> Lanes<T> {
        for at in 0..GROUP {
            self.0[at] = operation(self.0[at], other.0[at]);
        }
        self
    }
}

/// The weights from one group of inputs to one of outputs. Each row is for two neighbouring inputs,
/// and has each output's two weights in turn.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Matrix([[i16; 2 * GROUP]; GROUP / 2]);

impl Matrix {
    /// `weight` is given an output and an input.
    pub fn new(weight: impl Fn(usize, usize) -> i16) -> Matrix {
        let row = |pair| std::array::from_fn(|at| weight(at / 2, 2 * pair + at % 2));
        Matrix(std::array::from_fn(row))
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
    /// VNNI multiplies and adds in one instruction.
    AvxVnni,
    /// The same on vectors of 512 bits, which hold all the sums of a group.
    Avx512Vnni,
}

impl Kernel {
    /// All that can be used, with the fastest last.
    pub fn available() -> impl DoubleEndedIterator<Item = Kernel> {
        #[cfg(target_arch = "x86_64")]
        let vnni = [
            is_x86_feature_detected!("avxvnni"),
            is_x86_feature_detected!("avx512vnni")
                && is_x86_feature_detected!("avx512bw")
                && is_x86_feature_detected!("avx512vl"),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let vnni = [false; 2];
        let has_avx2 = fastest(|avx2| avx2.is_some());
        let all = [
            (Instructions::Portable, true),
            (Instructions::Avx2, has_avx2),
            (Instructions::AvxVnni, has_avx2 && vnni[0]),
            (Instructions::Avx512Vnni, has_avx2 && vnni[1]),
        ];
        all.into_iter().filter_map(|(instructions, has)| has.then_some(Kernel(instructions)))
    }

    /// Calls `work`, compiled for vectors as wide as this kernel's. Only code that is inlined into it
    /// gains, so mark the closure and what it calls `#[inline(always)]`.
    #[inline(always)]
    pub fn compiled(self, work: impl FnOnce()) {
        #[cfg(target_arch = "x86_64")]
        if let Instructions::Avx512Vnni = self.0 {
            #[target_feature(enable = "avx512vnni,avx512bw,avx512vl")]
            fn on_512_bits(work: impl FnOnce()) {
                work()
            }
            // SAFETY: a `Kernel` is made only for instructions that have been detected.
            return unsafe { on_512_bits(work) };
        }
        fastest(
            #[inline(always)]
            |_| work(),
        )
    }

    /// Multiplies each of `matrices` by the inputs at the same index. Each of `sums` gets the total
    /// of an equal run of those products. It works on `N` places at once, so that each weight is
    /// loaded once for all of them.
    #[inline(always)]
    pub fn multiply<const N: usize>(
        self,
        matrices: &[Matrix],
        inputs: &[[Group; N]],
        sums: &mut [[Sums; N]],
    ) {
        match self.0 {
            // SAFETY: a `Kernel` is made only for instructions that have been detected.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => unsafe { with_avx2(matrices, inputs, sums) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Instructions::AvxVnni => unsafe { with_avx_vnni(matrices, inputs, sums) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512Vnni => unsafe { with_avx512_vnni(matrices, inputs, sums) },
            _ => portably(matrices, inputs, sums),
        }
    }
}

/// The kernels on vectors of 256 bits differ only in how they add products to a sum.
macro_rules! wide_kernel {
    ($name:ident, $features:literal, $add_products:expr) => {
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = $features)]
        #[inline(never)]
        fn $name<const N: usize>(
            matrices: &[Matrix],
            inputs: &[[Group; N]],
            sums: &mut [[Sums; N]],
        ) {
            let (run, mut factors) = (matrices.len() / sums.len(), matrices.iter().zip(inputs));
            // If it knew this number, the compiler would unroll the loop and run out of registers.
            let pairs = std::hint::black_box(GROUP / 2).min(GROUP / 2);
            for sums in sums {
                let mut totals = [[_mm256_setzero_si256(); 2]; N];
                for (matrix, inputs) in factors.by_ref().take(run) {
                    for pair in 0..pairs {
                        let halves: [__m256i; 2] = cast(matrix.0[pair]);
                        for (totals, inputs) in totals.iter_mut().zip(inputs) {
                            let inputs = _mm256_set1_epi32(pair_of(inputs, pair));
                            for half in 0..2 {
                                totals[half] = $add_products(totals[half], inputs, halves[half]);
                            }
                        }
                    }
                }
                for place in 0..N {
                    sums[place] = Lanes(cast(totals[place]));
                }
            }
        }
    };
}

wide_kernel!(with_avx2, "avx2", |sum, a, b| _mm256_add_epi32(sum, _mm256_madd_epi16(a, b)));
wide_kernel!(with_avx_vnni, "avx2,avxvnni", _mm256_dpwssd_avx_epi32);

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512vnni")]
#[inline]
fn with_avx512_vnni<const N: usize>(
    matrices: &[Matrix],
    inputs: &[[Group; N]],
    sums: &mut [[Sums; N]],
) {
    let run = matrices.len() / sums.len();
    for ((sums, matrices), inputs) in
        sums.iter_mut().zip(matrices.chunks_exact(run)).zip(inputs.chunks_exact(run))
    {
        let mut totals = [_mm512_setzero_si512(); N];
        for (matrix, inputs) in matrices.iter().zip(inputs) {
            for (pair, &row) in matrix.0.iter().enumerate() {
                for (total, inputs) in totals.iter_mut().zip(inputs) {
                    // The compiler would split this instruction's intrinsic into a product and a sum.
                    // SAFETY: the instruction is enabled here, and touches only these registers.
                    unsafe {
                        std::arch::asm!(
                            "vpdpwssd {}, {}, {}",
                            inout(zmm_reg) *total,
                            in(zmm_reg) cast::<_, __m512i>(row),
                            in(zmm_reg) _mm512_set1_epi32(pair_of(inputs, pair)),
                            options(pure, nomem, nostack, preserves_flags),
                        );
                    }
                }
            }
        }
        *sums = totals.map(|total| Lanes(cast(total)));
    }
}

/// It takes one place at a time, since the sums of several would not fit the registers.
fn portably<const N: usize>(matrices: &[Matrix], inputs: &[[Group; N]], sums: &mut [[Sums; N]]) {
    let run = matrices.len() / sums.len();
    for ((sums, matrices), inputs) in
        sums.iter_mut().zip(matrices.chunks(run)).zip(inputs.chunks(run))
    {
        for (place, sums) in sums.iter_mut().enumerate() {
            let mut totals = [i32x4::ZERO; 4];
            for (matrix, inputs) in matrices.iter().zip(inputs) {
                for (pair, &row) in matrix.0.iter().enumerate() {
                    let inputs: i16x8 = cast(i32x4::splat(pair_of(&inputs[place], pair)));
                    for (total, weights) in totals.iter_mut().zip(cast::<_, [i16x8; 4]>(row)) {
                        *total += inputs.dot(weights);
                    }
                }
            }
            *sums = Lanes(cast(totals));
        }
    }
}

/// Two neighbouring inputs as one word.
#[inline(always)]
fn pair_of(inputs: &Group, pair: usize) -> i32 {
    cast(cast_ref::<_, [[i16; 2]; GROUP / 2]>(&inputs.0)[pair])
}
