//! `report.html` and `plots/`, made from a run's record and its games.
//!
//! ```no_run
//! use torneio_arena::report::report;
//! use torneio_arena::{Arena, Control};
//!
//! let arena = Arena::new(torneio_search::Registry::standard());
//! let written = report(&arena, "runs/quickstart".as_ref(), &Control::silent())?;
//! println!("{} has {} plots", written.report, written.plots.len());
//! # Ok::<(), torneio_arena::Error>(())
//! ```

mod charts;
mod gallery;
mod page;
mod plot;
mod pool;
mod run;
mod scores;
mod selection;
mod sweeps;
mod totals;
mod viewer;
mod wording;

use std::fmt;
use std::path::Path;

use serde::Serialize;
use torneio_board::wording::counted;

use self::gallery::Gallery;
use self::run::Run;
use crate::folder::{Index, StoredRun};
use crate::results::{Ledger, Standings};
use crate::{Arena, Control, Result, files, memory};

/// What [`report`] wrote.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Written {
    /// The page's file.
    pub report: String,
    /// The plots' files.
    pub plots: Vec<String>,
    /// The rows of `games.csv` that count.
    pub games: u64,
    /// What could not be read. The run's own warnings are not among them.
    pub warnings: Vec<String>,
}

/// Rates the games that a run's folder has now, and writes their report. It takes no lock, so it
/// also serves a run that is still going on.
pub fn report(arena: &Arena, folder: &Path, control: &Control) -> Result<Written> {
    let stored = StoredRun::open(folder)?;
    let need = Ledger::need(&stored.schedule, stored.most_games()) + Index::need(&stored);
    memory::require("the report", need, "")?;
    let (mut ledger, mut index) = (Ledger::new(&stored.schedule), Index::new(&stored));
    index.extend(&stored, |game, course| {
        ledger.add(game, course);
        control.check()
    })?;
    let mut standings = ledger.standings(arena.registry())?;
    standings.warnings.extend(stored.history.warnings.iter().cloned());
    write(arena, folder, &Run::new(&stored, &standings, index), control)
}

/// The same for a run that has just been rated.
pub(crate) fn report_rated(
    arena: &Arena,
    folder: &Path,
    standings: &Standings,
    control: &Control,
) -> Result<Written> {
    let stored = StoredRun::open(folder)?;
    let mut index = Index::new(&stored);
    index.extend(&stored, |_, _| Ok(()))?;
    write(arena, folder, &Run::new(&stored, standings, index), control)
}

fn write(arena: &Arena, folder: &Path, run: &Run, control: &Control) -> Result<Written> {
    control.warn(&run.faults);
    files::sweep(folder);
    let (mut gallery, page) = (Gallery::open(folder)?, folder.join("report.html"));
    files::write(&page, page::render(run, arena.registry(), &mut gallery)?.as_bytes())?;
    Ok(Written {
        report: page.display().to_string(),
        plots: gallery.close()?.iter().map(|plot| plot.display().to_string()).collect(),
        games: run.finished(),
        warnings: run.faults.clone(),
    })
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (plots, games) = (self.plots.len() as u64, counted(self.games, "game"));
        write!(f, "Wrote {} and {}, from {games}.", self.report, counted(plots, "plot"))
    }
}
