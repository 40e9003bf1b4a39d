//! Telling the caller what a search has found so far.

use std::time::{Duration, Instant};

use crate::{Decision, Report, Turn};

/// The time from one report of MCTS to the next.
const INTERVAL: Duration = Duration::from_millis(250);

/// The time before any report. A quicker search is not worth watching, and would only be slowed.
pub(crate) const FIRST: Duration = Duration::from_millis(20);

/// The most work between two readings of the time.
const LONGEST_WAIT: u64 = 256;

pub(crate) struct Reports<'a> {
    listener: &'a Report<'a>,
    /// How many moves the caller wants in each.
    pub top: usize,
    began: Instant,
    due: Duration,
    next_check: u64,
}

impl<'a> Reports<'a> {
    /// The reports of a turn, if anyone listens.
    pub fn of(turn: &Turn<'a>) -> Option<Reports<'a>> {
        let (listener, began) = (turn.report?, Instant::now());
        Some(Reports { listener, top: turn.top, began, due: FIRST, next_check: 1 })
    }

    /// Whether a search that reports by the clock, and has done `work`, should report now.
    #[inline]
    pub fn is_due(&mut self, work: u64) -> bool {
        work >= self.next_check && self.check(work)
    }

    #[cold]
    fn check(&mut self, work: u64) -> bool {
        // The next check comes after about a hundredth of a second, at the pace so far.
        let elapsed = self.began.elapsed();
        let pace = work as f64 / elapsed.as_secs_f64().max(1e-6);
        self.next_check = work + ((pace / 100.0) as u64).clamp(1, LONGEST_WAIT);
        elapsed >= self.due
    }

    pub fn send(&mut self, found: Decision) {
        (self.listener)(found);
        self.due = self.began.elapsed() + INTERVAL;
    }
}
