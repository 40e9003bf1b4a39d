//! A run's folder. Nothing in it is changed until it is known to belong to this experiment.

mod games;
mod manifest;
mod names;
mod tables;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub(crate) use games::GameLog;
pub(crate) use manifest::Manifest;

use crate::experiment::Plan;
use crate::files::{self, DRAFT, LOCK};
use crate::rules::InputError;
use crate::tournament::{Ledger, Standings};

const MANIFEST: &str = "run.json";

/// A folder that this process alone writes to, for as long as the value lives.
pub(crate) struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Takes a folder that is new, empty, or holds the run that `manifest` describes.
    pub fn claim(path: &Path, manifest: Manifest, accept_signature: bool) -> Result<Folder> {
        let folder =
            Folder::lock(path).map_err(|cause| InputError::new(cause).at(path.display()))?;
        let record = match fs::read(path.join(MANIFEST)) {
            Ok(stored) => Manifest::parse(&stored)
                .and_then(|stored| stored.resumed_by(&manifest, accept_signature))
                .map_err(|error| error.at(path.display()))?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => Some(manifest),
            Err(error) => Err(error).context(format!("cannot read {MANIFEST} in {path:?}"))?,
        };
        if let Some(record) = record {
            folder.replace(MANIFEST, (serde_json::to_string_pretty(&record)? + "\n").as_bytes())?;
        }
        Ok(folder)
    }

    fn lock(path: &Path) -> Result<Folder, String> {
        let unusable = |error: io::Error| format!("cannot use it as a run's folder: {error}");
        fs::create_dir_all(path).map_err(unusable)?;
        let names = fs::read_dir(path).map_err(unusable)?.flatten().map(|entry| entry.file_name());
        let other = names.filter(|name| name != LOCK && name != DRAFT).min();
        // A run writes its manifest first, so one that is just starting is not taken for foreign.
        if let Some(other) = other.filter(|_| !path.join(MANIFEST).exists()) {
            return Err(format!(
                "it holds `{}` but no {MANIFEST}, so it is not a run's folder; give --out a new or \
                 empty one",
                other.display()
            ));
        }
        let lock = files::lock(path).map_err(unusable)?.ok_or("it is in use by another run")?;
        Ok(Folder { path: path.to_owned(), _lock: lock })
    }

    /// Opens `games.csv` for more games, and enters those that it has in `ledger`.
    pub fn open_games(&self, plan: &Plan, ledger: &mut Ledger) -> Result<GameLog> {
        GameLog::open(self.path.join("games.csv"), plan, ledger)
    }

    /// Writes `elo.csv` and `pairings.csv`.
    pub fn write_tables(&self, standings: &Standings) -> Result<()> {
        self.replace("elo.csv", &tables::elo(standings)?)?;
        self.replace("pairings.csv", &tables::pairings(standings)?)
    }

    fn replace(&self, name: &str, contents: &[u8]) -> Result<()> {
        let path = self.path.join(name);
        files::replace(&path, &self.path.join(DRAFT), |out| out.write_all(contents))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}
