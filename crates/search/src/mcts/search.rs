//! The search of one move, from its root to its decision.
//!
//! It has three stages. First the root gets its children, for which a network must have seen it.
//! Then simulations run until the budget is spent. Last, if the tree ends in the middle of the chosen
//! move, a network is asked for the rest of it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use torneio_rules::{Encoding, Game, InputError, Key, Move, Seat, Shape, State};

use super::budget::Budget;
use super::choice::Reader;
use super::config::{Config, Dirichlet, MOST_VISITS};
use super::noise;
use super::simulate::{Shared, Simulator, Walk};
use super::tree::{Column, MOST_CHILDREN, ROOT, Room, Tree};
use super::worker::{Stop, Task, Worker};
use crate::evaluator::Batch;
use crate::tree_search::TreeSearch;
use crate::tree_search::limits::{Deadline, part_of};
use crate::tree_search::reports::Reports;
use crate::{Decision, Fault, Growth, Knowledge, Random, Source, Turn};

pub(crate) struct Mcts {
    config: Config,
    shared: Shared,
    /// One for each thread. The first also does whatever only one thread does.
    workers: Vec<Worker>,
    /// `uct` always uses its whole time, and a root policy may not play the most visited move.
    may_stop_early: bool,
    /// Whether it is `uct` on one thread, which has a quicker simulation of its own.
    is_plain: bool,
    /// The places that must be free in the tree's arrays before a round of simulations: more than it
    /// can need. So a game never depends on how large earlier games have made them.
    spare: usize,
    /// The bytes that the tree is expected to need, for which its arrays are made at once.
    expected: u64,
    /// The moves of the game up to the root, if the tree may be reused.
    moves: Option<Vec<Move>>,
    root: Root,
}

/// Where the search of a move stands.
#[derive(Clone, Copy, Debug)]
struct Root {
    mover: Seat,
    /// The visits that it has from earlier moves.
    kept_visits: u32,
    /// Whether it was the root of the last search too, and so has its noise already.
    is_repeated: bool,
    has_children: bool,
    /// The simulations that went on its own evaluation: one or none.
    simulations: u64,
    /// The node in the middle of the chosen move about which the network was last asked.
    asked: Option<usize>,
}

impl Mcts {
    /// A function that makes any number of equal searches.
    pub fn maker<G: Game, K: Knowledge<G>>(
        config: Config,
        game: &G,
        knowledge: Option<K>,
        encoding: Option<Arc<dyn Encoding<G::Position>>>,
    ) -> impl Fn() -> Mcts + Send + Sync + use<G, K> {
        let (game, expected) = (game.clone(), config.footprint(game, Growth::Usual).mapped);
        move || {
            let no_shape = Shape { planes: 0, height: 0, width: 0, actions: 0 };
            let worker = |_| Worker {
                simulator: Simulator::new(&config, game.step_limit()),
                walker: Box::new(Walk::new(game.clone(), knowledge.clone(), encoding.clone())),
                random: Random::seeded(0),
                batch: Batch::new(encoding.as_ref().map_or(no_shape, |it| it.shape())),
            };
            let workers = (0..config.timing.threads).map(worker).collect();
            Mcts::new(&config, workers, game.step_limit(), expected, knowledge.is_some())
        }
    }

    fn new(
        config: &Config,
        workers: Vec<Worker>,
        steps: usize,
        expected: u64,
        informed: bool,
    ) -> Mcts {
        let root_policy = config.parts.root_policy.as_ref().map(|make| Mutex::new(make()));
        let (kept_visits, is_repeated, has_children, simulations, asked) = Default::default();
        Mcts {
            may_stop_early: informed && root_policy.is_none(),
            is_plain: !informed && workers.len() == 1,
            spare: workers.len() * (4096 + (config.batch + 2) * 2 * steps.min(MOST_CHILDREN)),
            expected,
            shared: Shared { tree: Tree::new(config.memory, config.layout()), root_policy },
            config: config.clone(),
            workers,
            moves: None,
            root: Root {
                mover: Seat::First,
                kept_visits,
                is_repeated,
                has_children,
                simulations,
                asked,
            },
        }
    }

