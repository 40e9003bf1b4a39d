//! Searches that play any [`Game`](torneio_rules::Game), and what they know about the six built-in
//! ones.
//!
//! A [`Registry`] turns a game's spec into a [`Ruleset`], and an agent's spec into a [`Recipe`] for
//! [`Agent`]s in that game. Here alpha-beta proves a win in 3x3 Hex, and plays it against MCTS:
//!
//! ```
//! use torneio_rules::{Outcome, Seat};
//! use torneio_search::{Random, Registry, Turn};
//!
//! let registry = Registry::standard();
//! let hex = registry.game("hex:size=3,swap=none", None)?.item;
//! let mut agents = [
//!     registry.agent("alphabeta:depth=9", &hex)?.item.make(),
//!     registry.agent("mcts:playouts=1000", &hex)?.item.make(),
//! ];
//! let (mut state, mut random) = (hex.start(), Random::seeded(1));
//!
//! let decision = agents[0].choose(&*state, Turn::new(&mut random));
//! assert_eq!(decision.proven, Some(Outcome::Win(Seat::First)));
//!
//! while let Some(seat) = state.to_move() {
//!     let best = agents[seat].choose(&*state, Turn::new(&mut random)).best;
//!     println!("{seat} plays {}", state.notation(best));
//!     state.play(best);
//! }
//! assert_eq!(state.outcome(), decision.proven);
//! # Ok::<(), torneio_rules::InputError>(())
//! ```
//!
//! [`Registry::with_game`] adds a game, and [`Knowledge`] gives it an evaluation.
//! [`Registry::with_agent`] adds an [`Agent`] for every game, or a [`Player`] for one.

mod agent;
mod alphabeta;
mod facts;
pub mod games;
mod hardware;
mod knowledge;
pub mod learn;
mod mcts;
mod registry;
mod ruleset;
mod search_agent;
pub mod solve;
pub mod threads;
mod tree_search;

pub use agent::{
    Agent, Clock, Decision, Fault, FaultKind, Footprint, Growth, Player, Random, Recipe, Turn,
};
pub use facts::{Analysis, Facts};
pub use games::visitor::GameVisitor;
pub use knowledge::{Family, Knowledge, Purpose, Recent, RulesOnly, Weighted};
pub use registry::{Loaded, Registry};
pub use ruleset::Ruleset;
