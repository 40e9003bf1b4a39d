//! How far a run has come, and how long it still needs.

use std::time::{Duration, Instant};

use indicatif::HumanDuration;
use torneio_board::wording::{counted, grouped};

use crate::Control;

/// Turns a run's counts of games into events.
pub(crate) struct Meter<'a> {
    control: &'a Control,
    began: Instant,
    resumed: u64,
    planned: u64,

    has_told_of_openings: bool,
}

impl<'a> Meter<'a> {
    /// `may_stop` says that a sequential test can end the run before it has the `planned` games.
    pub fn start(
        control: &'a Control,
        [resumed, planned]: [u64; 2],
        place: &str,
        may_stop: bool,
    ) -> Meter<'a> {
        let limit = if may_stop { "up to " } else { "" };
        control
            .note(format_args!("Playing {limit}{} on {place}", counted(planned - resumed, "game")));
        Meter { control, began: Instant::now(), resumed, planned, has_told_of_openings: false }
    }

    /// `llr` is where a sequential test stands. The time left is estimated from the mean pace since
    /// the start: that of the last few seconds swings as the schedule cycles through its games.
    pub fn show(&self, finished: u64, llr: Option<f64>) {
        let count = format!("{} of {} games", grouped(finished), grouped(self.planned));
        let ratio = (self.planned - finished) as f64 / (finished - self.resumed) as f64;
        let left = Duration::try_from_secs_f64(self.began.elapsed().as_secs_f64() * ratio);
        let summary = match (llr, left) {
            (Some(llr), _) => format!("{}, LLR {llr:.2}", counted(finished, "game")),
            (None, Ok(left)) => format!("{count}, about {} left", HumanDuration(left)),
            (None, Err(_)) => count,
        };
        self.control.progress(Some([finished, self.planned]), summary);
    }

    /// Says, once, if most of the threads' time has been `spent` on finding openings.
    pub fn weigh_openings(&mut self, spent: Duration, threads: usize) {
        const WORTH_TELLING: Duration = Duration::from_secs(3);
        let elapsed = self.began.elapsed();
        if !self.has_told_of_openings
            && elapsed > WORTH_TELLING
            && 2 * spent > elapsed * threads as u32
        {
            self.has_told_of_openings = true;
            self.control.note(
                "Finding level openings takes most of the time; --opening-plies N plays plain \
                 random ones",
            );
        }
    }
}
