//! `torneio table`.

mod build;
mod probe;
mod room;
mod summary;
mod verify;

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Context;
use super::running::cores;
use crate::board::games::ouri::as_ouri;
use crate::console::output;
use crate::memory::Room;
use crate::rules::InputError;
use crate::rules::ouri::Ouri;
use crate::search::games::ouri::tables::Crew;

const EXAMPLES: &str = "\
Examples:
  torneio table build ouri --seeds 14
  torneio table verify ouri
  torneio table probe ouri --position 0-1-1-2-2-3-0-1-0-2-0-0-18-18-S";

/// Build, verify and probe the endgame tables of Ouri
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
    /// The folder of the tables
    #[arg(long, value_name = "DIR", default_value = "tables", global = true)]
    dir: PathBuf,
}

#[derive(clap::Subcommand)]
enum Command {
    Build(build::Args),
    Verify(verify::Args),
    Probe(probe::Args),
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        match self.command {
            Command::Build(args) => args.run(context, &self.dir),
            Command::Verify(args) => args.run(context, &self.dir),
            Command::Probe(args) => args.run(context, &self.dir),
        }
    }
}

/// The arguments of the commands that go through whole tables.
#[derive(clap::Args)]
struct Job {
    /// The game, such as `ouri` or `ouri:rules=abapa,cycle=split`
    game: String,
    /// The threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Job {
    /// The rules, and their full spec.
    fn game(&self, context: &Context) -> Result<(Ouri, String), InputError> {
        let game = context.registry.game(&self.game, None)?;
        output::warn(&game.spec.warnings);
        Ok((*as_ouri(&*game.item.start())?.game(), game.spec.full))
    }

    /// Does `work` on the threads, under a bar that is full at `positions`.
    fn run<T: Send>(
        &self,
        room: &Room,
        positions: u64,
        work: impl FnOnce(Crew, &ProgressBar) -> Result<T> + Send,
    ) -> Result<T> {
        let threads = room.limit(self.threads.map_or(cores(), usize::from), "thread");
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        let pool = pool.build().context("cannot start the threads")?;
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {msg:<10}")?;
        let bar = ProgressBar::new(positions).with_style(style);
        let bar = bar.with_finish(ProgressFinish::AndClear);
        let advance = |positions| bar.inc(positions);
        let crew = pool.install(|| Crew::of_pool(&advance));
        pool.install(|| work(crew, &bar))
    }
}
