//! One iteration: a fail-soft principal-variation search to a given depth.
//!
//! The search reports proofs as well as scores, by two rules. Every evaluation and every forward
//! pruning is counted as an *estimate*, so a score that was found without any is exact. And no step
//! is pruned or reduced at a node where all the steps tried so far lose, so a decisive score is a
//! proof even when estimates were made.

use torneio_rules::{Game, GameState, History, Move, Seat, Step};

use super::config::{Config, MOST_QUIET_MOVES};
use super::order::{List, Orderer};
use super::score::{INFINITY, KNOWN_WIN, WIN, Window, is_decisive, shift_distance};
use super::table::{Bound, Entry, TO_THE_END, Table};
use crate::knowledge::{MAX_EVALUATION, evaluate_step, recent_steps};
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

/// The state of one thread's search of one move.
#[derive(Default)]
pub(super) struct Progress {
    pub nodes: u64,
    /// How often an evaluation or a pruning has stood in for search. A subtree that adds nothing to
    /// this count is solved.
    estimates: u64,
    stopped: bool,
    /// The root's best step in the last iteration.
    previous_best: Option<Step>,
    /// The plies that belong to the root's move. Nothing is pruned or taken from the table there,
    /// because every step of that move must be found.
    root_plies: usize,
    /// The principal variation from each ply of the current line.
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
        (progress.estimates, progress.root_plies) = (0, 1);
        let plies = (depth + MOST_QUIET_MOVES) as usize * Move::MAX_STEPS + 1;
        progress.lines.resize(plies, Vec::new());
        progress.lines[0].clear();
        self.orderer.new_iteration(plies);
        progress.path.resize(2 + plies, None);
        let level = Level { depth: depth as i32, ply: 0 };
        let score = self.interior(root, level, Window { alpha: -INFINITY, beta: INFINITY });
        let Progress { stopped, estimates, lines, previous_best, .. } = &mut self.progress;
        *previous_best = lines[0].first().copied();
        Iteration {
            score,
            line: lines[0].clone(),
            finished: !*stopped,
            exhaustive: *estimates == 0,
        }
    }

    /// The score of `position` for `parent`, who has just played into it. A player may move twice,
    /// so the score and the window are negated only if the mover changes. No other place deals with
    /// that.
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

    /// The score of an unfinished position for its mover. A score outside the window is a bound.
    ///
    /// At the horizon this is the evaluation, or a quiescence search. Under `futility`, the
    /// evaluation also stands in for a search wherever it is far enough above beta.
    #[inline(always)]
    fn score(&mut self, position: &G::Position, level: Level, window: Window) -> i32 {
        let (config, Level { depth, ply }) = (self.config, level);
        let may_prune = config.futility.is_some()
            && !(ply < self.progress.root_plies || window.is_open() || is_decisive(window.beta));
        if may_prune || depth <= 0 {
            let estimate =
                if config.eval { self.knowledge.evaluate(self.game, position) } else { 0 };
            let margin = config.futility.unwrap_or(0) * depth.max(0);
            let estimate = estimate.clamp(-MAX_EVALUATION, MAX_EVALUATION) - margin;
            if estimate >= window.beta || depth + config.quiescence as i32 <= 0 {
                self.progress.estimates += 1;
                return estimate;
            } else if depth <= 0 {
                self.progress.estimates += 1;
                return self.quiesce(position, level, window, estimate);
            }
        }
        self.interior(position, level, window)
    }

    /// The score of a position above the horizon, from the table or by searching its steps.
    fn interior(&mut self, position: &G::Position, level: Level, window: Window) -> i32 {
        let (depth, ply) = (level.depth as u32, level.ply as i32);
        // Mate-distance pruning: nothing here can beat a win that has been found nearer the root.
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
            let score = shift_distance(entry.score, -ply);
            let settles = match entry.bound {
                Bound::Lower => score >= window.beta,
                Bound::Upper => score <= window.alpha,
                Bound::Exact => true,
            };
            if settles {
                self.progress.estimates += u64::from(entry.depth != TO_THE_END);
                return score;
            }
        }

        let previous_best = self.progress.previous_best.filter(|_| ply == 0);
        let hash_step = previous_best.or(found.map(|(entry, _)| entry.best));
        let estimates = self.progress.estimates;
        let (score, best) = self.try_steps(position, level, window, hash_step);
        if let Some((table, slot)) = slot.filter(|_| !self.progress.stopped) {
            let (bound, best) = match score {
                _ if score <= window.alpha => (Bound::Upper, hash_step.unwrap_or(best)),
                _ if score >= window.beta => (Bound::Lower, best),
                _ => (Bound::Exact, best),
            };
            let depth = if self.progress.estimates == estimates { TO_THE_END } else { depth };
            table.store(slot, Entry { score: shift_distance(score, ply), depth, bound, best });
        }
        score
    }

    /// Searches the steps of a position until one causes a cut-off, and returns the best score and
    /// its step. `hash_step`, from the table or the last iteration, goes first if it is legal.
    #[inline(always)]
    fn try_steps(
        &mut self,
        position: &G::Position,
        level: Level,
        mut window: Window,
        hash_step: Option<Step>,
    ) -> (i32, Step) {
        let (game, mover, Level { depth, ply }) = (self.game, self.game.mover(position), level);
        let is_root = ply < self.progress.root_plies;
        let most =
            self.config.narrowing.filter(|_| !is_root).map_or(u32::MAX, |n| n * depth as u32);
        // The hash step often causes a cut-off, so the others are generated only after it.
        let hash_step = hash_step.filter(|&hash_step| game.has_step(position, hash_step));
        let (first, hash_steps) = (hash_step.unwrap_or_default(), u32::from(hash_step.is_some()));
        let (start, mut list) = (self.orderer.open(), List::EMPTY);
        let (mut best_score, mut best, mut taken) = (-INFINITY, Step(0), 0);
        loop {
            let step = if taken < hash_steps {
                first
            } else {
                if taken == hash_steps {
                    list = self.list_steps(position, level, hash_step);
                }
                let Some(step) = self.orderer.next(&mut list) else { break };
                step
            };
            if taken >= most && best_score >= -MAX_EVALUATION {
                self.progress.estimates += 1;
                break;
            }
            self.progress.path[2 + ply] = Some(step);
            let mut next = *position;
            game.play(&mut next, step, &mut self.history);
            let full = depth - i32::from(!game.mid_move(&next));
            if G::MULTI_STEP && is_root {
                self.progress.root_plies = ply + 1 + usize::from(game.mid_move(&next));
            }
            // A late step is first searched to a reduced depth, and any step but the first with a
            // null window. If it beats alpha, it is searched again at full depth, and then with the
            // full window.
            let most_reduction = if best_score >= -MAX_EVALUATION { full } else { 0 };
            let mut reduction = self.config.reductions.of(depth, taken).min(most_reduction);
            let mut scouting = self.config.pvs && window.is_open() && taken > 0 && full > 0;
            let score = loop {
                let asked = if scouting || reduction > 0 { window.null() } else { window };
                let below = Level { depth: full - reduction, ply: ply + 1 };
                let score = self.child(&next, mover, below, asked);
                let is_final = reduction == 0 && (!scouting || score >= window.beta);
                if score <= window.alpha || is_final || self.progress.stopped {
                    break score;
                }
                (scouting, reduction) = (scouting && reduction > 0, 0);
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

    /// Hands the orderer all the steps of a position, except one that has been `tried` already.
    #[inline(always)]
    fn list_steps(&mut self, position: &G::Position, level: Level, tried: Option<Step>) -> List {
        let (game, &Config { ordering, priors, lookahead, .. }) = (self.game, self.config);
        let start = self.orderer.open();
        // Looking ahead does not pay just above the horizon, where the children are about to be
        // evaluated anyway. They are not if they lie in the middle of a move.
        let lookahead = lookahead && (level.depth > 1 || G::MULTI_STEP && !game.mid_move(position));
        if priors || lookahead {
            self.list_scored_steps(position, level.ply, tried, lookahead);
        } else {
            let mut add = self.orderer.adder(level.ply, game.mover(position), tried);
            match ordering {
                true => self.lists.priorities((game, self.knowledge), position, &mut add),
                false => game.steps(position, |step| add(step, 0)),
            }
        }
        self.orderer.finish(start)
    }

    /// Lists the steps with scores from the game's policy, or from evaluating each one.
    #[inline(never)]
    fn list_scored_steps(
        &mut self,
        position: &G::Position,
        ply: usize,
        tried: Option<Step>,
        lookahead: bool,
    ) {
        let (game, Progress { weighted, path, .. }) = (self.game, &mut self.progress);
        weighted.clear();
        match self.config.priors {
            true => {
                let place = (position, [path[ply + 1], path[ply]]);
                self.lists.policy((game, self.knowledge), place, false, weighted)
            }
            false => game.steps(position, |step| weighted.push((step, 1.0))),
        }
        for &(step, weight) in weighted.iter().filter(|&&(step, _)| Some(step) != tried) {
            let score = match lookahead {
                true => {
                    evaluate_step(game, self.knowledge, position, step, &mut self.history).score
                }
                // Positive floating-point numbers sort in the same order as their bits.
                false => weight.to_bits() as i32,
            };
            self.orderer.add_scored(ply, step, score);
        }
    }

    /// Quiescence search. The mover may stand pat on the evaluation `best`, or play a step whose
    /// priority is above zero.
    #[inline(always)]
    fn quiesce(&mut self, position: &G::Position, level: Level, window: Window, best: i32) -> i32 {
        let (game, start) = (self.game, self.orderer.open());
        let add = self.orderer.adder(level.ply, game.mover(position), None);
        self.lists.urgent_steps((game, self.knowledge), position, add);
        if self.orderer.open() == start {
            return best;
        }
        self.try_urgent_steps(position, level, window, best, start)
    }

    #[inline(never)]
    fn try_urgent_steps(
        &mut self,
        position: &G::Position,
        level: Level,
        window: Window,
        mut best: i32,
        start: usize,
    ) -> i32 {
        let (game, mut list) = (self.game, self.orderer.finish(start));
        while best < window.beta
            && let Some(step) = self.orderer.next(&mut list)
        {
            let mut next = *position;
            game.play(&mut next, step, &mut self.history);
            let below = Level { depth: level.depth - 1, ply: level.ply + 1 };
            let window = Window { alpha: window.alpha.max(best), ..window };
            best = best.max(self.child(&next, game.mover(position), below, window));
        }
        self.orderer.close(start);
        best
    }
}