    /// The shape of the positions that it asks about.
    pub fn shape(&self) -> Shape {
        self.workers[0].batch.shape()
    }

    /// The stream of a search that cannot borrow the seat's own until it ends.
    pub fn fork(random: &mut Random) -> Random {
        Random::new(random.dice().word(), Key(0))
    }

    /// Begins the search of a move. If the last search's root lies earlier in the same game, the
    /// subtree under `state` is kept.
    pub fn begin(&mut self, state: &dyn State, mut random: Random) {
        let mut is_same_game = true;
        self.workers.iter_mut().for_each(|worker| is_same_game &= worker.walker.set_root(state));
        // Until the search is finished, its tree is no good to the next.
        let moves = self.moves.take().filter(|_| is_same_game);
        let since = moves.and_then(|moves| state.moves().strip_prefix(&moves[..]));
        let (tree, walker) = (&mut self.shared.tree, &self.workers[0].walker);
        let (room, mover) = (tree.advance(since, walker.step_count()), walker.mover());
        tree.make_space(self.spare, self.expected);
        let kept_visits = tree.node(ROOT).visits;
        let is_repeated = kept_visits > 0 && since.is_some_and(<[Move]>::is_empty);
        self.root = Root {
            mover,
            kept_visits,
            is_repeated,
            has_children: false,
            simulations: 0,
            asked: None,
        };
        for helper in &mut self.workers[1..] {
            helper.random = Mcts::fork(&mut random);
            helper.simulator.begin(mover, Room::default());
        }
        self.workers[0].random = random;
        self.workers[0].simulator.begin(mover, room);
        if !self.config.techniques.network || self.shared.tree.logits(ROOT).is_some() {
            self.expand_root();
        }
    }

    /// Gives the root its children and their noise, whatever the memory limit.
    fn expand_root(&mut self) {
        let (Config { techniques, noise, playouts, .. }, tree) = (&self.config, &self.shared.tree);
        let Worker { simulator, walker, random, .. } = &mut self.workers[0];
        let wants_all = noise.is_some() || self.shared.root_policy.is_some();
        let (width, dice) =
            (if wants_all { usize::MAX } else { techniques.root_width() }, &mut random.dice());
        walker.restart();
        walker.expand(simulator, tree, ROOT, width, dice);
        let root = tree.node(ROOT);
        tree.prove(ROOT, tree.proof_from_children(&root));
        if let Some(Dirichlet { share, concentration }) = noise.filter(|_| !self.root.is_repeated) {
            let len = root.children().len();
            let draws = noise::dirichlet(len, concentration / len as f64, dice);
            for (child, draw) in root.children().zip(draws) {
                let prior = tree.get(Column::Prior, child);
                tree.set(Column::Prior, child, prior + share * (draw - prior));
            }
        }
        if let Some(mut policy) = self.shared.root_policy() {
            // A root policy counts on the same children throughout, so no analysis may prune them.
            tree.claim_analysis(ROOT);
            let reader =
                Reader { shared: &self.shared, walker: &mut **walker, mover: self.root.mover };
            let left =
                playouts.filter(|&all| all < MOST_VISITS).map(|all| all - self.root.simulations);
            policy.begin(&reader.settled_view(ROOT).children, left, dice);
        }
        self.root.has_children = true;
    }

    /// Adds the root to `batch`, if the network has yet to see it. That counts as a simulation.
    pub fn ask_about_root(&mut self, batch: &mut Batch) -> bool {
        let Worker { simulator, walker, random, .. } = &mut self.workers[0];
        if !self.root.has_children {
            let dice = &mut random.dice();
            self.root.simulations +=
                simulator.gather(&mut **walker, &self.shared, (batch, 1), dice) as u64;
        }
        !self.root.has_children
    }

