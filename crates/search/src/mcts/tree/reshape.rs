//! Changing the shape of a tree: pruning children, merging trees, and moving the root for reuse.

use std::ops::Range;

use torneio_rules::{Move, Step};

use super::super::config::MOST_VISITS;
use super::{COMPLETE, Proof, ROOT, Tree, WIDTH};

impl Tree {
    /// Drops the children of `parent` that are not among `steps`, which must include a best step.
    /// The rest then count as all its children. Nothing happens unless every one of `steps` is a
    /// child.
    pub fn keep_children(&mut self, parent: usize, steps: &[Step]) {
        let children = self.nodes[parent].children();
        let is_kept = |&child: &usize| steps.contains(&self.nodes[child].step);
        let kept: Vec<usize> = children.clone().filter(is_kept).collect();
        if !kept.is_empty() && kept.len() == steps.len() {
            children.zip(&kept).for_each(|(to, &from)| self.copy(from..from + 1, to));
            let shape = &mut self.nodes[parent].shape;
            *shape = *shape & !WIDTH | kept.len() as u16 | COMPLETE;
        }
    }

    /// Adds the statistics below the node `twin` of `other` to the matching nodes below `parent`,
    /// down to `steps` levels. Of the proofs only losses carry over, because to play out a win or a
    /// draw the tree would need the nodes that prove it.
    pub fn merge(&mut self, parent: usize, other: &Tree, twin: usize, steps: usize) {
        for theirs in other.nodes[twin].children().filter(|&at| other.nodes[at].visits > 0) {
            let node = other.nodes[theirs];
            let Some(ours) = self.child(parent, node.step) else { continue };
            if node.proof() == Some(Proof::Loss) {
                self.prove(ours, node.proof());
            }
            if self.eval {
                self.add_estimates(ours, node.visits, other.estimates[theirs]);
            } else {
                self.nodes[ours].visits += node.visits - 1;
                self.record(ours, node.reward);
            }
            if steps > 1 {
                self.merge(ours, other, theirs, steps - 1);
            }
        }
    }

    /// Moves the root down the moves `since`, keeping the subtree there. The tree is cleared if
    /// there are no such moves, if it lacks their node, or if that has so many visits that its
    /// counts could overflow.
    pub fn advance(&mut self, since: Option<&[Move]>) {
        let found = since.and_then(|since| {
            since.iter().flat_map(Move::steps).try_fold(ROOT, |node, &step| self.child(node, step))
        });
        match found.filter(|&node| u64::from(self.nodes[node].visits) < MOST_VISITS / 16) {
            Some(node) => self.keep_subtree(node),
            None => self.clear(),
        }
    }

    /// Makes `index` the root and frees every node outside its subtree. This works in place: the
    /// blocks of children that stay are moved towards the front in their present order, so none
    /// overwrites a block that has yet to move.
    fn keep_subtree(&mut self, index: usize) {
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
