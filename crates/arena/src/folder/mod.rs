//! A run's folder. Nothing in it is changed until it is known to belong to this experiment.

pub(crate) mod forfeits;
mod game_log;
mod index;
mod manifest;
mod migration;

mod numbering;
mod rows;
mod same_files;
mod shards;

mod stored;
pub(crate) mod tables;

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::{Control, Result};

pub(crate) use game_log::GameLog;
pub(crate) use index::{Entry, Index};
pub(crate) use manifest::{History, Manifest, RunDesign, Survey};
pub(crate) use rows::RowError;
pub(crate) use same_files::SameFiles;
pub(crate) use shards::Shards;
pub(crate) use stored::StoredRun;

use crate::design::{Design, Schedule};
use crate::files;
use crate::results::{Ledger, Standings};
use torneio_rules::InputError;

pub(crate) const MANIFEST: &str = files::MANIFESTS[0];
pub(crate) const GAMES: &str = "games.csv";

/// A folder that this process alone writes to, for as long as the value lives.
pub(crate) struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Takes a folder that is new, empty, or that of a run of this kind.
    pub fn claim<S: RunDesign>(path: &Path, control: &Control) -> Result<Folder, InputError> {
        let claim = || {
            fs::create_dir_all(path).map_err(unusable)?;
            refuse_foreign(path, S::FILE)?;
            let lock = files::lock(path, control).map_err(unusable)?;
            lock.ok_or_else(|| InputError::new("it is in use by another run"))
        };
        let lock = claim().map_err(|error| error.at(path.display()))?;
        Ok(Folder { path: path.to_owned(), _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Refuses a folder as [`Folder::open`] would, but changes nothing. Gives the games that it has.
    pub fn count_games(
        path: &Path,
        manifest: &Manifest,
        accept_signature: bool,
        schedule: &Schedule,
        control: &Control,
    ) -> Result<u64> {
        let mut ledger = Ledger::new(schedule);
        if inspect(path, manifest, accept_signature)? {
            game_log::enter(&path.join(GAMES), schedule, &HashSet::new(), &mut ledger, control)?;
        }
        Ok(ledger.finished())
    }

    /// Opens `games.csv` for more games, and enters those that it has in `ledger`. The folder's
    /// run, if it has one, must be that of `manifest` or a part of it.
    pub fn open(
        &self,
        manifest: &Manifest,
        accept_signature: bool,
        schedule: &Schedule,
        ledger: &mut Ledger,
        control: &Control,
    ) -> Result<GameLog> {
        self.resume(manifest, accept_signature, |stored| {
            let void = match stored.is_some_and(|stored| stored.format == 1) {
                true => migration::last_failures(&self.path, schedule)?,
                false => HashSet::new(),
            };
            GameLog::open(self.path.join(GAMES), schedule, &void, ledger, control)
        })
    }

    /// Checks `manifest` against the folder's own and stores it. `open_log` is given the record
    /// that the folder had, if it had one.
    pub fn resume<S: RunDesign, Log>(
        &self,
        manifest: &Manifest<S>,
        accept_signature: bool,
        open_log: impl FnOnce(Option<&Manifest<S>>) -> Result<Log>,
    ) -> Result<Log> {
        let Some(stored) = Manifest::read(&self.path)? else {
            self.store(manifest)?;
            return open_log(None);
        };
        let record = stored.resumed_by(&self.path, manifest, accept_signature)?;
        // The log may yet be refused, and a kill before the new record leaves the old run whole.
        let log = open_log(Some(&stored))?;
        if record != stored {
            self.store(&record)?;
        }
        Ok(log)
    }

    fn store<S: RunDesign>(&self, manifest: &Manifest<S>) -> Result<()> {
        let json = serde_json::to_string_pretty(manifest).map_err(io::Error::from)?;
        self.replace(S::FILE, (json + "\n").as_bytes())
    }

    /// The record that [`Folder::resume`] has stored.
    fn stored<S: RunDesign>(&self) -> Result<Manifest<S>, InputError> {
        Manifest::read(&self.path)?.ok_or_else(|| InputError::new(format!("{} has gone", S::FILE)))
    }

    /// Adds to the [warnings](History::warnings) that the run keeps, and gives them all.
    pub fn keep_warnings(&self, new: &[String]) -> Result<BTreeSet<String>> {
        let mut manifest = self.stored::<Design>()?;
        if !new.is_empty() {
            manifest.history.warnings.extend(new.iter().cloned());
            self.store(&manifest)?;
        }
        Ok(manifest.history.warnings)
    }

    /// Records that the run's programs write these files themselves. `known` has those that are
    /// recorded already.
    pub fn keep_outputs<'a, S: RunDesign>(
        &self,
        outputs: impl Iterator<Item = &'a String>,
        known: &mut BTreeSet<String>,
    ) -> Result<()> {
        if outputs.filter(|&file| !known.contains(file) && known.insert(file.clone())).count() == 0
        {
            return Ok(());
        }
        let mut manifest = self.stored::<S>()?;
        manifest.history.files.iter_mut().for_each(|files| files.outputs.extend(known.clone()));
        self.store(&manifest)
    }

    /// Writes everything that follows from the games.
    pub fn write_tables(&self, design: &Design, standings: &Standings) -> Result<()> {
        self.replace("elo.csv", &tables::elo(Some(design), standings)?)?;
        self.replace("pairings.csv", &tables::pairings(standings)?)?;
        if let Some(verdict) = &standings.sprt {
            self.replace("sprt.csv", &tables::sprt(verdict)?)?;
        }
        let warnings: String = standings.warnings.iter().map(|line| format!("{line}\n")).collect();
        self.replace("warnings.txt", warnings.as_bytes())
    }

    fn replace(&self, name: &str, contents: &[u8]) -> Result<()> {
        files::write(&self.path.join(name), contents)
    }
}

/// Refuses a folder that `manifest` could not resume. Says whether it holds a run.
pub(crate) fn inspect<S: RunDesign>(
    path: &Path,
    manifest: &Manifest<S>,
    accept_signature: bool,
) -> Result<bool> {
    if path.exists() {
        refuse_foreign(path, S::FILE).map_err(|error| error.at(path.display()))?;
    }
    let Some(stored) = Manifest::read(path)? else { return Ok(false) };
    stored.resumed_by(path, manifest, accept_signature)?;
    Ok(true)
}

fn refuse_foreign(path: &Path, manifest: &str) -> Result<(), InputError> {
    let names = fs::read_dir(path).map_err(unusable)?.flatten().map(|entry| entry.file_name());
    let other = names.filter(|name| !files::is_scaffolding(name)).min();
    // A run writes its manifest first, so one that is just starting is not taken for foreign.
    match other.filter(|_| !path.join(manifest).exists()) {
        Some(other) => Err(InputError::new(format!(
            "it holds `{}` but no {manifest}, so it is not a run's folder; give --out a new or \
             empty one",
            other.display()
        ))),
        None => Ok(()),
    }
}

fn unusable(error: io::Error) -> InputError {
    InputError::new(format!("cannot use it as a run's folder: {error}"))
}
