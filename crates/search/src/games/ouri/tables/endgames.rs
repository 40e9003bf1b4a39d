//! Tables as a search reads them.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use torneio_rules::bits::Bits;
use torneio_rules::ouri::{Houses, Ouri};
use torneio_rules::{InputError, Step};

use super::build::build;
use super::control::Control;
use super::entry::{Entry, Value, backed_up, play};
use super::folder::Folder;
use super::ranking::seeds;

/// Sound tables up to some number of seeds. Clones share them.
#[derive(Clone, Debug)]
pub struct Endgames {
    pub(super) game: Ouri,
    most: u32,
    folder: Option<Arc<Folder>>,
}

impl Endgames {
    /// The most seeds of a table in memory.
    pub const MOST_IN_MEMORY: u32 = 14;

    /// Tables for up to `seeds`, or [`Endgames::MOST_IN_MEMORY`] if that is less. Each is built
    /// when it is first read, and then serves the whole process.
    pub fn in_memory(game: Ouri, seeds: u32) -> Endgames {
        Endgames { game, most: seeds.min(Endgames::MOST_IN_MEMORY), folder: None }
    }

    /// The tables in a directory, for up to `seeds`. A search cannot fail half-way, so all their
    /// checksums are checked now.
    pub fn open(game: Ouri, directory: &Path, seeds: u32) -> Result<Endgames, InputError> {
        let most = seeds.min(Folder::open(game, directory)?.count() - 1);
        let mut folder = Folder::empty(game, directory);
        (0..=most).try_for_each(|_| folder.map_next())?;
        folder.check()?;
        Ok(Endgames { game, most, folder: Some(Arc::new(folder)) })
    }

    /// The files that the tables are read from.
    pub(crate) fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.folder.iter().flat_map(|folder| (0..=self.most).map(|seeds| folder.path(seeds)))
    }

    /// Builds the tables that are kept in memory, so that no move's time goes into them.
    pub(crate) fn build_now(&self) {
        if self.folder.is_none() {
            (0..=self.most).for_each(|seeds| _ = shared(self.game, seeds));
        }
    }

    /// Builds the tables in memory that this position needs, unless `stop` is set first. Gives
    /// whether it can now be looked up without a wait.
    #[inline]
    pub(crate) fn build_for(&self, houses: Houses, stop: &AtomicBool) -> bool {
        self.folder.is_some()
            || !self.has(houses)
            || try_shared(self.game, seeds(houses), Some(stop)).is_some()
    }

    /// The value for the mover of a position with no history, if it has few enough seeds.
    #[inline]
    pub fn value(&self, houses: Houses) -> Option<Value> {
        self.has(houses).then(|| self.entry(houses).value)
    }

    #[inline]
    pub(crate) fn has(&self, houses: Houses) -> bool {
        seeds(houses) <= self.most
    }

    /// The move that makes good the floor, if the position has few enough seeds, and a move.
    pub fn best(&self, houses: Houses) -> Option<Step> {
        self.value(houses)?;
        self.entry(houses).choose(self.moves(houses))
    }

    /// Each move of a position that has few enough seeds, with its capture and its value.
    pub(crate) fn moves(&self, houses: Houses) -> impl Iterator<Item = (Step, u32, Value)> {
        houses.playable(self.game.rules).members().map(move |flag| {
            let (next, captured, again) = play(houses, flag / 8, self.game.rules);
            let value = backed_up(self.entry(next).value, captured, again);
            (Step(flag as u16 / 8), captured as u32, value)
        })
    }

    pub(crate) fn most_seeds(&self) -> u32 {
        self.most
    }

    /// The entry of a position that has few enough seeds.
    #[inline]
    pub(super) fn entry(&self, houses: Houses) -> Entry {
        let table = match &self.folder {
            Some(folder) => folder.table(seeds(houses)),
            None => shared(self.game, seeds(houses)),
        };
        Entry::read(self.game.cycle, table, houses)
    }
}

#[inline]
fn shared(game: Ouri, seeds: u32) -> &'static [u8] {
    try_shared(game, seeds, None).expect("nothing stops this build")
}

const COUNTS: usize = Endgames::MOST_IN_MEMORY as usize + 1;

/// The tables in memory for one set of rules.
struct InMemory {
    by_seeds: [OnceLock<Vec<u8>>; COUNTS],
    /// Held while a table is built, so that other threads wait for it and do not build it too.
    building: Mutex<()>,
}

/// The process's table for a seed count, or `None` if `stop` was set before it was built.
#[inline]
fn try_shared(game: Ouri, seeds: u32, stop: Option<&AtomicBool>) -> Option<&'static [u8]> {
    static TABLES: [InMemory; 4] = [const {
        InMemory { by_seeds: [const { OnceLock::new() }; COUNTS], building: Mutex::new(()) }
    }; 4];
    let tables = &TABLES[2 * game.rules as usize + game.cycle as usize];
    let built = tables.by_seeds[seeds as usize].get().map(Vec::as_slice);
    built.or_else(|| tables.build_up_to(game, seeds, stop))
}

impl InMemory {
    #[cold]
    fn build_up_to(&self, game: Ouri, seeds: u32, stop: Option<&AtomicBool>) -> Option<&[u8]> {
        let _alone = self.building.lock().unwrap_or_else(PoisonError::into_inner);
        // These tables are small, and an agent must not take more threads than it has declared.
        let (control, mut lower) = (Control { stop, ..Control::ALONE }, Vec::new());
        for table in &self.by_seeds[..=seeds as usize] {
            if table.get().is_none() {
                let entries = (!control.is_stopped()).then(|| build(game, &lower, control))?;
                _ = table.set((!control.is_stopped()).then_some(entries)?);
            }
            lower.push(table.get()?.as_slice());
        }
        lower.pop()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;

    use torneio_rules::ouri::{Cycle, Rules};

    use super::*;

    #[test]
    fn a_build_that_is_stopped_ends_and_leaves_no_table() {
        for cycle in [Cycle::Own, Cycle::Split] {
            let game = Ouri { rules: Rules::Abapa, cycle };
            let tables = InMemory { by_seeds: Default::default(), building: Mutex::default() };
            let stop = AtomicBool::new(true);
            assert!(tables.build_up_to(game, 6, Some(&stop)).is_none());
            assert!(tables.by_seeds.iter().all(|table| table.get().is_none()));

            stop.store(false, Relaxed);
            let lower: Vec<_> = (0..6).map(|seeds| shared(game, seeds)).collect();
            let stop_midway = |_| stop.store(true, Relaxed);
            let cut = build(
                game,
                &lower,
                Control { advance: &stop_midway, stop: Some(&stop), ..Control::ALONE },
            );
            let whole = build(game, &lower, Control::ALONE);
            assert!(cut != whole && tables.build_up_to(game, 6, None) == Some(&whole));
        }
    }
}
