//! The caller's hold on a job: a way to stop it, and a place for its news.

use std::collections::HashSet;
use std::fmt::Display;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::lock;

/// Stops one job, and hears its events. Any thread may use it.
///
/// ```
/// use torneio_arena::{Control, Event};
///
/// let control = Control::new(|event| match event {
///     Event::Progress(progress) => eprintln!("{}", progress.summary),
///     other => eprintln!("{other:?}"),
/// });
/// std::thread::scope(|scope| _ = scope.spawn(|| control.stop()));
/// assert!(control.is_stopped());
/// ```
pub struct Control {
    stop: AtomicBool,
    listener: Box<dyn Fn(Event) + Send + Sync>,
    warned: Mutex<HashSet<String>>,
}

/// What a job tells while it runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// What the job is doing, such as resuming from a folder.
    Note(String),
    /// Something that may make the results other than were meant. None is given twice.
    Warning(String),
    /// How far the job has come. It is given a few times a second.
    Progress(Progress),
}

/// How far a job has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The units of work that are done, and all that there are, if the job can tell.
    pub steps: Option<[u64; 2]>,
    /// The same in words, such as `40 of 200 games, about 2 minutes left`.
    pub summary: String,
}

impl Control {
    /// A control that gives each event to `listener`, on whichever thread the event arises.
    pub fn new(listener: impl Fn(Event) + Send + Sync + 'static) -> Control {
        Control {
            stop: AtomicBool::new(false),
            listener: Box::new(listener),
            warned: Mutex::default(),
        }
    }

    /// A control that drops every event.
    pub fn silent() -> Control {
        Control::new(drop)
    }

    /// Asks the job to store what it has and to return.
    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    /// Whether [`Control::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    /// The flag that [`Control::stop`] sets, for a search to watch.
    pub fn stop_flag(&self) -> &AtomicBool {
        &self.stop
    }

    /// Gives each of the warnings that has not been given yet.
    pub fn warn(&self, warnings: impl IntoIterator<Item: Display>) {
        for warning in warnings.into_iter().map(|warning| warning.to_string()) {
            if lock(&self.warned).insert(warning.clone()) {
                (self.listener)(Event::Warning(warning));
            }
        }
    }

    pub(crate) fn note(&self, note: impl Display) {
        (self.listener)(Event::Note(note.to_string()));
    }

    /// Tells the listener how far a job has come.
    pub fn progress(&self, steps: Option<[u64; 2]>, summary: String) {
        (self.listener)(Event::Progress(Progress { steps, summary }));
    }
}
