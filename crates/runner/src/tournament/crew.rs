//! Threads that play games, watched by the calling thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::pauses::Pauses;

const TICK: Duration = Duration::from_millis(100);

pub(crate) struct Crew<'a> {
    pool: rayon::ThreadPool,
    interrupt: &'a AtomicBool,
    /// Set after an interruption or a failure. A job must then end soon.
    pub stop: AtomicBool,
    pub(super) pauses: Pauses,
}

impl<'a> Crew<'a> {
    pub fn new(threads: usize, interrupt: &'a AtomicBool) -> Result<Crew<'a>> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.with_context(|| format!("cannot start {threads} threads"))?;
        let pauses = Pauses::watch().context("cannot start a thread")?;
        Ok(Crew { pool, interrupt, stop: AtomicBool::new(false), pauses })
    }

    /// Whether the user has asked to stop.
    pub fn is_interrupted(&self) -> bool {
        self.interrupt.load(Relaxed)
    }

    /// Begins the jobs in order, and waits for all. The calling thread gives `attend` each result,
    /// and `None` at every tick without one. The first failure of either is returned.
    pub fn run<Job: Sync, Done: Send>(
        &self,
        jobs: &[Job],
        work: impl Fn(&Job) -> Result<Done> + Sync,
        mut attend: impl FnMut(Option<Done>) -> Result<()>,
    ) -> Result<()> {
        let (mut status, work) = (Ok(()), &work);
        self.pool.in_place_scope_fifo(|scope| {
            let (sender, ends) = mpsc::channel();
            for (job, sender) in jobs.iter().zip(std::iter::repeat_n(sender, jobs.len())) {
                scope.spawn_fifo(move |_| {
                    // A user's own agent may panic, and the games so far must outlive that.
                    let end = catch_unwind(AssertUnwindSafe(|| work(job)));
                    let _ = sender.send(end.unwrap_or_else(|_| Err(anyhow!("a game panicked"))));
                });
            }
            loop {
                let news = match ends.recv_timeout(TICK) {
                    Ok(end) => end.and_then(|done| attend(Some(done))),
                    Err(RecvTimeoutError::Timeout) => attend(None),
                    Err(RecvTimeoutError::Disconnected) => break,
                };
                self.stop.fetch_or(self.is_interrupted(), Relaxed);
                if news.is_err() && status.is_ok() {
                    self.stop.store(true, Relaxed);
                    status = news;
                }
            }
        });
        status
    }
}
