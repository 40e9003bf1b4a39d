//! Several threads on one tree, under `eval` with `lookahead`.
//!
//! That search leaves nothing to chance, so trees of their own would all be the same. But most of
//! its time goes into evaluating a node's children, which needs no tree. So a thread descends under
//! a lock, does that as an errand without it, and then comes down the same way again.

use std::sync::{Mutex, MutexGuard, TryLockError};

use torneio_rules::{Dice, Game, GameState, Step};

use super::allowance::Allowance;
use super::simulate::Simulator;
use crate::Knowledge;
use crate::knowledge::{StepValue, evaluate_step};

#[derive(Debug, Default)]
pub(super) struct Errand {
    /// The way from the root to the node that wants children.
    pub way: Vec<Step>,
    /// What each of its steps leads to, in the order of their numbers.
    glimpses: Vec<(Step, StepValue)>,
}

impl Errand {
    pub fn is_done(&self) -> bool {
        !self.glimpses.is_empty()
    }

    pub fn glimpse(&self, step: Step) -> Option<StepValue> {
        let found = self.glimpses.binary_search_by_key(&step, |&(step, _)| step);
        found.ok().map(|index| self.glimpses[index].1)
    }

    pub fn forget(&mut self) {
        self.way.clear();
        self.glimpses.clear();
    }

    fn run<G: Game>(&mut self, state: &GameState<G>, knowledge: &mut impl Knowledge<G>) {
        let (game, mut position, history) =
            (state.game(), *state.position(), &mut state.history().clone());
        self.way.iter().for_each(|&step| game.play(&mut position, step, history));
        game.steps(&position, |step| {
            self.glimpses.push((step, evaluate_step(game, knowledge, &position, step, history)));
        });
        self.glimpses.sort_unstable_by_key(|&(step, _)| step);
    }
}

/// The lock is held for microseconds, which is far less than it takes to sleep and wake.
fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    for tries in 0u32.. {
        match shared.try_lock() {
            Ok(guard) => return guard,
            Err(TryLockError::WouldBlock) if tries < 200 => {
                (0..4).for_each(|_| std::hint::spin_loop())
            }
            Err(TryLockError::WouldBlock) => std::thread::yield_now(),
            Err(TryLockError::Poisoned(_)) => break,
        }
    }
    shared.lock().expect("no other thread has panicked")
}

/// Simulates on the shared tree until `allowance` is spent, and returns the simulations.
pub(super) fn simulate_together<G: Game>(
    shared: &Mutex<&mut Simulator>,
    state: &GameState<G>,
    knowledge: &mut impl Knowledge<G>,
    dice: &mut Dice,
    mut allowance: Allowance,
) -> u64 {
    let (mut errand, mut done) = (Errand::default(), 0);
    loop {
        let mut simulator = lock(shared);
        // A simulation that has begun is finished, or its way would stay marked as taken.
        while errand.is_done() || allowance.goes_on(&simulator.tree, done) {
            simulator.errand = Some(errand);
            let dice = Dice::new(dice.word());
            let is_over = simulator.simulate(state.game(), Some(knowledge), state.position(), dice);
            errand = simulator.errand.take().unwrap_or_default();
            if !is_over {
                break;
            }
            errand.forget();
            done += 1;
        }
        drop(simulator);
        if errand.way.is_empty() {
            return done;
        }
        errand.run(state, knowledge);
    }
}
