//! The thread that reads UGI's input, so that `stop` and `isready` are heard during a search.

use std::io::{self, BufRead};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::serving::Reply;
use torneio_board::text::typed::{Line, first_word, read_line};

/// The lines that may wait for a search to end.
const BACKLOG: usize = 256;

/// A line, with its search if it is a `go`.
pub(super) type Heard = io::Result<(Line, Option<Arc<Search>>)>;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Behind other lines, with the number of `isready` that have come since.
    Queued(usize),
    Running,
    Done,
}

/// One `go`, as both threads see it.
pub(super) struct Search {
    pub stop: AtomicBool,
    infinite: bool,
    stage: Mutex<Stage>,
    stopped: Condvar,
}

impl Search {
    fn new(limits: &str) -> Search {
        let (stop, stopped) = Default::default();
        Search { stop, infinite: limits == "infinite", stage: Stage::Queued(0).into(), stopped }
    }

    fn stage(&self) -> MutexGuard<'_, Stage> {
        self.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns how many `isready` are to be answered now.
    pub fn begin(&self) -> usize {
        match std::mem::replace(&mut *self.stage(), Stage::Running) {
            Stage::Queued(owed) => owed,
            _ => 0,
        }
    }

    /// Under `go infinite`, keeps a move back until `stop`.
    pub fn hold(&self) {
        let waits = |_: &mut Stage| self.infinite && !self.stop.load(Relaxed);
        drop(self.stopped.wait_while(self.stage(), waits));
    }

    pub fn end(&self) {
        *self.stage() = Stage::Done;
    }

    fn halt(&self) {
        let _stage = self.stage();
        self.stop.store(true, Relaxed);
        self.stopped.notify_all();
    }

    /// Sees to an `isready`, unless the search is over.
    fn answers_ready(&self, reply: &Reply) -> bool {
        match &mut *self.stage() {
            Stage::Queued(owed) => *owed += 1,
            // If the output has failed, the search's own reply reports it.
            Stage::Running => drop(reply("readyok")),
            Stage::Done => return false,
        }
        true
    }
}

/// The lines of `commands`, until `quit` or their end.
pub(super) fn listen(
    commands: impl BufRead + Send + 'static,
    reply: Reply,
) -> io::Result<Receiver<Heard>> {
    let (sender, receiver) = mpsc::sync_channel(BACKLOG);
    thread::Builder::new().spawn(move || {
        let mut searches = Vec::new();
        let ended = forward(commands, &reply, &sender, &mut searches);
        halt_infinite(&searches);
        if let Err(error) = ended {
            let _ = sender.send(Err(error));
        }
    })?;
    Ok(receiver)
}

fn forward(
    mut commands: impl BufRead,
    reply: &Reply,
    sender: &SyncSender<Heard>,
    searches: &mut Vec<Arc<Search>>,
) -> io::Result<()> {
    while let Some(line) = read_line(&mut commands)? {
        searches.retain(|search| *search.stage() != Stage::Done);
        let search = match first_word(&line.text) {
            (word @ ("stop" | "quit"), "") if line.intact.is_ok() => {
                searches.iter().for_each(|search| search.halt());
                if word == "quit" {
                    break;
                }
                continue;
            }
            ("isready", "") if searches.last().is_some_and(|last| last.answers_ready(reply)) => {
                continue;
            }
            ("go", limits) => Some(Arc::new(Search::new(limits))),
            _ => None,
        };
        searches.extend(search.clone());
        if let Err(TrySendError::Full(heard)) = sender.try_send(Ok((line, search))) {
            // No `stop` can be heard while this waits.
            halt_infinite(searches);
            let _ = sender.send(heard);
        }
    }
    Ok(())
}

fn halt_infinite(searches: &[Arc<Search>]) {
    searches.iter().filter(|search| search.infinite).for_each(|search| search.halt());
}
