//! A job's events on standard error. Progress is a bar on a terminal, and a line now and then in a log.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use torneio_arena::{Event, Progress};

use super::output;

const LOG_INTERVAL: Duration = Duration::from_secs(60);

/// It has a bar from a job's first progress until it is cleared.
#[derive(Default)]
pub(crate) struct Meter(Mutex<Option<Bar>>);

struct Bar {
    bar: ProgressBar,
    logged: Instant,
}

impl Meter {
    pub fn show(&self, event: Event) {
        let mut bar = self.bar();
        let line = match event {
            Event::Note(note) => note,
            Event::Warning(warning) => format!("warning: {warning}"),
            Event::Progress(progress) => return bar.get_or_insert_with(Bar::new).show(progress),
            _ => return,
        };
        match &*bar {
            Some(Bar { bar, .. }) => bar.suspend(|| output::note(line)),
            None => output::note(line),
        }
    }

    pub fn clear(&self) {
        self.bar().take();
    }

    fn bar(&self) -> MutexGuard<'_, Option<Bar>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Bar {
    fn new() -> Bar {
        let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
        Bar { bar, logged: Instant::now() }
    }

    fn show(&mut self, Progress { steps, summary, .. }: Progress) {
        if !self.bar.is_hidden() {
            let template =
                if steps.is_some() { "{bar:24} {wide_msg}" } else { "{spinner} {wide_msg}" };
            self.bar.set_style(ProgressStyle::with_template(template).expect("a valid template"));
            let [done, total] = steps.unwrap_or_default();
            self.bar.set_message(summary);
            self.bar.update(|state| {
                state.set_len(total);
                state.set_pos(done);
            });
        } else if self.logged.elapsed() >= LOG_INTERVAL {
            self.logged = Instant::now();
            output::note(summary);
        }
    }
}
