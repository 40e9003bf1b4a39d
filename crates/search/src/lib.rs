//! Searches and solvers for any [`Game`](torneio_rules::Game), and what they know about the six
//! built-in ones.
//!
//! # Playing
//!
//! A [`Registry`] turns a game's spec into a [`Ruleset`], and an agent's spec into a [`Recipe`] for
//! [`Agent`]s in that game. An agent answers each position with a [`Decision`]. Here alpha-beta
//! proves a win in 3x3 Hex, and plays it against MCTS:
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
//! The agents draw only on the [`Random`] stream that they are handed, so that game is the same on
//! every machine.
//!
//! # Solving
//!
//! A ruleset also makes [solvers](solve), which find exact values and can write proofs of them:
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//! use torneio_search::Registry;
//! use torneio_search::solve::{Scope, Settings};
//!
//! let dots = Registry::standard().game("dots:size=2", None)?.item;
//! let solver = dots.solver(&Settings::with_memory(1 << 20))?;
//! let solution = solver.solve(&*dots.start(), Scope::Best, &AtomicBool::new(false));
//! // The first player wins by three boxes to one.
//! assert_eq!(solution.bounds, [2, 2]);
//! # Ok::<(), torneio_rules::InputError>(())
//! ```
//!
//! # Extending
//!
//! | To add | Implement | Then |
//! |---|---|---|
//! | An agent for any game | [`Agent`] | [`Recipe::new`], [`Registry::with_agent`] |
//! | An agent for one typed game | [`Player`] | [`Recipe::typed`] |
//! | A generic agent at full speed | [`Player`], [`GameVisitor`] | [`Ruleset::visit`] |
//! | A game | [`Game`](torneio_rules::Game) | [`Ruleset::new`], [`Registry::with_game`] |
//! | An evaluation, a policy or rollouts | [`Knowledge`] | [`Ruleset::with_knowledge`] |
//! | Planes from which a network learns sooner | [`FeaturePlanes`] | [`Knowledge::feature_planes`] |
//! | A trained network for `best` | [`BuiltInNetwork`] | [`Knowledge::network`] |
//! | Exact endgames for the agents | [`Facts`] | [`Knowledge::facts`] |
//! | A selection rule, a root policy, a backup or a network | A trait of [`mcts`] | [`Ruleset::mcts`] |
//! | Symmetry and pruning for the solver | [`solve::Theory`] | [`Ruleset::with_theory`] |
//!
//! Knowledge is only advice, and cannot make a proof false. Facts and theories must be true.

mod agent;
mod alphabeta;
mod best;
mod evaluator;
mod facts;
mod feature_planes;
pub mod games;
mod hardware;
mod knowledge;
pub mod mcts;
pub mod network;
mod registry;
mod ruleset;
mod search_agent;
pub mod solve;
pub mod threads;
mod tree_search;

pub use agent::{
    Agent, Candidate, Clock, Decision, Fault, FaultKind, Footprint, Gathering, Growth, Player,
    Random, Recipe, Report, Resumable, Source, Turn,
};

pub use facts::{Analysis, Facts};
pub use feature_planes::FeaturePlanes;
pub use games::visitor::GameVisitor;
pub use knowledge::{BuiltInNetwork, Family, Knowledge, Purpose, Recent, RulesOnly, Weighted};
pub use registry::{Loaded, Registry};
pub use ruleset::Ruleset;
pub use search_agent::BatchedSearch;
