//! Selection: choosing the child to descend to. Several children are scored at a time.
//!
//! Only exactly rounded operations are used, and none are fused, so every processor makes the same
//! choice.

use std::ops::Range;
use std::sync::OnceLock;

use super::argmax;
use super::config::Techniques;
use super::tree::Tree;
use crate::hardware::kernel::fastest;

/// UCB1, with or without RAVE and priors.
#[derive(Debug)]
pub(super) struct Selector {
    exploration: f32,
    /// One over the option `rave_visits`, if RAVE is on.
    rave_decay: Option<f32>,
    bias: Option<f32>,
    /// The option `expand_visits`, if children begin unvisited and are tried in order.
    visits_before_children: Option<u32>,
}

/// The square root of the logarithm of `visits`. A logarithm takes as long as the rest of a
/// selection, so the first million results are cached, in blocks that are filled when a search
/// first needs them.
#[inline]
fn root_log(visits: u32) -> f32 {
    const BLOCK: usize = 2048;
    static BLOCKS: [OnceLock<Box<[f32; BLOCK]>>; 512] = [const { OnceLock::new() }; 512];
    let plain = |visits: usize| libm::logf(visits.max(1) as f32).sqrt();
    let (block, place) = (visits as usize / BLOCK, visits as usize % BLOCK);
    let fill = || Box::new(std::array::from_fn(|place| plain(block * BLOCK + place)));
    BLOCKS.get(block).map_or_else(|| plain(visits as usize), |kept| kept.get_or_init(fill)[place])
}

impl Selector {
    pub fn new(techniques: &Techniques) -> Selector {
        Selector {
            exploration: techniques.exploration,
            rave_decay: techniques.rave.map(|visits| 1.0 / visits as f32),
            bias: techniques.priors,
            visits_before_children: (techniques.rave.is_none() && !techniques.evaluates_children())
                .then_some(techniques.expand_visits),
        }
    }

    /// The first of the children with the highest score.
    #[inline]
    pub fn select(&self, tree: &Tree, children: Range<usize>, parent_visits: u32) -> usize {
        if let Some(child) = self.next_unvisited(tree, &children, parent_visits) {
            return child;
        }
        let weight = self.exploration * root_log(parent_visits);
        let len = children.len();
        let highest = fastest(
            #[inline(always)]
            |avx2| match avx2 {
                #[cfg(target_arch = "x86_64")]
                Some(avx2) => argmax::by_eights(avx2, len, self.scores(tree, &children, weight)),
                _ => argmax::by_fours(len, self.scores(tree, &children, weight)),
            },
        );
        children.start + highest
    }

    /// A short cut that needs no scores. Without RAVE, unvisited children are selected first and in
    /// order, so the parent's visits tell which is next. That spares a large tree most of the
    /// scores that it would fetch from memory.
    #[inline]
    fn next_unvisited(
        &self,
        tree: &Tree,
        children: &Range<usize>,
        parent_visits: u32,
    ) -> Option<usize> {
        let visited = parent_visits.wrapping_sub(self.visits_before_children?) as usize;
        let siblings = &tree.nodes[children.clone()];
        let is_next = siblings.get(visited)?.visits == 0
            && (visited == 0 || siblings[visited - 1].visits > 0);
        is_next.then_some(children.start + visited)
    }

    /// A function from `n` to the scores of the nth group of `N` children. A child's score is its
    /// mean reward plus `weight` / √visits, where its prior adds to the weight.
    #[inline(always)]
    fn scores<const N: usize>(
        &self,
        tree: &Tree,
        children: &Range<usize>,
        weight: f32,
    ) -> impl Fn(usize) -> [f32; N] {
        let (means, spreads) =
            (groups::<_, N>(&tree.mean, children), groups::<_, N>(&tree.spread, children));
        let priors = self.bias.map(|bias| (bias, groups::<_, N>(&tree.prior, children)));
        let shared = |counts| groups::<i32, N>(counts, children);
        let rave = self
            .rave_decay
            .map(|decay| (decay, shared(&tree.rave_visits), shared(&tree.rave_reward)));
        #[inline(always)]
        move |group| {
            let (mut mean, spread) = (means[group], spreads[group]);
            if let Some((decay, visits, rewards)) = rave {
                // With n visits of its own and m RAVE visits, a child's RAVE mean has the weight m
                // / (n + m + n × m × decay). Here the blend of the two means is multiplied out,
                // using 1 / n = spread².
                for lane in 0..N {
                    let (visits, inverse) =
                        (visits[group][lane] as f32, spread[lane] * spread[lane]);
                    let pull = (rewards[group][lane] as f32 * 0.5 - visits * mean[lane]) * inverse;
                    mean[lane] += pull / (visits * (inverse + decay) + 1.0);
                }
            }
            let weights = match priors {
                Some((bias, priors)) => priors[group].map(|prior| weight + prior * bias),
                None => [weight; N],
            };
            std::array::from_fn(|lane| mean[lane] + weights[lane] * spread[lane])
        }
    }
}

/// The children's entries in groups, the last of which may run past them.
#[inline(always)]
fn groups<'a, T, const N: usize>(array: &'a [T], children: &Range<usize>) -> &'a [[T; N]] {
    &array[children.start..].as_chunks().0[..children.len().div_ceil(N)]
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
    fn the_next_unvisited_child_is_the_one_with_the_highest_score() {
        let tuning = Techniques { exploration: 1.0, expand_visits: 2, ..Techniques::default() };
        let (quick, mut tree) = (Selector::new(&tuning), Tree::new(1 << 20, &tuning));
        let plain = Selector { visits_before_children: None, ..Selector::new(&tuning) };
        tree.clear();
        tree.set_children(0, &[Step(0); 20], true);
        for next in 1..=20 {
            for visits in 0..30 {
                let chosen = [&quick, &plain].map(|selector| selector.select(&tree, 1..21, visits));
                assert_eq!(chosen, [next; 2]);
            }
            tree.record(next, 2);
        }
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
            let (children, visits) = (1..1 + width, 1 + (dice.below(1 << 22) >> (round % 16)));
            let chosen = Selector::new(&tuning).select(&tree, children.clone(), visits);
            let score = |child| plain_score(&tree, child, visits, &tuning);
            assert!(children.contains(&chosen));
            assert!(children.into_iter().all(|child| score(child) < score(chosen) + 1e-5));
        }
    }
}