    /// The budget of one thread, once the root has children.
    pub fn budget<'a>(&self, thread: usize, stops: (Deadline<'a>, &'a AtomicBool)) -> Budget<'a> {
        let all = self.config.playouts.unwrap_or(MOST_VISITS) - self.root.simulations;
        let threads = self.workers.len();
        Budget::new(part_of(all, thread, threads), stops, self.may_stop_early.then_some(threads))
    }

    /// Begins the next simulations on one thread, unless `budget` is spent.
    pub fn ask_about_leaves(&mut self, budget: &mut Budget, batch: &mut Batch) -> bool {
        if !budget.allows_another(&self.shared.tree) {
            return false;
        }
        self.shared.tree.make_space(self.spare, self.expected);
        let Worker { simulator, walker, random, .. } = &mut self.workers[0];
        let most = budget.batch(self.config.batch);
        let begun =
            simulator.gather(&mut **walker, &self.shared, (batch, most), &mut random.dice());
        budget.done += begun as u64;
        true
    }

    /// Adds to `batch` the position in the middle of the chosen move at which the tree ends, if there
    /// is one.
    pub fn ask_about_rest_of_move(&mut self, batch: &mut Batch) -> bool {
        self.shared.tree.make_space(self.spare, self.expected);
        let (mut next, tree) = (self.reader().first_step(), &self.shared.tree);
        let Worker { simulator, walker, random, .. } = &mut self.workers[0];
        walker.restart();
        while let Some(node) = next.filter(|&node| walker.play(tree.node(node).step())) {
            if tree.logits(node).is_none() {
                // A tree that is full keeps no answer, and the rest of the move is then random.
                let is_new = self.root.asked.replace(node) != Some(node);
                return is_new
                    .then(|| simulator.ask_for_policy(&mut **walker, node, batch))
                    .is_some();
            } else if tree.node(node).children().is_empty() {
                walker.expand(simulator, tree, node, usize::MAX, &mut random.dice());
            }
            next = tree.best_child(node);
        }
        false
    }

    /// Takes the answers to what was last asked.
    pub fn answer(&mut self, batch: &Batch) -> Result<(), InputError> {
        let Worker { simulator, random, .. } = &mut self.workers[0];
        simulator.answer(&self.shared.tree, batch, &mut random.dice())?;
        if !self.root.has_children {
            self.expand_root();
        }
        Ok(())
    }

