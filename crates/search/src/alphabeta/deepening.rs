//! Iterative deepening, for one best move or several, and on any number of threads.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use torneio_rules::{Move, Step};

use super::config::Config;
use super::score::is_decisive;

/// On a clock, no iteration is begun after this share of the move's time, since it would seldom
/// finish.
const LAST_START: f64 = 0.55;

/// One thread's search of the root.
pub(super) trait Iterate {
    /// Searches all moves but the `excluded` to `depth`, and `first` before the others.
    fn iterate(&mut self, depth: u32, excluded: &[Move], first: Option<Step>) -> Iteration;

    /// The positions that it has searched for this move.
    fn nodes(&self) -> u64;

    /// The share of its time that has gone, if it is on a clock.
    fn share_spent(&self) -> Option<f64>;
}

/// What the search of one depth found.
pub(super) struct Iteration {
    /// The best move, unless none was scored. If the search did not finish, it is the best among the
    /// root's steps that were done.
    pub line: Option<Line>,
    pub ending: Ending,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Finished,
    /// The budget ran out.
    Stopped,
    /// Another thread finished this depth first.
    Overtaken,
}

/// A move with its score, and the steps that are expected from its first on.
#[derive(Clone, Debug)]
pub(super) struct Line {
    pub whole: Move,
    pub steps: Vec<Step>,
    pub score: i32,
    pub depth: u32,
    /// Whether the score is the move's outcome under best play.
    pub is_proven: bool,
}

/// What all the threads have found.
#[derive(Clone, Debug, Default)]
pub(super) struct Found {
    /// The best moves, best first.
    pub lines: Vec<Line>,
    /// The depth that has been searched in full.
    pub depth: u32,
    /// Whether the first line's score is also the root's outcome under best play.
    pub is_proven: bool,
    pub nodes: u64,
}

pub(super) struct Deepening<'a> {
    config: &'a Config,
    /// How many moves get a score of their own.
    wanted: usize,
    report: &'a (dyn Fn(&Found) + Sync),
    found: Mutex<Found>,
    /// A copy of the depth that is found, which threads look at while they search.
    pub finished: AtomicU32,
    /// Each thread's lines from the iteration in which its budget ran out.
    unfinished: Mutex<Vec<Vec<Line>>>,
}

impl<'a> Deepening<'a> {
    pub fn new(config: &'a Config, top: usize, report: &'a (dyn Fn(&Found) + Sync)) -> Self {
        let (found, finished, unfinished) = Default::default();
        Deepening { config, wanted: top.max(1), report, found, finished, unfinished }
    }

    /// Searches deeper and deeper on this thread. Each iteration follows the deepest that any thread
    /// has finished.
    pub fn run(&self, search: &mut dyn Iterate) {
        let (mut before, mut counted) = (lock(&self.found).clone(), 0);
        while before.depth < self.config.depth
            && !(before.is_proven && before.lines.iter().all(|line| line.is_proven))
        {
            let depth = if self.config.deepening { before.depth + 1 } else { self.config.depth };
            let (mut lines, ending) = self.search_lines(search, depth, &before);
            let mut found = lock(&self.found);
            found.nodes += search.nodes() - std::mem::replace(&mut counted, search.nodes());
            if ending == Ending::Stopped {
                return lock(&self.unfinished).push(lines);
            } else if ending == Ending::Finished && depth > found.depth {
                let is_proven = rank(&mut lines);
                *found = Found { lines, depth, is_proven, nodes: found.nodes };
                self.finished.store(depth, Relaxed);
                (self.report)(&found);
            }
            before.clone_from(&found);
            if search.share_spent().is_some_and(|spent| spent > LAST_START) {
                return;
            }
        }
    }

    /// Finds the best move, then the best of the others, and so on.
    fn search_lines(
        &self,
        search: &mut dyn Iterate,
        depth: u32,
        before: &Found,
    ) -> (Vec<Line>, Ending) {
        let settled = before.lines.iter().take_while(|line| before.is_proven && line.is_proven);
        let mut lines: Vec<Line> = settled.cloned().collect();
        while lines.len() < self.wanted {
            let excluded: Vec<Move> = lines.iter().map(|line| line.whole).collect();
            let first = before.lines.iter().find(|line| !excluded.contains(&line.whole));
            match search.iterate(depth, &excluded, first.map(|line| line.whole.first())) {
                Iteration { line: None, ending } => return (lines, ending),
                Iteration { line: Some(line), ending: Ending::Finished } => lines.push(line),
                Iteration { line: Some(line), ending } => {
                    // The last best step was searched first, so any step that is preferred to it is
                    // better. The exception is when all the steps that were reached lose. A later line
                    // is only the best of some of the moves, which would pass for the next best of all.
                    let is_lost = is_decisive(line.score) && line.score < 0;
                    let is_kept = lines.is_empty() && !is_lost;
                    lines.extend(is_kept.then_some(Line { is_proven: false, ..line }));
                    return (lines, ending);
                }
            }
        }
        (lines, Ending::Finished)
    }

    /// The result, once all threads have stopped. Lines from an unfinished iteration go before the
    /// others. But scores from two depths cannot be ranked, so where several lines are wanted, only a
    /// proof displaces those of a finished one.
    pub fn into_found(self) -> Found {
        let mut found = lock(&self.found).clone();
        let unfinished = std::mem::take(&mut *lock(&self.unfinished)).into_iter();
        let is_new = |lines: &Vec<Line>| match found.is_proven {
            true => lines
                .first()
                .is_some_and(|first| first.whole == found.lines[0].whole && first.is_proven),
            false => lines.first().is_some_and(|first| {
                first.depth > found.depth && (found.lines.len() <= 1 || first.is_proven)
            }),
        };
        if let Some(mut lines) = unfinished.filter(is_new).max_by_key(|it| (it[0].score, it.len()))
        {
            found.is_proven |= lines[0].is_proven;
            found.lines.retain(|old| lines.iter().all(|new| new.whole != old.whole));
            lines.append(&mut found.lines);
            lines.truncate(self.wanted);
            rank(&mut lines);
            found.lines = lines;
        }
        found
    }
}

/// Sorts the lines of an iteration, best first, and says whether the first proves the root's outcome.
///
/// The first search was of all moves, so it alone can prove a draw or a loss, and no other move is
/// then better. Without a proof, pruning may make it overlook a move that a later search finds.
fn rank(lines: &mut [Line]) -> bool {
    let proven = lines.first().filter(|first| first.is_proven).map(|first| first.score);
    lines.iter_mut().for_each(|line| line.score = line.score.min(proven.unwrap_or(i32::MAX)));
    lines.sort_by_key(|line| Reverse(line.score));
    proven.is_some() || lines.first().is_some_and(|first| first.is_proven && first.score > 0)
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
