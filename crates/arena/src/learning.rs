//! Learning a game's weights into a file, from which a later call goes on.
//!
//! ```
//! use torneio_arena::Control;
//! use torneio_arena::learning::{LearnOptions, learn};
//!
//! # let scratch = tempfile::tempdir()?;
//! let options = LearnOptions { generations: Some(1), games: Some(2), ..LearnOptions::default() };
//! let file = scratch.path().join("ouri.weights");
//! assert_eq!(learn("ouri", &file, &options, &Control::silent())?.generations, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use torneio_board::wording::grouped;
use torneio_learn::{Generation, Learner};
use torneio_rules::{InputError, excerpt};
use torneio_search::threads::Threads;

use crate::error::within;
use crate::files::{Guard, Kind};
use crate::memory::{self, Need, Room, cores};
use crate::{Control, DEFAULT_SEED, Result};

const BUILT_IN: &str = "built-in";

/// The bytes for the agents of one game.
const TEACHERS: u64 = 32 << 20;

/// How long to learn, and from what. The default is the plan of the built-in weights.
#[derive(Clone, Debug, Default)]
pub struct LearnOptions {
    /// Begins from the weights in this file, and not from nothing. The name `built-in` stands for those
    /// that the program comes with.
    pub from: Option<PathBuf>,
    /// The rounds of playing and fitting, with those that the file has.
    pub generations: Option<u32>,
    /// The games in each.
    pub games: Option<u32>,
    /// The seed of the games.
    pub seed: Option<u64>,
    /// The games to play at once: by default one for each core.
    pub threads: Option<usize>,
    /// Replaces whatever the file holds, and does not go on from it.
    pub force: bool,
}

/// Where the learning stands.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Learned {
    /// The file of weights.
    pub file: PathBuf,
    /// The generations that it has. With none, the file has not been written.
    pub generations: u32,
    /// The positions that were played now.
    pub positions: u64,
    /// The loss on the last generation's positions, before they were fitted.
    pub loss: Option<f64>,
    /// The file in the source tree to replace, if no agent reads these weights from an option.
    #[serde(skip)]
    pub compiled_in: Option<&'static str>,
}

/// Learns the weights of `game`, and replaces `file` after each generation.
pub fn learn(
    game: &str,
    file: &Path,
    options: &LearnOptions,
    control: &Control,
) -> Result<Learned> {
    within("generations", options.generations, 1..=100_000)?;
    within("games", options.games, 1..=20_000)?;
    let mut learner = Learner::new(game)?;
    match options.from.as_deref() {
        Some(word) if word.as_os_str() == BUILT_IN => learner.start_from_built_in(),
        Some(file) => learner.start_from(file)?,
        None => {}
    }
    let plan = &mut learner.plan;
    plan.generations = options.generations.unwrap_or(plan.generations);
    (plan.games, plan.seed) =
        (options.games.unwrap_or(plan.games), options.seed.unwrap_or(DEFAULT_SEED));
    let planned = plan.generations;
    let target = Guard { inputs: &[], force: options.force }.target(file, Kind::Weights)?;
    let is_origin =
        options.from.iter().any(|from| from.canonicalize().is_ok_and(|it| it == target.path));
    if !options.force && !is_origin && target.path.metadata().is_ok_and(|file| file.len() > 0) {
        let advise =
            |error| InputError::new(format!("{error}; choose another --out, or give --force"));
        learner.resume(file).map_err(advise)?;
        control.note(match (file.display(), learner.done()) {
            (file, 0) => format!("Going on from the weights in {file}"),
            (file, done) if done < planned => format!("Resuming {file} after generation {done}"),
            (file, done) => {
                format!("{file} already has generation {done}. More --generations go on from it.")
            }
        });
    }
    let each = Need::used(TEACHERS) + Need::thread(memory::STACK);
    let room =
        Room::find("learning", Need::used(learner.sample_memory()), each, "give fewer --games")?;
    let threads = room.limit(options.threads.unwrap_or_else(cores), "game", control);

    let mut learned = Learned {
        file: file.to_owned(),
        generations: learner.done(),
        positions: 0,
        loss: None,
        compiled_in: learner.compiled_in(),
    };
    while let Some(Generation { number, positions, loss, .. }) =
        learner.advance(Threads::new(threads), || control.is_stopped())
    {
        if positions == 0 {
            let cause = "every game was decided at once, so there is nothing to learn from";
            return Err(InputError::new(cause).at(excerpt(game)).into());
        }
        target.write(learner.weights().map(|weights| weights.to_bytes()).unwrap_or_default())?;
        (learned.generations, learned.loss) = (number, Some(loss));
        learned.positions += positions as u64;
        let positions = grouped(positions as u64);
        control.note(format_args!(
            "Generation {number} of {planned}: {positions} positions, loss {loss:.4}"
        ));
    }
    Ok(learned)
}

impl fmt::Display for Learned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, positions) = (self.file.display(), grouped(self.positions));
        if self.positions > 0 {
            writeln!(f, "Wrote {file}, learned from {positions} positions.")?;
        }
        if let Some(source) = self.compiled_in {
            return write!(f, "To use it, copy it to {source} and build again.");
        }
        write!(f, "Give mcts, alphabeta or best the option weights={file}, and test it in a match.")
    }
}
