//! The way from a finished game to the log and the ledger, wherever it was played.
//!
//! Each thread collects finished games in a batch of its own, and saves the batch when that is full,
//! so quick games seldom meet a shared lock. All batches are saved at every tick, so slow games are
//! not kept waiting.
//!
//! Under a sequential test, games are saved in the schedule's order instead, and those past the
//! deciding pair are dropped.
//!
//! A game that a program fails is saved only once that program has got through another, or the run
//! has reached its end. So a run that is stopped for a broken program keeps none of its failures,
//! and the mended program plays those games.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use super::Supervisor;
use crate::results::{Ledger, Played};
use crate::{Result, lock};

const FULL_BATCH: usize = 256;

/// Stores finished games. Any thread may call it.
pub(crate) type Store<'a> = dyn Fn(&[Played]) -> Result<()> + Sync + 'a;

pub(crate) struct Collector<'a, 'plan> {
    store: &'a Store<'a>,
    ledger: Mutex<&'a mut Ledger<'plan>>,
    supervisor: &'a Supervisor<'a>,
    /// It is set when a sequential test has decided.
    stop: &'a AtomicBool,
    /// One for each thread.
    batches: Vec<Mutex<Vec<Played>>>,
    /// Under a sequential test: finished games that wait for earlier ones.
    held: Option<Mutex<Held>>,
    /// Games that a program failed, until it is known not to be broken.
    failed: Mutex<Vec<Played>>,
}

/// The finished games of a sequential test that wait for earlier ones.
#[derive(Default)]
struct Held {
    games: BTreeMap<u64, Played>,
    /// All places before this one are done.
    first_missing: usize,
}

impl<'a, 'plan> Collector<'a, 'plan> {
    pub fn new(
        store: &'a Store,
        ledger: &'a mut Ledger<'plan>,
        supervisor: &'a Supervisor,
        stop: &'a AtomicBool,
        threads: usize,
    ) -> Collector<'a, 'plan> {
        Collector {
            store,
            held: ledger.is_sequential().then(Mutex::default),
            ledger: Mutex::new(ledger),
            supervisor,
            stop,
            batches: (0..threads).map(|_| Mutex::default()).collect(),
            failed: Mutex::default(),
        }
    }

    pub fn ledger(&self) -> MutexGuard<'_, &'a mut Ledger<'plan>> {
        lock(&self.ledger)
    }

    /// Takes a game from a thread. Fails if the supervisor finds that the run cannot go on.
    pub fn accept(&self, thread: usize, played: Played) -> Result<()> {
        let supervisor = self.supervisor;
        let was_failing = played.game.fixture.seats.iter().any(|&it| supervisor.is_failing(it));
        supervisor.review(&played)?;
        match played.failure() {
            Some(_) => lock(&self.failed).push(played),
            None => self.keep(thread, played)?,
        }
        if was_failing {
            self.release(thread, |agent| !supervisor.is_failing(agent))?;
        }
        Ok(())
    }

    pub fn save_all(&self) -> Result<()> {
        (0..self.batches.len()).try_for_each(|thread| self.save(thread))
    }

    /// Saves what is left. `is_at_end` says that the run was neither stopped nor failed.
    pub fn finish(&self, is_at_end: bool) -> Result<()> {
        self.release(0, |_| is_at_end).and(self.save_all())
    }

    /// Keeps the failed games of the agents that `is_sound` accepts.
    fn release(&self, thread: usize, is_sound: impl Fn(usize) -> bool) -> Result<()> {
        let is_due = |played: &mut Played| played.game.loser().is_some_and(&is_sound);
        let due: Vec<_> = lock(&self.failed).extract_if(.., is_due).collect();
        due.into_iter().try_for_each(|played| self.keep(thread, played))
    }

    fn keep(&self, thread: usize, played: Played) -> Result<()> {
        if let Some(held) = &self.held {
            return self.save_in_order(&mut lock(held), played);
        }
        let mut games = lock(&self.batches[thread]);
        games.push(played);
        let is_full = games.len() >= FULL_BATCH;
        drop(games);
        if is_full { self.save(thread) } else { Ok(()) }
    }

    fn save_in_order(&self, held: &mut Held, played: Played) -> Result<()> {
        held.games.insert(played.game.fixture.index, played);
        let mut ledger = self.ledger();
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
        self.stop.store(true, Relaxed);
        Ok(())
    }

    /// Empties a batch into the log and the ledger. It stays locked meanwhile, so that a thread's
    /// games are saved in order.
    fn save(&self, thread: usize) -> Result<()> {
        let mut batch = lock(&self.batches[thread]);
        (self.store)(&batch)?;
        let mut ledger = self.ledger();
        for played in batch.iter() {
            ledger.add(&played.game, played.course());
        }
        drop(ledger);
        batch.clear();
        Ok(())
    }
}
