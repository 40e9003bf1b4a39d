//! Watching a solver at work: its time limit, Ctrl-C, its progress and its checkpoints.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{FormattedDuration, ProgressBar, ProgressFinish, ProgressStyle};

use super::TableFile;
use crate::board::wording::counted;
use crate::console::interrupt;
use crate::console::output;
use crate::search::solve::{Progress, Solver};

const TICK: Duration = Duration::from_millis(50);
const LOG_INTERVAL: Duration = Duration::from_secs(60);
const FIRST_SAVE: Duration = Duration::from_secs(1);
const LONGEST_UNSAVED: Duration = Duration::from_secs(600);

/// One time limit, shared by jobs that run one after another. It runs only while they do, so a
/// short limit makes progress even when its checkpoint is slow to load.
pub(crate) struct Watch {
    limit: Duration,
    spent: Duration,
}

impl Watch {
    pub fn new(limit: Option<Duration>) -> Watch {
        Watch { limit: limit.unwrap_or(Duration::MAX), spent: Duration::ZERO }
    }

    /// Whether the time is up, or the user has pressed Ctrl-C.
    pub fn is_over(&self) -> bool {
        self.spent >= self.limit || interrupt::check().is_err()
    }

    /// Runs `job`, which must end soon after its flag is set. Gives its result and its seconds.
    pub fn run<R: Send>(
        &mut self,
        task: &str,
        solver: &dyn Solver,
        table: Option<&TableFile>,
        job: impl FnOnce(&AtomicBool) -> R + Send,
    ) -> Result<(R, f64)> {
        interrupt::watch();
        let stop = &AtomicBool::new(self.is_over());
        let mut meter = Meter::new(task);
        let (began, earlier) = (Instant::now(), self.spent);
        // Nothing is ever sent: the job drops the senders, which wakes both waiters at once.
        let ((working, ended), (changing, settled)) = (mpsc::channel::<()>(), mpsc::channel());
        let (result, took) = thread::scope(|scope| {
            // Saving has its own thread, so that a slow disk cannot hold up the time limit.
            if let Some(table) = table {
                thread::Builder::new()
                    .spawn_scoped(scope, || keep_saving(table, solver, settled))?;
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
                meter.show(solver, self.spent);
            }
            anyhow::Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
        .context("cannot start a thread")?;
        self.spent = self.spent.max(earlier + took);
        Ok((result, took.as_secs_f64()))
    }
}

fn keep_saving(table: &TableFile, solver: &dyn Solver, settled: Receiver<()>) {
    let (began, mut wait) = (Instant::now(), FIRST_SAVE);
    while settled.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
        let saving = Instant::now();
        let saved = table.save(solver);
        // Saving takes under a twentieth of the time, and spares the disk as the solve grows long.
        wait = (20 * saving.elapsed()).max(began.elapsed() / 10).clamp(FIRST_SAVE, LONGEST_UNSAVED);
        // A night's work is not thrown away for a disk that may have room again by morning.
        if let Err(error) = saved {
            output::warn([format!("{error:#}; the solve goes on, and will try again")]);
            wait = wait.max(LOG_INTERVAL);
        }
    }
}

/// A bar on a terminal, and a line now and then in a log.
struct Meter<'a> {
    task: &'a str,
    bar: ProgressBar,
    shown: Instant,
}

impl Meter<'_> {
    fn new(task: &str) -> Meter<'_> {
        let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
        Meter { task, bar, shown: Instant::now() }
    }

    fn show(&mut self, solver: &dyn Solver, spent: Duration) {
        if self.shown.elapsed() < if self.bar.is_hidden() { LOG_INTERVAL } else { 4 * TICK } {
            return;
        }
        self.shown = Instant::now();
        let Progress { nodes, moves, table_use, .. } = solver.progress();
        let settled = moves.map(|[settled, count]| format!(", {settled} of {count} moves"));
        let message = format!(
            "{} {}: {}, table {:.0}% full{}",
            FormattedDuration(spent),
            self.task,
            counted(nodes, "node"),
            100.0 * table_use,
            settled.unwrap_or_default()
        );
        if self.bar.is_hidden() {
            return output::note(message);
        }
        // Only a count of moves has a known end.
        let template = if moves.is_some() { "{bar:16} {wide_msg}" } else { "{spinner} {wide_msg}" };
        self.bar.set_style(ProgressStyle::with_template(template).expect("a valid template"));
        if let Some([settled, count]) = moves {
            self.bar.update(|state| {
                state.set_len(count as u64);
                state.set_pos(settled as u64);
            });
        }
        self.bar.set_message(message);
        self.bar.tick();
    }
}
