//! Sharing out work.

use std::ops::Range;

use rayon::prelude::*;

/// Who does the work of building or verifying, and who hears of its progress.
#[derive(Clone, Copy)]
pub struct Crew<'a> {
    /// Whether to use the current rayon pool, and not just the calling thread.
    pub parallel: bool,
    /// Called with the number of positions that have just been dealt with.
    pub advance: &'a (dyn Fn(u64) + Sync),
}

impl Crew<'_> {
    /// The calling thread, in silence.
    pub const ALONE: Crew<'static> = Crew { parallel: false, advance: &|_| {} };

    /// The results of `work` on each task, in order.
    pub(super) fn each<T: Send, R: Send>(
        self,
        tasks: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> R + Sync + Send,
    ) -> Vec<R> {
        let tasks: Vec<T> = tasks.into_iter().collect();
        match self.parallel && tasks.len() > 1 {
            true => tasks.into_par_iter().map(work).collect(),
            false => tasks.into_iter().map(work).collect(),
        }
    }
}

/// The ranks in one task.
pub(super) const SPAN: usize = 1 << 15;

/// The ranks below `count`, cut into tasks.
pub(super) fn spans(count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(SPAN).map(move |first| first..count.min(first + SPAN))
}
