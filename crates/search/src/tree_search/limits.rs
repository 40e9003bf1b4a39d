//! Search limits: how long a search may go on, on how many threads, and how much it can allocate
//! in that time.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use torneio_rules::InputError;
use torneio_rules::spec::Options;

use crate::threads::{SEARCH_STACK, Threads};
use crate::{Clock, Growth, Recipe};

/// The most bytes that one simulation adds to a tree whose nodes get their children a few at a
/// time. It also bounds what one node of a budget adds to a solver's table.
pub(crate) const BYTES_PER_NODE: u64 = 256;

/// The most bytes by which one thread grows a tree or a solver's table in a second.
const BYTES_PER_SECOND: f64 = 300e6;

/// The options `time`, `clock` and `threads`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    time: Option<Duration>,
    clock: Option<Clock>,
    pub threads: u32,
}

impl Timing {
    /// Whether the spec limits the search by time.
    pub fn is_given(options: &Options) -> bool {
        options.is_given("time") || options.is_given("clock")
    }

    pub fn read(options: &mut Options) -> Result<Timing, InputError> {
        let range = Duration::from_micros(1)..=Duration::from_secs(7 * 24 * 3600);
        Ok(Timing {
            time: options.optional_number("time", None, range, "Budget: time for a move")?,
            clock: options.optional("clock", "Budget: time for a game, and an increment")?,
            threads: options.number("threads", 1, 1..=256, "Threads for one search")?,
        })
    }

    /// Records these options in `recipe`, where a referee can see them.
    pub fn declare(self, recipe: Recipe) -> Recipe {
        recipe.timed(self.time.is_some()).clocked(self.clock).threaded(self.threads)
    }

    /// The threads of one search.
    pub fn search_threads(self) -> Threads {
        Threads::new(self.threads as usize).with_stack(SEARCH_STACK)
    }

    /// The time for an ordinary move, if the search is limited by time.
    pub fn usual(self) -> Option<Duration> {
        self.time.into_iter().chain(self.clock.map(Clock::allowance)).min()
    }

    /// The bytes that the search of one move allocates before the time ends it, or its budget of
    /// `nodes` does. It is `None` for a search that has neither limit.
    pub fn allocation(self, nodes: Option<u64>, per_node: u64, growth: Growth) -> Option<u64> {
        let on_clock = self.clock.map(|clock| match growth {
            Growth::Usual => clock.allowance(),
            // One move can take several times its even share.
            Growth::Fastest => (clock.remaining / 4).saturating_add(clock.increment),
        });
        let by_time = (self.time.into_iter().chain(on_clock).min())
            .map(|time| (time.as_secs_f64() * BYTES_PER_SECOND * f64::from(self.threads)) as u64);
        let by_nodes = nodes.map(|nodes| nodes.saturating_mul(per_node));
        let fastest = by_nodes.into_iter().chain(by_time).min()?;
        Some(if growth == Growth::Usual { fastest / 5 } else { fastest })
    }

    /// Starts the time for a move. If no referee keeps the clock, it is taken to be full.
    ///
    /// The clock is shared among a quarter of `moves_left`: half of those moves are the opponent's,
    /// and about half of the rest are never played or need no thought.
    pub fn deadline<'a>(
        self,
        clock: Option<Clock>,
        stop: &'a AtomicBool,
        moves_left: Option<u32>,
    ) -> Deadline<'a> {
        // Half of the moves left are the opponent's, and a game seldom lasts as long as it can.
        let share = clock.or(self.clock).map(|clock| match moves_left {
            Some(moves) => clock.share_of((moves / 4).clamp(6, 40)),
            None => clock.allowance(),
        });
        Deadline {
            began: Instant::now(),
            allowed: self.time.into_iter().chain(share).min(),
            is_on_clock: share.is_some(),
            stops: [stop; 2],
            most_work: u64::MAX,
            next_check: 1,
        }
    }
}

