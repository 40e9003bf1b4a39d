//! What a run's threads must agree on about each agent: its games at once, and its failures.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use anyhow::{Result, bail};

use super::{Fixture, Played};
use crate::console::output;
use crate::experiment::Plan;
use crate::rules::Seat;
use crate::sources;

/// An agent that fails so many games in a row stops the run.
pub(crate) const MOST_FAILURES: u32 = 10;

/// The vectors are by agent.
pub(crate) struct Steward<'a> {
    plan: &'a Plan,
    playing: Mutex<Vec<u32>>,
    freed: Condvar,
    /// How many games in a row it has failed.
    failures: Vec<AtomicU32>,
    first_failures: Vec<Once>,
}

/// Leave for a game's agents to play, until it is dropped.
pub(crate) struct Permit<'a> {
    steward: &'a Steward<'a>,
    /// None if neither has a limit, which saves quick games the lock.
    counted: Option<[usize; 2]>,
}

impl<'a> Steward<'a> {
    pub fn new(plan: &'a Plan) -> Steward<'a> {
        let agents = plan.schedule.design().agents.len();
        let failures = (0..agents).map(|_| AtomicU32::new(0)).collect();
        let first_failures = (0..agents).map(|_| Once::new()).collect();
        let (playing, freed) = (Mutex::new(vec![0; agents]), Condvar::new());
        Steward { plan, playing, freed, failures, first_failures }
    }

    /// Waits until both agents are under their limits, or `stop` is set. It takes both places or
    /// neither, so no two threads can each hold what the other waits for.
    pub fn admit(&self, fixture: Fixture, stop: &AtomicBool) -> Option<Permit<'_>> {
        let recipes = &self.plan.games[fixture.game].agents;
        let limit = |agent: usize| recipes[agent].item.instances();
        if fixture.seats.iter().all(|&agent| limit(agent).is_none()) {
            return Some(Permit { steward: self, counted: None });
        }
        let mut playing = self.playing();
        while !stop.load(Relaxed) {
            let has_room = |&agent: &usize| limit(agent).is_none_or(|most| playing[agent] < most);
            if fixture.seats.iter().all(has_room) {
                fixture.seats.iter().for_each(|&agent| playing[agent] += 1);
                return Some(Permit { steward: self, counted: Some(fixture.seats) });
            }
            let woken = self.freed.wait_timeout(playing, Duration::from_millis(100));
            playing = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }

    /// Counts a game towards its agents' failures in a row, and fails if one has too many, or
    /// if a program's data has changed. An agent's first failure is told at once, since its author is most likely waiting for the cause.
    pub fn review(&self, played: &Played) -> Result<()> {
        let game = &played.game;
        for seat in Seat::BOTH {
            let agent = game.fixture.seats[seat];
            let count = &self.failures[agent];
            if game.costs[seat].moves > 0 {
                let arena = &self.plan.games[game.fixture.game];
                arena.files[agent].game_ended();
                if sources::is_program(&arena.agents[agent].spec) {
                    arena.files[agent].check_data().map_err(anyhow::Error::msg)?;
                }
            }
            if let Some((_, fault)) = played.failure().filter(|failure| failure.0 == agent) {
                let name = &self.plan.schedule.design().agents[agent].name;
                self.first_failures[agent].call_once(|| {
                    output::note(format!(
                        "`{name}` forfeits a game (any later forfeits are not printed): {fault}"
                    ));
                });
                if count.fetch_add(1, Relaxed) + 1 >= MOST_FAILURES {
                    bail!(
                        "`{name}` failed {MOST_FAILURES} games in a row, which are not kept; in the last, {fault}"
                    );
                }
            } else if game.costs[seat].moves > 0
                && (1..MOST_FAILURES).contains(&count.load(Relaxed))
            {
                count.store(0, Relaxed);
            }
        }
        Ok(())
    }

    /// Whether the agent has failed a game, and has not since got through one.
    pub fn is_failing(&self, agent: usize) -> bool {
        self.failures[agent].load(Relaxed) > 0
    }

    fn playing(&self) -> MutexGuard<'_, Vec<u32>> {
        self.playing.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        if let Some(agents) = self.counted {
            let mut playing = self.steward.playing();
            agents.iter().for_each(|&agent| playing[agent] -= 1);
            self.steward.freed.notify_all();
        }
    }
}
