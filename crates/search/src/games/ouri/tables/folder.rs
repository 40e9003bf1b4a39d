//! The tables of one set of rules in a directory.

use std::path::{Path, PathBuf};

use torneio_rules::bits::Bits;
use torneio_rules::ouri::{Cycle, Houses, Ouri, Rules};
use torneio_rules::{InputError, Step};

use super::build::build;
use super::control::Control;
use super::entry::{Entry, Value, backed_up, play};
use super::file::{NewTable, TableFile, options};
use super::ranking::{MOST_SEEDS, positions, seeds};
use super::verify;

/// The tables for 0, 1, 2… seeds, mapped from files. Those of other rules may lie beside them.
#[derive(Debug)]
pub struct Folder {
    game: Ouri,
    directory: PathBuf,
    files: Vec<TableFile>,
    /// How many of the files have had every block checked.
    checked: usize,
}

/// What the tables say of a position with no history.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Probe {
    /// The value for the mover.
    pub value: Value,
    /// Each legal move: the seeds that it captures, and its value for the mover, those included.
    pub moves: Vec<(Step, u32, Value)>,
    /// A move that makes good the floor, and that makes progress if all later ones are chosen so.
    pub best: Option<Step>,
}

/// Figures for one table. They leave out the positions in which the mover's row is empty, since
/// play never reaches one unless the game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// The positions counted.
    pub positions: u64,
    /// Those whose floor and ceiling meet.
    pub exact: u64,
    /// The sum of the floors.
    pub floor_sum: i64,
    /// The sum of the ceilings.
    pub ceiling_sum: i64,
    /// A checksum of the file, which is the same wherever it was built.
    pub checksum: u32,
}

impl Folder {
    /// No tables yet, whatever the directory holds.
    pub fn empty(game: Ouri, directory: &Path) -> Folder {
        Folder { game, directory: directory.to_owned(), files: Vec::new(), checked: 0 }
    }

    /// Maps every table of these rules, and checks its header. Refuses a directory that has none,
    /// or that lacks one below its largest.
    pub fn open(game: Ouri, directory: &Path) -> Result<Folder, InputError> {
        let mut folder = Folder::empty(game, directory);
        let Some(most) = (0..=MOST_SEEDS).rfind(|&seeds| folder.path(seeds).exists()) else {
            return Err(folder.absence());
        };
        for seeds in 0..=most {
            if !folder.path(seeds).exists() {
                let fault = "it is missing; `table build` makes it again";
                return Err(InputError::new(fault).at(folder.path(seeds).display()));
            }
            folder.map_next()?;
        }
        Ok(folder)
    }

    fn absence(&self) -> InputError {
        let spec = |game| {
            let [rules, cycle] = options(game);
            format!("ouri:rules={rules},cycle={cycle}")
        };
        let mut fault = format!("there are no tables for {}", spec(self.game));
        for rules in [Rules::Cnjm, Rules::Abapa] {
            for game in [Cycle::Own, Cycle::Split].map(|cycle| Ouri { rules, cycle }) {
                if Folder::empty(game, &self.directory).path(0).exists() {
                    fault += &format!("; those for {} do not fit", spec(game));
                }
            }
        }
        InputError::new(fault + "; `table build` makes them").at(self.directory.display())
    }

    /// The file for a seed count, whether or not it exists.
    pub fn path(&self, seeds: u32) -> PathBuf {
        let [rules, cycle] = options(self.game);
        self.directory.join(format!("ouri-{rules}-{cycle}-{seeds:02}.table"))
    }

    /// The number of tables, which is the first seed count that has none.
    pub fn count(&self) -> u32 {
        self.files.len() as u32
    }

    /// Maps the file for the next seed count, and checks its header.
    pub fn map_next(&mut self) -> Result<(), InputError> {
        let seeds = self.next_count()?;
        self.files.push(TableFile::open(&self.path(seeds), self.game, seeds)?);
        Ok(())
    }

