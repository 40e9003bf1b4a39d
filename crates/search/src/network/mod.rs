//! Small networks: their weights, the file that holds those, and the code that runs them.
//!
//! A game gives the sizes of its network as a [`Layout`], and describes a position to it through
//! [`Features`]. The crate `torneio-learn` makes the [`Weights`].
//!
//! ```
//! use torneio_search::network::{Layer, Layout, Weights};
//!
//! // Two inputs, two hidden units and one output. In the file, 10 stands for a weight of 1.
//! static LAYOUT: Layout = Layout {
//!     name: "difference",
//!     inputs: 2,
//!     first_version_inputs: None,
//!     layers: &[
//!         Layer { units: 2, has_bias: false, scale: 10.0 },
//!         Layer { units: 1, has_bias: false, scale: 10.0 },
//!     ],
//!     patterns: 0,
//!     built_in: &[],
//! };
//! // The hidden units are a - b and b - a, so the output is the distance between a and b.
//! let weights = Weights::new(&LAYOUT, vec![10, -10, -10, 10, 10, 10]);
//! assert_eq!(weights.outputs([(0, 3), (1, 7)]), [4.0]);
//! assert!(weights.to_bytes().starts_with(b"torneio weights 2 difference\n"));
//! ```

mod onnx;
mod resnet;
mod runtime;
mod vector;
mod weights;

use torneio_rules::Shape;

pub(crate) use onnx::Onnx;
pub(crate) use resnet::ResNet;
pub(crate) use runtime::{Accumulator, DEEP_LAYERS, DeepNetwork, SHALLOW_LAYERS, ShallowNetwork};
pub(crate) use vector::Vector;
pub use weights::{Layer, Layout, Lineage, Weights};

use crate::knowledge::{EVALUATION_SCALE, squash};

/// The value from -1 to 1 that the output of an evaluation network stands for.
#[inline]
pub fn value_of_output(output: f32) -> f32 {
    squash(output)
}

/// The value from -1 to 1 that an [evaluation](crate::Knowledge::evaluate) stands for.
pub fn value_of_evaluation(evaluation: i32) -> f32 {
    squash(evaluation as f32 / EVALUATION_SCALE)
}

/// About minus the logarithm of the chance of a win, from the log-odds of a loss. It needs no `exp`.
#[inline]
pub(crate) fn doubt(log_odds: f32) -> f32 {
    0.5 * (log_odds + (log_odds * log_odds + 2.0).sqrt())
}

/// Receives the inputs that describe a position or a move. An input that is not given is zero.
///
/// Searches pass a network, which adds up the inputs as they come. Training passes a list.
pub trait Features {
    /// Adds `amount`, which is at most a few hundred, to an input.
    fn add(&mut self, input: u32, amount: u32);

    /// Adds one to an input.
    #[inline(always)]
    fn set(&mut self, input: u32) {
        self.add(input, 1);
    }
}

/// Of a game's tensors without and with its feature planes, those that have as many `planes` as a
/// network reads. A network that fits neither is told of the first, which most are made for.
fn fitting_shape(shapes: &[Shape], planes: Option<usize>) -> Shape {
    *shapes.iter().find(|shape| Some(shape.planes) == planes).unwrap_or(&shapes[0])
}
