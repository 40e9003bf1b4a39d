//! Playing a plan: its schedule, the threads that work through it, and the standings that result.

mod book;
mod crew;
mod figures;
mod finished;
mod ledger;
mod level;
mod line;
mod openings;
mod pauses;
mod progress;
mod referee;
mod roster;
mod schedule;
mod sequence;
mod standings;
mod steward;
mod workers;

pub(crate) use crew::Crew;
pub(crate) use figures::Figures;
pub(crate) use finished::{Cost, Ending, Finished, Played};
pub(crate) use ledger::Ledger;
pub(crate) use openings::Openings;
pub(crate) use progress::Progress;
pub(crate) use referee::Referee;
pub(crate) use roster::IDLE_MEMORY;
pub(crate) use schedule::{Fixture, MAX_GAMES, MAX_PAIRS, Schedule};
pub(crate) use sequence::Verdict;
pub(crate) use standings::{InGame, Standings, estimate};
pub(crate) use steward::{MOST_FAILURES, Steward};
pub(crate) use workers::play;
