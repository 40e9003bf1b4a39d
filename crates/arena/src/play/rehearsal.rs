//! Starts a run's programs before its first game, so that the user hears at once of one that cannot
//! play, or cannot be given its budget.

use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;

use super::{Referee, Supervisor, Workers};
use crate::design::Fixture;
use crate::experiment::Plan;
use crate::{Result, sources};

/// Gets each program ready for its first game that is not `done`. The programs stay running.
pub(super) fn rehearse(
    plan: &Plan,
    done: &[bool],
    supervisor: &Supervisor,
    workers: &Workers,
) -> Result<()> {
    let fixtures = first_appearances(plan, done);
    if fixtures.is_empty() {
        return Ok(());
    }
    let prepare = |&fixture: &Fixture| match supervisor.admit(fixture, &workers.stop) {
        Some(_permit) if !workers.stop.load(Relaxed) => {
            Referee::new(plan, workers).rehearse(fixture)
        }
        _ => Ok(()),
    };
    workers.run(&fixtures, prepare, |_| Ok(()))
}

/// The games in which a program first appears. The very first game is left out, because its agents
/// get ready before the run in any case.
fn first_appearances(plan: &Plan, done: &[bool]) -> Vec<Fixture> {
    let agents = plan.games.iter().flat_map(|game| game.agents.iter().enumerate());
    let programs = agents.filter(|(_, agent)| sources::is_program(&agent.spec));
    let mut unseen: HashSet<usize> = programs.map(|(place, _)| place).collect();
    let waiting = (0..).zip(done).filter(|(_, is_done)| !**is_done);
    let mut found = Vec::new();
    for (order, fixture) in waiting.filter_map(|(index, _)| plan.schedule.get(index)).enumerate() {
        if unseen.is_empty() {
            break;
        }
        if fixture.seats.map(|agent| unseen.remove(&agent)).contains(&true) && order > 0 {
            found.push(fixture);
        }
    }
    found
}
