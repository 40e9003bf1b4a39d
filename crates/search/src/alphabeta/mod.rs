//! The agent `alphabeta`: iterative deepening over a principal-variation search.
//!
//! Several threads all search the same iteration, and share the transposition table. A thread puts
//! off any step that another is [busy] with, so they divide the tree between them (Weill's ABDADA).

mod busy;
mod config;
mod deepening;
mod order;
mod score;
mod search;
mod table;

use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use torneio_rules::{Game, GameState, Move, Outcome, State, Step};

pub(crate) use config::Config;

use crate::knowledge::evaluate_step;
use crate::tree_search::limits::{Deadline, part_of};
use crate::tree_search::step_lists::StepLists;
use crate::tree_search::{TreeSearch, reports};
use crate::{Candidate, Decision, Knowledge, Turn};
use busy::Busy;
use deepening::{Deepening, Found, Iterate, Line};
use order::Orderer;
use score::value_of;
use search::{Progress, Search};
use table::Table;

pub(crate) struct AlphaBeta<G, K> {
    config: Config,
    table: Option<Table>,
    /// Only threads that share a table have one.
    busy: Option<Busy>,
    workers: Vec<Worker<K>>,
    game: PhantomData<fn(G)>,
}

/// Aligned so that two threads' workers share no cache line.
#[repr(align(128))]
struct Worker<K> {
    knowledge: K,
    orderer: Orderer,
    lists: StepLists,
}

impl<G, K: Clone> AlphaBeta<G, K> {
    pub fn new(config: &Config, knowledge: &K) -> Self {
        let (threads, table) = (config.timing.threads, Table::new(config.memory));
        let worker = |_| Worker {
            knowledge: knowledge.clone(),
            orderer: Orderer::new(config),
            lists: StepLists::default(),
        };
        AlphaBeta {
            config: config.clone(),
            busy: (threads > 1 && table.is_some()).then(|| Busy::new(threads)),
            table,
            workers: (0..threads).map(worker).collect(),
            game: PhantomData,
        }
    }
}

impl<G: Game, K: Knowledge<G>> TreeSearch for AlphaBeta<G, K> {
    fn new_game(&mut self) {
        self.table.iter_mut().for_each(Table::new_game);
        self.workers.iter_mut().for_each(|worker| worker.orderer.new_game());
    }

    fn search(&mut self, state: &dyn State, turn: Turn, deadline: Deadline) -> Decision {
        let state: &GameState<G> =
            state.downcast().expect("an agent plays the game it was made for");
        let (game, config, threads) = (state.game(), &self.config, self.workers.len());
        self.table.iter_mut().for_each(Table::new_turn);
        let (listener, began) = (turn.report, Instant::now());
        let report = |found: &Found| {
            if let Some(listener) = listener.filter(|_| began.elapsed() >= reports::FIRST) {
                listener(decision(state, found, turn.top));
            }
        };
        let (done, budget) = (AtomicBool::new(false), config.nodes.unwrap_or(u64::MAX));
        let deepening = Deepening::new(config, turn.top, &report);
        let workers = self.workers.iter_mut().enumerate();
        config.timing.search_threads().map(workers, |(index, worker)| {
            let Worker { knowledge, orderer, lists } = worker;
            orderer.new_turn(game.step_limit());
            let most_nodes = part_of(budget, index, threads);
            let mut search = Search {
                game,
                root: state.position(),
                knowledge,
                config,
                table: self.table.as_ref(),
                team: self.busy.as_ref().map(|busy| (busy, &deepening.finished)),
                orderer,
                lists,
                history: state.history().clone(),
                deadline: deadline.for_thread(&done, most_nodes),
                progress: Progress::new(state),
            };
            deepening.run(&mut search);
            done.fetch_or(search.nodes() < most_nodes, Relaxed);
        });
        let found = decision(state, &deepening.into_found(), turn.top);
        match found.line.is_empty() && found.nodes >= budget {
            true => found.with_line(vec![greedy_move(state, &mut self.workers[0].knowledge)]),
            false => found,
        }
    }

    fn memory(&self) -> u64 {
        self.config.memory
    }
}

/// What the search has `found`, in whole moves, with its `top` best. If it has no whole move yet, the
/// decision has an empty line, and the first legal move.
fn decision<G: Game>(state: &GameState<G>, found: &Found, top: usize) -> Decision {
    let outcome = |line: &Line| Outcome::by_lead(state.game().mover(state.position()), line.score);
    let candidate = |line: &Line| Candidate {
        line: whole_moves(state, &line.steps),
        value: Some(value_of(line.score)),
        proven: line.is_proven.then(|| outcome(line)),
        visits: None,
        depth: Some(line.depth),
    };
    let (first, candidates) = (found.lines.first(), found.lines.iter().take(top).map(candidate));
    let line = first.map_or_else(Vec::new, |first| whole_moves(state, &first.steps));
    Decision {
        nodes: found.nodes,
        depth: Some(found.depth),
        value: first.map(|first| value_of(first.score)),
        proven: first.filter(|_| found.is_proven).map(outcome),
        top: candidates.filter(|candidate| !candidate.line.is_empty()).collect(),
        line: line.clone(),
        ..Decision::new(line.first().copied().unwrap_or_else(|| state.legal_moves()[0]))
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
