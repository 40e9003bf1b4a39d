//! The network in floating point, and its gradient descent (Adam).

use torneio_rules::Dice;
use torneio_rules::bits::Bits;

use crate::inputs::{Inputs, PLANES};

const INPUTS: usize = 64 * PLANES;
const WIDE: usize = 128;
const NARROW: usize = 16;

/// The log-odds that the mover wins, and the sizes of the proof if he loses and if he wins.
pub const OUTPUTS: usize = 3;

/// The value of 1 in the file.
const ONE: f32 = 512.0;

/// No weight is larger, so that the solver's sums fit their integers.
const LARGEST: f32 = 3.5;

/// Two rectified layers. The input for the height of the board is the bias of the first.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Model {
    first: [[f32; WIDE]; INPUTS],
    second: [[f32; WIDE]; NARROW],
    second_bias: [f32; NARROW],
    last: [[f32; NARROW]; OUTPUTS],
    last_bias: [f32; OUTPUTS],
}

/// The sums of the first layer for some inputs.
pub struct FirstLayer {
    inputs: Inputs,
    sums: [f32; WIDE],
}

impl FirstLayer {
    pub const EMPTY: FirstLayer = FirstLayer { inputs: [0; PLANES], sums: [0.0; WIDE] };
}

/// The activations for one position.
pub struct Pass {
    wide: [f32; WIDE],
    narrow: [f32; NARROW],
    pub outputs: [f32; OUTPUTS],
}

#[inline(always)]
fn each_input(inputs: Inputs, mut visit: impl FnMut(usize)) {
    for (plane, squares) in inputs.into_iter().enumerate() {
        for square in squares.members() {
            visit(64 * plane + square as usize);
        }
    }
}

#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], factor: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

/// Sums in lanes, because the compiler may not reorder a floating-point sum to vectorise it.
#[inline(always)]
fn dot<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 16];
    for (left, right) in left.as_chunks::<16>().0.iter().zip(right.as_chunks::<16>().0) {
        (0..16).for_each(|lane| lanes[lane] += left[lane] * right[lane]);
    }
    let halves: [f32; 8] = std::array::from_fn(|lane| lanes[lane] + lanes[lane + 8]);
    let [a, b, c, d] = std::array::from_fn(|lane| halves[lane] + halves[lane + 4]);
    (a + c) + (b + d)
}

impl Model {
    const ZERO: Model = Model {
        first: [[0.0; WIDE]; INPUTS],
        second: [[0.0; WIDE]; NARROW],
        second_bias: [0.0; NARROW],
        last: [[0.0; NARROW]; OUTPUTS],
        last_bias: [0.0; OUTPUTS],
    };

    /// All the weights, in the order of the file.
    fn parts(&mut self) -> [&mut [f32]; 5] {
        [
            self.first.as_flattened_mut(),
            self.second.as_flattened_mut(),
            &mut self.second_bias,
            self.last.as_flattened_mut(),
            &mut self.last_bias,
        ]
    }

    /// Costs the less, the more `near` is like it.
    #[inline(always)]
    pub fn first_layer(&self, near: &FirstLayer, inputs: Inputs) -> FirstLayer {
        let mut sums = near.sums;
        each_input(std::array::from_fn(|plane| inputs[plane] ^ near.inputs[plane]), |input| {
            let sign = (inputs[input / 64] >> (input % 64) & 1) as f32 * 2.0 - 1.0;
            add_scaled(&mut sums, &self.first[input], sign);
        });
        FirstLayer { inputs, sums }
    }

    pub fn run(&self, near: &FirstLayer, inputs: Inputs) -> Pass {
        let mut wide = self.first_layer(near, inputs).sums;
        wide.iter_mut().for_each(|sum| *sum = sum.max(0.0));
        let mut narrow = self.second_bias;
        for (sum, weights) in narrow.iter_mut().zip(&self.second) {
            *sum = (*sum + dot(weights, &wide)).max(0.0);
        }
        let outputs = std::array::from_fn(|i| self.last_bias[i] + dot(&self.last[i], &narrow));
        Pass { wide, narrow, outputs }
    }

    /// The weights as little-endian 16-bit numbers.
    pub fn to_bytes(&self) -> Vec<u8> {
        let rounded = |weight: &mut f32| ((*weight * ONE).round() as i16).to_le_bytes();
        self.clone().parts().into_iter().flatten().flat_map(rounded).collect()
    }
}

/// A model, the gradient of the current batch, and the running moments of past gradients.
pub struct Learner {
    pub model: Model,
    gradient: Model,
    mean: Model,
    square: Model,
}

impl Learner {
    pub fn new(dice: &mut Dice) -> Learner {
        let (mut model, mut square) = (Model::ZERO, Model::ZERO);
        for weight in model.parts().into_iter().flatten() {
            *weight = (dice.below(2001) as f32 - 1000.0) * 1.5e-4;
        }
        model.second_bias.fill(0.5);
        square.parts().into_iter().for_each(|part| part.fill(100.0));
        Learner { model, gradient: Model::ZERO, mean: Model::ZERO, square }
    }

    /// Adds to the gradient, given the derivatives of the loss by the outputs.
    pub fn blame(&mut self, inputs: Inputs, pass: &Pass, errors: [f32; OUTPUTS]) {
        let (mut narrow, mut wide) = ([0.0; NARROW], [0.0; WIDE]);
        for (output, error) in errors.into_iter().enumerate() {
            self.gradient.last_bias[output] += error;
            add_scaled(&mut self.gradient.last[output], &pass.narrow, error);
            add_scaled(&mut narrow, &self.model.last[output], error);
        }
        for unit in (0..NARROW).filter(|&unit| pass.narrow[unit] > 0.0) {
            self.gradient.second_bias[unit] += narrow[unit];
            add_scaled(&mut self.gradient.second[unit], &pass.wide, narrow[unit]);
            add_scaled(&mut wide, &self.model.second[unit], narrow[unit]);
        }
        for (error, &activation) in wide.iter_mut().zip(&pass.wide) {
            *error = if activation > 0.0 { *error } else { 0.0 };
        }
        each_input(inputs, |input| add_scaled(&mut self.gradient.first[input], &wide, 1.0));
    }

    /// Ends a batch.
    pub fn update(&mut self, rate: f32) {
        let moments = self.mean.parts().into_iter().zip(self.square.parts());
        let parts = self.model.parts().into_iter().zip(self.gradient.parts()).zip(moments);
        for ((weights, slopes), (means, squares)) in parts {
            let moments = means.iter_mut().zip(squares);
            for ((weight, slope), (mean, square)) in weights.iter_mut().zip(slopes).zip(moments) {
                // The tiny terms keep unused weights' moments out of the slow subnormal range.
                *mean = 0.9 * *mean + 0.1 * *slope + 1e-20;
                *square = 0.998 * *square + 0.002 * *slope * *slope + 1e-9;
                *weight = (*weight - rate * *mean / square.sqrt()).clamp(-LARGEST, LARGEST);
                *slope = 0.0;
            }
        }
    }
}
