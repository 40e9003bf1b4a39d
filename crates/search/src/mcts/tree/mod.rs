//! The search tree, which lives in a few flat arrays that threads share without a lock.
//!
//! A node is an index into those arrays, and a node's children have consecutive indices: a *block*.
//! The statistics that selection reads for every child lie in [columns](Column) of their own, so
//! that it can load those of several children at once. A node's statistics are from the view of its
//! *chooser*: the player who took the step into it.
//!
//! Three rules make it safe to share:
//!
//! - During a search no index is used twice, and the step at an index never changes. So a thread
//!   that holds an old index still knows which position it stands for.
//! - A block is filled in private, and then published by one compare-and-swap on its parent. To add
//!   or drop children, a thread publishes a new block with copies of those that stay. A visit that
//!   reaches the old block meanwhile is lost, which costs only its work.
//! - A proof from a node's children is stored only if the node still has those children, and a
//!   proven node keeps its children. So a proven node always has the child that proves it.
//!
//! Counts are exact. The columns are only hints for selection, and a race may leave one a visit
//! behind until the node's next visit.

mod arena;
mod node;
mod reshape;
mod statistics;

use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

pub use node::Proof;
pub(crate) use node::{MOST_CHILDREN, Node};
use torneio_rules::Step;

use crate::hardware::shared::{AtomicU32, AtomicU64, CACHE_LINE, prefetch};
use arena::Arena;

/// The index of the root.
pub(crate) const ROOT: usize = 0;

/// The most children whose entries are loaded at once. Every column runs this far past its last
/// node, so that a whole group can always be loaded.
pub(crate) const LANES: usize = 8;

/// An array with 32 bits for each node. A tree has only those that its search needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Column {
    /// The mean reward from 0 to 1, lowered by any virtual losses.
    Mean,
    /// 1 / √visits, by which UCB multiplies its exploration term.
    Spread,
    /// The visits, with those that are still on their way, as a float.
    Tries,
    /// The node's own value from 0 to 1 for its mover, from the simulation that ended there.
    Evaluation,
    /// The step's chance of being the best.
    Prior,
    /// Where the logits of the node's steps lie, or zero if the network has not seen the node.
    Policy,
    /// The simulations through the parent in which the chooser played this step, then or later.
    RaveVisits,
    /// The sum of their rewards, counted as in [`Node::reward`].
    RaveReward,
    /// A copy of the node's step, so that several can be loaded at once.
    RaveStep,
}

const COLUMNS: usize = Column::RaveStep as usize + 1;

/// What a tree keeps for each node, and who writes to it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Layout {
    /// [`Column::Spread`], for selection by UCB.
    pub ucb: bool,
    /// [`Column::Tries`] and [`Column::Evaluation`], for every other rule.
    pub tries: bool,
    pub priors: bool,
    pub rave: bool,
    /// A network's logits.
    pub logits: bool,
    /// Results as real numbers, and not only as wins, draws and losses. It holds the weight of a
    /// node's minimax value against its average.
    pub estimates: Option<f32>,
    /// Whether several threads grow the tree. If not, it spares itself the locked instructions.
    pub is_shared: bool,
}

impl Layout {
    /// Whether the tree has each [`Column`].
    fn columns(&self) -> [bool; COLUMNS] {
        let &Layout { ucb, tries, priors, rave, logits, .. } = self;
        [true, ucb, tries, tries, priors, logits, rave, rave, rave]
    }

    /// The bytes of a node.
    pub fn node_size(&self) -> usize {
        let columns = self.columns().into_iter().filter(|&has| has).count();
        16 + 4 * columns + 8 * usize::from(self.estimates.is_some())
    }

    /// The places that a block of `len` children takes. RAVE rewrites whole groups, so where threads
    /// share the tree a group must not reach into another thread's block.
    #[inline]
    fn places(&self, len: usize) -> usize {
        if self.is_shared && self.rave { len.next_multiple_of(LANES) } else { len }
    }
}

/// The free places that one thread has taken for its new nodes and logits.
#[derive(Clone, Debug, Default)]
pub(crate) struct Room {
    nodes: Range<usize>,
    logits: Range<usize>,
}

pub(crate) struct Tree {
    pub layout: Layout,
    /// Each node's visits in the low half and reward in the high half; and its link.
    nodes: Box<[[AtomicU64; 2]]>,
    /// By [`Column`]. Those that the layout lacks are empty.
    columns: [Box<[AtomicU32]>; COLUMNS],
    /// Each node's average in the low half and minimax value in the high half, from -1 to 1.
    estimates: Box<[AtomicU64]>,
    /// Lists of logits in the order of the game's steps, each after its length.
    logits: Box<[AtomicU32]>,
    node_arena: Arena,
    logit_arena: Arena,
}

