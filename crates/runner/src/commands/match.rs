//! `torneio match`.

use anyhow::Result;
use torneio_arena::Experiment;
use torneio_arena::sprt::{Model, Test};

use crate::arguments::{self, TermsArgs, TournamentArgs};
use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  torneio match hex:size=7 uct:playouts=1000 mcts:playouts=1000
  torneio match ouri random uct:playouts=500 alphabeta:depth=4 --pairs 200 --out runs/ouri
  torneio match pawns mcts:playouts=500 mcts:playouts=500,solver=false --sprt 0,20
  torneio match ouri alphabeta:depth=4 \"uct:playouts=[100,1000]\" --gauntlet";

/// Play a round robin among agents in one game, or resume it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The game, such as `ouri` or `hex:size=7`
    game: String,
    /// Agents, such as `uct:playouts=1000`; a list such as `c=[0.5,1]` makes several, and a lone
    /// agent plays itself
    #[arg(value_name = "AGENT", required = true)]
    agents: Vec<String>,
    #[command(flatten)]
    terms: TermsArgs,
    /// The seed of the openings and the agents' random numbers [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Let only the first agent meet the others
    #[arg(long)]
    gauntlet: bool,
    /// Stop once a sequential test of the first agent's Elo less the second's decides between these
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, value_parser = read_bounds)]
    sprt: Option<[f64; 2]>,
    /// The Elo of the sequential test
    #[arg(long, default_value_t = Model::Logistic, ignore_case = true, requires = "sprt")]
    #[arg(value_parser = arguments::model())]
    model: Model,
    /// The chance of accepting H1 when H0 is true
    #[arg(long, value_name = "A", default_value_t = 0.05, requires = "sprt")]
    alpha: f64,
    /// The chance of accepting H0 when H1 is true
    #[arg(long, value_name = "B", default_value_t = 0.05, requires = "sprt")]
    beta: f64,
    #[command(flatten)]
    tournament: TournamentArgs,
}

fn read_bounds(text: &str) -> Result<[f64; 2], &'static str> {
    let number = |text: &str| text.trim().parse().ok();
    let bounds = text.split_once(',').and_then(|(elo0, elo1)| number(elo0).zip(number(elo1)));
    bounds.map(Into::into).ok_or("it must be two numbers, such as 0,10")
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let Args { model, alpha, beta, .. } = self;
        let sprt = self.sprt.map(|[elo0, elo1]| Test { elo0, elo1, alpha, beta, model }.checked());
        let mut experiment = Experiment::of_match(&self.game, &self.agents)?;
        experiment.sprt = sprt.transpose().map_err(|error| error.at("--sprt"))?;
        (experiment.terms, experiment.seed) = (self.terms.into(), self.seed);
        if self.gauntlet {
            experiment.make_gauntlet();
        }
        self.tournament.play(context, experiment)
    }
}
