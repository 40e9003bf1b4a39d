//! `torneio sprt`.

use std::fmt;

use anyhow::{Result, bail};
use serde::Serialize;

use super::Context;
use crate::board::wording::{counted, grouped};

use crate::rules::{InputError, excerpt};
use crate::sprt::{Decision, Model, Test};

const EXAMPLES: &str = "\
Examples:
  torneio sprt --counts 100,400,1000,480,130 --elo0 0 --elo1 5
  torneio sprt --counts 759,1863,880 --elo0 -3 --elo1 1 --model normalized --json";

/// Beyond this, rounding would show in the ratio.
const MAX_COUNT: u64 = 1_000_000_000;

/// Work out a sequential test from the counts of one agent's results
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The agent's losses, draws and wins; or its pairs that scored 0, ½, 1, 1½ and 2
    #[arg(long, value_name = "N,N,N[,N,N]", allow_hyphen_values = true)]
    counts: String,
    /// The agent's lead over its opponent under H0
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    elo0: f64,
    /// Its lead under H1, which is the greater
    #[arg(long, value_name = "Y", allow_hyphen_values = true)]
    elo1: f64,
    /// The kind of Elo that the two leads are in
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    model: Model,
    /// The chance of accepting H1 when H0 is true
    #[arg(long, value_name = "A", default_value_t = 0.05, allow_negative_numbers = true)]
    alpha: f64,
    /// The chance of accepting H0 when H1 is true
    #[arg(long, value_name = "B", default_value_t = 0.05, allow_negative_numbers = true)]
    beta: f64,
}

#[derive(Serialize)]
struct Tested {
    llr: f64,
    lower: f64,
    upper: f64,
    decision: Decision,
    #[serde(flatten)]
    test: Test,
    counts: Vec<u64>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let Args { counts, elo0, elo1, model, alpha, beta } = self;
        let test = Test { elo0, elo1, alpha, beta, model }.checked()?;
        let counts = counts.split(',').map(count).collect::<Result<Vec<_>, _>>()?;
        if !matches!(counts.len(), 3 | 5) {
            bail!(InputError::new(format!(
                "--counts takes 3 numbers (losses, draws, wins) or 5 (pairs that scored 0, ½, 1, \
                 1½ and 2), not {}",
                counts.len()
            )));
        }
        let (llr, [lower, upper]) = (test.llr(&counts), test.bounds());
        context.print(&Tested { llr, lower, upper, decision: test.decide(llr), test, counts })
    }
}

fn count(text: &str) -> Result<u64, InputError> {
    text.trim().parse().ok().filter(|&count| count <= MAX_COUNT).ok_or_else(|| {
        let (text, most) = (excerpt(text), grouped(MAX_COUNT));
        InputError::new(format!("--counts: `{text}` is not a whole number from 0 to {most}"))
    })
}

impl fmt::Display for Tested {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tested { llr, lower, upper, decision, test, counts } = self;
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
