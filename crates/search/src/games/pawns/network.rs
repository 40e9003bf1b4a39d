//! A small network that guesses which step leads to the smallest proof. It only orders steps and
//! evaluates, so no answer rests on it. The example `train_pawns` makes its weights.

use std::array::from_fn;
use std::sync::LazyLock;

use torneio_rules::bits::Bits;
use wide::{f32x4, i16x8, i32x4};

use super::inputs::{Inputs, PLANES};

const WIDE: usize = 128;
const NARROW: usize = 16;

/// The file holds little-endian 16-bit numbers with this many bits after the point.
const FRACTION_BITS: u32 = 9;
const ONE: f32 = (1 << FRACTION_BITS) as f32;

/// The weight of being right against that of a small proof.
const CAUTION: f32 = 3.0;

/// A number for each unit of the first layer.
type Wide = [i16x8; WIDE / 8];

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
    let first = from_fn(|_| from_fn(|_| from_fn(|_| i16x8::new(from_fn(|_| next())))));
    let second = from_fn(|_| from_fn(|_| i16x8::new(from_fn(|_| next()))));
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
    pub const EMPTY: Accumulator =
        Accumulator { inputs: [0; PLANES], sums: [i16x8::ZERO; WIDE / 8] };

    /// The sums wrap, so that they never depend on the inputs that came before.
    #[inline(always)]
    fn sums_for(&self, network: &Network, inputs: Inputs) -> Wide {
        let mut sums = self.sums;
        for (rows, (old, new)) in network.first.iter().zip(self.inputs.into_iter().zip(inputs)) {
            for square in (new & !old).members() {
                sums.iter_mut().zip(&rows[square as usize]).for_each(|(sum, term)| *sum += *term);
            }
            for square in (old & !new).members() {
                sums.iter_mut().zip(&rows[square as usize]).for_each(|(sum, term)| *sum -= *term);
            }
        }
        sums
    }

    pub fn move_to(&mut self, inputs: Inputs) {
        *self = Accumulator { inputs, sums: self.sums_for(&NETWORK, inputs) };
    }

    pub fn forecast(&self, inputs: Inputs) -> Forecast {
        let network = &*NETWORK;
        let wide = self.sums_for(network, inputs).map(|sum| sum.max(i16x8::ZERO));
        let mut outputs = [f32x4::ZERO; 2];
        for (group, units) in network.second.as_chunks::<4>().0.iter().enumerate() {
            let mut lanes = [i32x4::ZERO; 4];
            for (place, activations) in wide.iter().enumerate() {
                (0..4).for_each(|unit| lanes[unit] += activations.dot(units[unit][place]));
            }
            let [a, b, c, d] = i32x4::transpose(lanes);
            let narrow = (a + b + c + d + network.second_bias[group]).round_float();
            for (output, weights) in outputs.iter_mut().zip(&network.last) {
                *output += weights[group] * narrow.fast_max(f32x4::ZERO);
            }
        }
        let [odds, size] = from_fn(|i| network.last_bias[i] + outputs[i].reduce_add());
        Forecast { odds, size }
    }
}
