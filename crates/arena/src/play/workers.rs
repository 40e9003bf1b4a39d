//! Threads that play games, watched by the calling thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use std::time::{Duration, Instant};

use crate::{Control, Error, Result};

use super::pauses::Pauses;
use torneio_search::threads::Threads;

const TICK: Duration = Duration::from_millis(100);

pub(crate) struct Workers<'a> {
    threads: Threads,
    pub control: &'a Control,
    /// Set after an interruption or a failure. A job must then end soon.
    pub stop: AtomicBool,
    pub(super) pauses: Pauses,
}

impl<'a> Workers<'a> {
    pub fn new(threads: usize, control: &'a Control) -> Result<Workers<'a>> {
        let pauses = Pauses::watch().map_err(Error::trying("start a thread"))?;
        Ok(Workers {
            threads: Threads::new(threads),
            control,
            stop: AtomicBool::new(control.is_stopped()),
            pauses,
        })
    }

    /// Whether the caller has asked to stop.
    pub fn is_interrupted(&self) -> bool {
        self.control.is_stopped()
    }

    /// The time since `began`, without that for which the whole process stood still.
    pub(super) fn time_since(&self, began: Instant) -> Duration {
        let whole = began.elapsed();
        whole - self.pauses.within(began, whole).unwrap_or_default()
    }

    /// Sets the stop flag if the caller has asked to stop, without waiting for the next tick.
    pub(super) fn heed_control(&self) -> bool {
        let is_interrupted = self.is_interrupted();
        self.stop.fetch_or(is_interrupted, Relaxed);
        is_interrupted
    }

    /// Begins the jobs in order, and waits for all. The calling thread gives `attend` each result,
    /// and `None` at every tick without one. The first failure of either is returned.
    pub fn run<Job: Sync, Done: Send>(
        &self,
        jobs: &[Job],
        work: impl Fn(&Job) -> Result<Done> + Sync,
        mut attend: impl FnMut(Option<Done>) -> Result<()>,
    ) -> Result<()> {
        let mut status = Ok(());
        // A user's own agent may panic, and the games so far must outlive that.
        let work = |job| {
            let end = catch_unwind(AssertUnwindSafe(|| work(job)));
            end.unwrap_or_else(|_| Err(Error::Agent("a game panicked".to_owned())))
        };
        let started = self.threads.supervise(jobs, work, TICK, |end| {
            let news = end.transpose().and_then(&mut attend);
            self.stop.fetch_or(self.is_interrupted() || news.is_err(), Relaxed);
            if status.is_ok() {
                status = news;
            }
        });
        started.map_err(Error::trying("start a thread")).and(status)
    }
}
