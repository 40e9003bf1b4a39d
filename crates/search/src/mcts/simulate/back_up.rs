//! Carrying a simulation's result back up its path.

use torneio_rules::{Dice, Outcome, Seat};

use super::super::tree::Proof;
use super::{Leaf, Simulator, Visit};

impl Simulator {
    #[inline]
    pub(super) fn back_up(&mut self, leaf: Leaf, dice: &mut Dice) {
        let outcome = match leaf {
            Leaf::Certain(outcome) if self.techniques.solver => {
                self.back_up_proof(outcome);
                outcome
            }
            Leaf::Certain(outcome) | Leaf::Played(outcome) => outcome,
            // RAVE counts whole games, so it gets one that is won as often as the value says.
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

    /// Counts a visit that was worth `value` to `seat`, from the leaf up.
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

    /// Proves the last node of the path, and as many above it as follow.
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

    /// Credits each child of each node on the path whose step its chooser played from there on.
    fn back_up_rave(&mut self, outcome: Outcome) {
        let Some(trace) = &mut self.trace else { return };
        for pair in self.path.windows(2).rev() {
            let Visit { node, chooser } = pair[1];
            trace.mark(chooser, self.tree.nodes[node].step);
            self.tree.credit(pair[0].node, trace.words(chooser), outcome.sign(chooser) + 1);
        }
    }
}
