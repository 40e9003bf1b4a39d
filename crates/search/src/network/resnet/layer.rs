//! One layer in integers.

use super::kernel::{GROUP, Kernel, PairWeights, Products};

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

    /// A group's sums at `N` places. The first run of each place begins at its `start`, and each next
    /// one `gap` later. Both count pairs.
    #[inline(always)]
    pub fn sums<const N: usize>(
        &self,
        (group, biases): (usize, [i32; GROUP]),
        inputs: &[[i16; 2]],
        (starts, gap): ([usize; N], usize),
        kernel: Kernel,
    ) -> [[i32; GROUP]; N] {
        let (pairs, len) = (self.pairs, self.runs * self.pairs);
        let weights = &self.weights[group * len..][..len];
        kernel.sums(biases, &Products { weights, pairs, inputs, starts, gap })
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
