//! `torneio match`.

use anyhow::Result;

use super::Context;
use super::tournament::TournamentArgs;
use crate::experiment::{Entry, Experiment, OPENING_PLIES, PAIRS, SEED};
use crate::rules::Key;
use crate::rules::spec::Spec;

const EXAMPLES: &str = "\
Examples:
  torneio match hex:size=7 uct:playouts=1000 mcts:playouts=1000
  torneio match ouri random uct:playouts=500 alphabeta:depth=4 --pairs 200 --out runs/ouri";

/// Play a round robin among agents in one game, or resume it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The game, such as `ouri` or `hex:size=7`
    game: String,
    /// Two or more agents, such as `uct:playouts=1000`
    #[arg(value_name = "AGENT", required = true, num_args = 2..)]
    agents: Vec<String>,
    /// Pairs for each pairing: one opening played twice, seats exchanged
    #[arg(long, value_name = "N", default_value_t = PAIRS.default, value_parser = PAIRS.parser())]
    pairs: u64,
    /// Random moves that start each pair
    #[arg(long, value_name = "N", default_value_t = OPENING_PLIES.default)]
    #[arg(value_parser = OPENING_PLIES.parser())]
    opening_plies: u64,
    /// The seed of the openings and the agents' random numbers
    #[arg(long, value_name = "N", default_value_t = SEED.default)]
    seed: u64,
    #[command(flatten)]
    tournament: TournamentArgs,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let Args { game, agents, pairs, opening_plies, seed, tournament } = self;
        let games = vec![Entry::new(game.trim(), &game)];
        let experiment = Experiment { games, agents: named(&agents), pairs, opening_plies, seed };
        let plan = experiment.plan(&context.registry)?;
        // The same command finds its folder again, and any other gets its own.
        let digest = Key::of(&(&game, &agents, pairs, opening_plies, seed)).low() as u32;
        tournament.play(context, &plan, format!("{}-{digest:08x}", game.parse::<Spec>()?.name()))
    }
}

/// Names each agent by its spec, with `#2`, `#3`… after a repeat.
fn named(specs: &[String]) -> Vec<Entry> {
    let mut seen = std::collections::HashMap::new();
    let entry = |spec| match *seen.entry(spec).and_modify(|count| *count += 1).or_insert(1) {
        1 => Entry::new(spec, spec),
        count => Entry::new(&format!("{spec}#{count}"), spec),
    };
    specs.iter().map(|spec| spec.trim()).map(entry).collect()
}