    fn next_count(&self) -> Result<u32, InputError> {
        let beyond = || InputError::new(format!("no table can have over {MOST_SEEDS} seeds"));
        Some(self.count()).filter(|&seeds| seeds <= MOST_SEEDS).ok_or_else(beyond)
    }

    /// Checks every checksum that has not been checked yet.
    pub fn check(&mut self) -> Result<(), InputError> {
        self.files[self.checked..].iter().try_for_each(TableFile::check)?;
        self.checked = self.files.len();
        Ok(())
    }

    /// Builds the table for the next seed count, from sound smaller ones only.
    pub fn build_next(&mut self, control: Control) -> Result<NewTable, InputError> {
        let seeds = self.next_count()?;
        self.check()?;
        let entries = control.complete(build(self.game, &self.entries(), control))?;
        Ok(NewTable { game: self.game, seeds, entries })
    }

    /// Checks the checksums, and every entry against its successors. That leaves room for values
    /// that only support each other round a cycle; `rebuild` builds each table again and compares.
    pub fn verify(&mut self, rebuild: bool, control: Control) -> Result<(), InputError> {
        self.check()?;
        let tables = self.entries();
        for (seeds, file) in self.files.iter().enumerate() {
            let fault = verify::first_fault(self.game, &tables[..=seeds], control);
            if let Some(houses) = control.complete(fault)? {
                let counts = houses.counts();
                return Err(file.refuse(&format!("{counts:?} disagrees with its successors")));
            }
            let built = || control.complete(build(self.game, &tables[..seeds], control));
            if rebuild && built()? != tables[seeds] {
                return Err(file.refuse("it differs from a new build"));
            }
        }
        Ok(())
    }

    /// The value of a position and of each move. It reads and checks only the blocks they lie in.
    pub fn probe(&self, houses: Houses) -> Result<Probe, InputError> {
        let read = |houses| match self.files.get(seeds(houses) as usize) {
            Some(file) => file.read(houses),
            None => {
                let (needed, most) = (seeds(houses), self.count().saturating_sub(1));
                let fault =
                    format!("the position has {needed} seeds, and the tables stop at {most}");
                Err(InputError::new(fault).at(self.directory.display()))
            }
        };
        let entry = read(houses)?;
        let mut moves = Vec::new();
        for house in houses.playable(self.game.rules).members().map(|flag| flag / 8) {
            let (next, captured, again) = play(houses, house, self.game.rules);
            let value = backed_up(read(next)?.value, captured, again);
            moves.push((Step(house as u16), captured as u32, value));
        }
        Ok(Probe { value: entry.value, best: entry.choose(moves.iter().copied()), moves })
    }

    /// The figures of each table, after checking its checksums.
    pub fn statistics(&mut self) -> Result<Vec<Statistics>, InputError> {
        self.check()?;
        let of_table = |(seeds, file): (u32, &TableFile)| {
            // Where the mover's row is empty, the opponent gets every seed.
            let idle = (1..=5).fold(1, |ways, houses| ways * (i64::from(seeds) + houses) / houses);
            let lost = idle * i64::from(seeds);
            let (mut exact, mut floor_sum, mut ceiling_sum) = (-idle, lost, lost);
            for rank in 0..positions(seeds) as usize {
                let Value { floor, ceiling } =
                    Entry::at(self.game.cycle, file.entries(), rank).value;
                exact += i64::from(floor == ceiling);
                floor_sum += i64::from(floor);
                ceiling_sum += i64::from(ceiling);
            }
            let (positions, exact) = (positions(seeds) - idle as u64, exact.max(0) as u64);
            Statistics { positions, exact, floor_sum, ceiling_sum, checksum: file.checksum() }
        };
        Ok((0..).zip(&self.files).map(of_table).collect())
    }

    fn entries(&self) -> Vec<&[u8]> {
        self.files.iter().map(TableFile::entries).collect()
    }

    /// The entries for a seed count, which the caller has [checked](Folder::check).
    #[inline]
    pub(super) fn table(&self, seeds: u32) -> &[u8] {
        self.files[seeds as usize].entries()
    }
}
