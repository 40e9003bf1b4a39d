//! What Ouri's network sees of a position, and a quick way to run it.

use std::array::from_fn;

use torneio_rules::Game;
use torneio_rules::ouri::{Ouri, Position, Rules, seeds_in, total};

use crate::hardware::kernel::fastest;
use crate::network::{Features, Layout, SHALLOW_LAYERS, ShallowNetwork, Vector, Weights};

/// A house has one input for each number of seeds below this. Larger numbers share the last one.
const COUNTS: u32 = 24;

/// The inputs of one side: each house's count, the store's, and the seeds in the row and the store.
const STORE: u32 = 6 * COUNTS;
const ROW_SEEDS: u32 = STORE + 25;
const STORE_SEEDS: u32 = ROW_SEEDS + 1;
const SIDE: u32 = STORE_SEEDS + 1;

pub(super) const INPUTS: usize = (2 * SIDE + 2) as usize;

/// The sizes of the network. Its inputs are the mover's side, the opponent's, and the rule book.
pub static LAYOUT: Layout = Layout {
    name: "ouri",
    inputs: INPUTS as u32,
    first_version_inputs: None,
    layers: SHALLOW_LAYERS,
    patterns: 0,
    built_in: include_bytes!("weights.bin"),
};

/// A side's six houses and then its store.
const PITS: usize = 7;

/// Gives the inputs of an unfinished position.
pub fn describe(game: &Ouri, position: &Position, features: &mut impl Features) {
    let (houses, mover) = (position.houses(), game.mover(position));
    for (side, row, seat) in [(0, houses.own, mover), (SIDE, houses.other, mover.other())] {
        for house in 0..6 {
            features.set(side + house * COUNTS + seeds_in(row, house).min(COUNTS - 1));
        }
        features.set(side + STORE + position.store(seat).min(24));
        features.add(side + ROW_SEEDS, total(row));
        features.add(side + STORE_SEEDS, position.store(seat));
    }
    features.set(2 * SIDE + u32::from(game.rules == Rules::Abapa));
}

/// One pit's share of what [`describe`] gives. The rule book goes with the mover's store.
fn describe_pit(game: &Ouri, [side, pit]: [usize; 2], seeds: u32, features: &mut impl Features) {
    let first = side as u32 * SIDE;
    if pit < PITS - 1 {
        features.set(first + pit as u32 * COUNTS + seeds.min(COUNTS - 1));
        return features.add(first + ROW_SEEDS, seeds);
    }
    features.set(first + STORE + seeds.min(24));
    features.add(first + STORE_SEEDS, seeds);
    if side == 0 {
        features.set(2 * SIDE + u32::from(game.rules == Rules::Abapa));
    }
}

/// The seeds in each pit of the mover and of the opponent.
#[inline(always)]
fn seeds(game: &Ouri, position: &Position) -> [[u8; 8]; 2] {
    let (houses, mover) = (position.houses(), game.mover(position));
    let side = |row: u64, seat| (row | u64::from(position.store(seat)) << 48).to_le_bytes();
    [side(houses.own, mover), side(houses.other, mover.other())]
}

/// Evaluates with one addition for each pit. Every input depends on a single pit, so the weights of
/// a pit's inputs can be summed beforehand for every number of seeds that it may hold.
#[derive(Debug)]
pub(super) struct Evaluator {
    network: ShallowNetwork<INPUTS>,
    /// Those sums, indexed by side, pit and seeds. The odd length keeps the sums for equal numbers
    /// of seeds in different pits from competing for one set of the processor's cache.
    sums: Box<[[[Vector<32>; 73]; PITS]; 2]>,
}

impl Evaluator {
    pub fn new(game: &Ouri, weights: &Weights) -> Evaluator {
        let network = ShallowNetwork::new(weights);
        let sum = |place, seeds| {
            let mut accumulator = network.resume(Vector::ZERO, None);
            describe_pit(game, place, seeds as u32, &mut accumulator);
            accumulator.sums
        };
        let sums =
            Box::new(from_fn(|side| from_fn(|pit| from_fn(|seeds| sum([side, pit], seeds)))));
        Evaluator { network, sums }
    }

    #[inline(always)]
    pub fn evaluate(&self, game: &Ouri, position: &Position) -> i32 {
        fastest(
            #[inline(always)]
            |avx2| {
                let (mut accumulator, seeds) =
                    (self.network.accumulator(avx2), seeds(game, position));
                for (side, seeds) in seeds.iter().enumerate() {
                    for (pit, &seeds) in seeds[..PITS].iter().enumerate() {
                        accumulator.add_sums(&self.sums[side][pit][usize::from(seeds) % 64]);
                    }
                }
                accumulator.evaluation()
            },
        )
    }
}
