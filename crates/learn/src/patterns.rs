//! The strengths of move patterns, for rollouts that are too quick for a network.

use crate::sample::Sample;

/// The prior: each pattern counts as if it had been chosen this often, at average strength.
const PRIOR: f64 = 0.3;

/// Fits a Bradley-Terry model, in which a move is chosen in proportion to its pattern's strength,
/// by Hunter's minorization-maximization. The result is in the form of `Weights::patterns`.
pub(crate) fn strengths(samples: &[&Sample], patterns: usize) -> Vec<i16> {
    if patterns == 0 {
        return Vec::new();
    }
    let moves = || samples.iter().flat_map(|sample| sample.examples());
    let (mut strengths, mut chosen) = (vec![1.0; patterns], vec![PRIOR; patterns]);
    moves().for_each(|played| chosen[played.pattern as usize] += f64::from(played.target));
    for _ in 0..8 {
        let mut chances = vec![PRIOR; patterns];
        for sample in samples {
            let offered = || sample.examples().iter().map(|played| played.pattern as usize);
            let total: f64 = offered().map(|pattern| strengths[pattern]).sum();
            offered().for_each(|pattern| chances[pattern] += total.recip());
        }
        strengths = chosen.iter().zip(chances).map(|(chosen, chances)| chosen / chances).collect();
    }
    let total: f64 = moves().map(|played| strengths[played.pattern as usize]).sum();
    let mean = total / moves().count().max(1) as f64;
    strengths.iter().map(|strength| (256.0 * libm::log(strength / mean)) as i16).collect()
}
