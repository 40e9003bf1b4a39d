//! Watching a solver at work: its time limit, its progress and its checkpoints.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::{Control, Error, Result};
use indicatif::FormattedDuration;

use super::checkpoint::TableFile;
use torneio_board::wording::counted;
use torneio_search::solve::{Progress, Solver};

const TICK: Duration = Duration::from_millis(50);
const AFTER_FAILED_SAVE: Duration = Duration::from_secs(60);
const FIRST_SAVE: Duration = Duration::from_secs(1);
const LONGEST_UNSAVED: Duration = Duration::from_secs(600);

/// One time limit, shared by jobs that run one after another. It runs only while they do, so a
/// short limit makes progress even when its checkpoint is slow to load.
pub(super) struct TimeLimit<'a> {
    limit: Duration,
    spent: Duration,
    pub control: &'a Control,
}

impl TimeLimit<'_> {
    pub fn new(limit: Option<Duration>, control: &Control) -> TimeLimit<'_> {
        TimeLimit { limit: limit.unwrap_or(Duration::MAX), spent: Duration::ZERO, control }
    }

    /// Whether the time is up, or the caller has asked to stop.
    pub fn is_over(&self) -> bool {
        self.spent >= self.limit || self.control.is_stopped()
    }

    /// Runs `job`, which must end soon after its flag is set. Gives its result and its seconds.
    pub fn run<R: Send>(
        &mut self,
        task: &str,
        solver: &dyn Solver,
        table: Option<&TableFile>,
        job: impl FnOnce(&AtomicBool) -> R + Send,
    ) -> Result<(R, f64)> {
        let control = self.control;
        let stop = &AtomicBool::new(self.is_over());

        let (began, earlier) = (Instant::now(), self.spent);
        // Nothing is ever sent: the job drops the senders, which wakes both waiters at once.
        let ((working, ended), (changing, settled)) = (mpsc::channel::<()>(), mpsc::channel());
        let (result, took) = thread::scope(|scope| {
            // Saving has its own thread, so that a slow disk cannot hold up the time limit.
            if let Some(table) = table {
                thread::Builder::new()
                    .spawn_scoped(scope, || keep_saving(table, solver, settled, control))?;
            }
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _senders = (working, changing);
                (job(stop), began.elapsed())
            })?;
            let mut wait = TICK.min(self.limit.saturating_sub(earlier));
            while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                self.spent = earlier + began.elapsed();
                stop.store(self.is_over(), Relaxed);
                wait = if self.is_over() { TICK } else { TICK.min(self.limit - self.spent) };
                tell_progress(task, solver, self.spent, control);
            }
            std::io::Result::Ok(
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            )
        })
        .map_err(Error::trying("start a thread"))?;
        self.spent = self.spent.max(earlier + took);
        Ok((result, took.as_secs_f64()))
    }
}

fn keep_saving(table: &TableFile, solver: &dyn Solver, settled: Receiver<()>, control: &Control) {
    let (began, mut wait) = (Instant::now(), FIRST_SAVE);
    while settled.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
        let saving = Instant::now();
        let saved = table.save(solver);
        // Saving takes under a twentieth of the time, and spares the disk as the solve grows long.
        wait = (20 * saving.elapsed()).max(began.elapsed() / 10).clamp(FIRST_SAVE, LONGEST_UNSAVED);
        // A night's work is not thrown away for a disk that may have room again by morning.
        if let Err(error) = saved {
            control.warn([format!("{error}; the solve goes on, and will try again")]);
            wait = wait.max(AFTER_FAILED_SAVE);
        }
    }
}

fn tell_progress(task: &str, solver: &dyn Solver, spent: Duration, control: &Control) {
    let Progress { nodes, moves, table_use, .. } = solver.progress();
    let settled = moves.map(|[settled, count]| format!(", {settled} of {count} moves"));
    let (spent, nodes, full) =
        (FormattedDuration(spent), counted(nodes, "node"), 100.0 * table_use);
    let summary =
        format!("{spent} {task}: {nodes}, table {full:.0}% full{}", settled.unwrap_or_default());
    // Only a count of moves has a known end.
    control.progress(moves.map(|counts| counts.map(|count| count as u64)), summary);
}
