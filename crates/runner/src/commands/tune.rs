//! `torneio tune`.

use anyhow::Result;
use torneio_arena::tuning::{Request, Settings, Steps, Tuning};

use crate::arguments::{RunningArgs, TermsArgs};
use crate::context::Context;

const PAIRS_HELP: &str = "Pairs to play: one opening played twice, seats exchanged. More pairs \
                          extend a finished run [default: 2,000]";

const EXAMPLES: &str = "\
Examples:
  torneio tune hex:size=7 mcts:playouts=500 c rave_visits --pairs 2000 --out runs/tune-hex
  torneio tune ouri uct:playouts=200,c=1 c=0.1..3
  torneio tune hex \"ugi:nodes=1000,options=Cpuct=1.5,cmd=./engine\" Cpuct=0.5..4";

/// Fit an agent's numeric options by SPSA, or resume doing so
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("pairs", |pairs| pairs.help(PAIRS_HELP)))]
pub(crate) struct Args {
    /// The game, such as `ouri` or `hex:size=7`
    game: String,
    /// The agent, with its budget and the values to start from
    agent: String,
    /// Options to fit, each NAME or NAME=LOW..HIGH
    #[arg(value_name = "OPTION", required = true)]
    options: Vec<Request>,
    #[command(flatten)]
    terms: TermsArgs,
    /// The seed of the openings, the perturbations and the agents' random numbers [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The first perturbation, in units. As a rule, a unit doubles or halves an option
    #[arg(long, value_name = "X", default_value_t = Steps::default().spread)]
    spread: f64,
    /// The units by which a pair that ends 2-0 first moves each option
    #[arg(long, value_name = "X", default_value_t = Steps::default().rate)]
    rate: f64,
    /// Pairs that are played around the same values, and so the most that are played at once
    #[arg(long, value_name = "N", default_value_t = Steps::default().batch)]
    batch: u64,
    #[command(flatten)]
    running: RunningArgs,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let Args { spread, rate, batch, .. } = self;
        let mut settings = Settings::new(&self.game, &self.agent, self.options);
        (settings.terms, settings.seed, settings.steps) =
            (self.terms.into(), self.seed, Steps { spread, rate, batch });
        let (tuning, options) =
            (Tuning::plan(&context.arena, &settings, &context.control)?, self.running.options());
        if self.running.dry_run {
            return context.print(&tuning.preview(&options)?);
        }
        let tuned = context.stoppable(|_| tuning.play(&options))?;
        context.print(&tuned)?;
        context.end_run(tuned.finished == tuned.planned)
    }
}
