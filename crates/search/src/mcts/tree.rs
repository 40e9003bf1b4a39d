//! The arena in which the search tree lives.
//!
//! A node is an index, and a node's children are adjacent. The figures that selection reads for
//! every child lie in arrays of their own, so that it reads them four at a time.

use std::ops::Range;

use torneio_rules::Step;

use super::select::LANES;

/// The index of the root.
pub(super) const ROOT: usize = 0;

/// What is known for certain of a node, for the player who chose it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Proof {
    Loss = 1,
    Draw = 2,
    Win = 3,
}

/// The part of a node that is read only when the search passes through it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    pub visits: u32,
    /// The rewards of the player who chose this node, in halves.
    pub reward: u32,
    first_child: u32,
    pub step: Step,
    /// Bits 0 to 12: the number of children. Bit 13: they are all the legal steps.
    /// Bits 14 and 15: the proof, or zero.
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
        [None, Some(Proof::Loss), Some(Proof::Draw), Some(Proof::Win)]
            [usize::from(self.shape >> PROOF_SHIFT)]
    }
}

/// A mean that no exploration term makes up for.
const DECISIVE: f32 = 1e9;

#[derive(Debug)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    /// The mean reward. These arrays run at least `LANES` past the last node.
    pub mean: Vec<f32>,
    /// One over the root of the visits.
    pub spread: Vec<f32>,
    /// Simulations through the parent in which its mover played this step, then or later, and
    /// their rewards in halves. Empty without RAVE.
    pub rave_visits: Vec<i32>,
    pub rave_reward: Vec<i32>,
    rave: bool,
    most_nodes: usize,
}

impl Tree {
    /// The bytes that one node takes.
    pub const fn node_size(rave: bool) -> usize {
        size_of::<Node>() + 2 * size_of::<f32>() + if rave { 2 * size_of::<i32>() } else { 0 }
    }

    pub fn new(memory: u64, rave: bool) -> Tree {
        let most_nodes = (memory / Tree::node_size(rave) as u64).min(u32::MAX as u64 / 2) as usize;
        let (nodes, mean, spread, rave_visits, rave_reward) = Default::default();
        Tree { nodes, mean, spread, rave_visits, rave_reward, rave, most_nodes }
    }

    /// The bytes of the most nodes that the tree has had room for, which it never gives back.
    pub fn memory(&self) -> u64 {
        (self.mean.len() * Tree::node_size(self.rave)) as u64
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

    /// Gives `parent` the children `steps`, of which its present children are the first.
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
        // Without RAVE an unvisited child goes first. With it, such a child counts as half a
        // visit that drew, and so is judged by its RAVE results.
        let (mean, spread) = if self.rave { (0.5, 2f32.sqrt()) } else { (DECISIVE, 0.0) };
        self.mean[new.clone()].fill(mean);
        self.spread[new.clone()].fill(spread);
        if self.rave {
            self.rave_visits[new.clone()].fill(0);
            self.rave_reward[new].fill(0);
        }
    }

    /// Doubles the capacity when it runs out, up to the limit, but touches memory only a little
    /// ahead of its use.
    #[cold]
    fn enlarge(&mut self, needed: usize) {
        fn enlarge<T: Copy + Default>(array: &mut Vec<T>, len: usize, capacity: usize) {
            array.reserve_exact(capacity - array.len());
            array.resize(len, T::default());
        }
        let limit = self.most_nodes.max(needed) + LANES;
        let len = (needed + 4096).min(limit);
        let capacity = len.next_power_of_two().min(limit);
        self.nodes.reserve_exact(capacity - self.nodes.len());
        enlarge(&mut self.mean, len, capacity);
        enlarge(&mut self.spread, len, capacity);
        if self.rave {
            enlarge(&mut self.rave_visits, len, capacity);
            enlarge(&mut self.rave_reward, len, capacity);
        }
    }

    fn copy(&mut self, from: Range<usize>, to: usize) {
        self.nodes.copy_within(from.clone(), to);
        self.mean.copy_within(from.clone(), to);
        self.spread.copy_within(from.clone(), to);
        if self.rave {
            self.rave_visits.copy_within(from.clone(), to);
            self.rave_reward.copy_within(from, to);
        }
    }

    /// Counts a visit that brought the node's chooser `reward` halves.
    #[inline]
    pub fn record(&mut self, index: usize, reward: u32) {
        let node = &mut self.nodes[index];
        node.visits += 1;
        node.reward += reward;
        let visits = node.visits as i32 as f32;
        (self.mean[index], self.spread[index]) = match node.proof() {
            None => (node.reward as i32 as f32 / (2.0 * visits), 1.0 / visits.sqrt()),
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

    /// The child of `parent` that `step` leads to.
    pub fn child(&self, parent: usize, step: Step) -> Option<usize> {
        self.nodes[parent].children().find(|&child| self.nodes[child].step == step)
    }

    /// Makes `index` the root and frees every node outside its subtree, in place: the blocks of
    /// children that stay slide down in the order in which they lie.
    pub fn keep_subtree(&mut self, index: usize) {
        let mut blocks: Vec<Range<u32>> = Vec::new();
        let mut pending = vec![index];
        while let Some(parent) = pending.pop() {
            let children = self.nodes[parent].children();
            if !children.is_empty() {
                blocks.push(children.start as u32..children.end as u32);
                pending.extend(children.filter(|&child| !self.nodes[child].children().is_empty()));
            }
        }
        blocks.sort_unstable_by_key(|block| block.start);

        self.copy(index..index + 1, ROOT);
        let mut len = 1;
        let mut moved_to = Vec::with_capacity(blocks.len());
        for block in &blocks {
            self.copy(block.start as usize..block.end as usize, len);
            moved_to.push(len as u32);
            len += block.len();
        }
        self.nodes.truncate(len);
        for node in self.nodes.iter_mut().filter(|node| !node.children().is_empty()) {
            node.first_child = moved_to[blocks.partition_point(|b| b.start < node.first_child)];
        }
    }
}

const _: () = assert!(Tree::node_size(false) == 24 && Tree::node_size(true) == 32);
