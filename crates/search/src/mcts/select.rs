//! Choosing the child to descend to, four children at a time.
//!
//! Only exactly rounded operations are used, and none fused, so every processor chooses alike.

use std::ops::Range;
use std::sync::LazyLock;

use wide::{f32x4, i32x4};

use super::config::Techniques;
use super::tree::Tree;

pub(super) const LANES: usize = 4;

/// UCB1, with or without RAVE and priors.
#[derive(Debug)]
pub(super) struct Selector {
    exploration: f32,
    /// One over the option `rave_visits`, if RAVE is on.
    rave_decay: Option<f32>,
    bias: Option<f32>,
    root_logs: &'static [f32],
}

fn root_log(visits: u32) -> f32 {
    libm::logf(visits.max(1) as f32).sqrt()
}

impl Selector {
    pub fn new(techniques: &Techniques) -> Selector {
        static ROOT_LOGS: LazyLock<Vec<f32>> = LazyLock::new(|| (0..4096).map(root_log).collect());
        Selector {
            exploration: techniques.exploration,
            rave_decay: techniques.rave.map(|visits| 1.0 / visits as f32),
            bias: techniques.priors,
            root_logs: &ROOT_LOGS,
        }
    }

    /// The first of the children with the highest score.
    #[inline]
    pub fn select(&self, tree: &Tree, children: Range<usize>, parent_visits: u32) -> usize {
        let known = self.root_logs.get(parent_visits as usize).copied();
        let weight = self.exploration * known.unwrap_or_else(|| root_log(parent_visits));
        let weight = f32x4::splat(weight);
        let Some(bias) = self.bias else {
            return self.highest(tree, &children, std::iter::repeat(weight));
        };
        let weights = lanes(&tree.prior, &children).map(|prior| weight + f32x4::new(prior) * bias);
        self.highest(tree, &children, weights)
    }

    /// A child's score is its mean, and its weight over the root of its visits.
    #[inline(always)]
    fn highest(
        &self,
        tree: &Tree,
        children: &Range<usize>,
        weights: impl Iterator<Item = f32x4>,
    ) -> usize {
        let own = lanes(&tree.mean, children).zip(lanes(&tree.spread, children));
        let own = own.map(|(mean, spread)| (f32x4::new(mean), f32x4::new(spread))).zip(weights);
        let Some(decay) = self.rave_decay else {
            let scores = own.map(|((mean, spread), weight)| mean + weight * spread);
            return children.start + first_highest(scores, children.len());
        };
        let shared = lanes(&tree.rave_visits, children).zip(lanes(&tree.rave_reward, children));
        let scores = own.zip(shared).map(|(((mean, spread), weight), (visits, reward))| {
            // With n own visits and m shared ones, RAVE's mean has the weight
            // m / (n + m + n m decay). Here that is multiplied out, with 1 / n = spread².
            let [visits, reward] = [visits, reward].map(|counts| i32x4::new(counts).round_float());
            let inverse = spread * spread;
            let pull = (reward * 0.5 - visits * mean) * inverse;
            mean + pull / (visits * (inverse + decay) + 1.0) + weight * spread
        });
        children.start + first_highest(scores, children.len())
    }
}

/// The children's entries in groups, the last of which may run past them.
#[inline]
fn lanes<T: Copy>(array: &[T], children: &Range<usize>) -> impl Iterator<Item = [T; LANES]> {
    let end = children.start + children.len().next_multiple_of(LANES);
    array[children.start..end].as_chunks().0.iter().copied()
}

/// The index of the first highest among the first `len` scores.
#[inline]
fn first_highest(scores: impl Iterator<Item = f32x4>, len: usize) -> usize {
    let len = f32x4::splat(len as i32 as f32);
    let mut index = f32x4::new([0.0, 1.0, 2.0, 3.0]);
    let (mut best, mut best_index) = (f32x4::splat(f32::MIN), f32x4::ZERO);
    for score in scores {
        let score = index.simd_lt(len).select(score, f32x4::splat(f32::MIN));
        // Indices only rise, so a maximum can stand in for a slower blend.
        best_index = best_index.fast_max(score.simd_gt(best) & index);
        best = best.fast_max(score);
        index += f32x4::splat(LANES as f32);
    }
    let across = |lanes: f32x4, pick: fn(f32x4, f32x4) -> f32x4| {
        let [a, b, c, d] = lanes.to_array();
        let pairs = pick(lanes, f32x4::new([c, d, a, b]));
        let [a, b, c, d] = pairs.to_array();
        pick(pairs, f32x4::new([b, a, d, c]))
    };
    let candidates = best.simd_eq(across(best, f32x4::fast_max)).select(best_index, len);
    across(candidates, f32x4::fast_min).fast_trunc_int().to_array()[0] as usize
}

#[cfg(test)]
mod tests {
    use torneio_rules::{Dice, Step};

    use super::*;

    /// The textbook score of a child, in double precision.
    fn plain_score(tree: &Tree, child: usize, parent_visits: u32, tuning: &Techniques) -> f64 {
        let node = tree.nodes[child];
        let visits = f64::from(node.visits);
        let mut mean = f64::from(node.reward) / 2.0 / visits;
        if let Some(rave_visits) = tuning.rave {
            let shared = f64::from(tree.rave_visits[child]);
            let beta = shared / (visits + shared + visits * shared / f64::from(rave_visits));
            mean = (1.0 - beta) * mean + beta * f64::from(tree.rave_reward[child]) / 2.0 / shared;
        }
        let bias = tuning.priors.map_or(0.0, |bias| f64::from(bias * tree.prior[child]));
        mean + f64::from(tuning.exploration) * (f64::from(parent_visits).ln() / visits).sqrt()
            + bias / visits.sqrt()
    }

    #[test]
    fn selects_the_child_with_the_best_textbook_score() {
        let mut dice = Dice::new(3);
        for round in 0..2000 {
            let tuning = Techniques {
                exploration: 0.7,
                rave: (round % 2 == 0).then_some(50),
                priors: (round % 3 == 0).then_some(2.0),
                ..Techniques::default()
            };
            let mut tree = Tree::new(1 << 20, &tuning);
            tree.clear();
            let width = 1 + dice.below(30) as usize;
            tree.set_children(0, &vec![Step(0); width + 3], true);
            for child in tree.nodes[0].children() {
                (0..=dice.below(20)).for_each(|_| tree.record(child, dice.below(3)));
                if tuning.priors.is_some() {
                    tree.prior[child] = dice.below(100) as f32 / 100.0;
                }
                if tuning.rave.is_some() {
                    tree.rave_visits[child] = 1 + dice.below(200) as i32;
                    tree.rave_reward[child] = dice.below(2 * tree.rave_visits[child] as u32) as i32;
                }
            }
            let (children, visits) = (1..1 + width, 1 + dice.below(9000));
            let chosen = Selector::new(&tuning).select(&tree, children.clone(), visits);
            let score = |child| plain_score(&tree, child, visits, &tuning);
            assert!(children.contains(&chosen));
            assert!(children.into_iter().all(|child| score(child) < score(chosen) + 1e-5));
        }
    }

    #[test]
    fn a_tie_goes_to_the_first() {
        let scores = [[0.0, 1.0, 2.0, 2.0], [2.0, 2.0, 2.0, 9.0]].map(f32x4::new);
        assert_eq!(first_highest(scores.into_iter(), 7), 2);
    }
}
