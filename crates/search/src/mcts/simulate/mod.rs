//! One simulation: select a path, expand its last node, roll out or evaluate, and back up the
//! result.

mod expand;
mod shared_tree;

use torneio_rules::{Dice, Game, GameState, History, Move, Outcome, Seat, Step, Trace};

use super::config::Techniques;
use super::select::Selector;
use super::tree::{Proof, ROOT, Tree};
use crate::knowledge::{recent_steps, squash};
use crate::tree_search::step_lists::StepLists;
use crate::{Knowledge, Recent, Weighted};
use expand::Ranked;
use shared_tree::DeferredExpansion;
pub(super) use shared_tree::simulate_together;

/// A node on the way down, and who chose it.
#[derive(Clone, Copy, Debug)]
struct Visit {
    node: usize,
    chooser: Seat,
}

/// How a simulation ended.
#[derive(Clone, Copy, Debug)]
enum Leaf {
    /// The outcome under best play, which the tree has yet to record as a proof.
    Certain(Outcome),
    /// The outcome of a rollout, or of a proof that the tree has already.
    Played(Outcome),
    /// A value from -1 to 1, for a seat.
    Estimated(Seat, f32),
}

/// What a simulation does after it has entered a node.
enum Next {
    /// It selects one of the children.
    Children,
    /// It ends here, with this result.
    End(Leaf),
    /// It ends here, and the position must be rolled out or evaluated.
    Unknown,
    /// It pauses until a [`DeferredExpansion`] has evaluated the children.
    Deferred,
}

/// A tree, and the working memory for growing it. The root counts as chosen by its own mover.
#[derive(Debug)]
pub(super) struct Simulator {
    pub tree: Tree,
    techniques: Techniques,
    history: History,
    /// When threads share the tree, the deferred expansion of the thread that holds the lock.
    deferred: Option<DeferredExpansion>,
    selector: Selector,
    /// The last two steps before the root.
    before_root: Recent,
    /// The steps of the current simulation, under RAVE.
    trace: Option<Trace>,
    path: Vec<Visit>,
    /// This and the next four are scratch space for expansion, kept so that it allocates nothing.
    steps: Vec<Step>,
    weighted: Vec<Weighted>,
    ranked: Vec<Ranked>,
    keys: Vec<u64>,
    lists: StepLists,
    /// A copy of `history` for the knowledge's rollouts, so that they cannot spoil the real one.
    rollout_history: History,
}

impl Simulator {
    pub fn new(techniques: Techniques, memory: u64) -> Simulator {
        Simulator {
            tree: Tree::new(memory, &techniques),
            selector: Selector::new(&techniques),
            techniques,
            history: History::default(),
            deferred: None,
            before_root: [None; 2],
            trace: None,
            path: Vec::new(),
            steps: Vec::new(),
            weighted: Vec::new(),
            ranked: Vec::new(),
            keys: Vec::new(),
            lists: StepLists::default(),
            rollout_history: History::default(),
        }
    }

    /// Starts the search of a move. If `since` leads from the old root to `state`, the subtree
    /// there is kept. The root gets its first children whatever the memory limit.
    pub fn begin<G: Game>(
        &mut self,
        state: &GameState<G>,
        since: Option<&[Move]>,
        knowledge: Option<&mut impl Knowledge<G>>,
        dice: &mut Dice,
    ) {
        self.tree.advance(since);
        let (game, root) = (state.game(), state.position());
        self.history.clone_from(state.history());
        self.before_root = recent_steps(state);
        if self.techniques.rave.is_some() && self.trace.is_none() {
            self.trace = Some(Trace::new(game.step_limit()));
        }
        match knowledge.filter(|_| self.techniques.ranks()) {
            _ if self.tree.nodes[ROOT].has_all_children() => {}
            Some(known) => {
                let (place, wanted) = ((root, self.before_root), self.techniques.root_width());
                self.add_ranked_children((game, known), place, ROOT, wanted, dice);
            }
            None => self.add_all_children(game, root, ROOT, dice),
        }
        // A root that was once a child holds a proof for the player who chose it, who may not be
        // its mover. So its proof is worked out afresh.
        self.tree.prove(ROOT, self.tree.proof_from_children(ROOT));
    }

