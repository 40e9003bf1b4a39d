//! `torneio selfplay`.

use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;
use torneio_arena::self_play::{SelfPlay, self_play};
use torneio_arena::{RunOptions, Shard, Terms};

use crate::arguments;
use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  torneio selfplay hex:size=7 --agent best:playouts=1000 --games 200 --out samples/teacher
  torneio selfplay hex:size=7 --agent mcts:net=hex.onnx,root=gumbel,noise=1,playouts=32 --games 5000";

/// Write an agent's games against itself as training samples for numpy, or resume that
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The game, such as `ouri` or `hex:size=7`
    game: String,
    /// The agent, such as `best:playouts=1000`
    #[arg(long, value_name = "SPEC")]
    agent: String,
    /// The games to play, over all shards
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(Terms::PAIRS))]
    games: u64,
    /// The folder for the files; the same command into the same folder resumes [default: under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Start each game with this many random moves, which give no samples [default: from none to a few]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(Terms::OPENING_PLIES))]
    opening_plies: Option<u64>,
    /// Add the game's feature planes, from which a small network learns sooner (Hex and Amazons)
    #[arg(long)]
    features: bool,
    /// End nine games in ten once both seats' values are beyond this, such as 0.9 [default: 1, which is never]
    #[arg(long, value_name = "VALUE")]
    resign: Option<f64>,
    /// The seed of the openings and the agent's random numbers [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play only part I of N
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Games to play at once [default: as many as cores and memory have room for]
    #[arg(long, value_name = "N", value_parser = arguments::threads())]
    threads: Option<usize>,
    /// Gather the leaves of so many games for each call of a network. It is faster, but the
    /// network's rounding may then change a game
    #[arg(long, value_name = "N", value_parser = arguments::batch_games())]
    batch_games: Option<usize>,
    /// Resume although this build's bench signature is not the folder's
    #[arg(long)]
    accept_signature: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let Args { out, threads, accept_signature, batch_games, .. } = self;
        let options = RunOptions { out, threads, accept_signature, batch_games };
        let mut settings = SelfPlay::new(&self.game, &self.agent, self.games);
        (settings.opening_plies, settings.seed, settings.shard) =
            (self.opening_plies, self.seed, self.shard);
        (settings.features, settings.resign) = (self.features, self.resign);
        let sampled =
            context.stoppable(|control| self_play(&context.arena, &settings, &options, control))?;
        context.print(&sampled)?;
        context.end_run(sampled.finished == sampled.planned)
    }
}
