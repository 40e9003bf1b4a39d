//! Adding the result of a simulation to every node on its path.

use torneio_rules::{Dice, Outcome, Seat};

use super::{Leaf, Simulator, Visit, seen_by};
use crate::mcts::rave;
use crate::mcts::tree::{Proof, Tree};

impl Simulator {
    #[inline]
    pub(super) fn back_up(&mut self, tree: &Tree, leaf: Leaf, dice: &mut Dice) {
        let outcome = self.settle(tree, leaf, dice);
        if tree.layout.estimates.is_some() {
            let values = [Seat::First, Seat::Second].map(|seat| leaf.value_for(seat));
            for depth in (0..self.path.len()).rev() {
                self.record_estimate(tree, depth, 1, values[self.path[depth].chooser]);
            }
        } else {
            for visit in &self.path {
                tree.record(visit.node, 1, reward(outcome, visit));
            }
        }
        let Some(trace) = &mut self.trace else { return };
        // At each node, RAVE credits the children whose steps its mover played from there on.
        for [parent, child] in self.path.array_windows().rev() {
            trace.mark(child.chooser, child.step);
            let (children, played) =
                (tree.node(parent.node).children(), trace.words(child.chooser));
            rave::credit(tree, children, played, reward(outcome, child));
        }
    }

    /// Stores any proof that `leaf` brings, and returns the outcome that counts of wins take it for.
    #[inline]
    pub(super) fn settle(&self, tree: &Tree, leaf: Leaf, dice: &mut Dice) -> Outcome {
        match leaf {
            Leaf::Certain(outcome) if self.techniques.solver => {
                self.back_up_proof(tree, outcome);
                outcome
            }
            Leaf::Certain(outcome) | Leaf::Played(outcome) => outcome,
            // RAVE counts wins and losses, so an evaluation becomes a win with the probability that
            // it stands for.
            Leaf::Estimated(seat, value) => {
                Outcome::win_if(dice.below(1 << 16) as f32 / 32_768.0 - 1.0 < value, seat)
            }
        }
    }

    /// Marks the last node of the path as proven, and then each ancestor for as long as its
    /// children prove it (the MCTS-Solver).
    fn back_up_proof(&self, tree: &Tree, outcome: Outcome) {
        let leaf = self.last();
        tree.prove(leaf.node, Some(Proof::of(outcome, leaf.chooser)));
        for [parent, child] in self.path.array_windows().rev() {
            // Another thread may give the parent new children meanwhile, and it is then tried again.
            loop {
                let node = tree.node(parent.node);
                let (None, Some(proof)) = (node.proof(), tree.proof_from_children(&node)) else {
                    return;
                };
                let proof = Proof::of(proof.outcome(child.chooser), parent.chooser);
                if tree.prove_by_children(parent.node, &node, proof) {
                    break;
                }
            }
        }
    }

    /// Counts visits that were worth `value` each to the chooser of the node at `depth`. Under
    /// `minimax` or a program's own backup, the node also takes a value from its children, so they
    /// must have had their turn.
    #[inline(always)]
    pub(super) fn record_estimate(&mut self, tree: &Tree, depth: usize, visits: u32, value: f32) {
        let Visit { node, chooser, .. } = self.path[depth];
        let mover = self.path.get(depth + 1).map(|below| below.chooser);
        let minimax = mover
            .filter(|_| self.techniques.minimax.is_some())
            .and_then(|mover| Some(seen_by(chooser, mover, tree.best_estimate(node)?)));
        tree.record_estimate(node, visits, value, minimax.unwrap_or(value));
        if self.backup.is_some() {
            self.apply_own_backup(tree, depth);
        }
    }

    /// It is kept out of line, so that the built-in backups pay nothing for it.
    #[inline(never)]
    fn apply_own_backup(&mut self, tree: &Tree, depth: usize) {
        let (Some(rule), Some(below)) = (&self.backup, self.path.get(depth + 1)) else { return };
        let (Visit { node, chooser, .. }, mover) = (self.path[depth], below.chooser);
        let (view, children) = (&mut self.view, tree.node(node).children());
        view.look(tree, (node, chooser == mover), children, |it| it.visits > it.pending);
        view.settle();
        if !view.children.is_empty() {
            let value = rule.value(&view.parent, &view.children);
            assert!(!value.is_nan(), "the backup of `mcts` gave a value that is not a number");
            tree.set_minimax(node, seen_by(chooser, mover, 2.0 * value.clamp(0.0, 1.0) - 1.0));
        }
    }

    /// Finds the path's nodes again, where other simulations have moved them to new blocks. A node
    /// that has been pruned keeps its old index, where its results do no harm.
    #[inline]
    pub(super) fn relocate_path(&mut self, tree: &Tree) {
        let mut parent = self.path[0].node;
        for visit in &mut self.path[1..] {
            if !tree.node(parent).children().contains(&visit.node) {
                visit.node = tree.child(parent, visit.step).unwrap_or(visit.node);
            }
            parent = visit.node;
        }
    }
}

/// What `outcome` brings the chooser of a node: 2 for a win, 1 for a draw and 0 for a loss.
#[inline]
pub(super) fn reward(outcome: Outcome, visit: &Visit) -> u32 {
    (outcome.sign(visit.chooser) + 1) as u32
}
