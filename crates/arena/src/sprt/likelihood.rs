//! The greatest likelihood of some counts among the distributions that a hypothesis allows.
//!
//! Likelihoods are logarithms, relative to that of the observed frequencies.

use std::array::from_fn;

/// What an empty count is taken as. It lets a hypothesis put weight on a result not yet seen.
const EMPTY: f64 = 1e-3;

/// The frequencies of `N` scores, evenly spaced from 0 to 1.
pub(super) struct Sample<const N: usize> {
    shares: [f64; N],
    size: f64,
}

impl<const N: usize> Sample<N> {
    pub fn new(counts: [u64; N]) -> Self {
        let counts = counts.map(|count| (count as f64).max(EMPTY));
        let size: f64 = counts.iter().sum();
        Sample { shares: counts.map(|count| count / size), size }
    }

    fn score(index: usize) -> f64 {
        index as f64 / (N - 1) as f64
    }

    /// The likelihood if the expected score is `mean`.
    pub fn given_mean(&self, mean: f64) -> f64 {
        self.likelihood(self.divisors(from_fn(|index| Self::score(index) - mean)))
    }

    /// The likelihood if the expected score is `t` standard deviations above ½.
    pub fn given_t_value(&self, t: f64) -> f64 {
        // Both starts satisfy the constraint, so every tangent has a solution. The first has only
        // the scores 0 and 1. A large `t` can have a higher peak near the second, with ¼ and ¾.
        let deviation = 0.5 / t.hypot(1.0);
        let peak = self.climb(t, deviation);
        if N == 5 && t.abs() > 0.9 { peak.max(self.climb(t, deviation / 2.0)) } else { peak }
    }

    /// The constraint on `t` is not linear, so each round solves for its tangent at the last answer.
    fn climb(&self, t: f64, mut deviation: f64) -> f64 {
        let mut mean = 0.5 + t * deviation;
        let mut divisors = [1.0; N];
        for _ in 0..200 {
            divisors = self.divisors(from_fn(|index| {
                let (score, off) = (Self::score(index), Self::score(index) - mean);
                score - 0.5 - t * (deviation + off * off / deviation) / 2.0
            }));
            let (next_mean, next_deviation) = self.moments(divisors);
            if (next_mean - mean).abs() + (next_deviation - deviation).abs() < 1e-8 * deviation {
                break;
            }
            (mean, deviation) = (next_mean, next_deviation);
        }
        self.likelihood(divisors)
    }

    fn likelihood(&self, divisors: [f64; N]) -> f64 {
        -self.size
            * (0..N).map(|index| self.shares[index] * libm::log(divisors[index])).sum::<f64>()
    }

    /// The mean and the standard deviation of the distribution that `divisors` stands for.
    fn moments(&self, divisors: [f64; N]) -> (f64, f64) {
        let chances: [f64; N] = from_fn(|index| self.shares[index] / divisors[index]);
        let total: f64 = chances.iter().sum();
        let expect = |of: &dyn Fn(f64) -> f64| {
            (0..N).map(|index| chances[index] * of(Self::score(index))).sum::<f64>() / total
        };
        let mean = expect(&|score| score);
        (mean, expect(&|score| (score - mean).powi(2)).sqrt())
    }

    /// The likeliest distribution under which `values` has mean 0, as a divisor for each share.
    /// They are 1 + x × value, for the Lagrange multiplier x.
    fn divisors(&self, values: [f64; N]) -> [f64; N] {
        let least = values.into_iter().fold(0.0, f64::min);
        let most = values.into_iter().fold(0.0, f64::max);
        let (mut low, mut high, mut x) = (-1.0 / most, -1.0 / least, 0.0);
        for _ in 0..100 {
            let (mut mean, mut slope) = (0.0, 0.0);
            for (share, value) in self.shares.into_iter().zip(values) {
                let term = value / (1.0 + x * value);
                mean += share * term;
                slope -= share * term * term;
            }
            *(if mean > 0.0 { &mut low } else { &mut high }) = x;
            // An empty count puts the root beside a pole, so Newton's step divides the poles out.
            let poles = most / (1.0 + x * most) + least / (1.0 + x * least);
            let next = x - mean / (slope + mean * poles);
            if (next - x).abs() <= 1e-14 * (1.0 + x.abs()) {
                break;
            }
            x = if low < next && next < high { next } else { f64::midpoint(low, high) };
        }
        values.map(|value| (1.0 + x * value).max(f64::EPSILON))
    }
}
