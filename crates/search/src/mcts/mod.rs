//! Monte Carlo tree search: the agents `uct` and `mcts`, which are one search with different
//! switches.
//!
//! With several threads each grows a tree of its own, and their counts at the root are added; but
//! see [`errand`].

mod choice;
mod config;
mod errand;
mod expand;
mod select;
mod simulate;
mod tree;
mod visits;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use torneio_rules::{Game, GameState, Key, Move, State};

pub(crate) use config::{Config, DEFAULTS};

use crate::budget::{Deadline, in_parallel, part_of};
use crate::thinker::TreeSearch;
use crate::{Decision, Knowledge, Random, Turn};
use config::MOST_VISITS;
use errand::simulate_together;
use simulate::Simulator;
use tree::{ROOT, Tree};
use visits::Visits;

pub(crate) struct Mcts<G: Game, K> {
    config: Config,
    /// One for each thread. The first one's tree decides.
    workers: Vec<Worker<K>>,
    /// The way to the trees' roots, if they may be used again: a position and moves from it.
    origin: Option<G::Position>,
    moves: Vec<Move>,
}

struct Worker<K> {
    simulator: Simulator,
    /// `uct` has none.
    knowledge: Option<K>,
    random: Random,
}

impl<K> Worker<K> {
    /// Moves the root to `state`, which lies the moves `since` below the old root, if it does.
    fn begin<G: Game>(&mut self, state: &GameState<G>, since: Option<&[Move]>)
    where
        K: Knowledge<G>,
    {
        let tree = &mut self.simulator.tree;
        let found = since.and_then(|since| {
            since.iter().flat_map(Move::steps).try_fold(ROOT, |node, &step| tree.child(node, step))
        });
        match found.filter(|&node| u64::from(tree.nodes[node].visits) < MOST_VISITS / 16) {
            Some(node) => tree.keep_subtree(node),
            None => tree.clear(),
        }
        self.simulator.begin(state, self.knowledge.as_mut(), &mut self.random.dice());
    }
}

/// One thread's part of a move's budget.
struct Allowance<'a> {
    playouts: u64,
    deadline: Deadline<'a>,
    /// The threads on its tree, if it may stop once the rest of the time cannot change the move.
    thrifty: Option<u32>,
}

impl Allowance<'_> {
    #[inline]
    fn goes_on(&mut self, tree: &Tree, done: u64) -> bool {
        let is_settled = |threads: u32| {
            let spent = self.deadline.share_spent().unwrap_or(0.0);
            spent > 0.0 && tree.lead() * spent > f64::from(threads) * done as f64 * (1.0 - spent)
        };
        done < self.playouts
            && tree.nodes[ROOT].proof().is_none()
            && !(done % 256 == 255 && self.thrifty.is_some_and(is_settled))
            && !self.deadline.passed(done)
    }
}

impl<G: Game, K: Knowledge<G>> Mcts<G, K> {
    pub fn new(config: &Config, knowledge: &Option<K>) -> Self {
        let threads = config.timing.threads;
        let trees = if config.techniques.evaluates_children() { 1 } else { threads };
        let worker = |_| Worker {
            simulator: Simulator::new(config.techniques, config.memory / u64::from(trees)),
            knowledge: knowledge.clone(),
            random: Random::seeded(0),
        };
        let workers = (0..threads).map(worker).collect();
        Mcts { config: config.clone(), workers, origin: None, moves: Vec::new() }
    }

    /// Grows the trees, and returns the simulations. The first worker draws on `random` itself.
    fn grow(&mut self, state: &GameState<G>, random: &mut Random, deadline: Deadline) -> u64 {
        let same_game = self.origin.as_ref() == Some(state.origin());
        let since = state.moves().strip_prefix(&self.moves[..]).filter(|_| same_game);
        for helper in &mut self.workers[1..] {
            helper.random = Random::new(random.dice().word(), Key(0));
        }
        std::mem::swap(random, &mut self.workers[0].random);
        let (done, threads) = (AtomicBool::new(false), self.workers.len());
        let is_shared = threads > 1 && self.config.techniques.evaluates_children();
        let thrifty =
            self.workers[0].knowledge.as_ref().map(|_| if is_shared { threads as u32 } else { 1 });
        let allowance = |index| {
            let playouts = part_of(self.config.playouts, index, threads);
            Allowance { playouts, deadline: deadline.shared(&done), thrifty }
        };
        let finish = |count, allowance: Allowance| {
            done.fetch_or(count < allowance.playouts, Relaxed);
            count
        };
        let counts = if is_shared {
            self.workers[0].begin(state, since);
            let parts = self
                .workers
                .iter_mut()
                .map(|w| (&mut w.simulator, (&mut w.knowledge, &mut w.random)));
            let (mut simulators, mut hands): (Vec<_>, Vec<_>) = parts.unzip();
            let shared = Mutex::new(simulators.swap_remove(0));
            in_parallel(&mut hands, |index, (knowledge, random)| {
                let (mut allowance, Some(knowledge)) = (allowance(index), knowledge) else {
                    return 0;
                };
                let goes_on =
                    |simulator: &Simulator, done| allowance.goes_on(&simulator.tree, done);
                let count =
                    simulate_together(&shared, state, knowledge, &mut random.dice(), goes_on);
                finish(count, allowance)
            })
        } else {
            in_parallel(&mut self.workers, |index, worker| {
                worker.begin(state, since);
                let Worker { simulator, knowledge, random } = worker;
                let (mut allowance, mut count) = (allowance(index), 0);
                while allowance.goes_on(&simulator.tree, count) {
                    simulator.simulate(
                        state.game(),
                        knowledge.as_mut(),
                        state.position(),
                        random.dice(),
                    );
                    count += 1;
                }
                finish(count, allowance)
            })
        };
        std::mem::swap(random, &mut self.workers[0].random);
        // A worker whose thread never started still has an old root.
        let all_began = counts.len() == threads;
        self.origin = (self.config.techniques.reuse && all_began).then(|| *state.origin());
        if self.origin.is_some() {
            state.moves().clone_into(&mut self.moves);
        }
        if all_began && !is_shared {
            self.gather();
        }
        counts.iter().sum()
    }

    /// Makes the first tree one that has proved its root, or else the sum of all.
    fn gather(&mut self) {
        let is_proven = |worker: &Worker<K>| worker.simulator.tree.nodes[ROOT].proof().is_some();
        if let Some(index) = self.workers.iter().position(is_proven) {
            return self.workers.swap(0, index);
        }
        let Some((own, others)) = self.workers.split_first_mut() else { return };
        let steps = if G::MULTI_STEP { Move::MAX_STEPS - 1 } else { 1 };
        for other in others {
            own.simulator.tree.absorb(ROOT, &other.simulator.tree, ROOT, steps);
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
        let (tree, mover) = (&self.workers[0].simulator.tree, state.game().mover(state.position()));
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
        self.workers.iter().map(|worker| worker.simulator.tree.memory()).sum()
    }
}