impl Tree {
    /// A tree that may grow to `memory` bytes. It takes none before [`Tree::advance`].
    pub fn new(memory: u64, layout: Layout) -> Tree {
        let for_logits = if layout.logits { memory / 2 } else { 0 };
        let places = |bytes: u64, size| (bytes / size as u64).min(node::MOST_NODES as u64) as usize;
        Tree {
            layout,
            nodes: Box::default(),
            columns: Default::default(),
            estimates: Box::default(),
            logits: Box::default(),
            node_arena: Arena::new(places(memory - for_logits, layout.node_size())),
            logit_arena: Arena::new(places(for_logits, 4)),
        }
    }

    /// The bytes that the tree has touched. It never gives memory back.
    pub fn memory(&self) -> u64 {
        (self.node_arena.peak() * self.layout.node_size() + self.logit_arena.peak() * 4) as u64
    }

    #[inline]
    pub fn node(&self, index: usize) -> Node {
        let [counts, link] = &self.nodes[index];
        let (link, counts) = (link.load(Acquire), counts.load(Relaxed));
        Node { visits: counts as u32, reward: (counts >> 32) as u32, link }
    }

    #[inline]
    pub fn column(&self, column: Column) -> &[AtomicU32] {
        &self.columns[column as usize]
    }

    /// An entry of a column of floats.
    #[inline]
    pub fn get(&self, column: Column, index: usize) -> f32 {
        f32::from_bits(self.column(column)[index].load(Relaxed))
    }

    #[inline]
    pub fn set(&self, column: Column, index: usize, value: f32) {
        self.column(column)[index].store(value.to_bits(), Relaxed);
    }

    /// The child of `parent` that `step` leads to.
    pub fn child(&self, parent: usize, step: Step) -> Option<usize> {
        self.node(parent).children().find(|&child| self.node(child).step() == step)
    }

    /// Starts loading the children's nodes into the cache, so that the wait for the selected one
    /// overlaps the wait for their scores. RAVE needs their steps only after the rollout.
    #[inline]
    pub fn prefetch(&self, children: Range<usize>) {
        if let Some(steps) = self.column(Column::RaveStep).get(children.clone()) {
            let each_line = steps.iter().step_by(CACHE_LINE / size_of::<AtomicU32>());
            each_line.chain(steps.last()).for_each(prefetch);
        }
        if let [first, .., last] = &self.nodes[children] {
            prefetch(first);
            prefetch(last);
        }
    }

    /// Changes a word, unless `change` gives `None`. Returns the new value.
    #[inline]
    fn update(&self, word: &AtomicU64, change: impl Fn(u64) -> Option<u64>) -> Option<u64> {
        if self.layout.is_shared {
            return word.fetch_update(AcqRel, Acquire, &change).ok().and_then(change);
        }
        change(word.load(Relaxed)).inspect(|&new| word.store(new, Relaxed))
    }

    /// Sees to it that `room` can hold a block of `len` children, unless the tree is full.
    #[inline]
    pub fn provide(&self, room: &mut Room, len: usize) -> bool {
        self.node_arena.provide(&mut room.nodes, self.layout.places(len))
    }

    #[inline]
    fn take_block(&self, room: &mut Room, len: usize) -> Range<usize> {
        assert!(len <= MOST_CHILDREN, "a position has more than {MOST_CHILDREN} steps");
        let start = room.nodes.start;
        room.nodes.start += self.layout.places(len);
        assert!(room.nodes.start <= room.nodes.end, "room is provided before it is used");
        start..start + len
    }

    /// A private block with copies of the children of `parent`, and then new children for `steps`.
    #[inline]
    pub fn new_block(&self, room: &mut Room, parent: &Node, steps: &[Step]) -> Range<usize> {
        let old = parent.children();
        let block = self.take_block(room, old.len() + steps.len());
        self.make_leaves(block.start + old.len(), steps);
        if !old.is_empty() {
            self.copy(old, block.start);
        }
        block
    }

    /// Makes `block` the children of the node at `index`. This fails if another thread has given it
    /// children or a proof since it was `seen`.
    #[inline]
    pub fn publish(&self, index: usize, seen: &Node, block: &Range<usize>, complete: bool) -> bool {
        let change =
            |link| node::agree(link, seen.link).then(|| node::with_children(link, block, complete));
        self.update(&self.nodes[index][1], change).is_some()
    }

