//! The sequential probability ratio test: is an agent `elo1` ahead of its opponent, or only `elo0`?
//!
//! ```
//! use torneio_arena::sprt::{Decision, Model, Test};
//!
//! let test = Test { elo0: 0.0, elo1: 5.0, alpha: 0.05, beta: 0.05, model: Model::Logistic };
//! let llr = test.checked()?.llr(&[100, 400, 1000, 480, 130]);
//! assert_eq!(test.decide(llr), Decision::H1);
//! # Ok::<(), torneio_rules::InputError>(())
//! ```

mod evaluation;
mod likelihood;

use std::f64::consts::{LN_10, SQRT_2};
use std::fmt;
use std::str::FromStr;

pub use evaluation::Evaluation;
use libm::log;
use likelihood::Sample;
use serde::{Deserialize, Serialize};

use torneio_rules::InputError;

/// Beyond this a hypothesis says only that one side wins nearly every game.
const MAX_ELO: f64 = 1000.0;

/// What the Elo of a hypothesis measures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Model {
    /// The expected score, on the scale of the ratings
    #[default]
    Logistic,
    /// The lead in standard deviations, so that a test's length does not depend on the draws
    Normalized,
}

/// Two hypotheses about an agent's lead, and the risks of choosing the wrong one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    /// The lead under H0.
    pub elo0: f64,
    /// The lead under H1, which is the greater.
    pub elo1: f64,
    /// The chance of accepting H1 when the lead is `elo0`.
    pub alpha: f64,
    /// The chance of accepting H0 when the lead is `elo1`.
    pub beta: f64,
    /// The kind of Elo that both leads are in.
    pub model: Model,
}

/// What the games so far say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Decision {
    /// The lead is less than `elo1`.
    H0,
    /// The lead is more than `elo0`.
    H1,
    /// More games are needed.
    #[serde(rename = "continue")]
    Continue,
}

impl Test {
    /// The test, if it is one that can be run.
    pub fn checked(self) -> Result<Test, InputError> {
        let refuse = |cause: String| Err(InputError::new(cause));
        for (name, elo) in [("elo0", self.elo0), ("elo1", self.elo1)] {
            if !(-MAX_ELO..=MAX_ELO).contains(&elo) {
                return refuse(format!("{name} must be from -{MAX_ELO} to {MAX_ELO}, not {elo:?}"));
            }
        }
        if self.elo0 >= self.elo1 {
            return refuse(format!("elo0 ({}) must be less than elo1 ({})", self.elo0, self.elo1));
        }
        for (name, risk) in [("alpha", self.alpha), ("beta", self.beta)] {
            if !(risk > 0.0 && risk < 1.0) {
                return refuse(format!("{name} must be between 0 and 1, as 0.05 is, not {risk:?}"));
            }
        }
        if self.alpha + self.beta >= 1.0 {
            return refuse("alpha and beta must add up to less than 1".to_owned());
        }
        Ok(self)
    }

    /// Wald's bounds: the ratio at which H0 is accepted, and that at which H1 is.
    pub fn bounds(&self) -> [f64; 2] {
        [log(self.beta) - log(1.0 - self.alpha), log(1.0 - self.beta) - log(self.alpha)]
    }

    /// The logarithm of the generalised likelihood ratio of H1 to H0, which is always finite.
    ///
    /// Three counts are the agent's losses, draws and wins; five are its pairs that scored 0, ½, 1,
    /// 1½ and 2. Any other number of counts is no evidence, and gives 0.
    pub fn llr(&self, counts: &[u64]) -> f64 {
        if counts.iter().all(|&count| count == 0) {
            return 0.0;
        }
        let llr = match *counts {
            [a, b, c] => self.ratio(&Sample::new([a, b, c]), 1.0),
            [a, b, c, d, e] => self.ratio(&Sample::new([a, b, c, d, e]), SQRT_2),
            _ => 0.0,
        };
        // Only a test that was never checked can give anything else.
        if llr.is_finite() { llr } else { 0.0 }
    }

    /// The verdict on a ratio from [`Test::llr`].
    pub fn decide(&self, llr: f64) -> Decision {
        match self.bounds() {
            [lower, _] if llr <= lower => Decision::H0,
            [_, upper] if llr >= upper => Decision::H1,
            _ => Decision::Continue,
        }
    }

    /// The verdict for a test that is looked at after every pair.
    ///
    /// Wald's bounds alone err up to a point too often when nearly all pairs score the same, so
    /// they are 0.1 wider for each pair short of five outside the commonest score. From then on
    /// this is [`Test::decide`].
    pub fn decide_counts(&self, counts: &[u64]) -> Decision {
        let total = counts.iter().fold(0u64, |total, &count| total.saturating_add(count));
        let others = total - counts.iter().copied().max().unwrap_or(0);
        let margin = 0.1 * 5u64.saturating_sub(others) as f64;
        let llr = self.llr(counts);
        self.decide((llr.abs() - margin).max(0.0).copysign(llr))
    }

    /// Normalized Elo is defined for one game, so it grows with the root of the games in a count.
    fn ratio<const N: usize>(&self, sample: &Sample<N>, root_of_games: f64) -> f64 {
        let fit = |elo: f64| match self.model {
            Model::Logistic => sample.given_mean(1.0 / (1.0 + libm::exp10(-elo / 400.0))),
            Model::Normalized => sample.given_t_value(elo * root_of_games * LN_10 / 800.0),
        };
        fit(self.elo1) - fit(self.elo0)
    }
}

impl FromStr for Model {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Model, InputError> {
        match name.to_ascii_lowercase().as_str() {
            "logistic" => Ok(Model::Logistic),
            "normalized" => Ok(Model::Normalized),
            _ => Err(InputError::unknown("model", name, ["logistic", "normalized"])),
        }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Model::Logistic => "logistic",
            Model::Normalized => "normalized",
        })
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Decision::H0 => "H0",
            Decision::H1 => "H1",
            Decision::Continue => "continue",
        })
    }
}
