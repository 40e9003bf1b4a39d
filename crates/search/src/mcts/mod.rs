//! Monte Carlo tree search: the agents `uct` and `mcts`, which are one search with different
//! switches.
//!
//! With several threads each grows a tree of its own, and their counts at the root are added; but
//! see [`errand`].

mod allowance;
mod choice;
mod config;
mod errand;
mod expand;
mod highest;
mod select;
mod simulate;
mod tree;
mod visits;

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use torneio_rules::{Game, GameState, Key, Move, State};

pub(crate) use config::{Config, DEFAULTS};

use crate::tree_search::TreeSearch;
use crate::tree_search::limits::Deadline;
use crate::{Decision, Knowledge, Random, Turn};
use allowance::Budget;
use errand::simulate_together;
use simulate::Simulator;
use tree::ROOT;
use visits::Visits;

pub(crate) struct Mcts<G: Game, K> {
    config: Config,
    /// One for each tree. The first one's decides.
    simulators: Vec<Simulator>,
    /// One for each thread.
    workers: Vec<Worker<K>>,
    /// The way to the trees' roots, if they may be used again: a position and moves from it.
    origin: Option<G::Position>,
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

    /// Grows the trees, and returns the simulations. The first worker draws on `random` itself.
    fn grow(&mut self, state: &GameState<G>, random: &mut Random, deadline: Deadline) -> u64 {
        let same_game = self.origin.as_ref() == Some(state.origin());
        let since = state.moves().strip_prefix(&self.moves[..]).filter(|_| same_game);
        let (threads, trees) = (self.workers.len(), self.simulators.len());
        let budget = Budget {
            playouts: self.config.playouts.unwrap_or(config::MOST_VISITS),
            deadline,
            threads,
            thrifty: self.workers[0].knowledge.is_some().then_some(threads / trees),
            done: AtomicBool::new(false),
        };
        for helper in &mut self.workers[1..] {
            helper.random = Random::new(random.dice().word(), Key(0));
        }
        std::mem::swap(random, &mut self.workers[0].random);
        let counts = match trees == threads {
            true => self.grow_apart(state, since, &budget),
            false => self.grow_together(state, since, &budget),
        };
        std::mem::swap(random, &mut self.workers[0].random);
        self.origin = self.config.techniques.reuse.then(|| *state.origin());
        if self.origin.is_some() {
            state.moves().clone_into(&mut self.moves);
        }
        self.gather();
        counts.iter().sum()
    }

    /// Each thread grows a tree of its own.
    fn grow_apart(
        &mut self,
        state: &GameState<G>,
        since: Option<&[Move]>,
        budget: &Budget,
    ) -> Vec<u64> {
        let pairs = self.simulators.iter_mut().zip(&mut self.workers).enumerate();
        self.config.timing.search_threads().map(pairs, |(thread, (simulator, worker))| {
            let Worker { knowledge, random } = worker;
            simulator.begin(state, since, knowledge.as_mut(), &mut random.dice());
            let (mut allowance, mut count) = (budget.allowance(thread), 0);
            while allowance.goes_on(&simulator.tree, count) {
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

    /// All threads grow the one tree.
    fn grow_together(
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
                    budget.allowance(thread),
                )
            },
        )
    }

    /// Makes the first tree one that has proved its root, or else the sum of all.
    fn gather(&mut self) {
        let is_proven = |simulator: &Simulator| simulator.tree.nodes[ROOT].proof().is_some();
        if let Some(index) = self.simulators.iter().position(is_proven) {
            return self.simulators.swap(0, index);
        }
        let Some((own, others)) = self.simulators.split_first_mut() else { return };
        let steps = if G::MULTI_STEP { Move::MAX_STEPS - 1 } else { 1 };
        for other in others {
            own.tree.absorb(ROOT, &other.tree, ROOT, steps);
        }
    }

    /// Whether the move is to be drawn by its visits.
    fn is_warm(&self, state: &GameState<G>) -> bool {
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
        // A proof of the root leaves nothing to chance.
        if self.is_warm(state)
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
