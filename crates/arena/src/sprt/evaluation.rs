//! A test worked out for given counts.

use std::fmt;

use serde::Serialize;
use torneio_board::wording::{counted, grouped};
use torneio_rules::InputError;

use super::{Decision, Test};

/// Beyond this, rounding would show in the ratio.
const MAX_COUNT: u64 = 1_000_000_000;

/// What a test makes of some counts.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The log-likelihood ratio.
    pub llr: f64,
    /// The ratio at which H0 is accepted.
    pub lower: f64,
    /// The ratio at which H1 is accepted.
    pub upper: f64,
    /// The verdict.
    pub decision: Decision,
    #[serde(flatten)]
    test: Test,
    counts: Vec<u64>,
}

impl Test {
    /// Checks the test and the counts, which are those of [`Test::llr`], and works the test out.
    pub fn evaluate(self, counts: Vec<u64>) -> Result<Evaluation, InputError> {
        let test = self.checked()?;
        if let Some(count) = counts.iter().find(|&&count| count > MAX_COUNT) {
            let most = grouped(MAX_COUNT);
            let cause = format!("--counts: `{count}` is not a whole number from 0 to {most}");
            return Err(InputError::new(cause));
        } else if !matches!(counts.len(), 3 | 5) {
            return Err(InputError::new(format!(
                "--counts takes 3 numbers (losses, draws, wins) or 5 (pairs that scored 0, ½, 1, \
                 1½ and 2), not {}",
                counts.len()
            )));
        }
        let (llr, [lower, upper]) = (test.llr(&counts), test.bounds());
        Ok(Evaluation { llr, lower, upper, decision: test.decide(llr), test, counts })
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Evaluation { llr, lower, upper, decision, test, counts } = self;
        let Test { elo0, elo1, alpha, beta, model } = test;
        let (unit, order) = match counts.len() {
            3 => ("game", "losses, draws, wins"),
            _ => ("pair", "scoring 0, ½, 1, 1½, 2"),
        };
        let each: Vec<_> = counts.iter().map(u64::to_string).collect();
        let total = counted(counts.iter().sum(), unit);
        writeln!(f, "The agent's {total} ({order}): {}", each.join(", "))?;
        writeln!(f, "Its lead over its opponent, in {model} Elo: H0 is {elo0}, H1 is {elo1}")?;
        writeln!(f, "LLR {llr:.3}, bounds {lower:.3} and {upper:.3} (alpha {alpha}, beta {beta})")?;
        match decision {
            Decision::H0 => write!(f, "{decision}: the lead is less than {elo1} {model} Elo"),
            Decision::H1 => write!(f, "{decision}: the lead is more than {elo0} {model} Elo"),
            Decision::Continue => write!(f, "{decision}: inconclusive without more games"),
        }
    }
}
