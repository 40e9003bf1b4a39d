//! Playing a run's games in other processes, which need share no disk with this one.
//!
//! [`Tournament::play_on`](crate::Tournament::play_on) gives an [`Executor`] one *kit*, which is the
//! run's settings and copies of its files, and then *jobs*, each of which is some games. The executor
//! has [`play_job`] called with both, anywhere, and brings back what that returns. The games are
//! those of a local run. This executor stays at home:
//!
//! ```
//! use torneio_arena::remote::{Executor, Reply, play_job};
//! use torneio_arena::{Arena, Control, Experiment, Result, RunOptions, Tournament, bench};
//! use torneio_search::Registry;
//!
//! struct Here {
//!     signature: String,
//!     kit: Vec<u8>,
//! }
//!
//! impl Executor for Here {
//!     fn open(&mut self, kit: Vec<u8>) -> Result<()> {
//!         self.kit = kit;
//!         Ok(())
//!     }
//!
//!     fn exchange(&mut self, jobs: Vec<String>) -> Result<Reply> {
//!         let (arena, Here { signature, kit }) = (|| Arena::new(Registry::standard()), self);
//!         let play = |job| play_job(arena(), signature, kit, job, Default::default(), &Control::silent());
//!         let results = jobs.iter().map(String::as_str).map(play).collect::<Result<_>>()?;
//!         Ok(Reply { results, wanted: 1 })
//!     }
//! }
//!
//! # let scratch = tempfile::tempdir()?;
//! let (arena, control) = (Arena::new(Registry::standard()), Control::silent());
//! let experiment = Experiment::of_match("hex:size=4", &["uct:playouts=20", "random"])?;
//! let options = RunOptions { out: Some(scratch.path().join("run")), ..RunOptions::default() };
//! let mut executor = Here { signature: bench::signature(arena.registry())?, kit: Vec::new() };
//! let summary = Tournament::plan(&arena, &experiment, &control)?.play_on(&mut executor, &options)?;
//! assert_eq!(summary.finished, 100);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dispatch;
mod job;
mod kit;
mod worker;

pub(crate) use dispatch::dispatch;
pub(crate) use kit::pack;
pub use worker::play_job;

use crate::Result;

/// What has jobs played elsewhere. It sees to scheduling, and to playing a lost worker's job again.
pub trait Executor {
    /// Takes the kit of the jobs that follow, and abandons any that are out.
    fn open(&mut self, kit: Vec<u8>) -> Result<()>;

    /// Submits `jobs`, which may be none, and waits up to about a tenth of a second for results.
    /// An error ends the run, which keeps its games.
    fn exchange(&mut self, jobs: Vec<String>) -> Result<Reply>;
}

/// What an executor has to tell.
pub struct Reply {
    /// What [`play_job`] or a [`SolveWorker`](crate::solving::SolveWorker) has returned since the last reply, in any order, once for each job.
    pub results: Vec<String>,
    /// How many unfinished jobs it takes to keep all the workers busy.
    pub wanted: usize,
}
