//! One game at a time: its record, its picture, and what an agent makes of it. The terminal and
//! the report are built on this crate, which itself prints nothing.
//!
//! A [`Position`] comes from a spec and some moves, or from a file with [`Position::open`]. A
//! [`Session`] adds an agent that analyses it, and follows the moves that are played and taken back:
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//!
//! use torneio_board::drawing::{Figure, svg};
//! use torneio_board::{Position, Session};
//! use torneio_search::Registry;
//!
//! let registry = Registry::standard();
//! let position = Position::new(&registry, "hex:size=3,swap=none", None, "b2 a1")?;
//! let agent = registry.agent("alphabeta:depth=7", &position.game.item)?;
//! let mut session = Session::new(position, &agent, 1);
//!
//! let analysis = session.analyze(&AtomicBool::new(false))?;
//! assert_eq!(analysis.proven, Some("first"));
//! session.play(analysis.best_move);
//!
//! // The game so far, as SGF and as a picture.
//! assert!(session.record().to_sgf()?.contains(";B[b2];W[a1]"));
//! assert!(svg(&[Figure::new(session.state().diagram())]).starts_with("<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Read and write a game's record | [`Position::open`], [`Record`] |
//! | Draw a board, in a terminal or as SVG | [`drawing`] |
//! | Show a game in a web page | [`web`] |
//! | Find the moves that lost most | [`Session::review`] |
//! | Let a person play an agent | [`HumanGame`] |
//! | Put a solver's result in the game's notation, and map it | [`solution`] |
//! | Explain a position in the terms of its own game | [`games`] |
//! | Read a text file, however it was saved | [`text`] |
#![warn(clippy::print_stdout, clippy::print_stderr)]

mod analysis;
mod description;
pub mod drawing;
pub mod games;
mod perft;
mod play;
mod position;
pub mod record;
mod review;
mod session;
pub mod solution;
pub mod text;
mod together;
pub mod web;
pub mod wording;

pub use analysis::{Analysis, RankedMove};
pub use description::Description;
pub use perft::Perft;
pub use play::HumanGame;
pub use position::Position;
pub use record::Record;
pub use review::{Review, ReviewedMove};
pub use session::{NoMove, Session};
pub use together::analyze_together;
