//! The threads of a run.
//!
//! Each worker takes the next fixture from one counter, which keeps the schedule's order and leaves
//! no thread idle for longer than the last game. It collects finished games in a batch of its own,
//! and saves the batch when that is full, so quick games seldom meet a shared lock. The calling
//! thread saves all batches at every tick, so slow games are not kept waiting.
//!
//! Under a sequential test, games are saved in the schedule's order instead, and those past the
//! deciding pair are dropped.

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
/// each in `log` and `ledger`.
pub(crate) fn play(
    plan: &Plan,
    log: &GameLog,
    ledger: &mut Ledger,
    threads: usize,
    interrupt: &AtomicBool,
) -> Result<()> {
    let crew = Crew::new(threads, interrupt)?;
    let mut progress = Progress::start(
        ledger.finished(),
        plan.schedule.len(),
        threads,
        ledger.sequence().is_some(),
    );
    let (resumed, ledger) = (ledger.done().to_vec(), Mutex::new(ledger));
    let (stop, held) = (&crew.stop, plan.schedule.design().sprt.map(|_| Mutex::default()));
    let steward = Steward::new(plan);
    let run = &Run { plan, log, ledger, resumed, held, steward, next: AtomicU64::new(0), stop };
    let batches: Vec<Batch> = (0..threads).map(|_| Batch::default()).collect();
    let save_all = || batches.iter().try_for_each(|batch| run.save(batch));

    let attend = |ended: Option<()>| {
        ended.map_or_else(save_all, Ok)?;
        let (finished, llr) = {
            let ledger = lock(&run.ledger);
            (ledger.finished(), ledger.sequence().and_then(|test| test.path.last().copied()))
        };
        progress.show(finished, llr);
        Ok(())
    };
    let status = crew.run(&batches, |batch| run.work(batch), attend);
    status.and(save_all())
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
    next: AtomicU64,
    stop: &'a AtomicBool,
}

impl Run<'_, '_> {
    fn work(&self, batch: &Batch) -> Result<()> {
        let mut referee = Referee::new(self.plan, self.stop);
        while let Some(fixture) = self.next_fixture() {
            let Some(_permit) = self.steward.admit(fixture, self.stop) else { break };
            let Some(played) = referee.play(fixture)? else { break };
            // The game that stops the run is saved like those before it.
            let verdict = self.steward.review(&played);
            if let Some(held) = &self.held {
                self.save_in_order(&mut lock(held), played)?;
                verdict?;
                continue;
            }
            let mut games = lock(batch);
            games.push(played);
            verdict?;
            if games.len() >= FULL_BATCH {
                drop(games);
                self.save(batch)?;
            }
        }
        Ok(())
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
                ledger.add(&next.game, next.moves.as_bytes());
            }
            held.first_missing += 1;
        }
        self.stop.store(true, Relaxed);
        Ok(())
    }

    /// Empties a batch into the log and the ledger. It stays locked meanwhile, so that a worker's
    /// games are saved in order.
    fn save(&self, batch: &Batch) -> Result<()> {
        let mut batch = lock(batch);
        self.log.append(self.plan.schedule.design(), &batch)?;
        let mut ledger = lock(&self.ledger);
        for played in batch.iter() {
            ledger.add(&played.game, played.moves.as_bytes());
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
