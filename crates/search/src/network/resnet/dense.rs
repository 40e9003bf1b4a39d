//! A layer in which every input reaches every output.

use super::kernel::{GROUP, Group, Kernel, Matrix, Sums};
use super::layer::Layer;

/// The largest activation. Four of them must add up within 16 bits, as a convolution needs.
pub(super) const MOST_ACTIVATION: i16 = i16::MAX / 4;

pub(super) struct Dense {
    /// By group of outputs, and then of inputs.
    matrices: Vec<Matrix>,
    biases: Vec<Sums>,
    /// A sum is so many bits larger than the output.
    pub shift: u32,
}

impl Dense {
    pub fn new(layer: &Layer) -> Dense {
        let (biases, mut matrices) = (layer.grouped_biases(), Vec::new());
        for outputs in (0..biases.len()).map(|group| GROUP * group) {
            matrices.extend((0..layer.inputs).step_by(GROUP).map(|inputs| {
                Matrix::new(|output, input| layer.weight(outputs + output, 0, inputs + input))
            }));
        }
        Dense { matrices, biases, shift: layer.shift }
    }

    /// The sums of one group of outputs, at each of `N` places.
    #[inline(always)]
    pub fn group_sums<const N: usize>(
        &self,
        group: usize,
        inputs: &[[Group; N]],
        kernel: Kernel,
    ) -> [Sums; N] {
        let mut sums = [[Sums::default(); N]];
        kernel.multiply(&self.matrices[group * inputs.len()..][..inputs.len()], inputs, &mut sums);
        for sums in &mut sums[0] {
            *sums = sums.zip(self.biases[group], i32::wrapping_add);
        }
        sums[0]
    }

    /// The sums of all outputs, which are filled up to whole groups with zeros.
    #[inline(always)]
    pub fn sums(&self, inputs: &[Group], kernel: Kernel) -> Vec<Sums> {
        let mut all = self.biases.clone();
        for (group, sums) in all.iter_mut().enumerate() {
            [*sums] = self.group_sums(group, inputs.as_chunks().0, kernel);
        }
        all
    }

    /// The number that a sum of a last layer stands for.
    #[inline(always)]
    pub fn real(&self, sum: i32) -> f32 {
        sum as f32 / (1 << self.shift) as f32
    }
}

/// ReLU of a sum, brought down by `shift` and added to `skip`.
#[inline(always)]
pub(super) fn activate(sums: Sums, shift: u32, skip: Group) -> Group {
    // Saturating twice in 16 bits takes half the instructions of a sum in 32.
    skip.zip(sums, |skip, sum| {
        let own = (sum >> shift).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        own.saturating_add(skip).clamp(0, MOST_ACTIVATION)
    })
}
