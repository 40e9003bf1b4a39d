//! Showing a node and its children to the [parts](super::parts) of the search.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::parts::{Child, Parent};
use super::tree::{Column, Proof, Tree};

/// A node as a [`Parent`] with its [`Child`]ren. One is kept and refilled, so it allocates nothing.
#[derive(Debug)]
pub(super) struct View {
    pub parent: Parent,
    pub children: Vec<Child>,
    /// The index in the tree of each child.
    pub nodes: Vec<usize>,
}

impl View {
    pub fn new() -> View {
        let parent = Parent { visits: 1, mean: 0.5, evaluation: 0.5 };
        View { parent, children: Vec::new(), nodes: Vec::new() }
    }

    /// Looks at `parent`, and at those of its `children` that are `wanted`. `is_movers` says whether
    /// the parent was chosen by its own mover, and so has its results from that side.
    pub fn look(
        &mut self,
        tree: &Tree,
        (parent, is_movers): (usize, bool),
        children: Range<usize>,
        wanted: impl Fn(&Child) -> bool,
    ) {
        self.children.clear();
        self.nodes.clear();
        let mut visits = 1;
        for index in children {
            let child = child(tree, index);
            visits += child.visits;
            if wanted(&child) {
                self.children.push(child);
                self.nodes.push(index);
            }
        }
        let mean = mean_for_mover(tree, parent, is_movers);
        self.parent = Parent { visits, mean, evaluation: tree.get(Column::Evaluation, parent) };
    }

    /// Takes the virtual losses off.
    pub fn settle(&mut self) {
        for child in &mut self.children {
            self.parent.visits -= child.pending;
            *child = child.settled();
        }
    }

    /// Mixes each child's mean with its RAVE mean, as UCB does. `decay` is 1 / `rave_visits`.
    pub fn mix_rave(&mut self, tree: &Tree, decay: f32) {
        for (child, &index) in self.children.iter_mut().zip(&self.nodes) {
            let [shared, reward] = [Column::RaveVisits, Column::RaveReward]
                .map(|column| tree.column(column)[index].load(Relaxed) as f32);
            if shared > 0.0 && child.proof.is_none() {
                let own = child.visits as f32;
                let weight = shared / (own + shared + own * shared * decay);
                child.mean += weight * (reward / (2.0 * shared) - child.mean);
            }
        }
    }

    /// The index in the tree of the child that a part of the search has named.
    pub fn node(&self, chosen: usize) -> usize {
        let count = self.nodes.len();
        assert!(chosen < count, "a part of `mcts` chose the child {chosen}, of {count} children");
        self.nodes[chosen]
    }
}

/// The mean result of a node for its mover, from 0 to 1.
#[inline]
pub(super) fn mean_for_mover(tree: &Tree, index: usize, is_movers: bool) -> f32 {
    let average = tree.average(index).unwrap_or(0.0) as f32;
    0.5 + 0.5 * if is_movers { average } else { -average }
}

#[inline]
fn child(tree: &Tree, index: usize) -> Child {
    let node = tree.node(index);
    // Both counts are rounded alike, so nothing seems pending where a float cannot hold the visits.
    let pending = (tree.get(Column::Tries, index) - node.visits as f32) as u32;
    let visits = node.visits + pending;
    let mean = match node.proof() {
        Some(Proof::Loss) => 0.0,
        Some(Proof::Draw) => 0.5,
        Some(Proof::Win) => 1.0,
        None if node.visits == 0 => 0.5,
        None => tree.mean(index, &node),
    };
    let is_open = pending > 0 && node.proof().is_none();
    let mean = if is_open { mean * node.visits as f32 / visits as f32 } else { mean };
    let prior = tree.get(Column::Prior, index);
    Child { step: node.step(), prior, visits, mean, pending, proof: node.proof() }
}
