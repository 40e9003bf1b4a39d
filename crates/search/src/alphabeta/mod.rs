//! The agent `alphabeta`: iterative deepening over a principal-variation search.
//!
//! Several threads use lazy SMP: each runs the whole search, and they help each other only through
//! the transposition table.

mod config;
mod order;
mod score;
mod search;
mod table;

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use torneio_rules::{Game, GameState, Move, Outcome, State, Step};

pub(crate) use config::Config;

use crate::knowledge::evaluate_step;
use crate::tree_search::TreeSearch;
use crate::tree_search::limits::{Deadline, part_of};
use crate::tree_search::step_lists::StepLists;
use crate::{Decision, Knowledge, Turn};
use order::Orderer;
use score::{is_decisive, value_of};
use search::{Iteration, Progress, Search};
use table::Table;

/// On a clock, no iteration is begun after this share of the move's time, since it would seldom
/// finish.
const LAST_START: f64 = 0.55;

pub(crate) struct AlphaBeta<K> {
    config: Config,
    table: Option<Table>,
    /// Each thread's knowledge, move ordering and working memory.
    workers: Vec<(K, Orderer, StepLists)>,
}

/// What one thread found.
#[derive(Default)]
struct ThreadResult {
    steps: Vec<Step>,
    score: Option<i32>,
    depth: u32,
    is_proven: bool,
    nodes: u64,
}

impl<K: Clone> AlphaBeta<K> {
    pub fn new(config: &Config, knowledge: &K) -> Self {
        let worker = |_| (knowledge.clone(), Orderer::new(config), StepLists::default());
        let workers = (0..config.timing.threads).map(worker).collect();
        AlphaBeta { config: config.clone(), table: Table::new(config.memory), workers }
    }
}

/// Iterative deepening on one thread. `deepest` is the greatest depth that any thread has finished.
/// Each iteration goes `ahead` + 1 deeper than that, so that the threads do not all do the same
/// work.
fn deepen<G: Game, K: Knowledge<G>>(
    search: &mut Search<G, K>,
    root: &G::Position,
    deepest: &AtomicU32,
    ahead: u32,
) -> ThreadResult {
    let (config, mut found) = (search.config, ThreadResult::default());
    while found.depth < config.depth && !found.is_proven {
        let next = if config.deepening { deepest.load(Relaxed) + 1 + ahead } else { config.depth };
        let target = next.min(config.depth);
        let Iteration { score, line, finished, exhaustive } = search.iterate(root, target);
        // An unfinished iteration searched the previous best step first, so any step that it
        // prefers is better. The exception is when all the steps that it got to lose.
        if finished || !(line.is_empty() || is_decisive(score) && score < 0) {
            (found.steps, found.score) = (line, Some(score));
        }
        if !finished {
            break;
        }
        (found.depth, found.is_proven) = (target, exhaustive || is_decisive(score));
        deepest.fetch_max(target, Relaxed);
        if search.deadline.share_spent().is_some_and(|spent| spent > LAST_START) {
            break;
        }
    }
    ThreadResult { nodes: search.progress.nodes, ..found }
}

impl<G: Game, K: Knowledge<G>> TreeSearch<G> for AlphaBeta<K> {
    fn new_game(&mut self) {
        self.table.iter_mut().for_each(Table::new_game);
        self.workers.iter_mut().for_each(|(_, orderer, _)| orderer.new_game());
    }

    fn search(&mut self, state: &GameState<G>, _: Turn, deadline: Deadline) -> Decision {
        let (game, root, config) = (state.game(), state.position(), &self.config);
        self.table.iter_mut().for_each(Table::new_turn);
        let (done, deepest, threads) =
            (AtomicBool::new(false), AtomicU32::new(0), self.workers.len());
        let budget = config.nodes.unwrap_or(u64::MAX);
        let workers = self.workers.iter_mut().enumerate();
        let results = config.timing.search_threads().map(workers, |(index, worker)| {
            let (knowledge, orderer, lists) = worker;
            orderer.new_turn(game.step_limit());
            let most_nodes = part_of(budget, index, threads);
            let mut search = Search {
                game,
                knowledge,
                config,
                table: self.table.as_ref(),
                orderer,
                lists,
                history: state.history().clone(),
                deadline: deadline.for_thread(&done, most_nodes),
                progress: Progress::new(state),
            };
            let found = deepen(&mut search, root, &deepest, index as u32 % 2);
            done.fetch_or(found.nodes < most_nodes, Relaxed);
            found
        });
        let nodes = results.iter().map(|found| found.nodes).sum();
        let best = results.into_iter().rev().max_by_key(|found| (found.is_proven, found.depth));
        let ThreadResult { steps, score, depth, is_proven, .. } = best.unwrap_or_default();
        let mover = game.mover(root);
        let proven = score.filter(|_| is_proven).map(|score| Outcome::by_lead(mover, score));
        let mut line = whole_moves(state, &steps);
        if line.is_empty() && nodes >= budget {
            line.push(greedy_move(state, &mut self.workers[0].0));
        }
        let best = line.first().copied().unwrap_or_else(|| state.legal_moves()[0]);
        let (depth, value) = (Some(depth), score.map(value_of));
        Decision { nodes, depth, value, proven, line, ..Decision::new(best) }
    }

    fn memory(&self) -> u64 {
        self.config.memory
    }
}

/// The move to play if the budget ran out before any whole move was scored: at each step, the one
/// with the best evaluation. Like move ordering, this counts no nodes.
fn greedy_move<G: Game>(state: &GameState<G>, knowledge: &mut impl Knowledge<G>) -> Move {
    let (game, mut position, mut history) =
        (state.game(), *state.position(), state.history().clone());
    let mut begun = Move::default();
    while begun.steps().is_empty() || game.mid_move(&position) {
        let mut best = (i32::MIN, Step(0));
        game.steps(&position, |step| {
            best = best
                .max((evaluate_step(game, knowledge, &position, step, &mut history).score, step));
        });
        game.play(&mut position, best.1, &mut history);
        begun = begun.then(best.1);
    }
    begun
}

/// Groups a line of steps into whole moves, dropping an unfinished move at the end.
fn whole_moves<G: Game>(state: &GameState<G>, steps: &[Step]) -> Vec<Move> {
    let (mut position, mut history) = (*state.position(), state.history().clone());
    let mut begun = Move::default();
    let ended = steps.iter().filter_map(|&step| {
        state.game().play(&mut position, step, &mut history);
        begun = begun.then(step);
        (!state.game().mid_move(&position)).then(|| std::mem::take(&mut begun))
    });
    ended.collect()
}
