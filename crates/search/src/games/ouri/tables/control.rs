//! How a table is built or verified: on which threads, who hears of progress, and when to stop.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use torneio_rules::InputError;

use crate::threads::Threads;

/// The threads that build or verify a table, and the function that hears of their progress.
#[derive(Clone, Copy)]
pub struct Control<'a> {
    pub(super) threads: Threads,
    /// Called with the number of positions that have just been dealt with.
    pub(super) advance: &'a (dyn Fn(u64) + Sync),
    /// Once this is set, tasks are skipped, and whatever was being built must be thrown away.
    pub(super) stop: Option<&'a AtomicBool>,
}

impl<'a> Control<'a> {
    /// Works on the calling thread, and reports nothing.
    pub const ALONE: Control<'static> = Control::new(Threads::new(1), &|_| {});

    /// Works on `threads`, which call `advance` with each number of positions that they deal with.
    pub const fn new(threads: Threads, advance: &'a (dyn Fn(u64) + Sync)) -> Control<'a> {
        Control { threads, advance, stop: None }
    }

    /// Gives up soon after `stop` is set, and the work then ends in an error.
    pub const fn until(self, stop: &'a AtomicBool) -> Control<'a> {
        Control { stop: Some(stop), ..self }
    }

    /// Passes on a result, unless tasks may have been skipped on the way to it.
    pub(super) fn complete<T>(self, result: T) -> Result<T, InputError> {
        if self.is_stopped() { Err(InputError::new("the work was stopped")) } else { Ok(result) }
    }

    pub(super) fn is_parallel(self) -> bool {
        self.threads.count() > 1
    }

    pub(super) fn is_stopped(self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Relaxed))
    }

    /// The results of `work` on each task that is not skipped, in order.
    pub(super) fn each<T: Send, R: Send>(
        self,
        tasks: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        let results = self.threads.map(tasks, |task| (!self.is_stopped()).then(|| work(task)));
        results.into_iter().flatten().collect()
    }
}

/// The ranks in one task.
pub(super) const SPAN: usize = 1 << 15;

/// The ranks below `count`, cut into tasks.
pub(super) fn spans(count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(SPAN).map(move |first| first..count.min(first + SPAN))
}
