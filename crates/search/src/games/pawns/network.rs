//! The network of Pawns, which predicts who wins a position and how large the proof is. The solver
//! orders its steps by it and the agents evaluate by it, so no proven answer rests on it.
//!
//! `torneio learn pawns` makes its weights.

use std::sync::{Arc, LazyLock};

use torneio_rules::bits::Bits;
use torneio_rules::pawns::{Pawns, Position};

use super::board::{Board, beside, fill_down, fill_up};
use crate::hardware::kernel::{Avx2, fastest};
use crate::network::{
    Accumulator, DEEP_LAYERS, DeepNetwork, Features, Layout, Vector, Weights, doubt,
};

/// The inputs are this many sets of squares, with one input for each square of each.
const PLANES: usize = 6;
type Planes = [u64; PLANES];

const INPUTS: usize = 64 * PLANES;

/// The sizes of the network. It needs no bias in its first layer, because one of the inputs for
/// the height of the board is always set.
pub static LAYOUT: Layout = Layout {
    name: "pawns",
    inputs: INPUTS as u32,
    first_version_inputs: None,
    layers: DEEP_LAYERS,
    patterns: 0,
    built_in: include_bytes!("weights.bin"),
};

/// In ordering steps, how much the chance of winning counts against the size of the proof.
const CAUTION: f32 = 3.0;

/// Each side's pawns, and then the relations between them that a small network is slow to find.
/// A short board is stretched to eight ranks, by empty ones in its middle.
#[inline(always)]
fn planes(board: &Board) -> Planes {
    let near_half = (1 << (32 - board.unused_bits / 16 * 8)) - 1;
    let stretched = |set: u64| set & near_half | (set & !near_half) << board.unused_bits;
    let [own, other] = [board.own, board.other].map(stretched);
    // The goal ranks are empty while the game lasts, so they can carry other things.
    let en_passant = board.en_passant << (16 + board.unused_bits);
    let height = 1 << (board.unused_bits / 8);
    let own_passers = own & !fill_down((other | beside(other)) >> 8);
    let other_passers = other & !fill_up((own | beside(own)) << 8);
    let (blocked, attacked) = (own & other >> 8, own & beside(other) >> 8);
    [own | en_passant, other | height, own_passers, other_passers, blocked, attacked]
}

/// Gives the inputs of an unfinished position.
pub fn describe(game: &Pawns, position: &Position, features: &mut impl Features) {
    for (plane, squares) in (0..).zip(planes(&Board::of(game, position))) {
        squares.members().for_each(|square| features.set(64 * plane + square));
    }
}

/// Runs the network incrementally. It keeps the first layer's sums for a base position, from which
/// those of a similar position cost only a few additions. No output depends on the base.
#[derive(Clone, Debug)]
pub struct Evaluator {
    network: Arc<DeepNetwork<INPUTS>>,
    base: Planes,
    sums: Vector<128>,
}

/// An evaluator with the built-in weights.
impl Default for Evaluator {
    fn default() -> Evaluator {
        static BUILT_IN: LazyLock<Evaluator> =
            LazyLock::new(|| Evaluator::new(&Weights::built_in(&LAYOUT)));
        BUILT_IN.clone()
    }
}

impl Evaluator {
    /// An evaluator with weights of this module's [`LAYOUT`]. Its clones share them.
    pub fn new(weights: &Weights) -> Evaluator {
        let network = Arc::new(DeepNetwork::new(weights));
        Evaluator { sums: network.accumulator(None).sums, network, base: [0; PLANES] }
    }

    /// The log-odds that the mover wins, and half the natural logarithm of the proof's size if he
    /// loses and if he wins.
    pub fn outputs(&mut self, game: &Pawns, position: &Position) -> [f32; 3] {
        self.visit(&Board::of(game, position))
    }

    /// How a position stands for its mover, in the units of an evaluation.
    #[inline]
    pub(super) fn evaluation(&mut self, board: &Board) -> i32 {
        let [log_odds] = self.visit(board);
        (300.0 * log_odds) as i32
    }

    /// How much a player should want to move into a position. The base stays as it is.
    #[inline]
    pub(super) fn priority(&self, board: &Board) -> i32 {
        let [log_odds, size_if_lost] = fastest(
            #[inline(always)]
            |avx2| self.accumulator(&planes(board), avx2).outputs(),
        );

        (-1000.0 * (CAUTION * doubt(log_odds) + size_if_lost)) as i32
    }

    pub(super) fn set_base(&mut self, board: &Board) {
        self.visit::<0>(board);
    }

    /// Makes a position the base, and returns its first `N` outputs.
    #[inline]
    fn visit<const N: usize>(&mut self, board: &Board) -> [f32; N] {
        fastest(
            #[inline(always)]
            |avx2| {
                let planes = planes(board);
                let accumulator = self.accumulator(&planes, avx2);
                let outputs = accumulator.outputs();
                (self.base, self.sums) = (planes, accumulator.sums);
                outputs
            },
        )
    }

    #[inline(always)]
    fn accumulator(&self, planes: &Planes, avx2: Option<Avx2>) -> Accumulator<'_, INPUTS, 128, 16> {
        let mut accumulator = self.network.resume(self.sums, avx2);
        for (plane, (old, new)) in (0..PLANES as u32).zip(self.base.iter().zip(planes)) {
            for square in (new & !old).members() {
                accumulator.set(64 * plane + square);
            }
            for square in (old & !new).members() {
                accumulator.remove(64 * plane + square);
            }
        }
        accumulator
    }
}

#[cfg(test)]
mod tests {
    use torneio_rules::{Dice, GameState, Size, State};

    use super::*;

    impl Features for Vec<(u32, u32)> {
        fn add(&mut self, input: u32, amount: u32) {
            self.push((input, amount));
        }
    }

    #[test]
    fn incremental_outputs_equal_the_plain_ones() {
        let (weights, mut evaluator) = (Weights::built_in(&LAYOUT), Evaluator::default());
        let mut dice = Dice::new(1);
        for (files, ranks) in [(8, 8), (5, 7), (8, 6)] {
            let game = Pawns::new(Size::new(files, ranks)).unwrap();
            let mut state = GameState::new(game.clone());
            while state.outcome().is_none() {
                let mut features = Vec::new();
                describe(&game, state.position(), &mut features);
                let quick = evaluator.outputs(&game, state.position());
                for (quick, plain) in quick.into_iter().zip(weights.outputs(features)) {
                    assert!((quick - plain).abs() < 1e-3, "{quick} and {plain}");
                }
                state.play(state.random_move(&mut dice));
            }
        }
    }
}
