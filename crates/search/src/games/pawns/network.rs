//! A small network that guesses which step leads to the smallest proof. It only orders steps and
//! evaluates, so no answer rests on it. The example `train_pawns` makes its weights.

use std::array::from_fn;
use std::sync::LazyLock;

use torneio_rules::bits::Bits;
use wide::{f32x4, i16x8, i32x4};

use super::inputs::{Inputs, PLANES};
use crate::hardware::kernel::{Avx2, fastest};

const WIDE: usize = 128;
const NARROW: usize = 16;

/// The file holds little-endian 16-bit numbers with this many bits after the point.
const FRACTION_BITS: u32 = 9;
const ONE: f32 = (1 << FRACTION_BITS) as f32;

/// The weight of being right against that of a small proof.
const CAUTION: f32 = 3.0;

/// A number for each unit of the first layer.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Wide([i16; WIDE]);

struct Network {
    /// By plane and square.
    first: [[Wide; 64]; PLANES],
    second: [Wide; NARROW],
    second_bias: [i32x4; NARROW / 4],
    /// For the log-odds that the mover wins, and for the size of the proof that he loses.
    last: [[f32x4; NARROW / 4]; 2],
    last_bias: [f32; 2],
}

static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    let mut weights = include_bytes!("network.bin").as_chunks().0.iter();
    let mut next = || i16::from_le_bytes(*weights.next().expect("the file holds every weight"));
    let first = from_fn(|_| from_fn(|_| Wide(from_fn(|_| next()))));
    let second = from_fn(|_| Wide(from_fn(|_| next())));
    let second_bias = from_fn(|_| i32x4::new(from_fn(|_| i32::from(next()) << FRACTION_BITS)));
    let [odds, size, _only_for_training] =
        from_fn(|_| from_fn(|_| f32x4::new(from_fn(|_| f32::from(next()) / (ONE * ONE * ONE)))));
    let last_bias = from_fn(|_| f32::from(next()) / ONE);
    Network { first, second, second_bias, last: [odds, size], last_bias }
});

/// What the network says of a position.
#[derive(Clone, Copy)]
pub(super) struct Forecast {
    /// The log-odds that its mover wins.
    odds: f32,
    /// Half the logarithm of the size of the proof that he loses, if he does.
    size: f32,
}

impl Forecast {
    /// How the position stands for its mover, in the units of an evaluation.
    #[inline]
    pub fn evaluation(self) -> i32 {
        (300.0 * self.odds) as i32
    }

    /// How much a player should want to move into the position.
    #[inline]
    pub fn appeal(self) -> i32 {
        // Close to minus the logarithm of the chance that the step wins.
        let doubt = 0.5 * (self.odds + (self.odds * self.odds + 2.0).sqrt());
        (-1000.0 * (CAUTION * doubt + self.size)) as i32
    }
}

/// The first layer for some inputs, from which that for similar inputs costs a few additions.
#[derive(Clone)]
pub(super) struct Accumulator {
    inputs: Inputs,
    sums: Wide,
}

impl Accumulator {
    pub const EMPTY: Accumulator = Accumulator { inputs: [0; PLANES], sums: Wide([0; WIDE]) };

    /// The sums wrap, so that they never depend on the inputs that came before.
    #[inline(always)]
    fn sums_for(&self, network: &Network, inputs: Inputs) -> Wide {
        let Wide(mut sums) = self.sums;
        for (rows, (old, new)) in network.first.iter().zip(self.inputs.into_iter().zip(inputs)) {
            for Wide(row) in (new & !old).members().map(|square| &rows[square as usize]) {
                sums.iter_mut().zip(row).for_each(|(sum, &term)| *sum = sum.wrapping_add(term));
            }
            for Wide(row) in (old & !new).members().map(|square| &rows[square as usize]) {
                sums.iter_mut().zip(row).for_each(|(sum, &term)| *sum = sum.wrapping_sub(term));
            }
        }
        Wide(sums)
    }

