//! Putting a node's new children in order, and into the tree.

use torneio_rules::{Dice, Seat, Step};

use super::Simulator;
use crate::Weighted;
use crate::knowledge::{StepValue, squash};
use crate::mcts::tree::{Column, Node, Proof, Tree};
use crate::tree_search::step_lists::StepLists;

/// The children that a node starts with, where it gets them only as they are needed.
pub(super) const FEW: usize = 4;

/// The least [`FEW`] of `keys`, in order. Most keys are passed over after one comparison.
#[inline]
fn least_few(keys: impl Iterator<Item = u64>) -> [u64; FEW] {
    let mut least = [u64::MAX; FEW];
    for mut key in keys {
        if key < least[FEW - 1] {
            least.iter_mut().for_each(|kept| (*kept, key) = (key.min(*kept), key.max(*kept)));
        }
    }
    least
}

/// A step that may become a child.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ranked {
    pub step: Step,
    pub prior: f32,
    /// What the step leads to. Without `lookahead` this is zero for every step.
    pub value: StepValue,
}

/// The working memory of expansion, which is kept so that it allocates nothing.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub steps: Vec<Step>,
    pub priors: Vec<f32>,
    pub weighted: Vec<Weighted>,
    pub ranked: Vec<Ranked>,
    pub lists: StepLists,
    keys: Vec<u64>,
    chosen: Vec<Step>,
}

impl Scratch {
    /// Puts the steps of the present children of `node` in `self.steps`.
    #[inline]
    pub fn list_children(&mut self, tree: &Tree, node: &Node) -> &mut Vec<Step> {
        self.steps.clear();
        self.steps.extend(node.children().map(|child| tree.node(child).step()));
        &mut self.steps
    }

    /// Sorts `self.ranked`, best first, and keeps the first `most`. Ties are broken at random.
    fn keep_best(&mut self, most: usize, dice: &mut Dice) {
        // A step's sort key is one word. From the top it holds the score (16 bits), the prior (19)
        // and random bits (16), all inverted so that the best sorts first, and then the step's
        // index (13).
        let key = |(index, ranked): (usize, &Ranked)| {
            let score = (ranked.value.score + (1 << 15)) as u64;
            let prior = u64::from(ranked.prior.to_bits() >> 12) & 0x7_ffff;
            !(score << 48 | prior << 29 | dice.word() >> 48 << 13) & !0x1fff | index as u64
        };
        self.keys.clear();
        self.keys.extend(self.ranked.iter().enumerate().map(key));
        if self.keys.len() > most {
            self.keys.select_nth_unstable(most);
            self.keys.truncate(most);
        }
        self.keys.sort_unstable();
        let unsorted = self.ranked.len();
        for &key in &self.keys {
            self.ranked.push(self.ranked[key as usize & 0x1fff]);
        }
        self.ranked.drain(..unsorted);
    }
}

impl Simulator {
    /// Makes `scratch.steps` the children of a node. They begin with those that it has.
    #[inline]
    pub(super) fn add_listed_children(
        &mut self,
        tree: &Tree,
        (index, node): (usize, &Node),
        complete: bool,
    ) {
        let new = &self.scratch.steps[node.children().len()..];
        tree.publish(index, node, &tree.new_block(&mut self.room, node, new), complete);
    }

    /// Adds the best `most` of `scratch.ranked` to the children of a node, with their priors. Under
    /// `eval`, a child's look-ahead counts as its first visit.
    pub(super) fn add_best_children(
        &mut self,
        tree: &Tree,
        (index, node): (usize, &Node),
        chooser: Seat,
        most: usize,
        dice: &mut Dice,
    ) {
        let Simulator { scratch, techniques, room, .. } = self;
        let complete = scratch.ranked.len() <= most;
        // With RAVE the order of the children means nothing.
        if !(complete && techniques.rave.is_some()) {
            scratch.keep_best(most, dice);
        }
        scratch.chosen.clear();
        scratch.chosen.extend(scratch.ranked.iter().map(|ranked| ranked.step));
        let block = tree.new_block(room, node, &scratch.chosen);
        let new = block.start + node.children().len()..;
        if tree.layout.priors {
            let priors = new.clone().zip(&scratch.ranked);
            priors.for_each(|(child, ranked)| tree.set(Column::Prior, child, ranked.prior));
        }
        if let Some(scale) = techniques.eval.filter(|_| techniques.lookahead) {
            for (child, Ranked { value, .. }) in new.zip(&scratch.ranked) {
                let end = value.end.filter(|_| techniques.solver);
                let proof = end.map(|outcome| Proof::of(outcome, chooser));
                tree.set_first_visit(child, squash(value.score as f32 / scale), proof);
            }
        }
        tree.publish(index, node, &block, complete);
    }

    /// Adds the next `most` of `scratch.steps` to the children of a node, by falling
    /// `scratch.priors`. Ties keep the game's order, so the children that it has are the first ones.
    pub(super) fn add_likeliest_children(
        &mut self,
        tree: &Tree,
        (index, node): (usize, &Node),
        most: usize,
    ) {
        let Scratch { steps, priors, keys, chosen, .. } = &mut self.scratch;
        let old = node.children().len();
        let len = old.saturating_add(most).min(steps.len());
        // Positive floats sort as their bits do, so a key is those inverted, above the step's place.
        let all = (0..).zip(&*priors).map(|(at, prior)| u64::from(!prior.to_bits()) << 32 | at);
        keys.clear();
        if len <= FEW {
            keys.extend(least_few(all));
        } else {
            keys.extend(all);
            keys.select_nth_unstable(len - 1);
            keys[..len].sort_unstable();
        }
        let places = keys[old..len].iter().map(|&key| key as u32 as usize);
        chosen.clear();
        chosen.extend(places.clone().map(|place| steps[place]));
        let block = tree.new_block(&mut self.room, node, chosen);
        for (child, place) in (block.start + old..).zip(places) {
            tree.set(Column::Prior, child, priors[place]);
        }
        tree.publish(index, node, &block, len == steps.len());
    }
}
