//! One iteration: a fail-soft principal-variation search to a given depth.
//!
//! The search reports proofs as well as scores, by two rules. Every evaluation and every forward
//! pruning is counted as an *estimate*, so a score that was found without any is exact. And no step
//! is pruned or reduced at a node where all the steps tried so far lose, so a decisive score is a
//! proof even when estimates were made.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use torneio_rules::{Dice, Game, GameState, History, Move, Seat, Step};

use super::busy::Busy;
use super::config::{Config, MOST_QUIET_MOVES};
use super::deepening::{Ending, Iterate, Iteration, Line};
use super::order::{List, Orderer};
use super::score::{INFINITY, KNOWN_WIN, WIN, Window, is_decisive, shift_distance};
use super::table::{Bound, Entry, Slot, TO_THE_END, Table};
use crate::knowledge::{MAX_EVALUATION, evaluate_step, recent_steps};
use crate::tree_search::limits::Deadline;
use crate::tree_search::step_lists::StepLists;
use crate::{Facts, Knowledge, Weighted};

pub(super) struct Search<'a, G: Game, K> {
    pub game: &'a G,
    pub root: &'a G::Position,
    pub knowledge: &'a mut K,
    pub config: &'a Config,
    pub table: Option<&'a Table>,
    /// If threads work together: the steps that they are busy with, and the depth that they have
    /// finished.
    pub team: Option<(&'a Busy, &'a AtomicU32)>,
    pub orderer: &'a mut Orderer,
    pub lists: &'a mut StepLists,
    pub history: History,
    pub deadline: Deadline<'a>,
    pub progress: Progress,
}

/// The state of one thread's search of one move.
#[derive(Default)]
pub(super) struct Progress {
    nodes: u64,
    /// The depth of this iteration.
    depth: u32,
    /// How often an evaluation or a pruning has stood in for search. A subtree that adds nothing to
    /// this count is solved.
    estimates: u64,
    stopped: bool,
    /// The root's moves that have a score already, when several are wanted.
    excluded: Vec<Move>,
    /// A stack of the steps that were put off, each with its place in its node's order.
    deferred: Vec<(Step, u32)>,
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

impl<G: Game, K: Knowledge<G>> Iterate for Search<'_, G, K> {
    fn iterate(&mut self, depth: u32, excluded: &[Move], first: Option<Step>) -> Iteration {
        let progress = &mut self.progress;
        (progress.estimates, progress.root_plies, progress.stopped) = (0, 1, false);
        (progress.depth, progress.previous_best) = (depth, first);
        excluded.clone_into(&mut progress.excluded);
        let plies = (depth + MOST_QUIET_MOVES) as usize * Move::MAX_STEPS + 1;
        progress.lines.resize(plies, Vec::new());
        progress.lines[0].clear();
        self.orderer.new_iteration(plies);
        progress.path.resize(2 + plies, None);
        let level = Level { depth: depth as i32, ply: 0 };
        let score = self.interior(self.root, level, Window { alpha: -INFINITY, beta: INFINITY });
        let ending = match self.progress.stopped {
            false => Ending::Finished,
            true if self.is_overtaken() => Ending::Overtaken,
            true => Ending::Stopped,
        };
        let (steps, is_proven) =
            (self.progress.lines[0].clone(), self.progress.estimates == 0 || is_decisive(score));
        let line =
            self.first_move(&steps).map(|whole| Line { whole, steps, score, depth, is_proven });
        Iteration { line, ending }
    }

    fn nodes(&self) -> u64 {
        self.progress.nodes
    }

    fn share_spent(&self) -> Option<f64> {
        self.deadline.share_spent()
    }
}

