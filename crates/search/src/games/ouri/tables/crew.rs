//! Sharing out work.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

/// Who does the work of building or verifying, and who hears of its progress.
#[derive(Clone, Copy)]
pub struct Crew<'a> {
    /// Whether to use the current rayon pool, and not just the calling thread.
    pub(super) parallel: bool,
    /// Called with the number of positions that have just been dealt with.
    pub(super) advance: &'a (dyn Fn(u64) + Sync),
    /// Once this is set, tasks are skipped, and whatever the crew was making is worthless.
    pub(super) stop: Option<&'a AtomicBool>,
}

impl<'a> Crew<'a> {
    /// The calling thread, in silence.
    pub const ALONE: Crew<'static> = Crew { parallel: false, advance: &|_| {}, stop: None };

    /// The current rayon pool, which calls `advance` with each number of positions dealt with.
    pub fn of_pool(advance: &'a (dyn Fn(u64) + Sync)) -> Crew<'a> {
        Crew { parallel: rayon::current_num_threads() > 1, advance, stop: None }
    }

    pub(super) fn is_stopped(self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Relaxed))
    }

    /// The results of `work` on each task, in order.
    pub(super) fn each<T: Send, R: Send>(
        self,
        tasks: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> R + Sync + Send,
    ) -> Vec<R> {
        let tasks: Vec<T> = tasks.into_iter().collect();
        let work = |task| (!self.is_stopped()).then(|| work(task));
        match self.parallel && tasks.len() > 1 {
            true => tasks.into_par_iter().filter_map(work).collect(),
            false => tasks.into_iter().filter_map(work).collect(),
        }
    }
}

/// The ranks in one task.
pub(super) const SPAN: usize = 1 << 15;

/// The ranks below `count`, cut into tasks.
pub(super) fn spans(count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(SPAN).map(move |first| first..count.min(first + SPAN))
}
