//! The times for which the whole process stood still, as after Ctrl-Z or `scontrol suspend`.
//!
//! A thread notes the time every few milliseconds. A gap between two notes is a pause if the
//! process got SIGCONT then, or if it is too long to be a busy machine's doing: a frozen container
//! or virtual machine gets no signal.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use crate::lock;

const BEAT: Duration = Duration::from_millis(5);
/// A shorter pause is like the delays of any busy machine, and is not looked for.
const SHORTEST: Duration = Duration::from_millis(15);
const SURE_WITHOUT_SIGNAL: Duration = Duration::from_secs(1);

pub(crate) struct Pauses {
    log: Arc<Mutex<Log>>,
    #[cfg(unix)]
    handler: signal_hook::SigId,
}

struct Log {
    /// Every pause before this moment is listed.
    last_beat: Instant,
    pauses: Vec<Range<Instant>>,
}

impl Pauses {
    /// Watches until it is dropped.
    pub fn watch() -> io::Result<Pauses> {
        let log = Arc::new(Mutex::new(Log { last_beat: Instant::now(), pauses: Vec::new() }));
        let continued = Arc::new(AtomicBool::new(false));
        #[cfg(unix)]
        let handler =
            signal_hook::flag::register(signal_hook::consts::SIGCONT, Arc::clone(&continued))?;
        let watched = Arc::downgrade(&log);
        thread::Builder::new().stack_size(1 << 16).spawn(move || {
            while let Some(log) = watched.upgrade() {
                beat(&log, &continued);
            }
        })?;
        Ok(Pauses {
            log,
            #[cfg(unix)]
            handler,
        })
    }

    /// How much of a span that has just ended the process stood still for. It gives `None`, at once,
    /// for a span too short to hold a pause; for any other it may have to wait a moment.
    #[inline]
    pub fn within(&self, start: Instant, length: Duration) -> Option<Duration> {
        (length >= SHORTEST).then(|| self.overlap(start..start + length))
    }

    fn overlap(&self, span: Range<Instant>) -> Duration {
        // After a pause, this thread may have woken before the one that watches.
        while lock(&self.log).last_beat + SHORTEST < span.end {
            thread::sleep(BEAT / 5);
        }
        let log = lock(&self.log);
        let recent = log.pauses.iter().rev().take_while(|pause| pause.end > span.start);
        let overlap =
            |pause: &Range<Instant>| pause.end.min(span.end) - pause.start.max(span.start);
        recent.map(overlap).sum()
    }
}

#[cfg(unix)]
impl Drop for Pauses {
    fn drop(&mut self) {
        signal_hook::low_level::unregister(self.handler);
    }
}

fn beat(log: &Mutex<Log>, continued: &AtomicBool) {
    thread::sleep(BEAT);
    let (before, now) = (lock(log).last_beat, Instant::now());
    if now - before >= SHORTEST {
        // The signal's handler may not have run yet.
        thread::sleep(BEAT / 2);
        if continued.swap(false, Relaxed) || now - before >= SURE_WITHOUT_SIGNAL {
            lock(log).pauses.push(before..now);
        }
    }
    lock(log).last_beat = now;
}
