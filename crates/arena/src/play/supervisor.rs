//! What a run's threads must agree on about each agent: its games at once, and its failures.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, Once, PoisonError};
use std::time::Duration;

use crate::{Control, Error, Result, lock};

use crate::design::Fixture;
use crate::experiment::Plan;
use crate::results::{MOST_FAILURES, Played};

use torneio_rules::Seat;

/// The vectors are by agent.
pub(crate) struct Supervisor<'a> {
    plan: &'a Plan,
    control: &'a Control,
    /// The warnings that agents have given, which the run's folder keeps.
    warnings: Mutex<Vec<String>>,
    /// How many games it is playing now.
    playing: Mutex<Vec<u32>>,
    freed: Condvar,
    /// How many games in a row it has failed.
    failures: Vec<AtomicU32>,
    first_failures: Vec<Once>,
}

/// A place among the games that two agents may play at once, held until it is dropped.
pub(crate) struct Permit<'a> {
    supervisor: &'a Supervisor<'a>,
    /// None if neither has a limit, which saves quick games the lock.
    counted: Option<[usize; 2]>,
}

impl<'a> Supervisor<'a> {
    pub fn new(plan: &'a Plan, control: &'a Control) -> Supervisor<'a> {
        let agents = plan.schedule.design().agents.len();
        let failures = (0..agents).map(|_| AtomicU32::new(0)).collect();
        let first_failures = (0..agents).map(|_| Once::new()).collect();
        let (playing, freed) = (Mutex::new(vec![0; agents]), Condvar::new());
        Supervisor {
            plan,
            control,
            warnings: Mutex::default(),
            playing,
            freed,
            failures,
            first_failures,
        }
    }

    /// Waits until both agents are under their limits, or `stop` is set. It takes both places or
    /// neither, so no two threads can each hold what the other waits for.
    pub fn admit(&self, fixture: Fixture, stop: &AtomicBool) -> Option<Permit<'_>> {
        let recipes = &self.plan.games[fixture.game].agents;
        let limit = |agent: usize| recipes[agent].item.instances();
        if fixture.seats.iter().all(|&agent| limit(agent).is_none()) {
            return Some(Permit { supervisor: self, counted: None });
        }
        let mut playing = lock(&self.playing);
        while !stop.load(Relaxed) {
            let has_room = |&agent: &usize| limit(agent).is_none_or(|most| playing[agent] < most);
            if fixture.seats.iter().all(has_room) {
                fixture.seats.iter().for_each(|&agent| playing[agent] += 1);
                return Some(Permit { supervisor: self, counted: Some(fixture.seats) });
            }
            let woken = self.freed.wait_timeout(playing, Duration::from_millis(100));
            playing = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }

    /// Counts a game towards its agents' failures in a row. Fails if an agent has too many, or if a
    /// program's data has changed. An agent's first failure is told at once, since its author is
    /// most likely waiting for the cause.
    pub fn review(&self, played: &Played) -> Result<()> {
        let game = &played.game;
        if !played.warnings.is_empty() {
            self.control.warn(&played.warnings);
            lock(&self.warnings).extend_from_slice(&played.warnings);
        }
        for seat in Seat::BOTH {
            let agent = game.fixture.seats[seat];
            let count = &self.failures[agent];
            if game.costs[seat].moves > 0 {
                let planned = &self.plan.games[game.fixture.game];
                planned.files[agent].game_ended();
                if planned.rereads_files(agent) {
                    planned.files[agent].check_data()?;
                }
            }
            if let Some((_, fault)) = played.failure().filter(|failure| failure.0 == agent) {
                let name = &self.plan.schedule.design().agents[agent].name;
                self.first_failures[agent].call_once(|| {
                    self.control.note(format!(
                        "`{name}` forfeits a game (any later forfeits are not printed): {fault}"
                    ));
                });
                if count.fetch_add(1, Relaxed) + 1 >= MOST_FAILURES {
                    return Err(Error::Agent(format!(
                        "`{name}` failed {MOST_FAILURES} games in a row, which are not kept; in the last, {fault}"
                    )));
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

    /// The warnings that agents have given.
    pub fn warnings(&self) -> Vec<String> {
        lock(&self.warnings).clone()
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        if let Some(agents) = self.counted {
            let mut playing = lock(&self.supervisor.playing);
            agents.iter().for_each(|&agent| playing[agent] -= 1);
            self.supervisor.freed.notify_all();
        }
    }
}
