//! Tables as a search reads them.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use torneio_rules::bits::Bits;
use torneio_rules::ouri::{Houses, Ouri};
use torneio_rules::{InputError, Step};

use super::build::build;
use super::crew::Crew;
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

    /// Builds the tables that are kept in memory, so that no move's time goes into them.
    pub(crate) fn build_now(&self) {
        if self.folder.is_none() {
            (0..=self.most).for_each(|seeds| _ = shared(self.game, seeds));
        }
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
        let moves = houses.playable(self.game.rules).members().map(|flag| {
            let (next, captured, again) = play(houses, flag / 8, self.game.rules);
            let value = backed_up(self.entry(next).value, captured, again);
            (Step(flag as u16 / 8), captured as u32, value)
        });
        self.entry(houses).choose(moves)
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

fn shared(game: Ouri, seeds: u32) -> &'static [u8] {
    const COUNTS: usize = Endgames::MOST_IN_MEMORY as usize + 1;
    static TABLES: [[OnceLock<Vec<u8>>; COUNTS]; 4] =
        [const { [const { OnceLock::new() }; COUNTS] }; 4];
    TABLES[2 * game.rules as usize + game.cycle as usize][seeds as usize].get_or_init(|| {
        let lower: Vec<&[u8]> = (0..seeds).map(|fewer| shared(game, fewer)).collect();
        // Not on rayon: a waiting thread could steal a game that waits for this very table.
        build(game, &lower, Crew::ALONE)
    })
}
