//! When a thread stops simulating.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::tree::{ROOT, Tree};
use crate::tree_search::limits::{Deadline, part_of};

/// A move's budget.
pub(super) struct Budget<'a> {
    pub playouts: u64,
    pub deadline: Deadline<'a>,
    pub threads: usize,
    /// The threads on each tree, if they may stop once the rest of the time cannot change the move.
    pub thrifty: Option<usize>,
    /// Set when a thread has stopped early, which stops the others.
    pub done: AtomicBool,
}

impl Budget<'_> {
    pub fn allowance(&self, thread: usize) -> Allowance<'_> {
        let playouts = part_of(self.playouts, thread, self.threads);
        Allowance {
            budget: self,
            playouts,
            deadline: self.deadline.for_thread(&self.done, playouts),
        }
    }
}

/// One thread's part of a [`Budget`].
pub(super) struct Allowance<'a> {
    budget: &'a Budget<'a>,
    playouts: u64,
    deadline: Deadline<'a>,
}

impl Allowance<'_> {
    /// Whether to run another simulation after `done` of them.
    #[inline]
    pub fn goes_on(&mut self, tree: &Tree, done: u64) -> bool {
        let is_over = tree.nodes[ROOT].proof().is_some()
            || done % 256 == 255 && self.is_settled(tree, done)
            || self.deadline.passed(done);
        if is_over && done < self.playouts {
            self.budget.done.store(true, Relaxed);
        }
        !is_over
    }

    #[cold]
    fn is_settled(&self, tree: &Tree, done: u64) -> bool {
        let threads_and_spent =
            self.budget.thrifty.and_then(|n| Some((n, self.deadline.share_spent()?)));
        threads_and_spent.is_some_and(|(threads, spent)| {
            spent > 0.0 && tree.lead() * spent > threads as f64 * done as f64 * (1.0 - spent)
        })
    }
}
