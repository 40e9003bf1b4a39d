//! Playing a plan: its schedule, the threads that work through it, and the standings that result.

mod ledger;
mod line;
mod openings;
mod progress;
mod referee;
mod roster;
mod schedule;
mod standings;
mod workers;

pub(crate) use ledger::Ledger;
pub(crate) use openings::Openings;
pub(crate) use referee::Played;
pub(crate) use schedule::{Fixture, MAX_PAIRS, Schedule};
pub(crate) use standings::{InGame, Standings};
pub(crate) use workers::play;
