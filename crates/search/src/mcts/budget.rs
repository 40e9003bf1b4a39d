//! When a thread stops simulating.

use std::sync::atomic::AtomicBool;

use super::tree::{ROOT, Tree};
use crate::tree_search::limits::Deadline;

/// The simulations between two tests of whether the move is settled.
const INTERVAL: u64 = 256;

/// One thread's part of the limits on the search of a move.
pub(crate) struct Budget<'a> {
    /// The simulations that this thread has begun.
    pub done: u64,
    playouts: u64,
    deadline: Deadline<'a>,
    /// The number of threads, if the search may stop once the rest of its time cannot change the
    /// move.
    may_stop_early: Option<usize>,
    next_test: u64,
}

impl<'a> Budget<'a> {
    /// A budget that also ends when another thread sets `is_over`.
    pub(super) fn new(
        playouts: u64,
        (deadline, is_over): (Deadline<'a>, &'a AtomicBool),
        may_stop_early: Option<usize>,
    ) -> Budget<'a> {
        let deadline = deadline.for_thread(is_over, playouts);
        Budget { done: 0, playouts, deadline, may_stop_early, next_test: INTERVAL - 1 }
    }

    /// The simulations that are left, as far as their number goes.
    #[inline]
    pub(super) fn left(&self) -> u64 {
        self.playouts - self.done
    }

    /// The simulations for the next batch: up to `most`, and no more than there is time for.
    pub(super) fn batch(&self, most: usize) -> usize {
        // The root's own evaluation took time too.
        self.deadline.affordable(self.done + 1).max(1).min(self.left()).min(most as u64) as usize
    }

    /// Whether this thread should run another simulation.
    #[inline]
    pub(super) fn allows_another(&mut self, tree: &Tree) -> bool {
        !(tree.node(ROOT).proof().is_some()
            || self.done >= self.next_test && self.is_settled(tree)
            || self.deadline.passed(self.done))
    }

    /// Whether the most visited move leads by more visits than the search can still make on a
    /// clock, at its pace so far.
    #[cold]
    fn is_settled(&mut self, tree: &Tree) -> bool {
        self.next_test = self.done + INTERVAL;
        let threads_and_spent =
            self.may_stop_early.and_then(|threads| Some((threads, self.deadline.share_spent()?)));
        threads_and_spent.is_some_and(|(threads, spent)| {
            spent > 0.0 && lead(tree) * spent > threads as f64 * self.done as f64 * (1.0 - spent)
        })
    }
}

/// The number of visits by which the root's best child is ahead of every other child.
fn lead(tree: &Tree) -> f64 {
    let Some(best) = tree.best_child(ROOT) else { return 0.0 };
    let rivals = tree.node(ROOT).children().filter(|&child| child != best);
    let second = rivals.map(|child| tree.node(child).visits).max();
    second.map_or(f64::INFINITY, |second| f64::from(tree.node(best).visits) - f64::from(second))
}
