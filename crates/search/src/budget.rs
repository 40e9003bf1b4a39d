//! How long a search may go on.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use torneio_rules::InputError;
use torneio_rules::spec::Options;

/// Reads the budget `time`.
pub(crate) fn read_time(options: &mut Options) -> Result<Option<Duration>, InputError> {
    let range = Duration::from_micros(1)..=Duration::from_secs(7 * 24 * 3600);
    options.optional_number("time", None, range, "Budget: time for a move")
}

/// Refuses a budget that belongs to another kind of search, naming those that this one has.
pub(crate) fn refuse_foreign(options: &Options, budget: &str, own: &str) -> Result<(), InputError> {
    match options.is_given(budget) {
        true => Err(InputError::new(format!(
            "the budget `{budget}` means nothing to this agent, whose budgets are {own}"
        ))),
        false => Ok(()),
    }
}

/// Watches the time and the stop flag, looking only as often as it needs to.
pub(crate) struct Deadline<'a> {
    began: Instant,
    allowed: Option<Duration>,
    stop: &'a AtomicBool,
    next_look: u64,
}

impl<'a> Deadline<'a> {
    pub(crate) fn new(allowed: Option<Duration>, stop: &'a AtomicBool) -> Deadline<'a> {
        Deadline { began: Instant::now(), allowed, stop, next_look: 1 }
    }

    /// Whether to stop, after `work` nodes or simulations.
    #[inline]
    pub(crate) fn passed(&mut self, work: u64) -> bool {
        work >= self.next_look && self.look(work)
    }

    #[cold]
    fn look(&mut self, work: u64) -> bool {
        const MOST_WORK_UNSEEN: u64 = 1024;
        let elapsed = self.began.elapsed();
        if self.stop.load(Relaxed) || self.allowed.is_some_and(|allowed| elapsed >= allowed) {
            return true;
        }
        // Looks again after a quarter of the time that is left, at the pace so far.
        let left = self.allowed.map_or(f64::INFINITY, |allowed| (allowed - elapsed).as_secs_f64());
        let affordable = work as f64 * left / elapsed.as_secs_f64().max(1e-7) / 4.0;
        self.next_look = work + (affordable as u64).min(work).clamp(1, MOST_WORK_UNSEEN);
        false
    }
}

/// Reads `threads`, which only one value is valid for: a search runs on one thread.
pub(crate) fn read_threads(options: &mut Options) -> Result<(), InputError> {
    options.choice("threads", &[("1", ())], "Threads for one search").map_err(|_| {
        InputError::new("option `threads` must be 1; a tournament's --threads plays games at once")
    })
}
