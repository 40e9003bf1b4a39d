//! A network with sparse inputs, one hidden layer and one output, in whole numbers.

use wide::{i16x8, i32x4};

use crate::knowledge::EVALUATION_SCALE;

pub(super) const HIDDEN: usize = 32;

/// What stands for 1 in the first layer, and in the second.
pub(super) const FIRST_ONE: f32 = 1024.0;
pub(super) const SECOND_ONE: f32 = 256.0;

type Row = [i16x8; HIDDEN / 8];

/// Takes the inputs of a position. Those that are not given are zero.
pub(crate) trait Inputs {
    /// Adds `amount`, which is at most a few hundred, to an input.
    fn add(&mut self, input: u32, amount: u32);

    /// Adds one to an input.
    fn set(&mut self, input: u32);
}

#[derive(Debug)]
pub(crate) struct Network {
    /// By input.
    rows: Vec<Row>,
    bias: Row,
    output: Row,
}

/// The hidden layer, while inputs are added to it. Its sums wrap at ±32, far beyond learned ones.
pub(crate) struct Sum<'a> {
    network: &'a Network,
    hidden: Row,
}

impl Network {
    /// From the rows of the inputs, then that of the bias, then that of the output.
    pub(super) fn new(numbers: &[i16]) -> Network {
        let row = |row: &[i16; HIDDEN]| std::array::from_fn(|i| i16x8::new(row.as_chunks().0[i]));
        let mut rows: Vec<Row> = numbers.as_chunks().0.iter().map(row).collect();
        let [output, bias] = [rows.pop(), rows.pop()].map(Option::unwrap_or_default);
        Network { rows, bias, output }
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = i16> {
        let rows = self.rows.iter().chain([&self.bias, &self.output]);
        rows.flatten().flat_map(|lanes| lanes.to_array())
    }

    #[inline(always)]
    pub fn sum(&self) -> Sum<'_> {
        Sum { network: self, hidden: self.bias }
    }
}

impl Sum<'_> {
    #[inline(always)]
    pub fn output(&self) -> f32 {
        let products = self.hidden.iter().zip(self.network.output);
        let total = products.fold(i32x4::ZERO, |total, (hidden, weights)| {
            total + hidden.max(i16x8::ZERO).dot(weights)
        });
        total.reduce_add() as f32 / (FIRST_ONE * SECOND_ONE)
    }

    /// The output of a network that has learned values, as [`Knowledge`](crate::Knowledge) gives it.
    #[inline(always)]
    pub fn evaluation(&self) -> i32 {
        (self.output() * EVALUATION_SCALE) as i32
    }
}

impl Inputs for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, input: u32, amount: u32) {
        let (row, amount) = (&self.network.rows[input as usize], i16x8::splat(amount as i16));
        for (hidden, &weights) in self.hidden.iter_mut().zip(row) {
            *hidden += weights * amount;
        }
    }

    #[inline(always)]
    fn set(&mut self, input: u32) {
        let row = &self.network.rows[input as usize];
        for (hidden, &weights) in self.hidden.iter_mut().zip(row) {
            *hidden += weights;
        }
    }
}
