//! What changes in a run of format 1 when it is resumed.

use std::collections::HashSet;
use std::path::Path;

use crate::Result;

use super::rows::visit_rows;
use crate::design::Schedule;
use crate::results::MOST_FAILURES;

/// The places of the failures in a row for which the run was last stopped. Format 1 kept them.
pub(super) fn last_failures(folder: &Path, schedule: &Schedule) -> Result<HashSet<u64>> {
    let design = schedule.design();
    let mut streaks = vec![Vec::new(); design.agents.len()];
    visit_rows(folder, schedule, &mut |game, _| {
        for (agent, cost) in game.fixture.seats.into_iter().zip(game.costs) {
            let is_program = || design.games[game.fixture.game].specs[agent].contains("cmd=");
            if game.ending.is_forfeit() && game.loser() == Some(agent) && is_program() {
                streaks[agent].push(game.fixture.index);
            } else if cost.moves > 0 {
                streaks[agent].clear();
            }
        }
        Ok(())
    })?;
    Ok(streaks
        .into_iter()
        .filter(|streak| streak.len() >= MOST_FAILURES as usize)
        .flatten()
        .collect())
}
