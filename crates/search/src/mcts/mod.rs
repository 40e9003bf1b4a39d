//! Monte Carlo tree search: the agents `uct` and `mcts`, which are one search with different
//! switches.

mod config;
mod select;
mod simulate;
mod tree;
mod visits;

use torneio_rules::spec::Options;
use torneio_rules::{Dice, Game, GameState, InputError, Move, State};

pub use config::Tuning;

use crate::{Decision, Knowledge, Player, Recipe, Turn};
use config::{Config, MOST_VISITS};
use simulate::Simulator;
use tree::{Proof, ROOT};
use visits::Visits;

pub(crate) fn uct_recipe<G: Game, K: Knowledge<G>>(
    options: &mut Options,
) -> Result<Recipe, InputError> {
    Ok(recipe_for::<G, K>(Config::read_uct(options)?, None))
}

pub(crate) fn recipe<G: Game, K: Knowledge<G>>(
    game: &G,
    mut knowledge: K,
    options: &mut Options,
) -> Result<Recipe, InputError> {
    let plain = options.value("plain", false, "Make every default that of uct")?;
    let config = Config::read_mcts(options, plain, knowledge.mcts_tuning())?;
    knowledge.read_options(game, options, plain)?;
    Ok(recipe_for(config, Some(knowledge)))
}

fn recipe_for<G: Game, K: Knowledge<G>>(config: Config, knowledge: Option<K>) -> Recipe {
    let timing = config.timing;
    timing.declare(Recipe::typed(move || Mcts::new(config.clone(), knowledge.clone())))
}

struct Mcts<G: Game, K> {
    /// `uct` has none.
    knowledge: Option<K>,
    config: Config,
    simulator: Simulator,
    /// The way to the tree's root, if the tree may be used again: a position and moves from it.
    origin: Option<G::Position>,
    moves: Vec<Move>,
}

impl<G: Game, K> Mcts<G, K> {
    fn new(config: Config, knowledge: Option<K>) -> Self {
        Mcts {
            knowledge,
            simulator: Simulator::new(&config),
            config,
            origin: None,
            moves: Vec::new(),
        }
    }

    /// Moves the root down to `state`, or starts a new tree if that is not in the old one.
    fn move_root(&mut self, state: &GameState<G>) {
        let tree = &mut self.simulator.tree;
        let same_game = self.origin.as_ref() == Some(state.origin());
        let found =
            state.moves().strip_prefix(&self.moves[..]).filter(|_| same_game).and_then(|since| {
                since
                    .iter()
                    .flat_map(Move::steps)
                    .try_fold(ROOT, |node, &step| tree.child(node, step))
            });
        let fits = |&node: &usize| u64::from(tree.nodes[node].visits) < MOST_VISITS / 16;
        match found.filter(fits) {
            Some(node) => tree.keep_subtree(node),
            None => tree.clear(),
        }
        if self.config.reuse {
            self.origin = Some(*state.origin());
            state.moves().clone_into(&mut self.moves);
        }
    }

    /// The most visited child, unless a proof says better.
    fn best_child(&self, parent: usize) -> Option<usize> {
        let tree = &self.simulator.tree;
        let with_proof = |proof| {
            let children = tree.nodes[parent].children();
            children.rev().filter(move |&child| tree.nodes[child].proof() == proof)
        };
        let most_visited = |proof| {
            with_proof(proof)
                .max_by_key(|&child| (tree.nodes[child].visits, tree.nodes[child].reward))
        };
        let open = most_visited(None);
        let promising = open.filter(|&child| tree.nodes[child].reward > tree.nodes[child].visits);
        most_visited(Some(Proof::Win))
            .or(promising)
            .or_else(|| most_visited(Some(Proof::Draw)))
            .or(open)
            .or_else(|| most_visited(Some(Proof::Loss)))
    }

    /// The best path through the tree, as whole moves. Where the tree ends within the first move,
    /// random steps finish it.
    fn best_line(&self, state: &GameState<G>, dice: &mut Dice) -> Vec<Move> {
        const LONGEST: usize = 12;
        let (game, mut position) = (state.game(), *state.position());
        let mut history = state.history().clone();
        let (mut line, mut begun, mut node) = (Vec::new(), Move::default(), Some(ROOT));
        while line.len() < LONGEST {
            node = node.and_then(|parent| self.best_child(parent));
            let step = match node.map(|child| self.simulator.tree.nodes[child]) {
                Some(child) if child.visits > 0 || line.is_empty() => child.step,
                None if line.is_empty() => game.random_step(&position, dice),
                _ => break,
            };
            game.play(&mut position, step, &mut history);
            begun = begun.then(step);
            if !game.mid_move(&position) {
                line.push(std::mem::take(&mut begun));
            }
        }
        line
    }

    /// Whether the move is to be drawn by its visits. A proof of the root leaves nothing to chance.
    fn is_warm(&self, state: &GameState<G>) -> bool {
        let Config { temperature, temperature_moves, .. } = self.config;
        temperature > 0.0
            && temperature_moves.is_none_or(|moves| (state.moves().len() as u64) < moves)
            && self.root_proof().is_none()
    }

    fn root_proof(&self) -> Option<Proof> {
        self.simulator.tree.nodes[ROOT].proof()
    }
}

impl<G: Game, K: Knowledge<G>> Player<G> for Mcts<G, K> {
    fn new_game(&mut self) {
        self.origin = None;
    }

    fn choose(&mut self, state: &GameState<G>, turn: Turn) -> Decision {
        let mut advice = self.knowledge.as_mut().and_then(|known| known.decide(state));
        if let Some(proven) = advice.take_if(|advice| advice.proven.is_some()) {
            return proven;
        }
        let mut deadline = self.config.timing.deadline(&turn);
        let (game, root) = (state.game(), state.position());
        self.move_root(state);
        self.simulator.begin(game, root, state.history(), &mut turn.random.dice());
        let mut nodes = 0;
        while nodes < self.config.playouts && self.root_proof().is_none() && !deadline.passed(nodes)
        {
            self.simulator.simulate(game, self.knowledge.as_mut(), root, turn.random.dice());
            nodes += 1;
        }

        let mut line = self.best_line(state, &mut turn.random.dice());
        let tally = || Visits::of(&self.simulator.tree, state);
        if self.is_warm(state)
            && let Some(drawn) = tally().draw(self.config.temperature, &mut turn.random.dice())
            && drawn != line[0]
        {
            line = vec![drawn];
        }
        let visits = if turn.wants_visits { tally().into_counts() } else { Vec::new() };
        let proven = self.root_proof().map(|proof| proof.outcome(game.mover(root)));
        let best = self.best_child(ROOT).map(|child| self.simulator.tree.nodes[child]);
        let mean = best
            .filter(|child| child.visits > 0)
            .map(|child| f64::from(child.reward) / f64::from(child.visits) - 1.0);
        let value = proven.map(|outcome| outcome.sign(game.mover(root)).into()).or(mean);
        let chosen = Decision::new(line[0]);
        Decision { nodes, visits, value, proven, line, ..chosen }.against(advice, game.mover(root))
    }

    fn memory(&self) -> u64 {
        self.simulator.tree.memory()
    }
}
