//! The network that predicts who wins a position of Amazons and how large the proof is. The solver
//! orders its moves by it, so no answer rests on it.
//!
//! `torneio learn amazons-proofs` makes its weights.

use std::sync::{Arc, LazyLock};

use torneio_rules::Game;
use torneio_rules::amazons::{Amazons, Position};
use torneio_rules::bits::Grid;

use super::field::Field;
use super::network::{BLOCK, describe_field};
use super::surroundings;
use crate::hardware::kernel::{Avx2, count, fastest};
use crate::network::{DEEP_LAYERS, DeepNetwork, Features, Layout, Weights};

/// The evaluation's inputs come first. Then there is one for each number of empty squares, on which
/// the last move often depends, and for each side one for each pattern of an amazon's liberties.
const SQUARES: u32 = BLOCK + surroundings::INPUTS;
const PATTERNS: u32 = SQUARES + 40;
const INPUTS: usize = PATTERNS as usize + 2 * 256;

/// The sizes of the network.
pub static LAYOUT: Layout = Layout {
    name: "amazons-proofs",
    inputs: INPUTS as u32,
    first_version_inputs: None,
    layers: DEEP_LAYERS,
    patterns: 0,
    built_in: include_bytes!("proofs.bin"),
};

/// Gives the inputs of an unfinished position between moves.
pub fn describe<B: Grid>(game: &Amazons<B>, position: &Position<B>, features: &mut impl Features) {
    describe_live(Field::of(position, game.mover(position)).live(), None, features);
}

#[inline(always)]
fn describe_live<B: Grid>(field: Field<B>, avx2: Option<Avx2>, features: &mut impl Features) {
    describe_field(field, None, [0, BLOCK], avx2, features);
    features.set(SQUARES + count(field.empty).min(39));
    for (first, amazons) in [(PATTERNS, field.own), (PATTERNS + 256, field.other)] {
        for amazon in amazons.members() {
            let window = surroundings::window(amazon, B::bit(amazon).dilated() & field.empty);
            features.set(first + (window & 15 | window >> 5 << 4));
        }
    }
}

/// Runs the network. Its clones share the weights.
#[derive(Clone, Debug)]
pub struct Predictor(Arc<DeepNetwork<INPUTS>>);

/// A predictor with the built-in weights.
impl Default for Predictor {
    fn default() -> Predictor {
        static BUILT_IN: LazyLock<Predictor> =
            LazyLock::new(|| Predictor::new(&Weights::built_in(&LAYOUT)));
        BUILT_IN.clone()
    }
}

impl Predictor {
    /// A predictor with weights of this module's [`LAYOUT`].
    pub fn new(weights: &Weights) -> Predictor {
        Predictor(Arc::new(DeepNetwork::new(weights)))
    }

    /// The log-odds that the mover wins, and half the natural logarithm of the proof's size if the
    /// mover loses and if the mover wins.
    pub fn outputs<B: Grid>(&self, game: &Amazons<B>, position: &Position<B>) -> [f32; 3] {
        self.of_field(Field::of(position, game.mover(position)))
    }

    /// The same for a field whose owner is to move.
    #[inline]
    pub(super) fn of_field<B: Grid>(&self, field: Field<B>) -> [f32; 3] {
        fastest(
            #[inline(always)]
            |avx2| {
                let mut accumulator = self.0.accumulator(avx2);
                describe_live(field.live(), avx2, &mut accumulator);
                accumulator.outputs()
            },
        )
    }
}