impl<G: Game, K: Knowledge<G>> Search<'_, G, K> {
    /// The whole move with which a line from the root begins.
    fn first_move(&mut self, steps: &[Step]) -> Option<Move> {
        let (mut position, mut begun) = (*self.root, Move::default());
        steps.iter().find_map(|&step| {
            self.game.play(&mut position, step, &mut self.history);
            begun = begun.then(step);
            (!self.game.mid_move(&position)).then_some(begun)
        })
    }

    /// Whether another thread has finished the depth that this one is searching.
    #[inline]
    fn is_overtaken(&self) -> bool {
        self.team.is_some_and(|(_, finished)| finished.load(Relaxed) >= self.progress.depth)
    }

    /// Whether the first `plies` steps of the current line are a move that is excluded.
    #[cold]
    fn is_excluded(&self, plies: usize) -> bool {
        let steps = self.progress.path[2..2 + plies].iter().flatten();
        self.progress
            .excluded
            .contains(&steps.fold(Move::default(), |begun, &step| begun.then(step)))
    }

    /// The score of a node from its entry in the table, if that is enough for this depth and window.
    #[inline(always)]
    fn settled_score(
        &mut self,
        found: Option<(Entry, bool)>,
        level: Level,
        window: Window,
    ) -> Option<i32> {
        let (entry, _) =
            found.filter(|&(entry, holds)| holds && entry.depth >= level.depth as u32)?;
        let score = shift_distance(entry.score, -(level.ply as i32));
        let settles = match entry.bound {
            Bound::Lower => score >= window.beta,
            Bound::Upper => score <= window.alpha,
            Bound::Exact => true,
        };
        self.progress.estimates += u64::from(settles && entry.depth != TO_THE_END);
        settles.then_some(score)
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
        if !is_root && let Some(score) = self.settled_score(found, level, window) {
            return score;
        }

        let previous_best = self.progress.previous_best.filter(|_| ply == 0);
        let hash_step = previous_best.or(found.map(|(entry, _)| entry.best));
        let estimates = self.progress.estimates;
        let (score, best) = match slot
            .filter(|_| self.team.is_some() && depth >= self.config.split_depth)
        {
            Some((_, slot)) => self.try_steps_together(position, level, window, hash_step, slot),
            None => self.try_steps(position, level, window, hash_step, None),
        };
        // Without the excluded moves, a score of the root's move is not that of its position.
        let is_whole = !self.progress.stopped && (!is_root || self.progress.excluded.is_empty());
        if let Some(((table, slot), best)) = slot.filter(|_| is_whole).zip(best) {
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

    /// [`Search::try_steps`] where threads divide the steps. It is kept apart, so that a node that has
    /// one thread pays nothing for that.
    #[inline(never)]
    fn try_steps_together(
        &mut self,
        position: &G::Position,
        level: Level,
        window: Window,
        hash_step: Option<Step>,
        slot: Slot,
    ) -> (i32, Option<Step>) {
        let shared = self.team.zip(self.table).map(|((busy, _), table)| (busy, table, slot));
        self.try_steps(position, level, window, hash_step, shared)
    }

    /// Searches the steps of a position until one causes a cut-off, and returns the best score and
    /// its step. `hash_step`, from the table or the last iteration, goes first if it is legal.
    ///
    /// At a node that is `shared`, a step other than the first is put off while another thread is
    /// busy with it. If another thread settles the node, its score is returned without a step.
    #[inline(always)]
    fn try_steps(
        &mut self,
        position: &G::Position,
        level: Level,
        asked: Window,
        hash_step: Option<Step>,
        shared: Option<(&Busy, &Table, Slot)>,
    ) -> (i32, Option<Step>) {
        let (game, mover, Level { depth, ply }) = (self.game, self.game.mover(position), level);
        let (is_root, mut window) = (ply < self.progress.root_plies, asked);
        let most =
            self.config.narrowing.filter(|_| !is_root).map_or(u32::MAX, |n| n * depth as u32);
        // The hash step often causes a cut-off, so the others are generated only after it.
        let hash_step = hash_step.filter(|&hash_step| game.has_step(position, hash_step));
        let (first, hash_steps) = (hash_step.unwrap_or_default(), u32::from(hash_step.is_some()));
        let (start, mut list) = (self.orderer.open(), List::EMPTY);
        let (mut best_score, mut best, mut taken) = (-INFINITY, Some(Step(0)), 0);
        let first_deferred = self.progress.deferred.len();
        let mut next_deferred = first_deferred;
        loop {
            if taken == hash_steps {
                list = self.list_steps(position, level, hash_step);
            }
            let mut fresh =
                if taken < hash_steps { Some(first) } else { self.orderer.next(&mut list) };
            if fresh.is_some() && taken >= most && best_score >= -MAX_EVALUATION {
                self.progress.estimates += 1;
                (fresh, list) = (None, List::EMPTY);
            }
            let (step, place) = match (fresh, shared.and(self.progress.deferred.get(next_deferred)))
            {
                (Some(step), _) => (step, taken),
                (None, Some(&deferred)) => deferred,
                (None, None) => break,
            };
            (taken, next_deferred) = (taken + 1, next_deferred + usize::from(fresh.is_none()));
            let mut claim = None;
            if let Some((busy, table, slot)) = shared.filter(|_| place > 0) {
                if self.is_overtaken() {
                    self.progress.stopped = true;
                    break;
                } else if !is_root
                    && let Some(score) = self.settled_score(table.probe(slot), level, asked)
                {
                    (best_score, best) = (score, None);
                    break;
                }
                let hash = Dice::new(slot.hash() ^ u64::from(step.0) ^ (depth as u64) << 16).word();
                claim = busy.claim(hash).then_some((busy, hash));
                if claim.is_none() && fresh.is_some() {
                    self.progress.deferred.push((step, place));
                    continue;
                }
            }
            let score = self.try_step(position, (step, place), level, window, best_score);
            claim.into_iter().for_each(|(busy, hash)| busy.release(hash));
            if self.progress.stopped {
                break;
            }
            if score > best_score {
                (best_score, best) = (score, Some(step));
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
        if shared.is_some() {
            self.progress.deferred.truncate(first_deferred);
        }
        self.orderer.close(start);
        (best_score, best)
    }

    /// The score of the step that has this `place` in its node's order, after others that reached
    /// `best_score`.
    ///
    /// A late step is first searched to a reduced depth, and any step but the first with a null window.
    /// If it beats alpha, it is searched again at full depth, and then with the full window.
    #[inline(always)]
    fn try_step(
        &mut self,
        position: &G::Position,
        (step, place): (Step, u32),
        Level { depth, ply }: Level,
        window: Window,
        best_score: i32,
    ) -> i32 {
        let (game, mut next) = (self.game, *position);
        self.progress.path[2 + ply] = Some(step);
        game.play(&mut next, step, &mut self.history);
        if ply < self.progress.root_plies {
            self.progress.root_plies = ply + 1 + usize::from(game.mid_move(&next));
            if !game.mid_move(&next) && self.is_excluded(ply + 1) {
                return -INFINITY;
            }
        }
        let full = depth - i32::from(!game.mid_move(&next));
        let most_reduction = if best_score >= -MAX_EVALUATION { full } else { 0 };
        let mut reduction = self.config.reductions.of(depth, place).min(most_reduction);
        let mut scouting = self.config.pvs && window.is_open() && place > 0 && full > 0;
        loop {
            let asked = if scouting || reduction > 0 { window.null() } else { window };
            let below = Level { depth: full - reduction, ply: ply + 1 };
            let score = self.child(&next, game.mover(position), below, asked);
            let is_final = reduction == 0 && (!scouting || score >= window.beta);
            if score <= window.alpha || is_final || self.progress.stopped {
                return score;
            }
            (scouting, reduction) = (scouting && reduction > 0, 0);
        }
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