    fn reader(&mut self) -> Reader<'_> {
        Reader {
            shared: &self.shared,
            walker: &mut *self.workers[0].walker,
            mover: self.root.mover,
        }
    }

    /// Ends the search. `simulations` are those that its budgets have counted.
    pub fn decide(
        &mut self,
        state: &dyn State,
        simulations: u64,
        (wants_visits, top): (bool, usize),
    ) -> Decision {
        let Config { temperature, temperature_moves, techniques, .. } = self.config;
        let is_sampled = temperature > 0.0
            && temperature_moves.is_none_or(|moves| (state.moves().len() as u64) < moves);
        let Worker { walker, random, .. } = &mut self.workers[0];
        let mut reader =
            Reader { shared: &self.shared, walker: &mut **walker, mover: self.root.mover };
        let mut found = reader.decision(&mut random.dice());
        if top > 0 {
            found.top = reader.candidates(top, found.best);
        }
        // When the root is proven, sampling could only throw the proven result away.
        if is_sampled
            && found.proven.is_none()
            && let Some(drawn) = reader.visits().draw(temperature, &mut random.dice())
        {
            found.source = Source::Temperature;
            if drawn != found.best {
                found = found.with_line(vec![drawn]);
            }
        }
        if wants_visits {
            (found.visits, found.policy) =
                (reader.visits().into_counts(), reader.policy(found.best));
        }
        self.moves = techniques.reuse.then(|| state.moves().to_vec());
        Decision { nodes: simulations + self.root.simulations, ..found }
    }

    /// Has the search's own network answer for as long as `ask` adds to the batch.
    fn consult(&mut self, ask: fn(&mut Mcts, &mut Batch) -> bool) -> Result<(), InputError> {
        let Some(evaluator) = self.config.parts.evaluator.clone() else { return Ok(()) };
        let mut batch = Batch::new(self.shape());
        while ask(self, &mut batch) {
            batch.evaluate(&*evaluator)?;
            self.answer(&batch)?;
            batch.clear();
        }
        Ok(())
    }

    /// Runs all three stages, and returns the simulations of the second.
    fn grow(
        &mut self,
        deadline: Deadline,
        mut reports: Option<Reports>,
    ) -> Result<u64, InputError> {
        self.consult(Mcts::ask_about_root)?;
        let is_over = AtomicBool::new(false);
        let threads = 0..self.workers.len();
        let mut budgets: Vec<_> =
            threads.map(|at| Some(self.budget(at, (deadline, &is_over)))).collect();
        let mut simulations = 0;
        while budgets.iter().any(Option::is_some) {
            self.shared.tree.make_space(self.spare, self.expected);
            let Mcts {
                ref shared,
                ref config,
                is_plain,
                spare,
                root: Root { mover, kept_visits, .. },
                ..
            } = *self;
            let (task, mut reports) =
                (Task { shared, config, is_plain, spare, mover, kept_visits }, reports.as_mut());
            let jobs = self.workers.iter_mut().zip(&mut budgets).filter(|job| job.1.is_some());
            let jobs = jobs.map(|(worker, slot)| (worker, slot, reports.take()));
            let counts = config.timing.search_threads().map(jobs, |(worker, slot, reports)| {
                let Some(mut budget) = slot.take() else { return Ok(0) };
                let stop = worker.run(&task, &mut budget, reports);
                if stop == Ok(Stop::Cramped) {
                    *slot = Some(budget);
                    return Ok(0);
                }
                is_over.fetch_or(stop.is_err() || budget.left() > 0, Relaxed);
                stop.map(|_| budget.done)
            });
            simulations += counts.into_iter().sum::<Result<u64, _>>()?;
        }
        self.consult(Mcts::ask_about_rest_of_move)?;
        Ok(simulations)
    }

    /// Tries the search's own network on `state`, so that its faults come before any game.
    pub fn check_network(mut self, state: &dyn State) -> Result<(), InputError> {
        self.expected = 0;
        self.begin(state, Random::seeded(0));
        self.consult(Mcts::ask_about_root).map_err(|error| self.place(error, state))
    }

    /// An evaluator's error, with where it came from.
    pub fn place(&self, error: InputError, state: &dyn State) -> InputError {
        let file = self.config.net.as_ref().map(|net| format!("`{}`, ", net.name));
        error.at(format!("{}searching `{}`", file.unwrap_or_default(), state.position_text()))
    }
}

impl TreeSearch for Mcts {
    fn new_game(&mut self) {
        self.moves = None;
        self.workers.iter_mut().for_each(|worker| worker.simulator.new_game());
    }

    fn search(&mut self, state: &dyn State, turn: Turn, deadline: Deadline) -> Decision {
        // With a network, the games are those that the same search plays when driven from outside.
        let is_forked = self.config.techniques.network;
        self.begin(state, if is_forked { Mcts::fork(turn.random) } else { turn.random.clone() });
        let found = match self.grow(deadline, Reports::of(&turn)) {
            Ok(simulations) => self.decide(state, simulations, (turn.wants_visits, turn.top)),
            Err(error) => {
                Decision::forfeit(state, Fault::fatal(self.place(error, state).to_string()))
            }
        };
        if !is_forked {
            turn.random.clone_from(&self.workers[0].random);
        }
        found
    }

    fn memory(&self) -> u64 {
        self.shared.tree.memory()
    }
}
