//! What Ouri's network sees, and its weights folded to one row for each house and store.

use std::array::from_fn;
use std::sync::Arc;

use torneio_rules::Game;
use torneio_rules::ouri::{Ouri, Position, Rules, seeds_in, total};

use crate::hardware::kernel::fastest;
use crate::learn::{Inputs, Row, Weights};

/// The counts of a house that have an input each. Larger ones share the last.
const COUNTS: u32 = 24;

/// The inputs of one side: each house's count, the store's, and the seeds in the row and the store.
const STORE: u32 = 6 * COUNTS;
const ROW_SEEDS: u32 = STORE + 25;
const STORE_SEEDS: u32 = ROW_SEEDS + 1;
const SIDE: u32 = STORE_SEEDS + 1;

/// The mover's side, the opponent's, and the rule book.
pub(super) const INPUTS: u32 = 2 * SIDE + 2;

/// A side's six houses and then its store.
const PITS: usize = 7;

pub(super) fn describe(game: &Ouri, position: &Position, inputs: &mut impl Inputs) {
    let (houses, mover) = (position.houses(), game.mover(position));
    for (side, row, seat) in [(0, houses.own, mover), (SIDE, houses.other, mover.other())] {
        for house in 0..6 {
            inputs.set(side + house * COUNTS + seeds_in(row, house).min(COUNTS - 1));
        }
        inputs.set(side + STORE + position.store(seat).min(24));
        inputs.add(side + ROW_SEEDS, total(row));
        inputs.add(side + STORE_SEEDS, position.store(seat));
    }
    inputs.set(2 * SIDE + u32::from(game.rules == Rules::Abapa));
}

/// One pit's share of what [`describe`] gives. The rule book goes with the mover's store.
fn describe_pit(game: &Ouri, [side, pit]: [usize; 2], seeds: u32, inputs: &mut impl Inputs) {
    let first = side as u32 * SIDE;
    if pit < PITS - 1 {
        inputs.set(first + pit as u32 * COUNTS + seeds.min(COUNTS - 1));
        return inputs.add(first + ROW_SEEDS, seeds);
    }
    inputs.set(first + STORE + seeds.min(24));
    inputs.add(first + STORE_SEEDS, seeds);
    if side == 0 {
        inputs.set(2 * SIDE + u32::from(game.rules == Rules::Abapa));
    }
}

/// The seeds in each pit of the mover and of the opponent.
#[inline(always)]
fn seeds(game: &Ouri, position: &Position) -> [[u8; 8]; 2] {
    let (houses, mover) = (position.houses(), game.mover(position));
    let side = |row: u64, seat| (row | u64::from(position.store(seat)) << 48).to_le_bytes();
    [side(houses.own, mover), side(houses.other, mover.other())]
}

#[derive(Debug)]
pub(super) struct Evaluator {
    weights: Arc<Weights>,
    /// By side, pit and seeds. The odd length keeps equal counts from sharing a set of the cache.
    rows: Box<[[[Row; 73]; PITS]; 2]>,
}

impl Evaluator {
    pub fn new(game: &Ouri, weights: Arc<Weights>) -> Evaluator {
        let row = |place, seeds| {
            weights.network.folded(|sum| describe_pit(game, place, seeds as u32, sum))
        };
        let rows =
            Box::new(from_fn(|side| from_fn(|pit| from_fn(|seeds| row([side, pit], seeds)))));
        Evaluator { weights, rows }
    }

    #[inline(always)]
    pub fn evaluate(&self, game: &Ouri, position: &Position) -> i32 {
        fastest(
            #[inline(always)]
            |avx2| {
                let (mut sum, seeds) = (self.weights.network.sum(avx2), seeds(game, position));
                for (side, seeds) in seeds.iter().enumerate() {
                    for (pit, &seeds) in seeds[..PITS].iter().enumerate() {
                        sum.add_row(&self.rows[side][pit][usize::from(seeds) % 64]);
                    }
                }
                sum.evaluation()
            },
        )
    }
}
