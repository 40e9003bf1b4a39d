//! A run's folder, read without a lock: the run may be unfinished, or still going.

use std::path::{Path, PathBuf};

use crate::{Control, Result};

use super::rows::{Visitor, visit_rows};
use super::{GAMES, History, MANIFEST, Manifest};
use crate::design::{Design, Schedule};
use torneio_rules::InputError;

pub(crate) struct StoredRun {
    path: PathBuf,
    pub history: History,
    pub schedule: Schedule,
}

impl StoredRun {
    pub fn open(path: &Path) -> Result<StoredRun, InputError> {
        let here = |error: InputError| error.at(path.display());
        let cause = format!("it is not a run's folder, as there is no {MANIFEST} in it");
        let manifest =
            Manifest::<Design>::read(path)?.ok_or_else(|| here(InputError::new(cause)))?;
        let schedule = Schedule::new(manifest.design).map_err(here)?;
        Ok(StoredRun { path: path.to_owned(), history: manifest.history, schedule })
    }

    /// The folder's own name.
    pub fn name(&self) -> String {
        let whole = self.path.canonicalize().unwrap_or_default();
        whole.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn design(&self) -> &Design {
        self.schedule.design()
    }

    /// A bound on the games that the folder has, from the length of their file.
    pub fn most_games(&self) -> u64 {
        const SHORTEST_ROW: u64 = 40;
        let length = self.games_file().metadata().map_or(0, |found| found.len());
        self.schedule.len().min(length / SHORTEST_ROW)
    }

    /// Visits the whole rows of `games.csv`, one at a time, and refuses a damaged one.
    pub fn visit(&self, control: &Control, visit: &mut Visitor) -> Result<()> {
        control.warn(visit_rows(&self.path, &self.schedule, visit)?.warning);
        Ok(())
    }

    pub(super) fn games_file(&self) -> PathBuf {
        self.path.join(GAMES)
    }
}
