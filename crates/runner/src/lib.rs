//! Tournaments, ratings and solvers for research on game-playing programs.
//!
//! A program adds its own games or agents to the [`Registry`](search::Registry). Here an agent is
//! registered, and then named by its spec to play a game against `uct`:
//!
//! ```
//! use torneio::rules::{Outcome, Seat, State};
//! use torneio::search::{Agent, Decision, Random, Recipe, Registry, Turn};
//!
//! struct Hasty;
//!
//! impl Agent for Hasty {
//!     fn choose(&mut self, state: &dyn State, _: Turn) -> Decision {
//!         Decision::new(state.legal_moves()[0])
//!     }
//! }
//!
//! let about = "Plays the first legal move";
//! let registry = Registry::standard().with_agent("hasty", about, |_, _| Ok(Recipe::new(|| Hasty)));
//! let hex = registry.game("hex:size=4", None)?.item;
//! let mut agents = [
//!     registry.agent("hasty", &hex)?.item.make(),
//!     registry.agent("uct:playouts=1000", &hex)?.item.make(),
//! ];
//!
//! let (mut state, mut random) = (hex.start(), Random::seeded(1));
//! while let Some(seat) = state.to_move() {
//!     let best = agents[seat].choose(&*state, Turn::new(&mut random)).best;
//!     state.play(best);
//! }
//! assert_eq!(state.outcome(), Some(Outcome::Win(Seat::Second)));
//! # Ok::<(), torneio::rules::InputError>(())
//! ```
//!
//! The `torneio` command is one call of [`main`]. A program that ends its own `main` with
//! `torneio::main(registry)` gets every command for what it added: `match hex hasty uct`, say.
//!
//! All that the commands do is in the libraries below them:
//!
//! | Library | Holds |
//! |---|---|
//! | [`rules`] | The six games, and the trait for another |
//! | [`search`] | Agents and solvers |
//! | [`learn`] | The trainer of small networks |
//! | [`board`] | Records, drawings and analysis |
//! | [`arena`] | Tournaments, reports and long jobs, with the statistics of [`rating`] and [`sprt`] |

mod arguments;
mod cli;
mod commands;
mod console;
mod context;
mod games;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
pub use torneio_arena::{self as arena, rating, sprt};
pub use torneio_board as board;
pub use torneio_learn as learn;
pub use torneio_rules as rules;
pub use torneio_search as search;

use crate::cli::Cli;
use crate::commands::solve::OutOfTime;
use crate::console::interrupt::INTERRUPTED;
use crate::console::output;

/// Runs the command in the process's arguments, with the games and agents of `registry`, and
/// the agents `ugi`, `gtp` and `uci`, which are other programs.
///
/// The status is 0 when done, 1 after a failure while running, 2 for bad input, 3 at a limit
/// without the full answer, and 130 after Ctrl-C or SIGTERM.
pub fn main(registry: search::Registry) -> ExitCode {
    ExitCode::from(command(registry, std::env::args_os()))
}

/// As [`main`], with other arguments than the process's. The first is the program's name. It takes
/// over the process's signals, and ends the process if the arguments cannot be read.
pub fn command(registry: search::Registry, arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = Vec::from_iter(arguments);
    let program = PathBuf::from(arguments.first().cloned().unwrap_or_default());
    if std::env::var_os("TORNEIO_PORTABLE").is_some() {
        rules::bits::use_portable_instructions();
    }
    let Err(error) = Cli::parse_from(arguments).run(registry, &program) else { return 0 };
    let is_bad_input = match error.downcast_ref() {
        Some(arena::Error::Stopped) => return INTERRUPTED,
        Some(arena::Error::Input(_)) => true,
        _ if error.is::<OutOfTime>() => return 3,
        _ => error.is::<rules::InputError>(),
    };
    output::note(format_args!("error: {error:#}"));
    if is_bad_input { 2 } else { 1 }
}
