//! Alpha-beta to one depth.
//!
//! Whatever is pruned or cut short counts as a guess, and is never done where all that was tried
//! loses. So a decisive score, and any score found without a guess, is a proof.

mod listing;
mod quiescence;

use torneio_rules::{Game, GameState, History, Move, Seat, Step};

use super::config::{Config, MOST_QUIET_MOVES};
use super::order::{List, Orderer};
use super::score::{INFINITY, KNOWN_WIN, WIN, Window, is_decisive, seen_from};
use super::table::{Bound, Entry, TO_THE_END, Table};
use crate::knowledge::{MAX_EVALUATION, recent_steps};
use crate::tree_search::limits::Deadline;
use crate::tree_search::step_lists::StepLists;
use crate::{Facts, Knowledge, Weighted};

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
    pub table: Option<&'a Table>,
    pub orderer: &'a mut Orderer,
    pub lists: &'a mut StepLists,
    pub history: History,
    pub deadline: Deadline<'a>,
    pub progress: Progress,
}

#[derive(Default)]
pub(super) struct Progress {
    pub nodes: u64,
    /// How often a score was a guess. A subtree that adds none is solved.
    guesses: u64,
    stopped: bool,
    root_hint: Option<Step>,
    /// The plies of the root's move, which is searched in full or its later steps would be unknown.
    root_plies: usize,
    /// By ply: the best line from there.
    lines: Vec<Vec<Step>>,
    /// The two steps before the root, and then those of the current line.
    path: Vec<Option<Step>>,
    weighted: Vec<Weighted>,
}

impl Progress {
    pub fn new<G: Game>(state: &GameState<G>) -> Progress {
        let [last, before] = recent_steps(state);
        Progress { path: vec![before, last], ..Progress::default() }
    }
}

/// A node's depth in whole moves, and its distance from the root in steps. Past the horizon the
/// depth goes on falling, below zero.
#[derive(Clone, Copy)]
struct Level {
    depth: i32,
    ply: usize,
}

