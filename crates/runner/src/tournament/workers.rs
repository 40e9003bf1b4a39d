//! The threads of a run.
//!
//! Each worker takes the next fixture from one counter, which keeps the schedule's order and leaves
//! no thread idle for longer than the last game. It collects finished games in a batch of its own,
//! and saves the batch when that is full, so quick games seldom meet a shared lock. The calling
//! thread saves all batches at every tick, so slow games are not kept waiting.
//!
//! Under a sequential test, games are saved in the schedule's order instead, and those past the
//! deciding pair are dropped.
//!
//! A game that a program fails is saved only once that program has got through another, or the run
//! has reached its end. So a run that is stopped for a broken program keeps none of its failures,
//! and the mended program plays those games.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use super::progress::Progress;
use super::referee::Referee;
use super::steward::Steward;
use super::{Crew, Fixture, Ledger, Played};
use crate::experiment::Plan;
use crate::folder::GameLog;

const FULL_BATCH: usize = 256;

type Batch = Mutex<Vec<Played>>;

/// Plays the fixtures that `ledger` lacks, until it is complete or `interrupt` is set, and enters
/// each in `log` and `ledger`. It calls `at_tick` a few times a second.
pub(crate) fn play(
    plan: &Plan,
    log: &GameLog,
    ledger: &mut Ledger,
    threads: usize,
    interrupt: &AtomicBool,
    mut at_tick: impl FnMut() -> Result<()>,
) -> Result<()> {
    for (game, arena) in plan.games.iter().enumerate() {
        ledger
            .openings(game)
            .iter()
            .for_each(|(&number, moves)| arena.openings.remember(number, moves));
    }
    let crew = Crew::new(threads, interrupt)?;
    let mut progress = Progress::start(
        ledger.finished(),
        plan.schedule.len(),
        threads,
        ledger.sequence().is_some(),
    );
    let (resumed, ledger) = (ledger.done().to_vec(), Mutex::new(ledger));
    let held = plan.schedule.design().sprt.map(|_| Mutex::default());
    let steward = Steward::new(plan);
    let (failed, next) = Default::default();
    let run = &Run { plan, log, ledger, resumed, held, steward, failed, next, crew: &crew };
    let batches: Vec<Batch> = (0..threads).map(|_| Batch::default()).collect();
    let save_all = || batches.iter().try_for_each(|batch| run.save(batch));

    let attend = |ended: Option<()>| {
        ended.map_or_else(|| at_tick().and_then(|()| save_all()), Ok)?;
        let (finished, llr) = {
            let ledger = lock(&run.ledger);
            (ledger.finished(), ledger.sequence().and_then(|test| test.path.last().copied()))
        };
        progress.show(finished, llr);
        progress.weigh_openings(plan.games.iter().map(|game| game.openings.spent()).sum());
        Ok(())
    };
    let status = crew.run(&batches, |batch| run.work(batch), attend);
    let is_at_end = status.is_ok() && !crew.is_interrupted();
    status.and(run.release(&batches[0], |_| is_at_end)).and(save_all())
}

#[derive(Default)]
struct Held {
    games: BTreeMap<u64, Played>,
    /// All places before this one are done.
    first_missing: usize,
}

/// What the threads share.
struct Run<'a, 'plan> {
    plan: &'a Plan,
    log: &'a GameLog,
    ledger: Mutex<&'a mut Ledger<'plan>>,
    /// The fixtures that were done at the start: a copy, which needs no lock.
    resumed: Vec<bool>,
    /// Under a sequential test: finished games that wait for earlier ones.
    held: Option<Mutex<Held>>,
    steward: Steward<'a>,
    /// Games that a program failed, until it is known not to be broken.
    failed: Mutex<Vec<Played>>,
    next: AtomicU64,
    crew: &'a Crew<'a>,
}

impl Run<'_, '_> {
    fn work(&self, batch: &Batch) -> Result<()> {
        let mut referee = Referee::new(self.plan, self.crew);
        while let Some(fixture) = self.next_fixture() {
            let Some(_permit) = self.steward.admit(fixture, &self.crew.stop) else { break };
            let Some(played) = referee.play(fixture)? else { break };
            // The signal that stops the run may have ended a program too.
            if played.failure().is_some() && self.crew.is_interrupted() {
                break;
            }
            let was_failing = fixture.seats.iter().any(|&agent| self.steward.is_failing(agent));
            self.steward.review(&played)?;
            match played.failure() {
                Some(_) => lock(&self.failed).push(played),
                None => self.keep(batch, played)?,
            }
            if was_failing {
                self.release(batch, |agent| !self.steward.is_failing(agent))?;
            }
        }
        Ok(())
    }

    /// Keeps the failed games of the agents that `is_sound` accepts.
    fn release(&self, batch: &Batch, is_sound: impl Fn(usize) -> bool) -> Result<()> {
        let is_due = |played: &mut Played| played.game.loser().is_some_and(&is_sound);
        let due: Vec<_> = lock(&self.failed).extract_if(.., is_due).collect();
        due.into_iter().try_for_each(|played| self.keep(batch, played))
    }

    fn keep(&self, batch: &Batch, played: Played) -> Result<()> {
        if let Some(held) = &self.held {
            return self.save_in_order(&mut lock(held), played);
        }
        let mut games = lock(batch);
        games.push(played);
        let is_full = games.len() >= FULL_BATCH;
        drop(games);
        if is_full { self.save(batch) } else { Ok(()) }
    }

    fn next_fixture(&self) -> Option<Fixture> {
        loop {
            let index = self.next.fetch_add(1, Relaxed);
            if !*self.resumed.get(index as usize)?
                && let Some(fixture) = self.plan.schedule.get(index)
            {
                return Some(fixture);
            }
        }
    }

    fn save_in_order(&self, held: &mut Held, played: Played) -> Result<()> {
        held.games.insert(played.game.fixture.index, played);
        let mut ledger = lock(&self.ledger);
        while !ledger.is_complete() {
            if !ledger.done()[held.first_missing] {
                let Some(next) = held.games.remove(&(held.first_missing as u64)) else {
                    return Ok(());
                };
                self.log.append(self.plan.schedule.design(), std::slice::from_ref(&next))?;
                ledger.add(&next.game, next.moves.as_ref());
            }
            held.first_missing += 1;
        }
        self.crew.stop.store(true, Relaxed);
        Ok(())
    }

    /// Empties a batch into the log and the ledger. It stays locked meanwhile, so that a worker's
    /// games are saved in order.
    fn save(&self, batch: &Batch) -> Result<()> {
        let mut batch = lock(batch);
        self.log.append(self.plan.schedule.design(), &batch)?;
        let mut ledger = lock(&self.ledger);
        for played in batch.iter() {
            ledger.add(&played.game, played.moves.as_ref());
        }
        drop(ledger);
        batch.clear();
        Ok(())
    }
}

/// No agent or game runs under these locks, so a panic there leaves their data whole.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
