//! The part of a simulation that knows the game: it plays the steps of the path on a position.

use std::sync::Arc;

use torneio_rules::{Dice, Encoding, Game, GameState, History, Key, Seat, State, Step};

use super::enter::{Next, Place, list_steps};
use super::{Leaf, Simulator, plain};
use crate::hardware::kernel::fastest;
use crate::knowledge::{recent_steps, squash};
use crate::mcts::tree::{Column, Tree};
use crate::{Knowledge, Recent};

/// A [`Walk`] with its types erased. It stands at one position at a time.
pub(in crate::mcts) trait Walker: Send {
    /// Makes `state` the root, and goes there. Returns whether its game began in the same position
    /// as that of the root before.
    fn set_root(&mut self, state: &dyn State) -> bool;

    /// Goes back to the root.
    fn restart(&mut self);

    /// Plays a legal step. Returns whether that leaves the mover in the middle of a move.
    fn play(&mut self, step: Step) -> bool;

    fn mover(&self) -> Seat;

    fn step_count(&self) -> usize;

    fn random_step(&self, dice: &mut Dice) -> Step;

    /// Goes down the simulator's path, and extends it to a leaf. If the network must evaluate that
    /// leaf, the walker stays there and returns `None`.
    fn descend(&mut self, simulator: &mut Simulator, tree: &Tree, dice: &mut Dice) -> Option<Leaf>;

    /// Runs one whole [plain] simulation.
    fn simulate_plainly(&mut self, simulator: &mut Simulator, tree: &Tree, dice: &mut Dice);

    /// Gives up to `most` more children to `node`, which stands for the walker's position.
    fn expand(&mut self, _: &mut Simulator, _: &Tree, node: usize, most: usize, _: &mut Dice);

    /// The hash of the whole position, which is all that its planes depend on.
    fn key(&self) -> Key;

    /// Writes the position's planes, and appends the action of each of its steps.
    fn observe(&mut self, planes: &mut [f32], actions: &mut Vec<u32>);

    /// The game's own evaluation, from -1 to 1 for the mover.
    fn evaluate(&mut self, scale: f32) -> f32;
}

pub(in crate::mcts) struct Walk<G: Game, K> {
    game: G,
    /// `uct` has none.
    knowledge: Option<K>,
    /// Only a search with a network has one.
    encoding: Option<Arc<dyn Encoding<G::Position>>>,
    /// The position in which the root's game began.
    origin: G::Position,
    root: (G::Position, Recent),
    here: (G::Position, Recent),
    history: History,
    /// A copy of `history` for the knowledge's rollouts, so that they cannot spoil the real one.
    rollout_history: History,
    steps: Vec<Step>,
}

impl<G: Game, K: Knowledge<G>> Walk<G, K> {
    pub fn new(
        game: G,
        knowledge: Option<K>,
        encoding: Option<Arc<dyn Encoding<G::Position>>>,
    ) -> Self {
        let (origin, (history, rollout_history, steps)) = (game.start(), Default::default());
        let root = (origin, [None; 2]);
        Walk {
            game,
            knowledge,
            encoding,
            origin,
            root,
            here: root,
            history,
            rollout_history,
            steps,
        }
    }

    /// The value of a position that the tree knows nothing about, from a rollout or an evaluation.
    #[inline]
    fn evaluate_leaf(
        &mut self,
        simulator: &mut Simulator,
        (position, recent): (G::Position, Recent),
        dice: &mut Dice,
    ) -> Leaf {
        let (game, history, trace) = (&self.game, &mut self.history, simulator.trace.as_mut());
        match (&mut self.knowledge, simulator.techniques.eval) {
            (None, _) => Leaf::Played(game.rollout(position, history, dice, trace)),
            (Some(known), None) => {
                self.rollout_history.clone_from(history);
                let history = &mut self.rollout_history;
                Leaf::Played(known.rollout(game, position, recent[0], history, dice, trace))
            }
            (Some(known), Some(scale)) => {
                let value = squash(known.evaluate(game, &position) as f32 / scale);
                Leaf::Estimated(game.mover(&position), value)
            }
        }
    }
}

impl<G: Game, K: Knowledge<G>> Walker for Walk<G, K> {
    fn set_root(&mut self, state: &dyn State) -> bool {
        let state: &GameState<G> =
            state.downcast().expect("an agent plays the game it was made for");
        self.root = (*state.position(), recent_steps(state));
        self.history.clone_from(state.history());
        self.restart();
        std::mem::replace(&mut self.origin, *state.origin()) == self.origin
    }

