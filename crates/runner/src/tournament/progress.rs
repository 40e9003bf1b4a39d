//! How far a run has come: a bar on a terminal, and a line now and then in a log.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use crate::board::wording::{counted, grouped};
use crate::console::output;

const LOG_INTERVAL: Duration = Duration::from_secs(60);

pub(crate) struct Progress {
    bar: ProgressBar,
    began: Instant,
    logged: Instant,
    resumed: u64,
    planned: u64,
    threads: u32,
    has_told_of_openings: bool,
}

impl Progress {
    pub fn start(resumed: u64, planned: u64, threads: usize, may_stop: bool) -> Progress {
        let (games, on) = (counted(planned - resumed, "game"), counted(threads as u64, "thread"));
        let limit = if may_stop { "up to " } else { "" };
        output::note(format_args!("Playing {limit}{games} on {on}"));
        let style = ProgressStyle::with_template("{wide_bar} {msg}").expect("a valid template");
        let bar = ProgressBar::new(planned).with_style(style).with_finish(ProgressFinish::AndClear);
        Progress {
            bar,
            began: Instant::now(),
            logged: Instant::now(),
            resumed,
            planned,
            threads: threads as u32,
            has_told_of_openings: false,
        }
    }

    /// `llr` is where a sequential test stands.
    pub fn show(&mut self, finished: u64, llr: Option<f64>) {
        if !self.bar.is_hidden() {
            self.bar.set_position(finished);
            self.bar.set_message(format!("{:<48}", self.describe(finished, llr)));
        } else if self.logged.elapsed() >= LOG_INTERVAL {
            self.logged = Instant::now();
            output::note(self.describe(finished, llr));
        }
    }

    /// Says once that quick games wait for their openings, on which the threads have `spent` so long.
    pub fn weigh_openings(&mut self, spent: Duration) {
        const WORTH_TELLING: Duration = Duration::from_secs(3);
        let elapsed = self.began.elapsed();
        if !self.has_told_of_openings
            && elapsed > WORTH_TELLING
            && 2 * spent > elapsed * self.threads
        {
            self.has_told_of_openings = true;
            self.bar.suspend(|| output::note("Finding level openings takes most of the time; --opening-plies N plays plain random ones"));
        }
    }

    /// The estimate uses the mean pace since the start. The bar's own follows the last few seconds,
    /// and would swing as the schedule cycles through quick and slow games.
    fn describe(&self, finished: u64, llr: Option<f64>) -> String {
        if let Some(llr) = llr {
            return format!("{}, LLR {llr:.2}", counted(finished, "game"));
        }
        let count = format!("{} of {} games", grouped(finished), grouped(self.planned));
        let ratio = (self.planned - finished) as f64 / (finished - self.resumed) as f64;
        match Duration::try_from_secs_f64(self.began.elapsed().as_secs_f64() * ratio) {
            Ok(left) => format!("{count}, about {} left", HumanDuration(left)),
            Err(_) => count,
        }
    }
}
