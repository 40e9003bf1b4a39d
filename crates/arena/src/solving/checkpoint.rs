//! A solver's work on disk: its table, and the [store](super::store) of its costly results. Both are
//! valid for every position of their game, so their headers name the game and not the position.
//!
//! A table cannot hold all that a larger one saved, so it never replaces that file. It is saved
//! beside it, as `table.BYTES`, and a solver loads every file.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use torneio_rules::InputError;
use torneio_search::solve::Solver;

use super::finding::{Finding, Report};
use super::header::{Subject, damaged, field, refusal};
use super::store::Store;
use crate::files::{self, LOCK};
use crate::{Control, Result};

const MAGIC: &str = "torneio checkpoint";
/// Raised whenever an older program would misread the file.
const FORMAT: &str = "2";
const NAMES: [&str; 2] = ["table", "table-without-swap"];
const STORES: [&str; 2] = ["results", "results-without-swap"];

/// A folder that this process alone writes to, for as long as the value lives.
pub(super) struct Checkpoints {
    path: PathBuf,
    plain: bool,
    _lock: File,
}

impl Checkpoints {
    pub fn claim(path: &Path, plain: bool, control: &Control) -> Result<Checkpoints, InputError> {
        let refuse = |cause: &str| InputError::new(cause).at(path.display());
        let unusable = |error| refuse(&format!("cannot use it as a checkpoint folder: {error}"));
        let lock =
            fs::create_dir_all(path).and_then(|()| files::lock(path, control)).map_err(unusable)?;
        let lock = lock.ok_or_else(|| refuse("it is in use by another run"))?;
        // This shows that the folder can be written.
        tempfile::tempfile_in(path).map_err(unusable)?;
        Ok(Checkpoints { path: path.to_owned(), plain, _lock: lock })
    }

    /// Whether `file`, a canonical path, is one that the folder needs for itself.
    pub fn owns(&self, file: &Path) -> bool {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let is_own = name == LOCK
            || STORES.contains(&&*name)
            || NAMES.iter().any(|table| is_table(&name, table));
        is_own && self.path.canonicalize().ok().as_deref() == file.parent()
    }

    /// The files of the game with this short spec: the user's game, or its companion.
    pub fn of(&self, game: &str, is_companion: bool) -> Checkpoint {
        Checkpoint::at(
            &self.path,
            Subject { game: game.to_owned(), plain: self.plain },
            is_companion,
        )
    }
}

/// The files of one game.
pub(super) struct Checkpoint {
    pub table: TableFile,
    pub store: Store,
}

impl Checkpoint {
    fn at(folder: &Path, subject: Subject, is_companion: bool) -> Checkpoint {
        let (folder, index) = (folder.to_owned(), usize::from(is_companion));
        let store = Store::new(folder.join(STORES[index]), subject.clone());
        Checkpoint { table: TableFile { folder, name: NAMES[index], subject }, store }
    }

    /// The files of a game in a folder that is only to be read. The game may be its companion.
    pub fn existing(folder: &Path, game: &str) -> Result<Checkpoint, InputError> {
        let subject = Subject { game: game.to_owned(), plain: false };
        let [own, companion] = [false, true].map(|it| Checkpoint::at(folder, subject.clone(), it));
        if companion.table.open_all().is_ok_and(|files| !files.is_empty()) {
            Ok(companion)
        } else if own.table.exists() || folder.join(STORES[0]).exists() {
            Ok(own)
        } else {
            Err(InputError::new("it holds no checkpoint").at(folder.display()))
        }
    }

    /// Stores the costly results that `solver` has found since the last call.
    pub fn keep_costly(&self, solver: &dyn Solver) -> Result<()> {
        let findings = solver.take_costly().into_iter().map(Finding::from).collect();
        self.store.add(&[Report { findings, ..Report::default() }])
    }
}

/// Whether a file's name is `table`, or that with a size.
fn is_table(name: &str, table: &str) -> bool {
    let is_size =
        |rest: &str| rest.strip_prefix('.').is_some_and(|size| size.parse::<u64>().is_ok());
    name.strip_prefix(table).is_some_and(|rest| rest.is_empty() || is_size(rest))
}

/// The files of one game's table.
pub(super) struct TableFile {
    folder: PathBuf,
    name: &'static str,
    subject: Subject,
}

/// One of those files, open where its entries begin.
struct Saved {
    path: PathBuf,
    /// The size of the table that was saved.
    table_bytes: u64,
    input: BufReader<File>,
}

impl TableFile {
    pub fn exists(&self) -> bool {
        self.paths().next().is_some()
    }

    /// Fills the solver's table from the files, if there are any.
    pub fn load(&self, solver: &dyn Solver) -> Result<(), InputError> {
        self.open_all()?.into_iter().try_for_each(|Saved { path, mut input, .. }| {
            solver.load(&mut input).map_err(|error| refusal(&path, &error))
        })
    }

    /// Saves the solver's table, in place of the files whose work it had room for.
    pub fn save(&self, solver: &dyn Solver) -> Result<()> {
        let bytes = solver.progress().table_bytes;
        let opened = self.paths().filter_map(|path| self.open(path).ok());
        let (larger, absorbed): (Vec<_>, Vec<_>) =
            opened.map(|saved| (saved.path, saved.table_bytes)).partition(|saved| saved.1 > bytes);
        let path = match larger.is_empty() {
            true => self.folder.join(self.name),
            false => self.folder.join(format!("{}.{bytes}", self.name)),
        };
        files::replace(&path, &path, |out| {
            writeln!(out, "{}table {bytes}", self.subject.header(MAGIC, FORMAT))?;
            Ok(solver.save(out)?)
        })?;
        absorbed.iter().filter(|old| old.0 != path).for_each(|old| _ = fs::remove_file(&old.0));
        Ok(())
    }

    fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let own = entries.filter(|entry| is_table(&entry.file_name().to_string_lossy(), self.name));
        own.map(|entry| entry.path())
    }

    /// The smallest comes first. It is the newest, and of equal entries the first is kept.
    fn open_all(&self) -> Result<Vec<Saved>, InputError> {
        let open = |path: PathBuf| self.open(path.clone()).map_err(|error| refusal(&path, &error));
        let mut all: Vec<_> = self.paths().map(open).collect::<Result<_, _>>()?;
        all.sort_by_key(|saved| saved.table_bytes);
        Ok(all)
    }

    fn open(&self, path: PathBuf) -> io::Result<Saved> {
        let mut input = BufReader::with_capacity(1 << 18, File::open(&path)?);
        let format = self.subject.read_header(&mut input, MAGIC, &[FORMAT, "1"])?;
        let table_bytes = if format == FORMAT {
            field(&mut input, "table")?.parse().map_err(|_| damaged("table"))?
        } else {
            // In format 1 the second word of the entries counts the table's buckets of 64 bytes.
            let mut words = [[0; 8]; 2];
            input.read_exact(words.as_flattened_mut())?;
            input.seek_relative(-16)?;
            u64::from_le_bytes(words[1]).saturating_mul(64)
        };
        Ok(Saved { path, table_bytes, input })
    }
}
