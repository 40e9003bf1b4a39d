//! A layer as the file has it.

use super::kernel::{GROUP, Lanes, Sums};

pub(super) struct Layer {
    pub inputs: usize,
    pub shift: u32,
    /// The cells that it reads: 9 for a convolution, and otherwise 1.
    pub cells: usize,
    pub biases: Vec<i32>,
    pub weights: Vec<i16>,
}

impl Layer {
    /// It is zero past the last input or output, which fills them up to whole groups.
    pub fn weight(&self, output: usize, cell: usize, input: usize) -> i16 {
        match output < self.biases.len() && input < self.inputs {
            true => self.weights[(output * self.cells + cell) * self.inputs + input],
            false => 0,
        }
    }

    pub fn grouped_biases(&self) -> Vec<Sums> {
        let filled = |group: &[i32]| std::array::from_fn(|at| group.get(at).copied().unwrap_or(0));
        self.biases.chunks(GROUP).map(filled).map(Lanes).collect()
    }
}
