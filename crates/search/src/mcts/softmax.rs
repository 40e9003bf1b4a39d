//! Turning a network's logits into priors.

use std::array::from_fn;
use std::f32::consts::LOG2_E;

use super::argmax::sum;
use super::tree::LANES;
use crate::hardware::kernel::fastest;
use crate::hardware::shared::{AtomicU32, load};

/// How far below the highest a logit can count. However unlikely, every step keeps some chance.
const LOWEST: f32 = -60.0;

/// Replaces `priors` by the softmax of the floats whose bits are in `logits`.
pub(super) fn softmax(logits: &[AtomicU32], priors: &mut Vec<f32>) {
    priors.resize(logits.len().next_multiple_of(LANES), 0.0);
    let (whole, rest) = logits.as_chunks::<LANES>();
    let groups = priors.as_chunks_mut::<LANES>().0;
    if let Some(last) = groups.get_mut(whole.len()) {
        let logit = |bits| f32::from_bits(load(None, std::array::from_ref(bits))[0]);
        *last = from_fn(|lane| rest.get(lane).map_or(f32::NEG_INFINITY, logit));
    }
    fastest(
        #[inline(always)]
        |avx2| {
            for (group, logits) in groups.iter_mut().zip(whole) {
                *group = load(avx2, logits).map(f32::from_bits);
            }
            // The bits of a float, with those of a negative one flipped, sort as integers. A maximum
            // of integers compiles to vector instructions, where one of floats does not.
            let flip = |bits: i32| bits ^ ((bits >> 31) as u32 >> 1) as i32;
            let priors = groups.as_flattened_mut();
            let most = priors.iter().fold(i32::MIN, |most, it| most.max(flip(it.to_bits() as i32)));
            let most = f32::from_bits(flip(most) as u32).max(f32::MIN);
            for prior in priors.iter_mut() {
                let below = *prior - most;
                *prior = exp(if below > LOWEST { below } else { LOWEST });
            }
            priors[logits.len()..].fill(0.0);
            let add =
                |total: [f32; LANES], it: &[f32; LANES]| from_fn(|lane| total[lane] + it[lane]);
            let scale = sum(priors.as_chunks().0.iter().fold([0.0; LANES], add)).recip();
            priors.iter_mut().for_each(|prior| *prior *= scale);
        },
    );
    priors.truncate(logits.len());
}

/// eˣ for x from [`LOWEST`] to 0, to about six digits, without a branch. It is 2ⁿ × 2ᶠ for a whole
/// number n and a fraction f within ±½, and 2ᶠ comes from its Taylor series.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Adding this rounds a small number to a whole one, and leaves that in the lowest bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    let shifted = x * LOG2_E + ROUNDER;
    let y = x - (shifted - ROUNDER) * std::f32::consts::LN_2;
    let terms = [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    let series = terms.into_iter().fold(1.0 / 720.0, |series, term| series * y + term);
    f32::from_bits(f32::to_bits(series).wrapping_add(shifted.to_bits() << 23))
}

#[cfg(test)]
mod tests {
    use torneio_rules::Dice;

    use super::*;

    #[test]
    fn priors_are_those_of_the_textbook_formula() {
        let (mut dice, mut priors) = (Dice::new(1), Vec::new());
        for len in 1..200 {
            let (centre, range) = (dice.below(200) as f32 - 100.0, [0.01, 3.0, 50.0][len % 3]);
            let draw = |_| centre + range * dice.below(1000) as f32 / 1000.0;
            let logits: Vec<f32> = (0..len).map(draw).collect();
            softmax(&Vec::from_iter(logits.iter().map(|it| it.to_bits().into())), &mut priors);
            let total: f64 = logits.iter().map(|&logit| f64::from(logit).exp()).sum();
            assert_eq!(priors.len(), len);
            for (&prior, &logit) in priors.iter().zip(&logits) {
                assert!((f64::from(prior) * total / f64::from(logit).exp() - 1.0).abs() < 2e-5);
            }
        }
        softmax(&[f32::NEG_INFINITY; 4].map(|it| it.to_bits().into()), &mut priors);
        assert_eq!(priors, [0.25; 4]);
    }
}
