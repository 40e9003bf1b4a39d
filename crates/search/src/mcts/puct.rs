//! PUCT, the selection rule of AlphaGo Zero (Silver and others, 2017).

use std::array::from_fn;
use std::ops::Range;

use bytemuck::cast;
use torneio_rules::Dice;
use wide::f32x8;

use super::argmax::{self, groups, sum};
use super::parts::{Child, Parent, Selection, highest};
use super::tree::{Column, LANES, Tree};
use crate::hardware::kernel::{Avx2, fastest};
use crate::hardware::shared::load;

/// A child's score is Q + c × P × √N / (1 + n), for its mean Q, its prior P, its visits n and its
/// parent's visits N.
///
/// A child without visits has no mean. It is given its parent's, less `first_play_reduction` times
/// the square root of the priors that have been tried, and at worst that of a loss.
#[derive(Clone, Copy, Debug)]
pub(super) struct Puct {
    pub exploration: f32,
    /// c is multiplied by 1 + this × ln(1 + N / 500), as in KataGo.
    pub exploration_growth: f32,
    pub first_play_reduction: f32,
}

impl Puct {
    /// The mean of an unvisited child, and the factor of P / (1 + n).
    #[inline]
    fn terms(&self, parent_mean: f32, parent_visits: f32, tried_priors: f32) -> [f32; 2] {
        let first_play = parent_mean - self.first_play_reduction * tried_priors.sqrt();
        let mut exploration = self.exploration;
        if self.exploration_growth > 0.0 {
            exploration *= 1.0 + self.exploration_growth * libm::logf(1.0 + parent_visits / 500.0);
        }
        [first_play.max(0.0), exploration * parent_visits.sqrt()]
    }

    /// The rule straight from the tree's columns, several children at a time.
    #[inline]
    pub fn select_quickly(&self, tree: &Tree, children: Range<usize>, parent_mean: f32) -> usize {
        let len = children.len();
        let best = fastest(
            #[inline(always)]
            |avx2| {
                let [visits, tried] = totals(avx2, tree, &children);
                let terms = self.terms(parent_mean, 1.0 + visits, tried);
                match avx2 {
                    #[cfg(target_arch = "x86_64")]
                    Some(it) => argmax::by_eights(it, len, scores(avx2, tree, &children, terms)),
                    _ => argmax::by_fours(len, scores(None, tree, &children, terms)),
                }
            },
        );
        children.start + best
    }
}

/// The sum of the children's tries, and of the priors of those that have any. Every processor adds
/// them in the same order.
#[inline(always)]
fn totals(avx2: Option<Avx2>, tree: &Tree, children: &Range<usize>) -> [f32; 2] {
    let [tries, priors] =
        [Column::Tries, Column::Prior].map(|it| groups(tree.column(it), children));
    let (mut visits, mut tried) = (f32x8::ZERO, f32x8::ZERO);
    let mut left =
        f32x8::splat(children.len() as i32 as f32) - f32x8::new(from_fn(|lane| lane as f32));
    for (tries, priors) in tries.iter().zip(priors) {
        let tries: f32x8 = cast(load::<LANES>(avx2, tries));
        let counts = left.simd_gt(f32x8::ZERO) & tries.simd_gt(f32x8::ZERO);
        visits += tries & counts;
        tried += cast::<_, f32x8>(load::<LANES>(avx2, priors)) & counts;
        left -= f32x8::splat(LANES as f32);
    }
    [sum(visits.to_array()), sum(tried.to_array())]
}

#[inline(always)]
fn scores<const N: usize>(
    avx2: Option<Avx2>,
    tree: &Tree,
    children: &Range<usize>,
    [first_play, factor]: [f32; 2],
) -> impl Fn(usize) -> [f32; N] {
    let of = |column| groups::<N>(tree.column(column), children);
    let (means, tries, priors) = (of(Column::Mean), of(Column::Tries), of(Column::Prior));
    #[inline(always)]
    move |group| {
        let (means, tries) = (load(avx2, &means[group]), load(avx2, &tries[group]));
        let priors = load(avx2, &priors[group]);
        from_fn(|lane| {
            let is_untried = u32::from(tries[lane] == 0).wrapping_neg();
            let mean =
                f32::from_bits(first_play.to_bits() & is_untried | means[lane] & !is_untried);
            mean + factor * f32::from_bits(priors[lane]) / (1.0 + f32::from_bits(tries[lane]))
        })
    }
}

/// The same rule for means that RAVE has a part in, which gives an unvisited child one too.
impl Selection for Puct {
    fn select(&self, parent: &Parent, children: &[Child], _: &mut Dice) -> usize {
        let [_, factor] = self.terms(parent.mean, parent.visits as f32, 0.0);
        highest(children.iter().map(|it| it.mean + factor * it.prior / (1.0 + it.visits as f32)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exploration_grows_with_the_logarithm_of_the_visits() {
        let factor = |exploration_growth, visits| {
            Puct { exploration: 0.5, exploration_growth, first_play_reduction: 0.0 }
                .terms(0.5, visits, 0.0)[1]
        };
        assert_eq!(factor(0.0, 10_000.0), 50.0);
        assert!((factor(2.0, 10_000.0) - 50.0 * (1.0 + 2.0 * 21f32.ln())).abs() < 1e-3);
    }
}
