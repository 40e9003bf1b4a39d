//! Selection by UCB1, with or without RAVE and priors. Several children are scored at a time.
//!
//! Only exactly rounded operations are used, and none are fused, so every processor makes the same
//! choice.

use std::ops::Range;
use std::sync::OnceLock;

use super::argmax::{self, groups};
use super::tree::{Column, Node, Tree};
use crate::hardware::kernel::{Avx2, fastest};
use crate::hardware::shared::load;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ucb {
    pub exploration: f32,
    /// One over the option `rave_visits`, if RAVE is on.
    pub rave_decay: Option<f32>,
    /// The weight of a step's prior, if there are priors.
    pub bias: Option<f32>,
    /// The option `expand_visits`, if children begin unvisited and are tried in order, one
    /// simulation at a time.
    pub visits_before_children: Option<u32>,
}

/// The square root of the logarithm of `visits`. A logarithm takes as long as the rest of a
/// selection, so the first million results are cached, in blocks that are filled when a search
/// first needs them.
#[inline(always)]
fn root_log(visits: u32) -> f32 {
    const BLOCK: usize = 2048;
    static BLOCKS: [OnceLock<Box<[f32; BLOCK]>>; 512] = [const { OnceLock::new() }; 512];
    let plain = |visits: usize| libm::logf(visits.max(1) as f32).sqrt();
    let (block, place) = (visits as usize / BLOCK, visits as usize % BLOCK);
    let fill = || Box::new(std::array::from_fn(|place| plain(block * BLOCK + place)));
    BLOCKS.get(block).map_or_else(|| plain(visits as usize), |kept| kept.get_or_init(fill)[place])
}

/// What plain UCB1 selects when one simulation ends before the next begins.
#[inline(always)]
pub(super) fn select_plainly(
    avx2: Option<Avx2>,
    exploration: f32,
    tree: &Tree,
    parent: &Node,
) -> usize {
    let rule = Ucb { exploration, rave_decay: None, bias: None, visits_before_children: Some(1) };
    match rule.next_unvisited(tree, &parent.children(), parent.visits) {
        Some(child) => child,
        None => rule.highest(avx2, tree, parent.children(), parent.visits),
    }
}

impl Ucb {
    /// The first of the children with the highest score.
    #[inline(always)]
    pub fn select(&self, tree: &Tree, children: Range<usize>, parent_visits: u32) -> usize {
        if let Some(child) = self.next_unvisited(tree, &children, parent_visits) {
            return child;
        }
        fastest(
            #[inline(always)]
            |avx2| self.highest(avx2, tree, children, parent_visits),
        )
    }

    #[inline(always)]
    fn highest(
        &self,
        avx2: Option<Avx2>,
        tree: &Tree,
        children: Range<usize>,
        parent_visits: u32,
    ) -> usize {
        let (weight, len) = (self.exploration * root_log(parent_visits), children.len());
        let place = match avx2 {
            #[cfg(target_arch = "x86_64")]
            Some(it) => argmax::by_eights(it, len, self.scores(avx2, tree, &children, weight)),
            _ => argmax::by_fours(len, self.scores(None, tree, &children, weight)),
        };
        children.start + place
    }

    /// A short cut that needs no scores. Without RAVE, unvisited children are selected first and in
    /// order, so the parent's visits tell which is next. That spares a large tree most of the
    /// scores that it would fetch from memory.
    #[inline(always)]
    fn next_unvisited(
        &self,
        tree: &Tree,
        children: &Range<usize>,
        parent_visits: u32,
    ) -> Option<usize> {
        let visited = parent_visits.wrapping_sub(self.visits_before_children?) as usize;
        let next = children.start + visited;
        let is_next = visited < children.len()
            && tree.node(next).visits == 0
            && (visited == 0 || tree.node(next - 1).visits > 0);
        is_next.then_some(next)
    }

