//! What Ouri's network sees, and the games that teach it.

use std::sync::Arc;

use torneio_rules::Game;
use torneio_rules::ouri::{Cycle, Ouri, Position, Rules, seeds_in, total};

use super::OuriKnowledge;
use crate::Random;
use crate::learn::{Inputs, Lesson, Shape, Subject, Weights, teacher, value_lessons};

/// The counts of a house that have an input each. Larger ones share the last.
const COUNTS: u32 = 24;

/// The inputs of one side: each house's count, the store's, and the seeds in the row and the store.
const STORE: u32 = 6 * COUNTS;
const ROW_SEEDS: u32 = STORE + 25;
const STORE_SEEDS: u32 = ROW_SEEDS + 1;
const SIDE: u32 = STORE_SEEDS + 1;

/// The mover's side, the opponent's, and the rule book.
const INPUTS: u32 = 2 * SIDE + 2;

pub(crate) static SUBJECT: Subject = Subject {
    shape: Shape::new("ouri", INPUTS, 0, include_bytes!("weights.bin")),
    games: 4500,
    play,
};

#[inline(always)]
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

fn play(weights: Option<&Arc<Weights>>, random: &mut Random) -> Vec<Lesson> {
    let rules = [Rules::Cnjm, Rules::Abapa][random.dice().below(2) as usize];
    let game = Ouri { rules, cycle: Cycle::Own };
    let spec = format!("alphabeta:nodes=1200,memory=128kB,network={}", weights.is_some());
    let mut agent = teacher(&game, OuriKnowledge::with_weights(weights.cloned()), &spec);
    value_lessons(&game, &mut *agent, random, |position, choice| describe(&game, position, choice))
}
