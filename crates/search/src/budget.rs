//! How long a search may go on.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use torneio_rules::InputError;
use torneio_rules::spec::Options;

use crate::{Clock, Recipe, Turn};

/// The budgets `time` and `clock`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    time: Option<Duration>,
    clock: Option<Clock>,
}

impl Timing {
    pub(crate) fn is_given(options: &Options) -> bool {
        options.is_given("time") || options.is_given("clock")
    }

    pub(crate) fn read(options: &mut Options) -> Result<Timing, InputError> {
        let range = Duration::from_micros(1)..=Duration::from_secs(7 * 24 * 3600);
        Ok(Timing {
            time: options.optional_number("time", None, range, "Budget: time for a move")?,
            clock: options.optional("clock", "Budget: time for a game, and an increment")?,
        })
    }

    pub(crate) fn declare(self, recipe: Recipe) -> Recipe {
        recipe.timed(self.time.is_some()).clocked(self.clock)
    }

    /// Starts a move. Outside a refereed game the clock is taken to be full.
    pub(crate) fn deadline<'a>(self, turn: &Turn<'a>) -> Deadline<'a> {
        let share = turn.clock.or(self.clock).map(Clock::allowance);
        let allowed = self.time.into_iter().chain(share).min();
        Deadline { began: Instant::now(), allowed, stop: turn.stop, next_look: 1 }
    }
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

impl Deadline<'_> {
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
