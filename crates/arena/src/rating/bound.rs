//! One-sided bounds for what has no finite estimate.
//!
//! A bound lies where the profile likelihood falls to 1/40 of its supremum. For a plain sweep that
//! is the exact 97.5% bound, which matches one end of a 95% interval. A sweep has no residuals to
//! show how alike a pair's games are, so the worst is assumed: a pair weighs as one game.

use nalgebra::DVector;

use super::RatingError;
use super::contrast::{Contrast, value};
use super::model::Model;

const LIKELIHOOD_RATIO: f64 = 40.0;

/// The log-likelihood by which a point of the profile may fall short.
const ROUGH: f64 = 0.5;
const FINE: f64 = 1e-5;

/// The least plausible value of a contrast whose profile rises for ever towards `supremum`.
pub(super) fn profile(
    model: &Model,
    contrast: &Contrast,
    mut start: DVector<f64>,
    supremum: f64,
) -> Result<f64, RatingError> {
    let target = LIKELIHOOD_RATIO.ln();
    // Far from the root, a rough summit shows the way.
    let (mut passed, mut slack) = (false, ROUGH);
    // Newton's method on a concave, rising function: once below the root it never passes it.
    for _ in 0..200 {
        let summit = model.climb(start, Some(contrast), slack)?;
        let here = value(contrast, &summit.at);
        let fall = supremum - summit.height;
        // It crawls along the exponential tail, though, so it works on the logarithm of the fall
        // until that first takes it past the root.
        passed |= fall < target;
        let excess = if passed { fall - target } else { fall * (fall / target).ln() };
        let step = excess / summit.slope.max(1e-12);
        if slack == FINE && step.abs() < 1e-3 {
            return Ok(here + step);
        } else if step.abs() < 0.3 {
            slack = FINE;
        }
        let limit = 4.0 + here.abs();
        start = summit.at + summit.ridge * step.clamp(-limit, limit);
    }
    Err(RatingError::NoConvergence)
}

/// The least plausible lead of an agent that won all of so many independent games.
pub(super) fn sweep(games: f64) -> f64 {
    -(LIKELIHOOD_RATIO.ln() / games).exp_m1().ln()
}
