//! Monte Carlo tree search. `uct` and `mcts` are this one search with different switches.
//!
//! Each simulation descends the [`tree`] by [`select`]ing children, adds children to the node where
//! it leaves the tree, gets a value for that node from a rollout or an evaluation, and backs the
//! value up ([`simulate`]). When the [`budget`] is spent, the move is read off the root
//! ([`choice`]).
//!
//! Several threads normally use root parallelisation: each grows a tree of its own, and their
//! counts near the root are added. A search that has no randomness would only grow equal trees, so
//! there the threads share one tree instead.

mod argmax;
mod budget;
mod choice;
mod config;
mod select;
mod simulate;
mod tree;

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use torneio_rules::{Game, GameState, Key, Move, State};

pub(crate) use config::{Config, DEFAULTS};

use crate::tree_search::TreeSearch;
use crate::tree_search::limits::Deadline;
use crate::{Decision, Knowledge, Random, Turn};
use budget::Budget;
use choice::Visits;
use simulate::{Simulator, simulate_together};
use tree::ROOT;

pub(crate) struct Mcts<G: Game, K> {
    config: Config,
    /// One for each tree. After the trees are merged, the move is chosen from the first.
    simulators: Vec<Simulator>,
    /// One for each thread.
    workers: Vec<Worker<K>>,
    /// The position in which the last search's game began, if its trees may be reused.
    origin: Option<G::Position>,
    /// The moves from `origin` to the trees' roots.
    moves: Vec<Move>,
}

struct Worker<K> {
    /// `uct` has none.
    knowledge: Option<K>,
    random: Random,
}

impl<G: Game, K: Knowledge<G>> Mcts<G, K> {
    pub fn new(config: &Config, knowledge: Option<&K>) -> Self {
        let threads = config.timing.threads;
        let trees = if config.techniques.evaluates_children() { 1 } else { threads };
        let simulator = |_| Simulator::new(config.techniques, config.memory / u64::from(trees));
        let worker = |_| Worker { knowledge: knowledge.cloned(), random: Random::seeded(0) };
        Mcts {
            config: *config,
            simulators: (0..trees).map(simulator).collect(),
            workers: (0..threads).map(worker).collect(),
            origin: None,
            moves: Vec::new(),
        }
    }

    /// Grows the trees, and returns the number of simulations. The first worker borrows `random`
    /// itself, and the others get streams that are seeded from it.
    fn grow(&mut self, state: &GameState<G>, random: &mut Random, deadline: Deadline) -> u64 {
        let same_game = self.origin.as_ref() == Some(state.origin());
        let since = state.moves().strip_prefix(&self.moves[..]).filter(|_| same_game);
        let (threads, trees) = (self.workers.len(), self.simulators.len());
        let budget = Budget {
            playouts: self.config.playouts.unwrap_or(config::MOST_VISITS),
            deadline,
            threads,
            may_stop_early: self.workers[0].knowledge.is_some().then_some(threads / trees),
            done: AtomicBool::new(false),
        };
        for helper in &mut self.workers[1..] {
            helper.random = Random::new(random.dice().word(), Key(0));
        }
        std::mem::swap(random, &mut self.workers[0].random);
        let counts = match trees == threads {
            true => self.grow_separate_trees(state, since, &budget),
            false => self.grow_shared_tree(state, since, &budget),
        };
        std::mem::swap(random, &mut self.workers[0].random);
        self.origin = self.config.techniques.reuse.then(|| *state.origin());
        if self.origin.is_some() {
            state.moves().clone_into(&mut self.moves);
        }
        self.merge_trees();
        counts.iter().sum()
    }

