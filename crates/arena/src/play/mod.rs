//! Playing a plan: the threads that work through its schedule, and the referee of each game.

mod agent_cache;
mod bout;
mod collector;
mod interleaving;
mod pauses;
mod progress;
mod queue;
mod referee;
mod rehearsal;
mod resignation;
mod supervisor;
mod workers;

pub(crate) use collector::Collector;
pub(crate) use interleaving::{Width, play_fixtures};
pub(crate) use progress::Meter;
pub(crate) use queue::{Backlog, play};
pub(crate) use referee::Referee;
pub(crate) use supervisor::Supervisor;
pub(crate) use workers::Workers;
