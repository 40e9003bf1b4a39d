//! Plays a run's games on this machine's threads.
//!
//! Each thread takes the next fixture from one counter, which keeps the schedule's order and leaves
//! no thread idle for longer than the last game.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use torneio_board::wording::counted;

use super::collector::Store;
use super::rehearsal::rehearse;
use super::{Collector, Meter, Supervisor, Width, Workers, play_fixtures};
use crate::experiment::Plan;
use crate::results::{Ledger, Played};
use crate::{Control, Result};

/// The games that a run has yet to play, and where they go.
pub(crate) struct Backlog<'a, 'plan> {
    pub plan: &'a Plan,
    pub control: &'a Control,
    pub supervisor: &'a Supervisor<'a>,
    /// Each game goes here, and then into the ledger.
    pub store: &'a Store<'a>,
    pub ledger: &'a mut Ledger<'plan>,
    /// It is called a few times a second.
    pub at_tick: &'a mut dyn FnMut() -> Result<()>,
}

/// Plays until the ledger is complete or the control stops the run. Each thread has up to `width`
/// games side by side.
pub(crate) fn play(backlog: Backlog, threads: usize, width: Width) -> Result<()> {
    let Backlog { plan, control, supervisor, store, ledger, at_tick } = backlog;
    for (game, planned) in plan.games.iter().enumerate() {
        let known = ledger.openings(game).iter();
        known.for_each(|(&number, moves)| planned.openings.remember(number, moves));
    }
    let workers = Workers::new(threads, control)?;
    let (counts, place) =
        ([ledger.finished(), plan.schedule.len()], counted(threads as u64, "thread"));
    let mut progress = Meter::start(control, counts, &place, ledger.is_sequential());
    // A copy needs no lock.
    let resumed = ledger.done().to_vec();
    rehearse(plan, &resumed, supervisor, &workers)?;

    let collector = Collector::new(store, ledger, supervisor, &workers.stop, threads);
    let next = AtomicU64::new(0);
    let work = |&thread: &usize| {
        let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        let places = places.take_while(|&place| place < plan.schedule.places());
        let fixtures = places.filter(|&place| !resumed[place as usize]);
        let fixtures = fixtures.filter_map(|place| plan.schedule.get(place));
        play_fixtures((plan, &workers, supervisor), width, fixtures, |played: Played| {
            // The signal that stops the run may have ended a program too.
            let is_void = played.failure().is_some() && workers.heed_control();
            if is_void { Ok(()) } else { collector.accept(thread, played) }
        })
    };
    let attend = |ended: Option<()>| {
        ended.map_or_else(|| at_tick().and_then(|()| collector.save_all()), Ok)?;
        let (finished, llr) = {
            let ledger = collector.ledger();
            (ledger.finished(), ledger.llr())
        };
        progress.show(finished, llr);
        progress.weigh_openings(plan.games.iter().map(|it| it.openings.spent()).sum(), threads);
        Ok(())
    };
    let status = workers.run(&Vec::from_iter(0..threads), work, attend);
    let is_at_end = status.is_ok() && !workers.is_interrupted();
    status.and(collector.finish(is_at_end))
}
