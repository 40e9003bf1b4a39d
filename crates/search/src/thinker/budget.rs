//! How long a search may go on, and on how many threads.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use torneio_rules::InputError;
use torneio_rules::spec::Options;

use crate::{Clock, Recipe, Turn};

/// The options `time`, `clock` and `threads`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    time: Option<Duration>,
    clock: Option<Clock>,
    pub threads: u32,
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
            threads: options.number("threads", 1, 1..=256, "Threads for one search")?,
        })
    }

    pub(crate) fn declare(self, recipe: Recipe) -> Recipe {
        recipe.timed(self.time.is_some()).clocked(self.clock).threaded(self.threads)
    }

    /// The time for an ordinary move, if time is a budget.
    pub(crate) fn usual(self) -> Option<Duration> {
        self.time.into_iter().chain(self.clock.map(Clock::allowance)).min()
    }

    /// Starts a move. Outside a refereed game the clock is taken to be full.
    ///
    /// Of the most moves that are left, half are the opponent's, and about half of the rest are
    /// never played or need no thought.
    pub(crate) fn deadline<'a>(self, turn: &Turn<'a>, moves_left: Option<u32>) -> Deadline<'a> {
        let share = turn.clock.or(self.clock).map(|clock| match moves_left {
            Some(moves) => clock.share_of((moves / 4).clamp(6, 40)),
            None => clock.allowance(),
        });
        let allowed = self.time.into_iter().chain(share).min();
        let saves = share.is_some();
        let (began, stops) = (Instant::now(), [turn.stop; 2]);
        Deadline { began, allowed, saves, stops, most_work: u64::MAX, next_look: 1 }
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

/// Watches the time, the work and the stop flags, looking only as often as it needs to.
#[derive(Clone, Copy)]
pub(crate) struct Deadline<'a> {
    began: Instant,
    allowed: Option<Duration>,
    /// Whether time that is not used stays on a clock.
    saves: bool,
    stops: [&'a AtomicBool; 2],
    most_work: u64,
    next_look: u64,
}

impl<'a> Deadline<'a> {
    /// The same deadline for one of several threads, which also ends when `done` is set, and
    /// after `most_work` of its own.
    pub(crate) fn shared(self, done: &'a AtomicBool, most_work: u64) -> Deadline<'a> {
        let next_look = self.next_look.min(most_work);
        Deadline { stops: [self.stops[0], done], most_work, next_look, ..self }
    }

    /// On a clock, a move without alternatives gets only the time to say something about it.
    pub(crate) fn hurried(self) -> Deadline<'a> {
        let allowed = self.allowed.map(|time| if self.saves { time / 64 } else { time });
        Deadline { allowed, ..self }
    }

    /// When `share` of the time will have gone.
    pub(crate) fn after(&self, share: f64) -> Option<Instant> {
        self.allowed.map(|allowed| self.began + allowed.mul_f64(share))
    }

    /// The share of the time that has gone, if stopping early saves the rest.
    pub(crate) fn share_spent(&self) -> Option<f64> {
        let allowed = self.allowed.filter(|_| self.saves)?;
        Some(self.began.elapsed().as_secs_f64() / allowed.as_secs_f64().max(1e-9))
    }

    /// Whether to stop, after `work` nodes or simulations.
    #[inline]
    pub(crate) fn passed(&mut self, work: u64) -> bool {
        work >= self.next_look && self.look(work)
    }

    #[cold]
    fn look(&mut self, work: u64) -> bool {
        const MOST_WORK_UNSEEN: u64 = 256;
        let elapsed = self.began.elapsed();
        let is_stopped = work >= self.most_work || self.stops.iter().any(|stop| stop.load(Relaxed));
        if is_stopped || self.allowed.is_some_and(|allowed| elapsed >= allowed) {
            return true;
        }
        // Looks again after a quarter of the time that is left, at the pace so far.
        let left = self.allowed.map_or(f64::INFINITY, |allowed| (allowed - elapsed).as_secs_f64());
        let affordable = work as f64 * left / elapsed.as_secs_f64().max(1e-7) / 4.0;
        let unseen = (affordable as u64).min(work).clamp(1, MOST_WORK_UNSEEN);
        self.next_look = (work + unseen).min(self.most_work);
        false
    }
}

/// Runs `work` for each of `workers` at once, with its index; the first runs on this thread. One
/// whose thread the system refuses is left out.
pub(crate) fn in_parallel<W: Send, R: Send>(
    workers: &mut [W],
    work: impl Fn(usize, &mut W) -> R + Sync,
) -> Vec<R> {
    let Some((own, others)) = workers.split_first_mut() else { return Vec::new() };
    if others.is_empty() {
        return vec![work(0, own)];
    }
    std::thread::scope(|scope| {
        let work = &work;
        let spawn = |(index, worker)| {
            let builder = std::thread::Builder::new().stack_size(16 << 20);
            builder.spawn_scoped(scope, move || work(index, worker)).ok()
        };
        let helpers: Vec<_> = (1..).zip(others).filter_map(spawn).collect();
        let joined = helpers
            .into_iter()
            .map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        [work(0, own)].into_iter().chain(joined).collect()
    })
}

/// The part of `total` that falls to worker `index` of `workers`.
pub(crate) fn part_of(total: u64, index: usize, workers: usize) -> u64 {
    total / workers as u64 + u64::from((index as u64) < total % workers as u64)
}