    /// Lets each thread grow a tree of its own, and returns the simulations of each. `since` holds
    /// the moves that lead from the old roots to `state`, if the trees can be reused.
    fn grow_separate_trees(
        &mut self,
        state: &GameState<G>,
        since: Option<&[Move]>,
        budget: &Budget,
    ) -> Vec<u64> {
        let pairs = self.simulators.iter_mut().zip(&mut self.workers).enumerate();
        self.config.timing.search_threads().map(pairs, |(thread, (simulator, worker))| {
            let Worker { knowledge, random } = worker;
            simulator.begin(state, since, knowledge.as_mut(), &mut random.dice());
            let (mut budget, mut count) = (budget.for_thread(thread), 0);
            while budget.allows_another(&simulator.tree, count) {
                simulator.simulate(
                    state.game(),
                    knowledge.as_mut(),
                    state.position(),
                    random.dice(),
                );
                count += 1;
            }
            count
        })
    }

    /// Lets all threads grow the one tree, and returns the simulations of each.
    fn grow_shared_tree(
        &mut self,
        state: &GameState<G>,
        since: Option<&[Move]>,
        budget: &Budget,
    ) -> Vec<u64> {
        let (simulator, Worker { knowledge, random }) =
            (&mut self.simulators[0], &mut self.workers[0]);
        simulator.begin(state, since, knowledge.as_mut(), &mut random.dice());
        let shared = Mutex::new(simulator);
        let workers = self.workers.iter_mut().enumerate();
        self.config.timing.search_threads().map(
            workers,
            |(thread, Worker { knowledge, random })| {
                let Some(knowledge) = knowledge else { return 0 };
                simulate_together(
                    &shared,
                    state,
                    knowledge,
                    &mut random.dice(),
                    budget.for_thread(thread),
                )
            },
        )
    }

    /// Puts the combined result in the first tree. A tree that has proved its root is taken as it
    /// is. Otherwise the others' statistics are added to the first's.
    fn merge_trees(&mut self) {
        let is_proven = |simulator: &Simulator| simulator.tree.nodes[ROOT].proof().is_some();
        if let Some(index) = self.simulators.iter().position(is_proven) {
            return self.simulators.swap(0, index);
        }
        let Some((own, others)) = self.simulators.split_first_mut() else { return };
        let steps = if G::MULTI_STEP { Move::MAX_STEPS - 1 } else { 1 };
        for other in others {
            own.tree.merge(ROOT, &other.tree, ROOT, steps);
        }
    }

    /// Whether this move is sampled in proportion to the visits, by the option `temperature`, and
    /// is not simply the most visited one.
    fn uses_temperature(&self, state: &GameState<G>) -> bool {
        let Config { temperature, temperature_moves, .. } = self.config;
        temperature > 0.0
            && temperature_moves.is_none_or(|moves| (state.moves().len() as u64) < moves)
    }
}

impl<G: Game, K: Knowledge<G>> TreeSearch<G> for Mcts<G, K> {
    fn new_game(&mut self) {
        self.origin = None;
    }

    fn search(&mut self, state: &GameState<G>, turn: Turn, deadline: Deadline) -> Decision {
        let nodes = self.grow(state, turn.random, deadline);
        let (tree, mover) = (&self.simulators[0].tree, state.game().mover(state.position()));
        let proven = tree.nodes[ROOT].proof().map(|proof| proof.outcome(mover));
        let mut line = tree.best_line(state, &mut turn.random.dice());
        let tally = || Visits::of(tree, state);
        // When the root is proven, sampling could only throw the proven result away.
        if self.uses_temperature(state)
            && proven.is_none()
            && let Some(drawn) = tally().draw(self.config.temperature, &mut turn.random.dice())
            && drawn != line[0]
        {
            line = vec![drawn];
        }
        let visits = if turn.wants_visits { tally().into_counts() } else { Vec::new() };
        let mean = tree.best_child(ROOT).and_then(|child| tree.value(child));
        let value = proven.map(|outcome| outcome.sign(mover).into()).or(mean);
        let chosen = Decision::new(line[0]);
        Decision { nodes, visits, value, proven, line, ..chosen }
    }

    fn memory(&self) -> u64 {
        self.simulators.iter().map(|simulator| simulator.tree.memory()).sum()
    }
}
