//! When the threads of a search stop simulating.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::tree::{ROOT, Tree};
use crate::tree_search::limits::{Deadline, part_of};

/// The limits on the search of one move, for all its threads together.
pub(super) struct Budget<'a> {
    pub playouts: u64,
    pub deadline: Deadline<'a>,
    pub threads: usize,
    /// The number of threads on each tree, if the search may stop once the rest of its time cannot
    /// change the move. `uct` always uses its whole time.
    pub may_stop_early: Option<usize>,
    /// Set by a thread that stops before its playouts are spent, so that the others stop too.
    pub done: AtomicBool,
}

impl Budget<'_> {
    pub fn for_thread(&self, thread: usize) -> ThreadBudget<'_> {
        let playouts = part_of(self.playouts, thread, self.threads);
        ThreadBudget {
            whole: self,
            playouts,
            deadline: self.deadline.for_thread(&self.done, playouts),
        }
    }
}

/// One thread's part of a [`Budget`].
pub(super) struct ThreadBudget<'a> {
    whole: &'a Budget<'a>,
    playouts: u64,
    deadline: Deadline<'a>,
}

impl ThreadBudget<'_> {
    /// Whether this thread, which has run `done` simulations, should run another.
    #[inline]
    pub fn allows_another(&mut self, tree: &Tree, done: u64) -> bool {
        let is_over = tree.nodes[ROOT].proof().is_some()
            || done % 256 == 255 && self.is_settled(tree, done)
            || self.deadline.passed(done);
        if is_over && done < self.playouts {
            self.whole.done.store(true, Relaxed);
        }
        !is_over
    }

    /// Whether the most visited move leads by more visits than the search can still make on a
    /// clock, at its pace so far.
    #[cold]
    fn is_settled(&self, tree: &Tree, done: u64) -> bool {
        let threads_and_spent =
            self.whole.may_stop_early.and_then(|n| Some((n, self.deadline.share_spent()?)));
        threads_and_spent.is_some_and(|(threads, spent)| {
            spent > 0.0 && tree.lead() * spent > threads as f64 * done as f64 * (1.0 - spent)
        })
    }
}
