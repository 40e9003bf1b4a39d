//! Alpha-beta to one depth.

use torneio_rules::{Game, History, Seat, Step};

use super::config::Config;
use super::order::Orderer;
use super::table::{Bound, Entry, TO_THE_END, Table};
use crate::Knowledge;
use crate::budget::Deadline;

/// A game won at the root. One won `n` steps away is worth `n` less.
const WIN: i32 = 30_000;
/// A win that the game's knowledge vouches for, but that has still to be played out.
const KNOWN_WIN: i32 = 26_000;
const INFINITY: i32 = WIN + 1;
const MAX_EVALUATION: i32 = 20_000;

/// Whether a score is that of a won or lost game.
pub(super) fn is_decisive(score: i32) -> bool {
    score.abs() > MAX_EVALUATION
}

/// Moves a decisive score's point of view `steps` further down the line.
fn seen_from(score: i32, steps: i32) -> i32 {
    if is_decisive(score) { score + steps * score.signum() } else { score }
}

/// The scores that matter to the mover: above `alpha` and below `beta`.
#[derive(Clone, Copy)]
struct Window {
    alpha: i32,
    beta: i32,
}

/// What an iteration found.
pub(super) struct Iteration {
    pub score: i32,
    pub line: Vec<Step>,
    /// False if the budget ran out: `line` is then the best among the root steps that were done.
    pub finished: bool,
    /// Whether every line was followed to the end of the game.
    pub exhaustive: bool,
}

pub(super) struct Search<'a, G: Game, K> {
    pub game: &'a G,
    pub knowledge: &'a mut K,
    pub config: &'a Config,
    pub table: Option<&'a mut Table>,
    pub orderer: &'a mut Orderer,
    pub history: History,
    pub deadline: Deadline<'a>,
    pub progress: Progress,
}

#[derive(Default)]
pub(super) struct Progress {
    pub nodes: u64,
    /// How often a score was a guess at the horizon. A subtree that adds none is solved.
    guesses: u64,
    stopped: bool,
    root_depth: u32,
    root_hint: Option<Step>,
    /// By ply: the best line from there.
    lines: Vec<Vec<Step>>,
}

