//! Search.

mod agent;
mod alphabeta;
mod budget;
pub mod games;
mod knowledge;
pub mod mcts;
mod random;
mod registry;
mod ruleset;
pub mod solve;

pub use agent::{Agent, Decision, Player, Recipe, Turn};
pub use knowledge::{Knowledge, RulesOnly};
pub use random::Random;
pub use registry::{Loaded, Registry};
pub use ruleset::Ruleset;