    /// Drops the children of `parent` that are not among `steps`, which must include a best step.
    /// The rest then count as all its children. Nothing happens unless every one of `steps` is a
    /// child, and the tree has room.
    pub fn keep_children(&self, room: &mut Room, parent: usize, steps: &[Step]) {
        let seen = self.node(parent);
        let is_kept = |&child: &usize| steps.contains(&self.node(child).step());
        let kept: Vec<usize> = seen.children().filter(is_kept).collect();
        if !kept.is_empty() && kept.len() == steps.len() && self.provide(room, kept.len()) {
            let block = self.take_block(room, kept.len());
            block.clone().zip(kept).for_each(|(to, from)| self.copy(from..from + 1, to));
            self.publish(parent, &seen, &block, true);
        }
    }

    /// Copies nodes in rising order, so `to` may lie before them even if the ranges overlap.
    fn copy(&self, from: Range<usize>, to: usize) {
        let copy = |from: &AtomicU64, to: &AtomicU64| to.store(from.load(Acquire), Relaxed);
        for (from, to) in self.nodes[from.clone()].iter().zip(&self.nodes[to..]) {
            copy(&from[1], &to[1]);
            copy(&from[0], &to[0]);
        }
        for column in self.columns.iter().filter(|column| !column.is_empty()) {
            let pairs = column[from.clone()].iter().zip(&column[to..]);
            pairs.for_each(|(from, to)| to.store(from.load(Acquire), Relaxed));
        }
        if self.layout.estimates.is_some() {
            let pairs = self.estimates[from.clone()].iter().zip(&self.estimates[to..]);
            pairs.for_each(|(from, to)| copy(from, to));
        }
        // Another thread's virtual loss might never be taken off a copy.
        if self.layout.is_shared {
            (to..to + from.len()).for_each(|index| self.refresh(index));
        }
    }

    /// Marks a node as analysed. Of the threads that try, it is true for only one.
    pub fn claim_analysis(&self, index: usize) -> bool {
        let claim = |link| (link & node::ANALYSED == 0).then_some(link | node::ANALYSED);
        self.update(&self.nodes[index][1], claim).is_some()
    }

    /// Stores what the rules or the game's facts prove of a node. Selection sees it after the node's
    /// next visit is recorded.
    pub fn prove(&self, index: usize, proof: Option<Proof>) {
        self.update(&self.nodes[index][1], |link| Some(node::with_proof(link, proof)));
    }

    /// The same for a proof from the children that the node had when it was `seen`. This fails if it
    /// has others now, or is already proven.
    pub fn prove_by_children(&self, index: usize, seen: &Node, proof: Proof) -> bool {
        let change =
            |link| node::agree(link, seen.link).then(|| node::with_proof(link, Some(proof)));
        self.update(&self.nodes[index][1], change).is_some()
    }

    /// What the children of a node prove for its mover. One winning child proves a win, but a draw
    /// or a loss needs all the children, each of them proven.
    pub fn proof_from_children(&self, parent: &Node) -> Option<Proof> {
        let (mut best, mut is_settled) = (None, parent.has_all_children());
        for proof in parent.children().map(|child| self.node(child).proof()) {
            (best, is_settled) = (best.max(proof), is_settled && proof.is_some());
        }
        best.filter(|&best| best == Proof::Win || is_settled)
    }

    #[inline]
    pub fn are_all_lost(&self, mut children: Range<usize>) -> bool {
        children.all(|child| self.node(child).proof() == Some(Proof::Loss))
    }

    /// Keeps the logits of a node's steps until it gets children, unless the tree is full.
    pub fn store_logits(
        &self,
        room: &mut Room,
        index: usize,
        logits: impl ExactSizeIterator<Item = f32>,
    ) {
        let len = logits.len();
        if self.logit_arena.provide(&mut room.logits, 1 + len) {
            let start = room.logits.start + 1;
            room.logits.start = start + len;
            self.logits[start - 1].store(len as u32, Relaxed);
            let places = self.logits[start..start + len].iter();
            places.zip(logits).for_each(|(place, logit)| place.store(logit.to_bits(), Relaxed));
            self.column(Column::Policy)[index].store(start as u32, Release);
        }
    }

    /// The bits of the logits that are stored for a node.
    #[inline]
    pub fn logits(&self, index: usize) -> Option<&[AtomicU32]> {
        let start = self.column(Column::Policy)[index].load(Acquire) as usize;
        (start > 0).then(|| &self.logits[start..][..self.logits[start - 1].load(Relaxed) as usize])
    }
}
