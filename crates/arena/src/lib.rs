//! Tournaments between game-playing programs, from the plan to the report.
//!
//! An [`Experiment`] says what to play. A [`Tournament`] checks it, plays the games that its folder
//! lacks, rates them and writes the report:
//!
//! ```
//! use torneio_arena::{Arena, Control, Event, Experiment, RunOptions, Tournament};
//! use torneio_search::Registry;
//!
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path().join("run");
//! let arena = Arena::new(Registry::standard());
//! let mut experiment = Experiment::of_match("hex:size=4", &["uct:playouts=200", "random"])?;
//! experiment.terms.pairs = Some(10);
//!
//! let control = Control::new(|event| {
//!     if let Event::Warning(warning) = event {
//!         eprintln!("{warning}");
//!     }
//! });
//! let options = RunOptions { out: Some(folder.clone()), ..RunOptions::default() };
//! let summary = Tournament::plan(&arena, &experiment, &control)?.play(&options)?;
//!
//! assert_eq!(summary.finished, 20);
//! assert_eq!(summary.standings.ratings[0].line.agent, "uct:playouts=200");
//! assert!(folder.join("report.html").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Nothing here prints, or keeps state outside the values that it is given. The caller's
//! [`Control`] hears of progress and warnings and can stop the work, so several jobs can run in one
//! process. Each result is the JSON of the command of the same name, and displays as its text.
//!
//! | To | Use |
//! |---|---|
//! | Play a run on other machines | [`remote`] |
//! | Join the shards of a run | [`merge`] |
//! | Make a folder's report again, or write its games in another format | [`report`], [`export`] |
//! | Search the games of a run, also while it plays | [`browsing`] |
//! | Rate results from files, or from anywhere | [`import`], [`rating`], [`sprt`] |
//! | Write training samples for a network | [`self_play`] |
//! | Fit an agent's options, or learn a game's weights | [`tuning`], [`learning`] |
//! | Solve a position with checkpoints, and check a proof | [`solving`] |
//! | Build Ouri's endgame tables | [`ouri_tables`] |
//! | Serve an agent to another program | [`serving`] |
#![warn(clippy::print_stdout, clippy::print_stderr)]

mod arena;
pub mod bench;
pub mod browsing;
mod control;
mod design;
mod engines;
mod error;
mod experiment;
pub mod export;
pub mod files;
mod folder;
pub mod import;
pub mod learning;
mod memory;
mod openings;
pub mod ouri_tables;
mod play;
pub mod rating;
pub mod remote;
pub mod report;
mod results;
mod run;
pub mod self_play;
pub mod serving;
mod sheet;
pub mod solving;
mod sources;
pub mod sprt;
mod tournament;
pub mod tuning;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use arena::Arena;
pub use control::{Control, Event, Progress};
pub use design::Shard;
pub use error::{Error, Result};
pub use experiment::{Copied, DEFAULT_SEED, Experiment, Guest, Terms};
pub use results::{InGame, MeanCost, Standings, Verdict};
pub use run::RunOptions;
pub use tournament::{Preview, Summary, Tournament, merge};

/// Locks a mutex even after a panic. A user's agent may panic, and the games so far must outlive
/// that; no lock in this crate guards data that a panic could leave half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
