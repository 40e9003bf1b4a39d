//! The Hex solver's order of moves, learned from the moves by which it has proved positions.

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;

use torneio_rules::hex::{Cells, Hex, Setup, Swap};
use torneio_rules::{Dice, GameState, Seat, Size, State, Step};
use torneio_search::games::hex::HexTheory;
use torneio_search::games::hex::ordering::{LAYOUT, describe_moves};
use torneio_search::network::Weights;
use torneio_search::solve::{Limits, Settings, Solver, Theory};
use torneio_search::{RulesOnly, Ruleset};

use crate::model::Hyperparameters;
use crate::sample::{Example, Sample};
use crate::task::{Schedule, Task};

pub(super) static TASK: Task = Task {
    layout: &LAYOUT,
    takes_options: false,
    compiled_in: Some("crates/search/src/games/hex/ordering.bin"),
    generations: 6,
    games: 400,
    sample_bytes: 1500 << 10,
    schedule: Schedule::Replay { window: 6 },
    hyperparameters: Hyperparameters { epochs: 3, batch: 64, ..Hyperparameters::DEFAULT },
    self_play: |weights, _| {
        let weights = weights.cloned().unwrap_or_else(|| Weights::new(&LAYOUT, Vec::new()));
        Box::new(move |random| {
            let dice = &mut random.dice();
            match [7, 8, 8, 8, 9][dice.below(5) as usize] {
                side @ ..=8 => solve::<u64>(side, &weights, dice),
                side => solve::<u128>(side, &weights, dice),
            }
        })
    },
};

/// The nodes for each position of a game.
const NODES: u64 = 3000;

/// Plays a game in which one side mostly takes the solver's first move and the other any that needs
/// search, as in a proof. Then it solves the positions from the end, until one is too hard.
fn solve<B: Cells>(side: u32, weights: &Weights, dice: &mut Dice) -> Vec<Sample> {
    let setup = Setup { size: Size::new(side, side), swap: Swap::None };
    let game = Hex::<B>::new(setup).expect("the size fits");
    let ruleset = Ruleset::with_theory(game.clone(), RulesOnly, HexTheory::with_weights(weights));
    let solver = ruleset.solver(&Settings::with_memory(32 << 20)).expect("it is small");
    let (mut state, mut line) = (GameState::new(game), Vec::new());
    for _ in 0..=dice.below(4) {
        state.play(state.random_move(dice));
    }
    let careful = Seat::BOTH[dice.below(2) as usize];
    while let Some(options) = solver.options(&state, 1).filter(|options| !options.is_empty()) {
        let percent_random = if state.to_move() == Some(careful) { 20 } else { 60 };
        let rank =
            if dice.below(100) < percent_random { dice.below(options.len() as u32) } else { 0 };
        line.push(state.clone());
        state.play(options[rank as usize]);
    }
    let work = NODES * <HexTheory<B> as Theory<Hex<B>>>::COST;
    let limits = Limits { work, until: None, stop: &AtomicBool::new(false) };
    line.iter().rev().find(|&state| solver.reaches(state, 1, limits).is_none());

    let (mut samples, mut seen, mut waiting) = (Vec::new(), HashSet::new(), line);
    while let Some(state) = waiting.pop() {
        let standing = solver.standing(&state, 1);
        // A position of one node was decided by the theory, or was only glanced at.
        if standing.nodes > 1 && seen.insert(standing.key) {
            samples.extend(standing.holds.and_then(|holds| sample(&*solver, &state, holds)));
            let options = solver.options(&state, 1).into_iter().flatten();
            waiting.extend(options.map(|played| after(&state, played.first())));
        }
    }
    samples
}

fn after<B: Cells>(state: &GameState<Hex<B>>, step: Step) -> GameState<Hex<B>> {
    let mut next = state.clone();
    next.play(step.into());
    next
}

/// The target is the moves that were proved to win, the cheaper the more, or else the guess "lost".
fn sample<B: Cells>(
    solver: &dyn Solver,
    state: &GameState<Hex<B>>,
    first_wins: bool,
) -> Option<Sample> {
    let is_won = first_wins == (state.to_move()? == Seat::First);
    let with_target = |(step, example): (Option<Step>, Example)| {
        let child = step.filter(|_| is_won).map(|step| solver.standing(&after(state, step), 1));
        let target = match child {
            Some(child) if child.holds == Some(first_wins) => 1.0 / child.nodes.max(1) as f32,
            _ => f32::from(step.is_none() && !is_won),
        };
        Example { target, ..example }
    };
    let mut choices =
        Vec::from_iter(describe_moves(state.game(), state.position()).into_iter().map(with_target));
    let total: f32 = choices.iter().map(|choice| choice.target).sum();
    choices.iter_mut().for_each(|choice| choice.target /= total);
    (total > 0.0).then_some(Sample::Policy(choices))
}
