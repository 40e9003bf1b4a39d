//! What needs the tree to itself: moving the root, and enlarging the arrays.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use torneio_rules::{Move, Step};

use super::arena::Arena;
use super::{Column, LANES, ROOT, Room, Tree, node};
use crate::hardware::shared::zeroed;

/// A subtree with more visits than this is not kept, since its counts could overflow.
const MOST_KEPT_VISITS: u32 = 62_500_000;

impl Tree {
    /// Moves the root down the moves `since`, keeping the subtree there, or else leaves only a root
    /// that has never been visited. Every thread's [`Room`] is then void. The one returned can hold
    /// the root's `width` children and their logits, whatever the memory limit.
    pub fn advance(&mut self, since: Option<&[Move]>, width: usize) -> Room {
        let found = since.and_then(|since| {
            since.iter().flat_map(Move::steps).try_fold(ROOT, |node, &step| self.child(node, step))
        });
        let kept = found.filter(|&node| self.node(node).visits < MOST_KEPT_VISITS);
        let [nodes, logits] = kept.map_or([self.layout.places(1), 0], |at| self.keep_subtree(at));
        let is_expanded = kept.is_some() && self.node(ROOT).has_all_children();
        let room = Room {
            nodes: nodes..nodes + if is_expanded { 0 } else { self.layout.places(width) },
            logits: logits..logits + if self.layout.logits { 1 + width } else { 0 },
        };
        self.node_arena.reset(nodes);
        self.logit_arena.reset(logits);
        self.enlarge(room.nodes.end, room.logits.end);
        self.node_arena.reset(room.nodes.end);
        self.logit_arena.reset(room.logits.end);
        if kept.is_none() {
            self.make_leaves(ROOT, &[Step(0)]);
        }
        room
    }

    /// Makes `index` the root, frees all that lies outside its subtree, and returns the places of
    /// nodes and of logits that are still in use. This works in place: the blocks that stay are moved
    /// towards the front in their present order, so none overwrites a block that has yet to move.
    fn keep_subtree(&mut self, index: usize) -> [usize; 2] {
        let mut blocks: Vec<Range<u32>> = Vec::new();
        let mut pending = vec![index];
        while let Some(parent) = pending.pop() {
            let children = self.node(parent).children();
            if !children.is_empty() {
                blocks.push(children.start as u32..children.end as u32);
                pending.extend(children.filter(|&child| !self.node(child).children().is_empty()));
            }
        }
        blocks.sort_unstable_by_key(|block| block.start);

        self.copy(index..index + 1, ROOT);
        let mut len = self.layout.places(1);
        let mut moved = Vec::with_capacity(blocks.len());
        for block in &blocks {
            self.copy(block.start as usize..block.end as usize, len);
            moved.push(len..len + block.len());
            len += self.layout.places(block.len());
        }
        let kept = || [ROOT].into_iter().chain(moved.iter().cloned().flatten());
        for (index, old) in kept().map(|index| (index, self.node(index))) {
            if !old.children().is_empty() {
                let first = old.children().start as u32;
                let block = &moved[blocks.partition_point(|block| block.start < first)];
                let link = node::with_children(old.link, block, old.has_all_children());
                self.nodes[index][1].store(link, Relaxed);
            }
        }
        self.see_root_from_its_mover();
        [len, if self.layout.logits { self.keep_logits(kept()) } else { 0 }]
    }

    /// The root counts as chosen by its own mover. A root that was once a child has results and a
    /// proof for the player who chose it, who may be the other one, so both are worked out afresh.
    fn see_root_from_its_mover(&mut self) {
        let (mut sum, mut visits) = (0.0, 0.0);
        for child in self.node(ROOT).children() {
            let count = f64::from(self.node(child).visits);
            (sum, visits) = (sum + count * self.average(child).unwrap_or(0.0), visits + count);
        }
        let own = || 2.0 * f64::from(self.get(Column::Evaluation, ROOT)) - 1.0;
        let value = if visits == 0.0 && self.layout.tries { own() } else { sum / visits.max(1.0) };
        self.set_value(ROOT, value);
        self.prove(ROOT, self.proof_from_children(&self.node(ROOT)));
    }

    /// Moves the logits of `nodes` to the front, and returns the places that they take.
    fn keep_logits(&self, nodes: impl Iterator<Item = usize>) -> usize {
        let starts = self.column(Column::Policy);
        let lists = nodes.map(|index| (starts[index].load(Relaxed) as usize, index));
        let mut lists: Vec<_> = lists.filter(|&(start, _)| start > 0).collect();
        lists.sort_unstable();
        let mut len = 0;
        for (start, index) in lists {
            let old =
                &self.logits[start - 1..start + self.logits[start - 1].load(Relaxed) as usize];
            let pairs = old.iter().zip(&self.logits[len..]);
            pairs.for_each(|(from, to)| to.store(from.load(Relaxed), Relaxed));
            starts[index].store(len as u32 + 1, Relaxed);
            len += old.len();
        }
        len
    }

    /// Whether [`Tree::make_space`] is due. The arrays cannot move while threads use them, so they
    /// are enlarged between simulations, well before they are full.
    #[inline]
    pub fn is_cramped(&self, spare: usize) -> bool {
        self.node_arena.is_cramped(spare) || self.logit_arena.is_cramped(spare)
    }

    /// Enlarges the arrays, within the memory limit, so that each has `spare` free places and
    /// together they can hold `bytes`. Memory is touched only as it is used, so large steps cost nothing
    /// and spare copying.
    pub fn make_space(&mut self, spare: usize, bytes: u64) {
        let wanted = |arena: &Arena, size: usize| {
            let needed = if arena.is_cramped(spare) { 16 * arena.top() + 2 * spare } else { 0 };
            needed.max((bytes / size as u64) as usize).min(arena.limit)
        };
        self.enlarge(
            wanted(&self.node_arena, self.layout.node_size()),
            wanted(&self.logit_arena, 4),
        );
    }

    fn enlarge(&mut self, nodes: usize, logits: usize) {
        fn enlarge<T>(array: &mut Box<[T]>, larger: Box<[T]>, used: usize) {
            let old = std::mem::replace(array, larger);
            array.iter_mut().zip(old).take(used).for_each(|(place, item)| *place = item);
        }
        let (len, used) = (nodes + LANES, self.node_arena.top());
        if nodes > self.node_arena.capacity {
            enlarge(&mut self.nodes, zeroed(len), used);
            let columns = self.columns.iter_mut().zip(self.layout.columns());
            for (column, _) in columns.filter(|&(_, has)| has) {
                enlarge(column, zeroed(len), used);
            }
            if self.layout.estimates.is_some() {
                enlarge(&mut self.estimates, zeroed(len), used);
            }
            self.node_arena.capacity = nodes;
        }
        if logits > self.logit_arena.capacity {
            enlarge(&mut self.logits, zeroed(logits + LANES), self.logit_arena.top());
            self.logit_arena.capacity = logits;
        }
    }
}