    fn restart(&mut self) {
        self.here = self.root;
    }

    fn play(&mut self, step: Step) -> bool {
        let (position, recent) = &mut self.here;
        self.game.play(position, step, &mut self.history);
        *recent = [Some(step), recent[0]];
        self.game.mid_move(position)
    }

    fn mover(&self) -> Seat {
        self.game.mover(&self.here.0)
    }

    fn step_count(&self) -> usize {
        self.game.step_count(&self.here.0) as usize
    }

    fn random_step(&self, dice: &mut Dice) -> Step {
        self.game.random_step(&self.here.0, dice)
    }

    fn descend(&mut self, simulator: &mut Simulator, tree: &Tree, dice: &mut Dice) -> Option<Leaf> {
        let (mut position, mut recent) = self.root;
        for visit in &simulator.path[1..] {
            self.game.play(&mut position, visit.step, &mut self.history);
            recent = [Some(visit.step), recent[0]];
        }
        let mut visit = simulator.last();
        let leaf = loop {
            let (game, history, index) = (&self.game, &mut self.history, visit.node);
            let node = tree.node(index);
            if let Some(proof) = node.proof() {
                return Some(Leaf::Played(proof.outcome(visit.chooser)));
            }
            if let Some(outcome) = game.outcome(&position) {
                return Some(Leaf::Certain(outcome));
            }
            let mut place = Place { game, position: &position, recent, history, tree, index };
            let next = match &mut self.knowledge {
                Some(known) => place.enter(simulator, known, &node, dice),
                None => place.enter_at_random(simulator, &node, dice),
            };
            match next {
                Next::Children => {}
                Next::End(leaf) => break leaf,
                Next::Unknown if self.encoding.is_some() => {
                    self.here = (position, recent);
                    return None;
                }
                Next::Unknown => break self.evaluate_leaf(simulator, (position, recent), dice),
            }
            // A node that another thread has just proved may have been left without children.
            let node = tree.node(index);
            if !node.children().is_empty() {
                tree.prefetch(node.children());
                let mover = game.mover(&position);
                let child = simulator.select(tree, &node, mover, dice);
                let step = simulator.step_into(tree, child, mover);
                (visit, recent) = (simulator.last(), [Some(step), recent[0]]);
                game.play(&mut position, step, &mut self.history);
            }
        };
        if tree.layout.tries {
            let value = leaf.value_for(self.game.mover(&position));
            tree.set(Column::Evaluation, visit.node, 0.5 + 0.5 * value);
        }
        Some(leaf)
    }

    fn simulate_plainly(&mut self, simulator: &mut Simulator, tree: &Tree, dice: &mut Dice) {
        let Walk { game, root, history, .. } = self;
        fastest(
            #[inline(always)]
            |avx2| plain::simulate(avx2, (game, root.0, history), simulator, tree, dice),
        );
    }

    fn expand(
        &mut self,
        simulator: &mut Simulator,
        tree: &Tree,
        index: usize,
        most: usize,
        dice: &mut Dice,
    ) {
        let (game, (position, recent), node) = (&self.game, &self.here, tree.node(index));
        if node.has_all_children() || !tree.provide(&mut simulator.room, self.step_count()) {
            return;
        }
        let history = &mut self.history;
        let mut place = Place { game, position, recent: *recent, history, tree, index };
        match self.knowledge.as_mut().filter(|_| simulator.techniques.ranks()) {
            Some(known) => place.add_ranked_children(simulator, known, &node, most, dice),
            None => place.add_all_children(simulator, &node, dice),
        }
    }

    fn key(&self) -> Key {
        Key::of(&self.here.0)
    }

    fn observe(&mut self, planes: &mut [f32], actions: &mut Vec<u32>) {
        let (position, Some(encoding)) = (&self.here.0, &self.encoding) else { return };
        encoding.observe(position, planes);
        list_steps(&self.game, position, &mut self.steps);
        encoding.actions(position, &self.steps, actions);
    }

    fn evaluate(&mut self, scale: f32) -> f32 {
        let score = self.knowledge.as_mut().map_or(0, |it| it.evaluate(&self.game, &self.here.0));
        squash(score as f32 / scale)
    }
}
