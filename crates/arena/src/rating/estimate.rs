//! An amount of Elo, as far as the games tell it.

use serde::Serialize;

/// An amount of Elo: a value with its 95% interval, or one 97.5% bound, or nothing at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    /// The maximum-likelihood value, if it is finite.
    pub elo: Option<f64>,
    /// The least plausible value, if the games set one.
    pub low: Option<f64>,
    /// The greatest plausible value, if the games set one.
    pub high: Option<f64>,
}

impl Estimate {
    pub(super) fn at_least(low: f64) -> Self {
        Self { low: Some(low), ..Self::default() }
    }

    pub(super) fn negated(self) -> Self {
        Self { low: self.high, high: self.low, ..self }.map(|elo| -elo)
    }

    pub(super) fn shifted(self, by: f64) -> Self {
        self.map(|elo| elo + by)
    }

    /// Drops the noise of the fit. Adding 0 turns −0 into 0, which prints without a sign.
    pub(super) fn rounded(self) -> Self {
        self.map(|elo| (elo * 1e4).round() / 1e4 + 0.0)
    }

    fn map(self, f: impl Fn(f64) -> f64) -> Self {
        Self { elo: self.elo.map(&f), low: self.low.map(&f), high: self.high.map(&f) }
    }
}
