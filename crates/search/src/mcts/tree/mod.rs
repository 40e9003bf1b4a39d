//! The search tree, which lives in a few flat arrays.
//!
//! A node is an index into those arrays, and a node's children have consecutive indices. The
//! statistics that selection reads for every child lie in arrays of their own, so that it can load
//! those of several children at once.
//!
//! A node's statistics are from the view of its *chooser*: the player who took the step into it.

mod rave;
mod reshape;

use std::ops::Range;

use torneio_rules::{Outcome, Seat, Step};

use super::argmax::LANES;
use super::config::Techniques;
use crate::hardware::pages::{prefer_huge_pages, prefetch};

/// The index of the root.
pub(super) const ROOT: usize = 0;

/// What is known for certain of a node, for the player who chose it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Proof {
    Loss = 1,
    Draw = 2,
    Win = 3,
}

impl Proof {
    pub fn of(outcome: Outcome, chooser: Seat) -> Proof {
        [Proof::Loss, Proof::Draw, Proof::Win][(outcome.sign(chooser) + 1) as usize]
    }

    pub fn outcome(self, chooser: Seat) -> Outcome {
        Outcome::by_lead(chooser, self as i32 - Proof::Draw as i32)
    }
}

/// The part of a node that is read only when the search passes through it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    pub visits: u32,
    /// The sum of the chooser's rewards, where a win is 2, a draw 1 and a loss 0. It is unused
    /// under `eval`.
    pub reward: u32,
    first_child: u32,
    pub step: Step,
    /// Bits 0 to 12 hold the number of children. Bit 13 is set if the children include a best step
    /// for certain, so that no more will be added. Bits 14 and 15 hold the [`Proof`], or zero.
    shape: u16,
}

const WIDTH: u16 = (1 << 13) - 1;
const COMPLETE: u16 = 1 << 13;
const PROOF_SHIFT: u16 = 14;

impl Node {
    #[inline]
    pub fn children(&self) -> Range<usize> {
        let first = self.first_child as usize;
        first..first + usize::from(self.shape & WIDTH)
    }

    #[inline]
    pub fn has_all_children(&self) -> bool {
        self.shape & COMPLETE != 0
    }

    #[inline]
    pub fn proof(&self) -> Option<Proof> {
        match self.shape >> PROOF_SHIFT {
            0 => None,
            1 => Some(Proof::Loss),
            2 => Some(Proof::Draw),
            _ => Some(Proof::Win),
        }
    }
}

/// What evaluations say of a node, from -1 to 1, for the player who chose it.
#[derive(Clone, Copy, Debug, Default)]
struct Estimate {
    average: f32,
    minimax: f32,
}

/// With priors, a child's RAVE statistics start at this many draws, so that one lucky result does
/// not outweigh its prior.
const RAVE_PRIOR_VISITS: i32 = 8;

/// A mean so large that no exploration term can outweigh it. It marks a child that must be
/// selected, and its negative marks one that must not.
const DECISIVE: f32 = 1e9;

#[derive(Debug, Default)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    /// The mean reward, from 0 to 1. This and the following arrays run at least `LANES` past the
    /// last node, so that a whole group can always be loaded.
    pub mean: Vec<f32>,
    /// 1 / √visits, by which the exploration term is multiplied.
    pub spread: Vec<f32>,
    /// The simulations through the parent in which the chooser played this node's step, then or
    /// later. The three RAVE arrays are empty if RAVE is off.
    pub rave_visits: Vec<i32>,
    /// The sum of the rewards of those simulations, counted as in [`Node::reward`].
    pub rave_reward: Vec<i32>,
    /// A copy of each node's step, packed so that several can be loaded at once.
    rave_step: Vec<u16>,
    /// The step's chance of being the best. Empty without `priors`.
    pub prior: Vec<f32>,
    /// Empty without `eval`.
    estimates: Vec<Estimate>,
    rave: bool,
    priors: bool,
    eval: bool,
    minimax_weight: f32,
    node_size: usize,
    most_nodes: usize,
}