impl<G: Game, K: Knowledge<G>> Search<'_, G, K> {
    pub fn iterate(&mut self, root: &G::Position, depth: u32) -> Iteration {
        let progress = &mut self.progress;
        (progress.guesses, progress.root_plies) = (0, 1);
        let plies = (depth + MOST_QUIET_MOVES) as usize * Move::MAX_STEPS + 1;
        progress.lines.resize(plies, Vec::new());
        progress.lines[0].clear();
        self.orderer.new_iteration(plies);
        progress.path.resize(2 + plies, None);
        let level = Level { depth: depth as i32, ply: 0 };
        let score = self.interior(root, level, Window { alpha: -INFINITY, beta: INFINITY });
        let Progress { stopped, guesses, lines, root_hint, .. } = &mut self.progress;
        *root_hint = lines[0].first().copied();
        Iteration { score, line: lines[0].clone(), finished: !*stopped, exhaustive: *guesses == 0 }
    }

    /// The score of `position` for `parent`, who has just played into it. This is the one place
    /// that knows that a score and its window turn round only when the mover changes.
    #[inline(always)]
    fn child(&mut self, position: &G::Position, parent: Seat, level: Level, window: Window) -> i32 {
        let (progress, ply) = (&mut self.progress, level.ply);
        if self.deadline.passed(progress.nodes) {
            progress.stopped = true;
            return 0;
        }
        progress.nodes += 1;
        progress.lines[ply].clear();
        if let Some(outcome) = self.game.outcome(position) {
            return outcome.sign(parent) * (WIN - ply as i32);
        }
        if !self.game.mid_move(position)
            && let Some(outcome) = self.knowledge.facts().outcome(self.game, position)
        {
            return outcome.sign(parent) * (KNOWN_WIN - ply as i32);
        }
        let (sign, window) = match self.game.mover(position) == parent {
            true => (1, window),
            false => (-1, Window { alpha: -window.beta, beta: -window.alpha }),
        };
        sign * self.score(position, level, window)
    }

    /// The score of an unfinished position for its mover. Outside the window it is a bound.
    ///
    /// The evaluation stands at the horizon, and under `futility` wherever it is far enough above
    /// what is needed.
    #[inline(always)]
    fn score(&mut self, position: &G::Position, level: Level, window: Window) -> i32 {
        let (config, Level { depth, ply }) = (self.config, level);
        let may_prune = config.futility.is_some()
            && !(ply < self.progress.root_plies || window.is_open() || is_decisive(window.beta));
        if may_prune || depth <= 0 {
            let guess = if config.eval { self.knowledge.evaluate(self.game, position) } else { 0 };
            let margin = config.futility.unwrap_or(0) * depth.max(0);
            let guess = guess.clamp(-MAX_EVALUATION, MAX_EVALUATION) - margin;
            if guess >= window.beta || depth + config.quiescence as i32 <= 0 {
                self.progress.guesses += 1;
                return guess;
            } else if depth <= 0 {
                self.progress.guesses += 1;
                return self.quiesce(position, level, window, guess);
            }
        }
        self.interior(position, level, window)
    }

    /// The same, from the table or by search.
    fn interior(&mut self, position: &G::Position, level: Level, window: Window) -> i32 {
        let (depth, ply) = (level.depth as u32, level.ply as i32);
        // Nothing here can beat a win that has been found nearer the root.
        let quickest_win = WIN - ply - 1;
        if window.alpha >= quickest_win {
            return quickest_win;
        } else if window.beta <= -quickest_win {
            return -quickest_win;
        }
        let is_root = level.ply < self.progress.root_plies;
        let table = self.table.filter(|_| depth >= self.config.table_depth);
        let slot = table.map(|table| {
            let history = self.game.history_key(position, &self.history);
            (table, table.slot(self.game.key(position), history))
        });
        let found = slot.and_then(|(table, slot)| table.probe(slot));
        if let Some((entry, true)) = found
            && entry.depth >= depth
            && !is_root
        {
            let score = seen_from(entry.score, -ply);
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
        let (score, best) = self.try_steps(position, level, window, hint);
        if let Some((table, slot)) = slot.filter(|_| !self.progress.stopped) {
            let (bound, best) = match score {
                _ if score <= window.alpha => (Bound::Upper, hint.unwrap_or(best)),
                _ if score >= window.beta => (Bound::Lower, best),
                _ => (Bound::Exact, best),
            };
            let depth = if self.progress.guesses == guesses { TO_THE_END } else { depth };
            table.store(slot, Entry { score: seen_from(score, ply), depth, bound, best });
        }
        score
    }

    #[inline(always)]
    fn try_steps(
        &mut self,
        position: &G::Position,
        level: Level,
        mut window: Window,
        hint: Option<Step>,
    ) -> (i32, Step) {
        let (game, mover, Level { depth, ply }) = (self.game, self.game.mover(position), level);
        let is_root = ply < self.progress.root_plies;
        let most =
            self.config.narrowing.filter(|_| !is_root).map_or(u32::MAX, |n| n * depth as u32);
        // The table's step often settles the node, so the others are listed only after it.
        let hint = hint.filter(|&hint| game.has_step(position, hint));
        let (first, hints) = (hint.unwrap_or_default(), u32::from(hint.is_some()));
        let (start, mut list) = (self.orderer.open(), List::EMPTY);
        let (mut best_score, mut best, mut taken) = (-INFINITY, Step(0), 0);
        loop {
            let step = if taken < hints {
                first
            } else {
                if taken == hints {
                    list = self.list_steps(position, level, hint);
                }
                let Some(step) = self.orderer.next(&mut list) else { break };
                step
            };
            if taken >= most && best_score >= -MAX_EVALUATION {
                self.progress.guesses += 1;
                break;
            }
            self.progress.path[2 + ply] = Some(step);
            let mut next = *position;
            game.play(&mut next, step, &mut self.history);
            let full = depth - i32::from(!game.mid_move(&next));
            if G::MULTI_STEP && is_root {
                self.progress.root_plies = ply + 1 + usize::from(game.mid_move(&next));
            }
            // A late step is first searched less deeply, and any but the first with a closed
            // window. What passes one such test goes on to the next.
            let most_cut = if best_score >= -MAX_EVALUATION { full } else { 0 };
            let mut cut = self.config.reductions.cut(depth, taken).min(most_cut);
            let mut scouting = self.config.pvs && window.is_open() && taken > 0 && full > 0;
            let score = loop {
                let asked = if scouting || cut > 0 { window.closed() } else { window };
                let score =
                    self.child(&next, mover, Level { depth: full - cut, ply: ply + 1 }, asked);
                let is_final = cut == 0 && (!scouting || score >= window.beta);
                if score <= window.alpha || is_final || self.progress.stopped {
                    break score;
                }
                (scouting, cut) = (scouting && cut > 0, 0);
            };
            if self.progress.stopped {
                break;
            }
            taken += 1;
            if score > best_score {
                (best_score, best) = (score, step);
            }
            if score >= window.beta {
                self.orderer.reward(ply, mover, step, depth as u32);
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
        self.orderer.close(start);
        (best_score, best)
    }
}
