//! A network with sparse inputs, one hidden layer and one output, in whole numbers.

pub(super) use super::row::HIDDEN;
use super::row::Row;
use crate::hardware::kernel::Avx2;
use crate::knowledge::EVALUATION_SCALE;

/// No network has more. With a fixed size the compiler drops most checks of bounds.
const MOST_INPUTS: usize = 512;

/// What stands for 1 in the first layer, and in the second.
pub(super) const FIRST_ONE: f32 = 1024.0;
pub(super) const SECOND_ONE: f32 = 256.0;

/// Takes the inputs of a position. Those that are not given are zero.
pub(crate) trait Inputs {
    /// Adds `amount`, which is at most a few hundred, to an input.
    fn add(&mut self, input: u32, amount: u32);

    /// Adds one to an input.
    fn set(&mut self, input: u32);
}

#[derive(Debug)]
pub(crate) struct Network {
    inputs: usize,
    /// By input.
    rows: Box<[Row; MOST_INPUTS]>,
    bias: Row,
    output: Row,
}

/// The hidden layer, while inputs are added to it. Its sums wrap at ±32, far beyond learned ones.
pub(crate) struct Sum<'a> {
    network: &'a Network,
    hidden: Row,
    avx2: Option<Avx2>,
}

impl Network {
    /// From the rows of the inputs, then that of the bias, then that of the output.
    pub(super) fn new(numbers: &[i16]) -> Network {
        let mut given: Vec<Row> = numbers.as_chunks().0.iter().copied().map(Row).collect();
        let [output, bias] = [given.pop(), given.pop()].map(Option::unwrap_or_default);
        let mut rows = Box::new([Row::default(); MOST_INPUTS]);
        rows[..given.len()].copy_from_slice(&given);
        Network { inputs: given.len(), rows, bias, output }
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = i16> {
        self.rows[..self.inputs].iter().chain([&self.bias, &self.output]).flat_map(|row| row.0)
    }

    #[inline(always)]
    pub fn sum(&self, avx2: Option<Avx2>) -> Sum<'_> {
        Sum { network: self, hidden: self.bias, avx2 }
    }

    /// The one row that does for all the inputs that `describe` gives.
    pub fn folded(&self, describe: impl FnOnce(&mut Sum)) -> Row {
        let mut sum = Sum { network: self, hidden: Row::default(), avx2: None };
        describe(&mut sum);
        sum.hidden
    }
}

impl Sum<'_> {
    #[inline(always)]
    pub fn add_row(&mut self, row: &Row) {
        self.hidden = self.hidden.plus(1, *row, self.avx2);
    }

    #[inline(always)]
    fn total(&self) -> i32 {
        self.hidden.weigh(self.network.output, self.avx2)
    }

    #[inline(always)]
    pub fn output(&self) -> f32 {
        self.total() as f32 / (FIRST_ONE * SECOND_ONE)
    }

    /// The output of a network that has learned values, as [`Knowledge`](crate::Knowledge) gives it.
    #[inline(always)]
    pub fn evaluation(&self) -> i32 {
        let one = (FIRST_ONE * SECOND_ONE) as i64;
        (i64::from(self.total()) * EVALUATION_SCALE as i64 / one) as i32
    }
}

impl Inputs for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, input: u32, amount: u32) {
        self.hidden = self.hidden.plus(amount as i16, self.network.rows[input as usize], self.avx2);
    }

    #[inline(always)]
    fn set(&mut self, input: u32) {
        self.add_row(&self.network.rows[input as usize]);
    }
}
