//! `torneio learn`.

use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;
use torneio_arena::learning::{LearnOptions, learn};
use torneio_learn::Learner;

use crate::arguments;
use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  torneio learn ouri --out ouri.weights
  torneio learn hex:size=13 --from built-in --out hex13.weights
  torneio learn hex --from hex.weights --generations 4 --seed 2 --out hex.weights";

/// Learn the weights of a game's agents or solver by self-play
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[arg(help = format!("What to learn: {}. A spec such as `hex:size=13` plays only that game", Vec::from_iter(Learner::names()).join(", ")))]
    game: String,
    /// The file of weights, written after each generation. If it exists, learning goes on from it;
    /// --force starts again
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Begin from these weights, or from the `built-in` ones [default: from nothing]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Rounds of playing and fitting, with those that the file has [default: as for the built-in weights]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    generations: Option<u32>,
    /// Games in each [default: as for the built-in weights]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=20_000))]
    games: Option<u32>,
    /// The seed of the games [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Games to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = arguments::threads())]
    threads: Option<usize>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let Args { game, out, from, generations, games, seed, threads } = self;
        let options =
            LearnOptions { from, generations, games, seed, threads, force: context.force };
        let learned = context.stoppable(|control| learn(&game, &out, &options, control))?;
        if learned.generations > 0 {
            context.print(&learned)?;
        }
        context.check_stopped()
    }
}
