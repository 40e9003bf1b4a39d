//! Tournaments, ratings and solvers for research on game-playing programs.
//!
//! The `torneio` command is one call of [`main`]. A program that adds its own games or agents to
//! the [`Registry`] makes the same call, and gets every command for them:
//!
//! ```no_run
//! use torneio::rules::State;
//! use torneio::search::{Agent, Decision, Recipe, Registry, Turn};
//!
//! struct Hasty;
//!
//! impl Agent for Hasty {
//!     fn choose(&mut self, state: &dyn State, _: Turn) -> Decision {
//!         Decision::new(state.legal_moves()[0])
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     let about = "Plays the first legal move";
//!     let registry = Registry::standard();
//!     torneio::main(registry.with_agent("hasty", about, |_, _| Ok(Recipe::new(|| Hasty))))
//! }
//! ```

mod bench;
mod commands;
mod drawing;
mod engines;
mod experiment;
mod export;
mod files;
mod folder;
mod import;
mod interrupt;
mod lines;
mod output;
pub mod rating;
mod record;
mod report;
mod solving;
pub mod sprt;
mod text;
mod tournament;

use std::process::ExitCode;

use clap::Parser;
pub use torneio_rules as rules;
pub use torneio_search as search;

use crate::commands::Cli;
use crate::interrupt::{Interrupted, OutOfTime};
use crate::rules::InputError;
use crate::search::Registry;

/// Runs the command in the process's arguments, with the games and agents of `registry`, and
/// the agents `ugi`, `gtp` and `uci`, which are other programs.
///
/// The status is 0 when done, 1 after a failure while running, 2 for bad input, 3 at a limit
/// without the full answer, and 130 after Ctrl-C.
pub fn main(registry: Registry) -> ExitCode {
    if std::env::var_os("TORNEIO_PORTABLE").is_some() {
        rules::bits::use_portable_instructions();
    }
    interrupt::install();
    let (registry, _engines) = (engines::register(registry), engines::Closer);
    let Err(error) = Cli::parse().run(registry) else { return ExitCode::SUCCESS };
    if error.is::<Interrupted>() {
        return ExitCode::from(Interrupted::STATUS);
    }
    if error.is::<OutOfTime>() {
        return ExitCode::from(OutOfTime::STATUS);
    }
    output::note(format_args!("error: {error:#}"));
    ExitCode::from(if error.is::<InputError>() { 2 } else { 1 })
}
