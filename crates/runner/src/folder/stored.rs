//! A run's folder, read without a lock: the run may be unfinished, or still going.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::rows::{self, Visitor};
use super::{GAMES, History, MANIFEST, Manifest};
use crate::experiment::Design;
use crate::rules::InputError;
use crate::tournament::Schedule;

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

    pub fn design(&self) -> &Design {
        self.schedule.design()
    }

    /// Visits the whole rows of `games.csv`, one at a time.
    pub fn visit(&self, visit: &mut Visitor) -> Result<()> {
        visit_rows(&self.path, &self.schedule, visit)
    }
}

pub(super) fn visit_rows(folder: &Path, schedule: &Schedule, visit: &mut Visitor) -> Result<()> {
    rows::read(&folder.join(GAMES), schedule, visit).map(drop)
}