impl Tree {
    pub fn new(memory: u64, techniques: &Techniques) -> Tree {
        let Techniques { rave, priors, eval, minimax, .. } = *techniques;
        let [rave, priors, eval] = [rave.is_some(), priors.is_some(), eval.is_some()];
        let node_size = size_of::<(Node, [f32; 2])>()
            + usize::from(rave) * (size_of::<[i32; 2]>() + size_of::<u16>())
            + usize::from(priors) * size_of::<f32>()
            + usize::from(eval) * size_of::<Estimate>();
        Tree {
            rave,
            priors,
            eval,
            minimax_weight: minimax.unwrap_or(0.0),
            node_size,
            most_nodes: (memory / node_size as u64).min(u32::MAX as u64 / 2) as usize,
            ..Tree::default()
        }
    }

    /// The bytes that the tree has touched. It never gives memory back.
    pub fn memory(&self) -> u64 {
        (self.mean.len() * self.node_size) as u64
    }

    /// Leaves only a root that has never been visited.
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.append(&[Step(0)]);
    }

    #[inline]
    pub fn has_room_for(&self, nodes: usize) -> bool {
        self.nodes.len() + nodes <= self.most_nodes
    }

    /// Gives `parent` the children `steps`, which must begin with the steps of its present
    /// children. Those are copied to the new block with their statistics, and the old block is left
    /// unused.
    #[inline]
    pub fn set_children(&mut self, parent: usize, steps: &[Step], complete: bool) {
        assert!(steps.len() <= usize::from(WIDTH), "a position has more than {WIDTH} steps");
        let first = self.nodes.len();
        self.append(steps);
        let old = self.nodes[parent].children();
        if !old.is_empty() {
            self.copy(old, first);
        }
        let node = &mut self.nodes[parent];
        node.first_child = first as u32;
        node.shape = node.shape & !WIDTH | steps.len() as u16 | if complete { COMPLETE } else { 0 };
    }

    #[inline]
    fn append(&mut self, steps: &[Step]) {
        let new = self.nodes.len()..self.nodes.len() + steps.len();
        if new.end + LANES > self.mean.len() {
            self.enlarge(new.end);
        }
        self.nodes.extend(steps.iter().map(|&step| Node { step, ..Node::default() }));
        // Without RAVE an unvisited child is selected before all others. With RAVE it counts as
        // half a visit that ended in a draw, so that its RAVE results decide.
        let (mean, spread) = if self.rave { (0.5, 2f32.sqrt()) } else { (DECISIVE, 0.0) };
        self.mean[new.clone()].fill(mean);
        self.spread[new.clone()].fill(spread);
        if self.rave {
            let visits = if self.priors { RAVE_PRIOR_VISITS } else { 0 };
            self.rave_visits[new.clone()].fill(visits);
            self.rave_reward[new.clone()].fill(visits);
            self.rave_step[new].iter_mut().zip(steps).for_each(|(copy, step)| *copy = step.0);
        }
    }

    /// Makes room for `needed` nodes. The capacity doubles, up to the memory limit, but memory is
    /// touched only a little ahead of its use.
    #[cold]
    fn enlarge(&mut self, needed: usize) {
        fn reserve<T>(array: &mut Vec<T>, capacity: usize) {
            if array.capacity() < capacity {
                array.reserve_exact(capacity - array.len());
                prefer_huge_pages(array);
            }
        }
        fn enlarge<T: Copy + Default>(array: &mut Vec<T>, len: usize, capacity: usize) {
            reserve(array, capacity);
            array.resize(len, T::default());
        }
        let limit = self.most_nodes.max(needed) + LANES;
        let len = (needed + 4096).min(limit);
        let capacity = len.next_power_of_two().min(limit);
        reserve(&mut self.nodes, capacity);
        enlarge(&mut self.mean, len, capacity);
        enlarge(&mut self.spread, len, capacity);
        if self.rave {
            enlarge(&mut self.rave_visits, len, capacity);
            enlarge(&mut self.rave_reward, len, capacity);
            enlarge(&mut self.rave_step, len, capacity);
        }
        if self.priors {
            enlarge(&mut self.prior, len, capacity);
        }
        if self.eval {
            enlarge(&mut self.estimates, len, capacity);
        }
    }

    fn copy(&mut self, from: Range<usize>, to: usize) {
        self.nodes.copy_within(from.clone(), to);
        self.mean.copy_within(from.clone(), to);
        self.spread.copy_within(from.clone(), to);
        if self.rave {
            self.rave_visits.copy_within(from.clone(), to);
            self.rave_reward.copy_within(from.clone(), to);
            self.rave_step.copy_within(from.clone(), to);
        }
        if self.priors {
            self.prior.copy_within(from.clone(), to);
        }
        if self.eval {
            self.estimates.copy_within(from, to);
        }
    }

    /// Counts a visit that brought the node's chooser `reward`: 2 for a win, 1 for a draw.
    #[inline]
    pub fn record(&mut self, index: usize, reward: u32) {
        let node = &mut self.nodes[index];
        node.visits += 1;
        node.reward += reward;
        let mean = node.reward as i32 as f32 / (2.0 * node.visits as i32 as f32);
        self.update_scores(index, mean);
    }

    /// Counts a visit that was worth `value` to the node's chooser, and sets its minimax value.
    #[inline]
    pub fn record_estimate(&mut self, index: usize, value: f32, minimax: f32) {
        self.add_estimates(index, 1, Estimate { average: value, minimax });
    }

    #[inline]
    fn add_estimates(&mut self, index: usize, visits: u32, new: Estimate) {
        let (node, estimate) = (&mut self.nodes[index], &mut self.estimates[index]);
        let old = if node.visits == 0 { new.average } else { estimate.average };
        node.visits += visits;
        let average = old + (new.average - old) * (visits as f32 / node.visits as f32);
        *estimate = Estimate { average, ..new };
        self.update_scores(
            index,
            0.5 + 0.5 * (average + self.minimax_weight * (new.minimax - average)),
        );
    }

    /// The mean result of a node that has been visited, from -1 to 1, for its chooser.
    pub fn value(&self, index: usize) -> Option<f64> {
        let Node { visits, reward, .. } = self.nodes[index];
        (visits > 0).then(|| match self.eval {
            true => self.estimates[index].average.into(),
            false => f64::from(reward) / f64::from(visits) - 1.0,
        })
    }

    /// The best minimax value among the visited children of `parent`, for its mover.
    #[inline]
    pub fn best_estimate(&self, parent: usize) -> Option<f32> {
        let children = self.nodes[parent].children();
        let seen = self.nodes[children.clone()].iter().zip(&self.estimates[children]);
        let values = seen.filter(|(node, _)| node.visits > 0).map(|(_, estimate)| estimate.minimax);
        values.reduce(|best, value| if value > best { value } else { best })
    }

    /// Sets the mean and the spread that selection reads. A proof overrides `mean`.
    #[inline]
    fn update_scores(&mut self, index: usize, mean: f32) {
        let node = &self.nodes[index];
        let visits = node.visits as i32 as f32;
        (self.mean[index], self.spread[index]) = match node.proof() {
            None => (mean, 1.0 / visits.sqrt()),
            Some(Proof::Draw) => (0.5, 1.0 / visits.sqrt()),
            Some(Proof::Win) => (DECISIVE, 0.0),
            Some(Proof::Loss) => (-DECISIVE, 0.0),
        };
    }

    /// Marks a node as proven. Selection sees it after the next [`Tree::record`].
    pub fn prove(&mut self, index: usize, proof: Option<Proof>) {
        let shape = &mut self.nodes[index].shape;
        *shape = *shape & (WIDTH | COMPLETE) | proof.map_or(0, |proof| proof as u16) << PROOF_SHIFT;
    }

    /// What the children of `node` prove for its mover. One winning child proves a win, but a draw
    /// or a loss needs all the children, each of them proven.
    pub fn proof_from_children(&self, node: usize) -> Option<Proof> {
        let parent = &self.nodes[node];
        let proofs = || self.nodes[parent.children()].iter().map(Node::proof);
        let settled = parent.has_all_children() && proofs().all(|proof| proof.is_some());
        proofs().max().flatten().filter(|&best| best == Proof::Win || settled)
    }

    #[inline]
    pub fn are_all_lost(&self, children: Range<usize>) -> bool {
        self.nodes[children].iter().all(|child| child.proof() == Some(Proof::Loss))
    }

    /// Starts loading the children's nodes into the cache, so that the wait for the selected one
    /// overlaps the wait for their scores.
    #[inline]
    pub fn prefetch(&self, children: Range<usize>) {
        if let [first, .., last] = &self.nodes[children] {
            prefetch(first);
            prefetch(last);
        }
    }

    /// The child of `parent` that `step` leads to.
    pub fn child(&self, parent: usize, step: Step) -> Option<usize> {
        self.nodes[parent].children().find(|&child| self.nodes[child].step == step)
    }
}

const _: () = assert!(size_of::<Node>() == 16);
