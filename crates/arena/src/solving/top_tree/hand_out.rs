//! Choosing the leaves of the top tree that workers should have next.

use std::collections::HashSet;

use super::{Node, TopTree};
use crate::solving::finding::Finding;

/// A leaf, for a worker.
pub(in crate::solving) struct Subproblem {
    pub question: Finding,
    pub hints: Vec<Finding>,
}

impl TopTree<'_> {
    /// Hands out up to `count` leaves: those whose answers are likeliest to be needed.
    pub fn next_subproblems(&mut self, count: usize) -> Vec<Subproblem> {
        if count == 0 {
            return Vec::new();
        }
        let mut leaves = Vec::new();
        self.pass += 1;
        for goal in self.goals.clone() {
            if self.holds(goal).is_none() {
                self.weigh(goal, 0.5, 1.0, &mut leaves);
            }
        }
        leaves.sort_by(|one, other| other.0.total_cmp(&one.0));
        let mut out: HashSet<usize> = self.running.values().copied().collect();
        let hand_out = |(_, index): (f64, usize)| {
            let Node { question, parent, least, .. } = self.nodes[index];
            if !out.insert(question) {
                return None;
            }
            let hints =
                parent.map(|parent| self.questions[self.nodes[parent].question].hints.clone());
            let open = Finding::open(self.game, &*self.state(index), least);
            self.running.insert(open.name(), question);
            Some(Subproblem { question: open, hints: hints.unwrap_or_default() })
        };
        leaves.into_iter().filter_map(hand_out).take(count).collect()
    }

    /// Lists the leaves below an open node, each with the chance that a search on one thread would
    /// come to it. That chance is `needed` for the node itself, and `prior` is the chance that its
    /// mover succeeds. Returns the same chance in the light of the children that have been refuted.
    fn weigh(
        &mut self,
        index: usize,
        prior: f64,
        needed: f64,
        leaves: &mut Vec<(f64, usize)>,
    ) -> f64 {
        /// The chance that a mover who can succeed does not with any of the first so many moves.
        fn tail(tried: usize) -> f64 {
            (tried as f64 + 1.0).powf(-1.5)
        }
        if self.revisits(index) {
            return self.nodes[index].chance;
        }
        let Some(count) = self.nodes[index].children.as_ref().map(Vec::len) else {
            leaves.push((needed, index));
            self.nodes[index].chance = prior;
            return prior;
        };
        let (open, mut all_fail) = (self.open_children(index).0, 1.0);
        for (tried, &child) in (count - open.len()..).zip(&open) {
            let success =
                prior * (tail(tried) - tail(tried + 1)) / (1.0 - prior + prior * tail(tried));
            let turns = self.nodes[child].mover != self.nodes[index].mover;
            let for_other = |chance: f64| if turns { 1.0 - chance } else { chance };
            all_fail *=
                1.0 - for_other(self.weigh(child, for_other(success), needed * all_fail, leaves));
        }
        self.nodes[index].chance = 1.0 - all_fail;
        1.0 - all_fail
    }
}
