//! `torneio sprt`.

use anyhow::Result;
use torneio_arena::sprt::{Model, Test};
use torneio_rules::{InputError, excerpt};

use crate::arguments;
use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  torneio sprt --counts 100,400,1000,480,130 --elo0 0 --elo1 5
  torneio sprt --counts 759,1863,880 --elo0 -3 --elo1 1 --model normalized --json";

/// Work out a sequential test from the counts of one agent's results
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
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
    #[arg(long, default_value_t, ignore_case = true, value_parser = arguments::model())]
    model: Model,
    /// The chance of accepting H1 when H0 is true
    #[arg(long, value_name = "A", default_value_t = 0.05, allow_negative_numbers = true)]
    alpha: f64,
    /// The chance of accepting H0 when H1 is true
    #[arg(long, value_name = "B", default_value_t = 0.05, allow_negative_numbers = true)]
    beta: f64,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let Args { counts, elo0, elo1, model, alpha, beta } = self;
        let count = |text: &str| {
            let cause = || format!("--counts: `{}` is not a whole number", excerpt(text));
            text.trim().parse().map_err(|_| InputError::new(cause()))
        };
        let counts = counts.split(',').map(count).collect::<Result<_, _>>()?;
        context.print(&Test { elo0, elo1, alpha, beta, model }.evaluate(counts)?)
    }
}