impl<G: Game, K: Knowledge<G>> Search<'_, G, K> {
    pub fn iterate(&mut self, root: &G::Position, depth: u32) -> Iteration {
        let progress = &mut self.progress;
        (progress.root_depth, progress.guesses) = (depth, 0);
        progress.lines.resize(depth as usize * torneio_rules::Move::MAX_STEPS + 1, Vec::new());
        progress.lines[0].clear();
        let score = self.interior(root, depth, 0, Window { alpha: -INFINITY, beta: INFINITY });
        let Progress { stopped, guesses, lines, root_hint, .. } = &mut self.progress;
        *root_hint = lines[0].first().copied();
        Iteration { score, line: lines[0].clone(), finished: !*stopped, exhaustive: *guesses == 0 }
    }

    /// The score of `position` for `parent`, who has just played into it. This is the one place
    /// that knows that a score and its window turn round only when the mover changes.
    #[inline(always)]
    fn child(
        &mut self,
        position: &G::Position,
        parent: Seat,
        depth: u32,
        ply: usize,
        window: Window,
    ) -> i32 {
        let progress = &mut self.progress;
        if progress.nodes >= self.config.nodes || self.deadline.passed(progress.nodes) {
            progress.stopped = true;
            return 0;
        }
        progress.nodes += 1;
        progress.lines[ply].clear();
        if let Some(outcome) = self.game.outcome(position) {
            return outcome.sign(parent) * (WIN - ply as i32);
        }
        if let Some(outcome) = self.knowledge.outcome(self.game, position) {
            return outcome.sign(parent) * (KNOWN_WIN - ply as i32);
        }
        let (sign, window) = match self.game.mover(position) == parent {
            true => (1, window),
            false => (-1, Window { alpha: -window.beta, beta: -window.alpha }),
        };
        if depth > 0 {
            return sign * self.interior(position, depth, ply, window);
        }
        progress.guesses += 1;
        let guess = if self.config.eval { self.knowledge.evaluate(self.game, position) } else { 0 };
        sign * guess.clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    /// The score of an unfinished position for its mover, from the table or by search. Outside
    /// the window it is a bound.
    fn interior(&mut self, position: &G::Position, depth: u32, ply: usize, window: Window) -> i32 {
        // Nothing here can beat a win that has been found nearer the root.
        let quickest_win = WIN - ply as i32 - 1;
        if window.alpha >= quickest_win {
            return quickest_win;
        } else if window.beta <= -quickest_win {
            return -quickest_win;
        }
        let slot = self.table.as_ref().map(|table| {
            table.slot(self.game.key(position), self.game.history_key(position, &self.history))
        });
        let found = slot.and_then(|slot| self.table.as_ref()?.probe(slot));
        // The root's move must be searched in full, or its later steps would be unknown.
        if let Some((entry, true)) = found
            && entry.depth >= depth
            && depth < self.progress.root_depth
        {
            let score = seen_from(entry.score, -(ply as i32));
            let settles = match entry.bound {
                Bound::Lower => score >= window.beta,
                Bound::Upper => score <= window.alpha,
                Bound::Exact => true,
            };
            if settles {
                self.progress.guesses += u64::from(entry.depth != TO_THE_END);
                return score;
            }
        }

        let root_hint = self.progress.root_hint.filter(|_| ply == 0);
        let hint = root_hint.or(found.map(|(entry, _)| entry.best));
        let guesses = self.progress.guesses;
        let (score, best) = self.try_steps(position, depth, ply, window, hint);
        if let (Some(table), Some(slot), false) = (&mut self.table, slot, self.progress.stopped) {
            let (bound, best) = match score {
                _ if score <= window.alpha => (Bound::Upper, hint.unwrap_or(best)),
                _ if score >= window.beta => (Bound::Lower, best),
                _ => (Bound::Exact, best),
            };
            let depth = if self.progress.guesses == guesses { TO_THE_END } else { depth };
            table.store(slot, Entry { score: seen_from(score, ply as i32), depth, bound, best });
        }
        score
    }

    #[inline(always)]
    fn try_steps(
        &mut self,
        position: &G::Position,
        depth: u32,
        ply: usize,
        mut window: Window,
        hint: Option<Step>,
    ) -> (i32, Step) {
        let (game, mover) = (self.game, self.game.mover(position));
        let list = self.list_steps(position, ply, hint);
        let (mut best_score, mut best, mut taken) = (-INFINITY, Step(0), 0);
        while let Some(step) = self.orderer.next(list, taken) {
            let mut next = *position;
            game.play(&mut next, step, &mut self.history);
            let remaining = depth - u32::from(!game.mid_move(&next));
            let open = window.beta - window.alpha > 1;
            let mut scouting = self.config.pvs && open && taken > 0 && remaining > 0;
            let score = loop {
                let beta = if scouting { window.alpha + 1 } else { window.beta };
                let score = self.child(&next, mover, remaining, ply + 1, Window { beta, ..window });
                if !std::mem::take(&mut scouting) || score <= window.alpha || score >= window.beta {
                    break score;
                }
            };
            if self.progress.stopped {
                break;
            }
            taken += 1;
            if score > best_score {
                (best_score, best) = (score, step);
            }
            if score >= window.beta {
                self.orderer.reward(ply, mover, step, depth);
                break;
            }
            if score > window.alpha {
                window.alpha = score;
                let (line, below) = self.progress.lines[ply..].split_at_mut(1);
                line[0].clear();
                line[0].push(step);
                line[0].extend_from_slice(&below[0]);
            }
        }
        self.orderer.close(list);
        (best_score, best)
    }

    #[inline(always)]
    fn list_steps(&mut self, position: &G::Position, ply: usize, hint: Option<Step>) -> usize {
        let (game, knowledge, ordering) = (self.game, &*self.knowledge, self.config.ordering);
        let list = self.orderer.open(ply);
        let mut add = self.orderer.adder(ply, game.mover(position), hint);
        game.steps(position, |step| {
            add(step, if ordering { knowledge.priority(game, position, step) } else { 0 });
        });
        list
    }
}
