//! Watching a solver at work: its time limit, its progress and its checkpoints.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::FormattedDuration;
use torneio_board::wording::counted;
use torneio_search::solve::{Progress, Solver};

use super::checkpoint::Checkpoint;
use super::dispatch::Tally;
use super::store::warn_of_failed_save;
use crate::{Control, Error, Result, lock};

const TICK: Duration = Duration::from_millis(50);
const AFTER_FAILED_SAVE: Duration = Duration::from_secs(60);
const FIRST_SAVE: Duration = Duration::from_secs(1);
/// The time between the saves of a long solve, unless they are slow.
const LATE_SAVES: Duration = Duration::from_secs(600);

/// What is watched while a job runs.
#[derive(Clone, Copy)]
pub(super) struct Watched<'a> {
    pub task: &'a str,
    pub solver: &'a dyn Solver,
    pub checkpoint: Option<&'a Checkpoint>,
    /// What an executor's workers have done, if they are at work in the solver's place.
    pub remote: Option<&'a Mutex<Tally>>,
}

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
        watched: Watched,
        job: impl FnOnce(&AtomicBool) -> R + Send,
    ) -> Result<(R, f64)> {
        let control = self.control;
        let stop = &AtomicBool::new(self.is_over());

        let (began, earlier) = (Instant::now(), self.spent);
        // Nothing is ever sent: the job drops the senders, which wakes both waiters at once.
        let ((working, ended), (changing, settled)) = (mpsc::channel::<()>(), mpsc::channel());
        let (result, took) = thread::scope(|scope| {
            // Saving has its own thread, so that a slow disk cannot hold up the time limit.
            if let Some(checkpoint) = watched.checkpoint {
                thread::Builder::new().spawn_scoped(scope, || {
                    keep_saving(checkpoint, watched.solver, settled, control)
                })?;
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
                tell_progress(watched, self.spent, control);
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

/// Costly results are stored every second, and the table less and less often.
fn keep_saving(
    checkpoint: &Checkpoint,
    solver: &dyn Solver,
    settled: Receiver<()>,
    control: &Control,
) {
    let warn = |error: &Error| warn_of_failed_save(error, control);
    let (began, mut due) = (Instant::now(), FIRST_SAVE);
    while settled.recv_timeout(FIRST_SAVE) == Err(RecvTimeoutError::Timeout) {
        _ = checkpoint.keep_costly(solver).inspect_err(warn);
        if began.elapsed() >= due {
            let saving = Instant::now();
            let saved = checkpoint.table.save(solver).inspect_err(warn);
            // Saving takes under a twentieth of the time, and spares the disk as the solve grows long.
            let wait =
                (began.elapsed() / 10).clamp(FIRST_SAVE, LATE_SAVES).max(20 * saving.elapsed());
            due = began.elapsed() + if saved.is_ok() { wait } else { wait.max(AFTER_FAILED_SAVE) };
        }
    }
}

fn tell_progress(
    Watched { task, solver, remote, .. }: Watched,
    spent: Duration,
    control: &Control,
) {
    let Progress { nodes, bounds, moves, table_use, settled, .. } = solver.progress();
    let (nodes, work, moves, settled) = match remote.map(|tally| *lock(tally)) {
        Some(it) => (
            it.nodes,
            format!("{} done, {} out", counted(it.jobs, "job"), it.running),
            None,
            it.settled,
        ),
        None => (nodes, format!("table {:.0}% full", 100.0 * table_use), moves, settled.into()),
    };
    let share = match moves {
        Some([settled, count]) => format!("{settled} of {count} moves"),
        None => format!("{:.1}% of the top tree settled", (1000.0 * settled).floor() / 10.0),
    };
    // The share starts again with each question, and the bounds show why.
    let proved = match bounds {
        Some([least, most]) if least < most => format!("first gets {least} to {most}, "),
        _ => String::new(),
    };
    let (spent, nodes) = (FormattedDuration(spent), counted(nodes, "node"));
    let summary = format!("{spent} {task}: {nodes}, {work}, {proved}{share}");
    // Only a count of moves has a known end.
    control.progress(moves.map(|counts| counts.map(|count| count as u64)), summary);
}
