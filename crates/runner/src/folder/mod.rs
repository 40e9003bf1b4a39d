//! A run's folder. Nothing in it is changed until it is known to belong to this experiment.

mod choice;
mod forfeits;
mod game_log;
mod manifest;
mod migration;
pub(crate) mod names;
mod numbering;
mod rows;
mod same_files;
mod shards;
pub(crate) mod sheet;
mod stored;
pub(crate) mod tables;
mod tuning_log;

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub(crate) use choice::Choice;
pub(crate) use game_log::GameLog;
pub(crate) use manifest::{History, Manifest, Subject, Survey};
pub(crate) use rows::RowError;
pub(crate) use same_files::SameFiles;
pub(crate) use shards::Shards;
pub(crate) use stored::StoredRun;
pub(crate) use tuning_log::{TuningLog, tuned_pairs};

use crate::experiment::Design;
use crate::files;
use crate::rules::InputError;
use crate::tournament::{Ledger, Schedule, Standings};

pub(crate) const MANIFEST: &str = "run.json";
pub(crate) const GAMES: &str = "games.csv";

/// A folder that this process alone writes to, for as long as the value lives.
pub(crate) struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Takes a folder that is new, empty, or a tournament's.
    pub fn claim(path: &Path) -> Result<Folder, InputError> {
        Folder::claim_for::<Design>(path)
    }

    /// Takes a folder that is new, empty, or that of a run of this kind.
    pub fn claim_for<S: Subject>(path: &Path) -> Result<Folder, InputError> {
        Folder::lock(path, S::FILE).map_err(|cause| InputError::new(cause).at(path.display()))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn lock(path: &Path, manifest: &str) -> Result<Folder, String> {
        fs::create_dir_all(path).map_err(unusable)?;
        refuse_foreign(path, manifest)?;
        let lock = files::lock(path).map_err(unusable)?.ok_or("it is in use by another run")?;
        Ok(Folder { path: path.to_owned(), _lock: lock })
    }

    /// Refuses a folder as [`Folder::open`] would, but changes nothing. Gives the games that it has.
    pub fn inspect(
        path: &Path,
        manifest: &Manifest,
        accept_signature: bool,
        schedule: &Schedule,
    ) -> Result<u64> {
        let mut ledger = Ledger::new(schedule);
        if inspect(path, manifest, accept_signature)?.is_some() {
            game_log::enter(&path.join(GAMES), schedule, &HashSet::new(), &mut ledger)?;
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
    ) -> Result<GameLog> {
        self.resume(manifest, accept_signature, |stored| {
            let void = match stored.is_some_and(|stored| stored.format == 1) {
                true => migration::last_failures(&self.path, schedule)?,
                false => HashSet::new(),
            };
            GameLog::open(self.path.join(GAMES), schedule, &void, ledger)
        })
    }

    /// Checks `manifest` against the folder's own and stores it. `open_log` is given the record
    /// that the folder had, if it had one.
    fn resume<S: Subject, Log>(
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

    fn store<S: Subject>(&self, manifest: &Manifest<S>) -> Result<()> {
        self.replace(S::FILE, (serde_json::to_string_pretty(manifest)? + "\n").as_bytes())
    }

    /// Adds to the [warnings](History::warnings) that the run keeps, and gives them all.
    pub fn keep_warnings(&self, new: &[String]) -> Result<BTreeSet<String>> {
        let mut manifest = <Manifest>::read(&self.path)?.context("run.json has gone")?;
        if !new.is_empty() {
            manifest.history.warnings.extend(new.iter().cloned());
            self.store(&manifest)?;
        }
        Ok(manifest.history.warnings)
    }

    /// Records that the run's programs write these files themselves. `known` has those that are
    /// recorded already.
    pub fn keep_outputs<'a, S: Subject>(
        &self,
        outputs: impl Iterator<Item = &'a String>,
        known: &mut BTreeSet<String>,
    ) -> Result<()> {
        if outputs.filter(|&file| !known.contains(file) && known.insert(file.clone())).count() == 0
        {
            return Ok(());
        }
        let mut manifest = Manifest::<S>::read(&self.path)?.context("the run's record has gone")?;
        manifest.history.files.iter_mut().for_each(|files| files.outputs.extend(known.clone()));
        self.store(&manifest)
    }

    /// Writes everything that follows from the games.
    pub fn write_tables(
        &self,
        design: &Design,
        ledger: &Ledger,
        standings: &Standings,
    ) -> Result<()> {
        self.replace("elo.csv", &tables::elo(Some(design), standings)?)?;
        self.replace("pairings.csv", &tables::pairings(standings)?)?;
        if let Some((sequence, verdict)) = ledger.sequence().zip(standings.sprt.as_ref()) {
            self.replace("sprt.csv", &tables::sprt(&sequence.path, verdict)?)?;
        }
        let warnings: String = standings.warnings.iter().map(|line| format!("{line}\n")).collect();
        self.replace("warnings.txt", warnings.as_bytes())
    }

    fn replace(&self, name: &str, contents: &[u8]) -> Result<()> {
        let path = self.path.join(name);
        files::replace(&path, |out| out.write_all(contents))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}

/// Refuses a folder that `manifest` could not resume. Gives the settings that it has, if any.
pub(crate) fn inspect<S: Subject>(
    path: &Path,
    manifest: &Manifest<S>,
    accept_signature: bool,
) -> Result<Option<S>> {
    let here = |error: InputError| error.at(path.display());
    if path.exists() {
        refuse_foreign(path, S::FILE).map_err(|cause| here(InputError::new(cause)))?;
    }
    let Some(stored) = Manifest::read(path)? else { return Ok(None) };
    stored.resumed_by(path, manifest, accept_signature)?;
    Ok(Some(stored.design))
}

fn refuse_foreign(path: &Path, manifest: &str) -> Result<(), String> {
    let names = fs::read_dir(path).map_err(unusable)?.flatten().map(|entry| entry.file_name());
    let other = names.filter(|name| !files::is_scaffolding(name)).min();
    // A run writes its manifest first, so one that is just starting is not taken for foreign.
    match other.filter(|_| !path.join(manifest).exists()) {
        Some(other) => Err(format!(
            "it holds `{}` but no {manifest}, so it is not a run's folder; give --out a new or \
             empty one",
            other.display()
        )),
        None => Ok(()),
    }
}

fn unusable(error: io::Error) -> String {
    format!("cannot use it as a run's folder: {error}")
}
