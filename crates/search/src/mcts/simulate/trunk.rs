//! How threads keep out of each other's way near the root.
//!
//! Every simulation passes through the root and a few nodes below it. If each wrote its result there,
//! the threads would spend their time taking those cache lines from each other. But one more result
//! hardly changes a node that has thousands. So a thread keeps the top of its path, its *trunk*, for
//! several simulations, and sums their results in private. It writes them to a node, and selects
//! there afresh, once they come to a set share of that node's visits.

use torneio_rules::Dice;

use super::back_up::reward;
use super::{Leaf, Simulator};
use crate::mcts::rave::{self, Credits};
use crate::mcts::tree::Tree;

/// All the threads together hold back at most one in this many of a node's visits.
const SHARE: u32 = 4;

/// The most results that a thread holds back at one node.
const MOST_HELD: u32 = 64;

/// The results that a thread holds back for one node of its path.
#[derive(Debug, Default)]
struct Held {
    visits: u32,
    reward: u32,
    /// The sum of their values for the node's chooser, in a tree that keeps estimates.
    value: f32,
    /// RAVE's results for the node's children.
    credits: Credits,
}

#[derive(Debug)]
pub(super) struct Trunk {
    /// The visits that a node needs for each result that a thread holds back.
    visits_per_result: u32,
    /// The nodes of the path, from the root on, that the next simulation begins with.
    len: usize,
    /// By depth.
    held: Vec<Held>,
}

impl Trunk {
    /// A root policy counts on choosing every simulation's first step, and so allows no trunk.
    pub fn new(threads: u32, is_allowed: bool) -> Trunk {
        let visits_per_result = if is_allowed { SHARE * threads } else { u32::MAX };
        Trunk { visits_per_result, len: 0, held: Vec::new() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }
}

impl Simulator {
    /// Backs a result up in a tree that threads share. With an empty trunk, it does what
    /// [`Simulator::back_up`] does.
    pub(super) fn back_up_to_trunk(&mut self, tree: &Tree, leaf: Leaf, dice: &mut Dice) {
        self.relocate_path(tree);
        let outcome = self.settle(tree, leaf, dice);
        let (Trunk { visits_per_result, held, .. }, path) = (&mut self.trunk, &self.path);
        held.resize_with(held.len().max(path.len()), Held::default);
        for (held, visit) in held.iter_mut().zip(path) {
            held.visits += 1;
            held.reward += reward(outcome, visit);
            held.value += leaf.value_for(visit.chooser);
        }
        let stays = path[..path.len() - 1].iter().zip(&*held).take_while(|(visit, held)| {
            let node = tree.node(visit.node);
            let has_room = u64::from(held.visits + 1) * u64::from(*visits_per_result)
                <= u64::from(node.visits);
            has_room && held.visits < MOST_HELD && node.proof().is_none()
        });
        let len = stays.count();
        if let Some(trace) = &mut self.trace {
            for (depth, [parent, child]) in path.array_windows().enumerate().rev() {
                trace.mark(child.chooser, child.step);
                let children = tree.node(parent.node).children();
                let (played, reward) = (trace.words(child.chooser), reward(outcome, child));
                match depth < len {
                    true => held[depth].credits.credit(tree, children, played, reward),
                    false => rave::credit(tree, children, played, reward),
                }
            }
        }
        self.trunk.len = self.path.len();
        self.cut_trunk(tree, len);
    }

    /// Writes to the tree all that is held back for the trunk's nodes from depth `len` on.
    pub fn cut_trunk(&mut self, tree: &Tree, len: usize) {
        for depth in (len..self.trunk.len).rev() {
            let held = &mut self.trunk.held[depth];
            let (visits, reward, value) = (held.visits, held.reward, held.value);
            (held.visits, held.reward, held.value) = (0, 0, 0.0);
            held.credits.flush(tree);
            match tree.layout.estimates {
                Some(_) => self.record_estimate(tree, depth, visits, value / visits as f32),
                None => tree.record(self.path[depth].node, visits, reward),
            }
        }
        self.trunk.len = len;
    }
}