    /// A function from `n` to the scores of the nth group of `N` children. A child's score is its
    /// mean reward plus `weight` / √visits, where its prior adds to the weight.
    #[inline(always)]
    fn scores<const N: usize>(
        &self,
        avx2: Option<Avx2>,
        tree: &Tree,
        children: &Range<usize>,
        weight: f32,
    ) -> impl Fn(usize) -> [f32; N] {
        let of = |column| groups::<N>(tree.column(column), children);
        let (means, spreads) = (of(Column::Mean), of(Column::Spread));
        let priors = self.bias.map(|bias| (bias, of(Column::Prior)));
        let rave = self.rave_decay.map(|it| (it, of(Column::RaveVisits), of(Column::RaveReward)));
        #[inline(always)]
        move |group| {
            let mut mean = load(avx2, &means[group]).map(f32::from_bits);
            let spread = load(avx2, &spreads[group]).map(f32::from_bits);
            if let Some((decay, visits, rewards)) = rave {
                // With n visits of its own and m RAVE visits, a child's RAVE mean has the weight m
                // / (n + m + n × m × decay). Here the blend of the two means is multiplied out,
                // using 1 / n = spread².
                let (visits, rewards) = (load(avx2, &visits[group]), load(avx2, &rewards[group]));
                for lane in 0..N {
                    let (visits, inverse) =
                        (visits[lane] as i32 as f32, spread[lane] * spread[lane]);
                    let pull = (rewards[lane] as i32 as f32 * 0.5 - visits * mean[lane]) * inverse;
                    mean[lane] += pull / (visits * (inverse + decay) + 1.0);
                }
            }
            let weights = match priors {
                Some((bias, priors)) => {
                    load(avx2, &priors[group]).map(|prior| weight + f32::from_bits(prior) * bias)
                }
                None => [weight; N],
            };
            std::array::from_fn(|lane| mean[lane] + weights[lane] * spread[lane])
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;

    use torneio_rules::{Dice, Step};

    use super::*;
    use crate::mcts::tree::{Layout, ROOT};

    /// A tree whose root has `width` children, from index 1 on.
    fn tree_for(rule: &Ucb, width: usize) -> Tree {
        let (rave, priors) = (rule.rave_decay.is_some(), rule.bias.is_some());
        let mut tree = Tree::new(1 << 20, Layout { ucb: true, rave, priors, ..Layout::default() });
        let (mut room, root) = (tree.advance(None, width), tree.node(ROOT));
        tree.publish(ROOT, &root, &tree.new_block(&mut room, &root, &vec![Step(0); width]), true);
        tree
    }

    /// The textbook score of a child, in double precision.
    fn plain_score(tree: &Tree, child: usize, parent_visits: u32, rule: &Ucb) -> f64 {
        let node = tree.node(child);
        let visits = f64::from(node.visits);
        let mut mean = f64::from(node.reward) / 2.0 / visits;
        if let Some(decay) = rule.rave_decay {
            let [shared, reward] = [Column::RaveVisits, Column::RaveReward]
                .map(|column| f64::from(tree.column(column)[child].load(Relaxed)));
            let beta = shared / (visits + shared + visits * shared * f64::from(decay));
            mean = (1.0 - beta) * mean + beta * reward / 2.0 / shared;
        }
        let bias = rule.bias.map_or(0.0, |bias| f64::from(bias * tree.get(Column::Prior, child)));
        mean + f64::from(rule.exploration) * (f64::from(parent_visits).ln() / visits).sqrt()
            + bias / visits.sqrt()
    }

    #[test]
    fn the_next_unvisited_child_is_the_one_with_the_highest_score() {
        let plain = Ucb { exploration: 1.0, ..Ucb::default() };
        let (quick, tree) =
            (Ucb { visits_before_children: Some(2), ..plain }, tree_for(&plain, 20));
        for next in 1..=20 {
            for visits in 0..30 {
                assert_eq!([quick, plain].map(|rule| rule.select(&tree, 1..21, visits)), [next; 2]);
            }
            tree.record(next, 1, 2);
        }
    }

    #[test]
    fn selects_the_child_with_the_best_textbook_score() {
        let mut dice = Dice::new(3);
        for round in 0..2000 {
            let rule = Ucb {
                exploration: 0.7,
                rave_decay: (round % 2 == 0).then_some(0.02),
                bias: (round % 3 == 0).then_some(2.0),
                visits_before_children: None,
            };
            let width = 1 + dice.below(30) as usize;
            let tree = tree_for(&rule, width + 3);
            for child in tree.node(ROOT).children() {
                (0..=dice.below(20)).for_each(|_| tree.record(child, 1, dice.below(3)));
                if rule.bias.is_some() {
                    tree.set(Column::Prior, child, dice.below(100) as f32 / 100.0);
                }
                if rule.rave_decay.is_some() {
                    let visits = 1 + dice.below(200);
                    tree.column(Column::RaveVisits)[child].store(visits, Relaxed);
                    tree.column(Column::RaveReward)[child].store(dice.below(2 * visits), Relaxed);
                }
            }
            let (children, visits) = (1..1 + width, 1 + (dice.below(1 << 22) >> (round % 16)));
            let chosen = rule.select(&tree, children.clone(), visits);
            let score = |child| plain_score(&tree, child, visits, &rule);
            assert!(children.contains(&chosen));
            assert!(children.into_iter().all(|child| score(child) < score(chosen) + 1e-5));
        }
    }
}
