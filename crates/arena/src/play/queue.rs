//! The order in which a run's games are played and saved.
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
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::{Control, Result, lock};

use super::rehearsal::rehearse;
use super::{Meter, Referee, Supervisor, Workers};
use crate::design::Fixture;
use crate::experiment::Plan;
use crate::results::{Ledger, Played};

const FULL_BATCH: usize = 256;

type Batch = Mutex<Vec<Played>>;

/// Stores finished games. Any thread may call it.
type Store<'a> = dyn Fn(&[Played]) -> Result<()> + Sync + 'a;

/// Plays the fixtures that `ledger` lacks, until it is complete or `control` stops the run. Each
/// game goes to `store`, and then into the ledger. It calls `at_tick` a few times a second, and
/// leaves the agents' warnings in `warnings`, however it ends.
pub(crate) fn play(
    plan: &Plan,
    store: &Store,
    ledger: &mut Ledger,
    threads: usize,
    control: &Control,
    warnings: &mut Vec<String>,
    mut at_tick: impl FnMut() -> Result<()>,
) -> Result<()> {
    for (game, planned) in plan.games.iter().enumerate() {
        ledger
            .openings(game)
            .iter()
            .for_each(|(&number, moves)| planned.openings.remember(number, moves));
    }
    let workers = Workers::new(threads, control)?;
    let is_sequential = plan.schedule.design().sprt.is_some();
    let counts = [ledger.finished(), plan.schedule.len()];
    let mut progress = Meter::start(control, counts, threads, is_sequential);
    let (resumed, ledger) = (ledger.done().to_vec(), Mutex::new(ledger));
    let held = is_sequential.then(Mutex::default);
    let supervisor = Supervisor::new(plan, control);
    rehearse(plan, &resumed, &supervisor, &workers)?;
    let (failed, next) = Default::default();
    let run =
        &Run { plan, store, ledger, resumed, held, supervisor, failed, next, workers: &workers };
    let batches: Vec<Batch> = (0..threads).map(|_| Batch::default()).collect();
    let save_all = || batches.iter().try_for_each(|batch| run.save(batch));

    let attend = |ended: Option<()>| {
        ended.map_or_else(|| at_tick().and_then(|()| save_all()), Ok)?;
        let (finished, llr) = {
            let ledger = lock(&run.ledger);
            (ledger.finished(), ledger.llr())
        };
        progress.show(finished, llr);
        progress.weigh_openings(plan.games.iter().map(|game| game.openings.spent()).sum());
        Ok(())
    };
    let status = workers.run(&batches, |batch| run.work(batch), attend);
    let is_at_end = status.is_ok() && !workers.is_interrupted();
    *warnings = run.supervisor.warnings();
    status.and(run.release(&batches[0], |_| is_at_end)).and(save_all())
}

/// The finished games of a sequential test that wait for earlier ones.
#[derive(Default)]
struct Held {
    games: BTreeMap<u64, Played>,
    /// All places before this one are done.
    first_missing: usize,
}

/// What the threads share.
struct Run<'a, 'plan> {
    plan: &'a Plan,
    store: &'a Store<'a>,
    ledger: Mutex<&'a mut Ledger<'plan>>,
    /// The fixtures that were done at the start: a copy, which needs no lock.
    resumed: Vec<bool>,
    /// Under a sequential test: finished games that wait for earlier ones.
    held: Option<Mutex<Held>>,
    supervisor: Supervisor<'a>,
    /// Games that a program failed, until it is known not to be broken.
    failed: Mutex<Vec<Played>>,
    next: AtomicU64,
    workers: &'a Workers<'a>,
}

impl Run<'_, '_> {
    fn work(&self, batch: &Batch) -> Result<()> {
        let mut referee = Referee::new(self.plan, self.workers);
        while let Some(fixture) = self.next_fixture() {
            let Some(_permit) = self.supervisor.admit(fixture, &self.workers.stop) else { break };
            let Some(played) = referee.play(fixture)? else { break };
            // The signal that stops the run may have ended a program too.
            if played.failure().is_some() && self.workers.is_interrupted() {
                break;
            }
            let was_failing = fixture.seats.iter().any(|&agent| self.supervisor.is_failing(agent));
            self.supervisor.review(&played)?;
            match played.failure() {
                Some(_) => lock(&self.failed).push(played),
                None => self.keep(batch, played)?,
            }
            if was_failing {
                self.release(batch, |agent| !self.supervisor.is_failing(agent))?;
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
                (self.store)(std::slice::from_ref(&next))?;
                ledger.add(&next.game, next.course());
            }
            held.first_missing += 1;
        }
        self.workers.stop.store(true, Relaxed);
        Ok(())
    }

    /// Empties a batch into the log and the ledger. It stays locked meanwhile, so that a worker's
    /// games are saved in order.
    fn save(&self, batch: &Batch) -> Result<()> {
        let mut batch = lock(batch);
        (self.store)(&batch)?;
        let mut ledger = lock(&self.ledger);
        for played in batch.iter() {
            ledger.add(&played.game, played.course());
        }
        drop(ledger);
        batch.clear();
        Ok(())
    }
}
