//! Tree parallelisation with virtual loss and deferred expansion, for `eval` with `lookahead`.
//!
//! That search has no randomness, so separate trees would all be the same, and the threads share
//! one tree under a lock. Most of the time goes into evaluating a node's children, which needs no
//! tree. So a thread that reaches a node to expand:
//!
//! - notes the steps to it, and puts a virtual loss on that path so that other threads go
//!   elsewhere;
//! - releases the lock, and evaluates the children;
//! - takes the lock again, follows the same steps, and expands the node with the values that it
//!   has.

use std::sync::{Mutex, MutexGuard, TryLockError};

use torneio_rules::{Dice, Game, GameState, Step};

use super::{Simulator, Visit};
use crate::Knowledge;
use crate::knowledge::{StepValue, evaluate_step};
use crate::mcts::budget::ThreadBudget;

/// An expansion whose evaluations are made outside the lock.
#[derive(Debug, Default)]
pub(super) struct DeferredExpansion {
    /// The steps from the root to the node that is to be expanded.
    steps: Vec<Step>,
    /// The value of each of that node's steps, sorted by step. It is empty until they are
    /// evaluated.
    values: Vec<(Step, StepValue)>,
}

impl DeferredExpansion {
    pub fn is_done(&self) -> bool {
        !self.values.is_empty()
    }

    pub fn value(&self, step: Step) -> Option<StepValue> {
        let found = self.values.binary_search_by_key(&step, |&(step, _)| step);
        found.ok().map(|index| self.values[index].1)
    }

    pub fn clear(&mut self) {
        self.steps.clear();
        self.values.clear();
    }

    fn run<G: Game>(&mut self, state: &GameState<G>, knowledge: &mut impl Knowledge<G>) {
        let (game, mut position, history) =
            (state.game(), *state.position(), &mut state.history().clone());
        self.steps.iter().for_each(|&step| game.play(&mut position, step, history));
        game.steps(&position, |step| {
            self.values.push((step, evaluate_step(game, knowledge, &position, step, history)));
        });
        self.values.sort_unstable_by_key(|&(step, _)| step);
    }
}

impl Simulator {
    /// The child of `node` on the path to the deferred expansion, if that lies further down. If
    /// another thread has pruned the path meanwhile, the expansion is dropped.
    #[inline]
    pub(super) fn retrace(&mut self, node: usize) -> Option<usize> {
        let deferred = self.deferred.as_mut()?;
        let child = self.tree.child(node, *deferred.steps.get(self.path.len() - 1)?);
        if child.is_none() {
            deferred.clear();
        }
        child
    }

    /// Notes the current path, and gives each of its nodes a virtual loss: the mean falls by 0.5 /
    /// visits, about what one more lost game would cost. A node's next real visit recomputes its
    /// mean, which removes the loss. Returns false, for a simulation that is not finished.
    pub(super) fn defer_expansion(&mut self) -> bool {
        let Some(deferred) = &mut self.deferred else { return false };
        for &Visit { node, .. } in &self.path[1..] {
            deferred.steps.push(self.tree.nodes[node].step);
            self.tree.mean[node] -= 0.5 * self.tree.spread[node] * self.tree.spread[node];
        }
        false
    }
}

/// Takes the lock by spinning. It is held for microseconds, which is far less than it takes a
/// thread to sleep and wake.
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

/// Runs simulations on the shared tree until `budget` is spent, and returns their number.
pub(in crate::mcts) fn simulate_together<G: Game>(
    shared: &Mutex<&mut Simulator>,
    state: &GameState<G>,
    knowledge: &mut impl Knowledge<G>,
    dice: &mut Dice,
    mut budget: ThreadBudget,
) -> u64 {
    let (mut deferred, mut done) = (DeferredExpansion::default(), 0);
    loop {
        let mut simulator = lock(shared);
        // A paused simulation is finished even if the budget is spent, or its virtual loss would
        // stay in the tree.
        while deferred.is_done() || budget.allows_another(&simulator.tree, done) {
            simulator.deferred = Some(deferred);
            let dice = Dice::new(dice.word());
            let is_over = simulator.simulate(state.game(), Some(knowledge), state.position(), dice);
            deferred = simulator.deferred.take().unwrap_or_default();
            if !is_over {
                break;
            }
            deferred.clear();
            done += 1;
        }
        drop(simulator);
        if deferred.steps.is_empty() {
            return done;
        }
        deferred.run(state, knowledge);
    }
}
