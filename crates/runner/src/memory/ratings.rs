//! What rating takes. The figures are measured, and a list may map twice what it holds.

use super::Need;
use crate::rating::Results;
use crate::tournament::Schedule;

/// A game's result, kept until the fit.
const RESULT: Need = Need { used: 40, mapped: 66 };
/// A game while its fit sorts it.
const SORTING: Need = Need { used: 60, mapped: 84 };
/// Two agents that met: their tally, and their lines in the tables and in the output.
const PAIRING: Need = Need { used: 1000, mapped: 1400 };
/// An entry in each of the fit's matrices, which have a row and a column for each agent.
const ENTRY: Need = Need { used: 58, mapped: 58 };

/// Remembering so many of a run's games, and rating them.
pub(crate) fn to_rate_run(schedule: &Schedule, games: u64) -> Need {
    let design = schedule.design();
    let pairings = (schedule.pairings() * design.games.len()) as u64;
    RESULT * games + to_fit(games, design.agents.len()) + PAIRING * pairings
}

/// Rating results that are already held, one set after another.
pub(crate) fn to_rate<'a>(sets: impl Iterator<Item = &'a Results>) -> Need {
    let (mut fit, mut tables) = (Need::default(), Need::default());
    for results in sets {
        fit = fit.max(to_fit(results.games(), results.agents()));
        tables = tables + PAIRING * results.pairings();
    }
    fit + tables
}

fn to_fit(games: u64, agents: usize) -> Need {
    SORTING * games + ENTRY * (agents as u64).pow(2)
}