/// Refuses a `budget` that belongs to another kind of search. `own` names those that this one has.
pub(crate) fn refuse_foreign(options: &Options, budget: &str, own: &str) -> Result<(), InputError> {
    match options.is_given(budget) {
        true => Err(InputError::new(format!(
            "the budget `{budget}` means nothing to this agent, whose budgets are {own}"
        ))),
        false => Ok(()),
    }
}

/// Tells a search when to stop: at the end of its time or of its work, or when a flag is set.
///
/// Work is counted in nodes or in simulations. Reading the time costs more than a node, so the
/// limits are checked only every so often.
#[derive(Clone, Copy)]
pub(crate) struct Deadline<'a> {
    began: Instant,
    allowed: Option<Duration>,
    /// Whether time that this move does not use is kept for later moves.
    is_on_clock: bool,
    /// The caller's flag, and the one by which the threads of a search stop each other.
    stops: [&'a AtomicBool; 2],
    most_work: u64,
    /// The work after which the limits are next checked.
    next_check: u64,
}

impl<'a> Deadline<'a> {
    /// This deadline for one of a search's threads. It also passes when `done` is set, and when
    /// that thread has done `most_work`.
    pub fn for_thread(self, done: &'a AtomicBool, most_work: u64) -> Deadline<'a> {
        let next_check = self.next_check.min(most_work);
        Deadline { stops: [self.stops[0], done], most_work, next_check, ..self }
    }

    /// This deadline for a forced move. On a clock, such a move gets only enough time to report a
    /// value.
    pub fn for_forced_move(self) -> Deadline<'a> {
        let allowed = self.allowed.map(|time| if self.is_on_clock { time / 64 } else { time });
        Deadline { allowed, ..self }
    }

    /// The moment at which `share` of the time will have gone.
    pub fn after(&self, share: f64) -> Option<Instant> {
        self.allowed.map(|allowed| self.began + allowed.mul_f64(share))
    }

    /// The share of the time that has gone. It is `None` unless the search is on a clock, because
    /// only then does stopping early gain anything.
    pub fn share_spent(&self) -> Option<f64> {
        let allowed = self.allowed.filter(|_| self.is_on_clock)?;
        Some(self.began.elapsed().as_secs_f64() / allowed.as_secs_f64().max(1e-9))
    }

    /// The work that fits in the time that is left, at the pace of the `work` done so far.
    pub fn affordable(&self, work: u64) -> u64 {
        self.allowed.map_or(u64::MAX, |allowed| {
            let elapsed = self.began.elapsed();
            (work as f64 * allowed.saturating_sub(elapsed).div_duration_f64(elapsed)) as u64
        })
    }

    /// Whether a search that has done `work` must stop.
    #[inline]
    pub fn passed(&mut self, work: u64) -> bool {
        work >= self.next_check && self.check(work)
    }

    #[cold]
    fn check(&mut self, work: u64) -> bool {
        const LONGEST_INTERVAL: u64 = 256;
        let elapsed = self.began.elapsed();
        let is_stopped = work >= self.most_work || self.stops.iter().any(|stop| stop.load(Relaxed));
        if is_stopped || self.allowed.is_some_and(|allowed| elapsed >= allowed) {
            return true;
        }
        // The next check comes within a quarter of the time that is left, at the pace so far. However
        // slow the work, a flag is seen within about a hundredth of a second.
        let left = self.allowed.map_or(f64::INFINITY, |allowed| (allowed - elapsed).as_secs_f64());
        let left = left.min(0.04);
        let affordable = work as f64 * left / elapsed.as_secs_f64().max(1e-7) / 4.0;
        let interval = (affordable as u64).min(work).clamp(1, LONGEST_INTERVAL);
        self.next_check = (work + interval).min(self.most_work);
        false
    }
}

/// The part of the budget `total` that falls to thread `index` of `threads`.
pub(crate) fn part_of(total: u64, index: usize, threads: usize) -> u64 {
    total / threads as u64 + u64::from((index as u64) < total % threads as u64)
}
