//! `torneio learn`.

use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context as _, Result};
use clap::value_parser;
use serde::Serialize;

use super::Context;
use super::running::cores;
use crate::board::wording::grouped;
use crate::console::interrupt;
use crate::console::output;
use crate::files::Kind;
use crate::memory::{self, Need, Room};
use crate::rules::InputError;
use crate::search::learn::{Generation, Learner};

/// The bytes for the agents of one game.
const TEACHERS: u64 = 32 << 20;

const EXAMPLES: &str = "\
Examples:
  torneio learn ouri --out ouri.weights
  torneio learn hex --from hex.weights --generations 4 --seed 2 --out hex.weights";

/// Learn a game's weights by self-play, for the agents' option `weights`
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// amazons, hex or ouri
    game: String,
    /// The file of weights, written after each generation. If it exists, learning goes on from it;
    /// --force starts again
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Begin from these weights [default: from nothing]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Rounds of playing and fitting, with those that the file has [default: as for the built-in weights]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    generations: Option<u32>,
    /// Games in each [default: as for the built-in weights]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=20_000))]
    games: Option<u32>,
    /// The seed of the games
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Games to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Serialize)]
struct Learned {
    file: PathBuf,
    /// Those that the file has.
    generations: u32,
    /// Those that this command played.
    positions: u64,
    /// On the last generation's positions, before they were fitted.
    loss: Option<f64>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let mut learner = Learner::new(&self.game)?;
        self.from.as_deref().map(|file| learner.start_from(file)).transpose()?;
        let plan = &mut learner.plan;
        plan.generations = self.generations.unwrap_or(plan.generations);
        (plan.games, plan.seed) = (self.games.unwrap_or(plan.games), self.seed);
        let planned = plan.generations;
        let target = context.guard(&[]).target(&self.out, Kind::Weights)?;
        let is_origin =
            self.from.iter().any(|from| from.canonicalize().is_ok_and(|it| it == target.path));
        if !context.force && !is_origin && target.path.metadata().is_ok_and(|file| file.len() > 0) {
            let advise =
                |error| InputError::new(format!("{error}; choose another --out, or give --force"));
            learner.resume(&self.out).map_err(advise)?;
            output::note(match (self.out.display(), learner.done()) {
                (file, 0) => format!("Going on from the weights in {file}"),
                (file, done) if done < planned => {
                    format!("Resuming {file} after generation {done}")
                }
                (file, done) => format!(
                    "{file} already has generation {done}. More --generations go on from it."
                ),
            });
        }
        let lessons = Need::used(learner.lesson_memory());
        let each = Need::used(TEACHERS) + Need::thread(memory::STACK);
        let room = Room::find("learning", lessons, each, "give fewer --games")?;
        let threads = room.limit(self.threads.map_or(cores(), usize::from), "game");
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        let (pool, stop) = (pool.build()?, interrupt::watch());

        let mut learned =
            Learned { file: self.out, generations: learner.done(), positions: 0, loss: None };
        while let Some(Generation { number, positions, loss, .. }) =
            pool.install(|| learner.advance(|| stop.load(Relaxed)))
        {
            target
                .write(|out| out.write_all(&learner.file().unwrap_or_default()))
                .with_context(|| format!("cannot write {}", target.name.display()))?;
            (learned.generations, learned.loss) = (number, Some(loss));
            learned.positions += positions as u64;
            let positions = grouped(positions as u64);
            output::note(format!(
                "Generation {number} of {planned}: {positions} positions, loss {loss:.4}"
            ));
        }
        if learned.generations > 0 {
            context.print(&learned)?;
        }
        Ok(interrupt::check()?)
    }
}

impl fmt::Display for Learned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, positions) = (self.file.display(), grouped(self.positions));
        if self.positions > 0 {
            writeln!(f, "Wrote {file}, learned from {positions} positions.")?;
        }
        write!(f, "Give mcts, alphabeta or best the option weights={file}, and test it in a match.")
    }
}