    /// Runs one simulation. Returns false if it was paused for a [`DeferredExpansion`], which
    /// happens only on a shared tree.
    #[inline]
    pub fn simulate<G: Game>(
        &mut self,
        game: &G,
        mut knowledge: Option<&mut impl Knowledge<G>>,
        root: &G::Position,
        mut dice: Dice,
    ) -> bool {
        let (mut position, mut recent) = (*root, self.before_root);
        let mut visit = Visit { node: ROOT, chooser: game.mover(root) };
        self.path.clear();
        if let Some(trace) = &mut self.trace {
            trace.clear();
        }
        let leaf = loop {
            self.path.push(visit);
            if let Some(proof) = self.tree.nodes[visit.node].proof() {
                break Leaf::Played(proof.outcome(visit.chooser));
            }
            if let Some(outcome) = game.outcome(&position) {
                break Leaf::Certain(outcome);
            }
            let retraced = self.retrace(visit.node);
            let next = match &mut knowledge {
                _ if retraced.is_some() => Next::Children,
                Some(known) => {
                    self.enter((game, *known), (&position, recent), visit.node, &mut dice)
                }
                None => self.enter_at_random(game, &position, visit.node, &mut dice),
            };
            match next {
                Next::Children => {}
                Next::End(leaf) => break leaf,
                Next::Unknown => {
                    break self.evaluate_leaf(game, knowledge, position, recent[0], &mut dice);
                }
                Next::Deferred => return self.defer_expansion(),
            }
            let node = retraced.unwrap_or_else(|| {
                self.deferred.iter_mut().for_each(DeferredExpansion::clear);
                let parent = &self.tree.nodes[visit.node];
                self.tree.prefetch(parent.children());
                self.selector.select(&self.tree, parent.children(), parent.visits)
            });
            let step = self.tree.nodes[node].step;
            (visit, recent) =
                (Visit { node, chooser: game.mover(&position) }, [Some(step), recent[0]]);
            game.play(&mut position, step, &mut self.history);
        };
        self.back_up(leaf, &mut dice);
        true
    }

    /// The value of a position that the tree knows nothing about, from a rollout or an evaluation.
    #[inline]
    fn evaluate_leaf<G: Game>(
        &mut self,
        game: &G,
        knowledge: Option<&mut impl Knowledge<G>>,
        position: G::Position,
        last: Option<Step>,
        dice: &mut Dice,
    ) -> Leaf {
        let (history, trace) = (&mut self.history, self.trace.as_mut());
        match (knowledge, self.techniques.eval) {
            (None, _) => Leaf::Played(game.rollout(position, history, dice, trace)),
            (Some(known), None) => {
                self.rollout_history.clone_from(history);
                let history = &mut self.rollout_history;
                Leaf::Played(known.rollout(game, position, last, history, dice, trace))
            }
            (Some(known), Some(scale)) => {
                let value = squash(known.evaluate(game, &position) as f32 / scale);
                Leaf::Estimated(game.mover(&position), value)
            }
        }
    }

    /// Adds the result of a simulation to every node on its path.
    #[inline]
    fn back_up(&mut self, leaf: Leaf, dice: &mut Dice) {
        let outcome = match leaf {
            Leaf::Certain(outcome) if self.techniques.solver => {
                self.back_up_proof(outcome);
                outcome
            }
            Leaf::Certain(outcome) | Leaf::Played(outcome) => outcome,
            // RAVE counts wins and losses, so an evaluation becomes a win with the probability that
            // it stands for.
            Leaf::Estimated(seat, value) => {
                Outcome::win_if(dice.below(1 << 16) as f32 / 32_768.0 - 1.0 < value, seat)
            }
        };
        match (leaf, self.techniques.eval) {
            (Leaf::Estimated(seat, value), _) => self.back_up_estimate(seat, value),
            (_, Some(_)) => self.back_up_estimate(Seat::First, outcome.sign(Seat::First) as f32),
            (_, None) => self.path.iter().for_each(|visit| {
                self.tree.record(visit.node, (outcome.sign(visit.chooser) + 1) as u32);
            }),
        }
        if self.trace.is_some() {
            self.back_up_rave(outcome);
        }
    }

    /// Counts a visit that was worth `value` to `seat`, from the leaf up. Under `minimax`, each
    /// node's minimax value becomes the best of its children's.
    fn back_up_estimate(&mut self, seat: Seat, value: f32) {
        let seen_by =
            |one: Seat, other: Seat, value: f32| if one == other { value } else { -value };
        let mut below = None;
        for &Visit { node, chooser } in self.path.iter().rev() {
            let own = seen_by(chooser, seat, value);
            let minimax = below
                .filter(|_| self.techniques.minimax.is_some())
                .and_then(|mover| Some(seen_by(chooser, mover, self.tree.best_estimate(node)?)));
            self.tree.record_estimate(node, own, minimax.unwrap_or(own));
            below = Some(chooser);
        }
    }

    /// Marks the last node of the path as proven, and then each ancestor for as long as its
    /// children prove it (the MCTS-Solver).
    fn back_up_proof(&mut self, mut outcome: Outcome) {
        for depth in (0..self.path.len()).rev() {
            let Visit { node, chooser } = self.path[depth];
            if let Some(below) = self.path.get(depth + 1) {
                let Some(proof) = self.tree.proof_from_children(node) else { return };
                outcome = proof.outcome(below.chooser);
            }
            self.tree.prove(node, Some(Proof::of(outcome, chooser)));
        }
    }

    /// At each node on the path, credits the children whose steps that node's mover played from
    /// there on.
    fn back_up_rave(&mut self, outcome: Outcome) {
        let Some(trace) = &mut self.trace else { return };
        for pair in self.path.windows(2).rev() {
            let Visit { node, chooser } = pair[1];
            trace.mark(chooser, self.tree.nodes[node].step);
            self.tree.credit(pair[0].node, trace.words(chooser), outcome.sign(chooser) + 1);
        }
    }
}
