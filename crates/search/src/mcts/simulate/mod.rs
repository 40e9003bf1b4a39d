//! One simulation: descend, add a node, roll out or evaluate, back up.

mod back_up;
mod enter;

use torneio_rules::{Dice, Game, GameState, History, Move, Outcome, Seat, Step, Trace};

use super::config::Techniques;
use super::errand::Errand;
use super::expand::Ranked;
use super::select::Selector;
use super::tree::{ROOT, Tree};
use crate::knowledge::{recent_steps, squash};
use crate::tree_search::step_lists::StepLists;
use crate::{Knowledge, Recent, Weighted};

/// A node on the way down, and who chose it.
#[derive(Clone, Copy, Debug)]
struct Visit {
    node: usize,
    chooser: Seat,
}

/// How a simulation ended.
#[derive(Clone, Copy, Debug)]
enum Leaf {
    /// The outcome under best play, which the tree did not know.
    Certain(Outcome),
    /// The outcome of a rollout, or of a proof that the tree has already.
    Played(Outcome),
    /// A value from -1 to 1, for a seat.
    Estimated(Seat, f32),
}

/// What a node offers a simulation that has reached it.
enum Next {
    Children,
    End(Leaf),
    /// Nothing: its position must be rolled out or evaluated.
    Unknown,
    /// Children, once an [`Errand`] has evaluated them.
    Later,
}

/// Grows a tree. The root counts as chosen by its own mover.
#[derive(Debug)]
pub(super) struct Simulator {
    pub tree: Tree,
    pub(super) techniques: Techniques,
    pub(super) history: History,
    /// That of the thread at work, if threads share the tree.
    pub(super) errand: Option<Errand>,
    selector: Selector,
    before_root: Recent,
    trace: Option<Trace>,
    path: Vec<Visit>,
    /// Room for the lists that expansion makes.
    pub(super) steps: Vec<Step>,
    pub(super) weighted: Vec<Weighted>,
    pub(super) ranked: Vec<Ranked>,
    pub(super) keys: Vec<u64>,
    pub(super) lists: StepLists,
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
            errand: None,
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

    /// Moves the root to `state`, which lies the moves `since` below the old root, if it does. The
    /// root gets its first children whatever the memory limit.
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
        // A root that was once a child has its proof for the player who chose it.
        self.tree.prove(ROOT, self.tree.proof_from_children(ROOT));
    }

    /// Returns false if the simulation waits for its errand to be run.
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
                None => self.enter_blindly(game, &position, visit.node, &mut dice),
            };
            match next {
                Next::Children => {}
                Next::End(leaf) => break leaf,
                Next::Unknown => break self.guess(game, knowledge, position, recent[0], &mut dice),
                Next::Later => return self.send_on_errand(),
            }
            let node = retraced.unwrap_or_else(|| {
                self.errand.iter_mut().for_each(Errand::forget);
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

    /// The child of `node` on the way to where a finished errand is wanted, if that is further on.
    #[inline]
    fn retrace(&mut self, node: usize) -> Option<usize> {
        let errand = self.errand.as_mut()?;
        let child = self.tree.child(node, *errand.way.get(self.path.len() - 1)?);
        if child.is_none() {
            errand.forget();
        }
        child
    }

    /// Notes the way down, and makes it look worse to other threads until it is next visited.
    fn send_on_errand(&mut self) -> bool {
        for &Visit { node, .. } in &self.path[1..] {
            self.errand.iter_mut().for_each(|errand| errand.way.push(self.tree.nodes[node].step));
            self.tree.mean[node] -= 0.5 * self.tree.spread[node] * self.tree.spread[node];
        }
        false
    }

    #[inline]
    fn guess<G: Game>(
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
}