    pub fn move_to(&mut self, inputs: Inputs) {
        fastest(
            #[inline(always)]
            |_| *self = Accumulator { inputs, sums: self.sums_for(&NETWORK, inputs) },
        );
    }

    pub fn forecast(&self, inputs: Inputs) -> Forecast {
        let network = &*NETWORK;
        fastest(
            #[inline(always)]
            |avx2| network.forecast(&self.sums_for(network, inputs), avx2),
        )
    }

    /// Moves to `inputs`, and gives their forecast.
    pub fn visit(&mut self, inputs: Inputs) -> Forecast {
        let network = &*NETWORK;
        fastest(
            #[inline(always)]
            |avx2| {
                *self = Accumulator { inputs, sums: self.sums_for(network, inputs) };
                network.forecast(&self.sums, avx2)
            },
        )
    }
}

impl Network {
    #[inline(always)]
    fn forecast(&self, sums: &Wide, avx2: Option<Avx2>) -> Forecast {
        let mut outputs = [f32x4::ZERO; 2];
        for (group, units) in self.second.as_chunks().0.iter().enumerate() {
            let narrow = (weigh(sums, units, avx2) + self.second_bias[group]).round_float();
            for (output, weights) in outputs.iter_mut().zip(&self.last) {
                *output += weights[group] * narrow.fast_max(f32x4::ZERO);
            }
        }
        // The lanes are added in an order of our own, since the rounding decides between moves.
        let totals = outputs.map(|output| output.to_array()).map(|[a, b, c, d]| a + b + c + d);
        let [odds, size] = from_fn(|i| self.last_bias[i] + totals[i]);
        Forecast { odds, size }
    }
}

/// For each of four `units`: its weights times the `sums` that are above zero.
#[inline(always)]
fn weigh(sums: &Wide, units: &[Wide; 4], avx2: Option<Avx2>) -> i32x4 {
    match avx2 {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: an `Avx2` exists only once AVX2 has been detected.
        Some(_) => unsafe { weigh_by_sixteens(sums, units) },
        _ => {
            let part = |wide: &Wide, place: usize| i16x8::new(wide.0.as_chunks().0[place]);
            let mut lanes = [i32x4::ZERO; 4];
            for place in 0..WIDE / 8 {
                let active = part(sums, place).max(i16x8::ZERO);
                (0..4).for_each(|unit| lanes[unit] += active.dot(part(&units[unit], place)));
            }
            let [a, b, c, d] = i32x4::transpose(lanes);
            a + b + c + d
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn weigh_by_sixteens(sums: &Wide, units: &[Wide; 4]) -> i32x4 {
    use std::arch::x86_64::*;

    use bytemuck::cast;
    let part = |wide: &Wide, place: usize| cast(wide.0.as_chunks::<16>().0[place]);
    let mut lanes = [_mm256_setzero_si256(); 4];
    for place in 0..WIDE / 16 {
        let active = _mm256_max_epi16(part(sums, place), _mm256_setzero_si256());
        for (lanes, unit) in lanes.iter_mut().zip(units) {
            *lanes = _mm256_add_epi32(*lanes, _mm256_madd_epi16(active, part(unit, place)));
        }
    }
    let [a, b, c, d] = lanes;
    let halves = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
    cast(_mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256::<1>(halves)))
}

#[cfg(test)]
mod tests {
    use torneio_rules::Dice;

    use super::*;

    #[test]
    fn both_paths_weigh_as_a_plain_sum_does() {
        let mut dice = Dice::new(1);
        for _ in 0..200 {
            let mut random = |_| Wide(from_fn(|_| dice.word() as i16 >> 4));
            let (sums, units) = (random(0), from_fn(random));
            let plain = units.map(|Wide(weights)| {
                (0..WIDE).map(|i| i32::from(sums.0[i].max(0)) * i32::from(weights[i])).sum::<i32>()
            });
            for avx2 in [None, fastest(|avx2| avx2)] {
                assert_eq!(weigh(&sums, &units, avx2).to_array(), plain);
            }
        }
    }
}
