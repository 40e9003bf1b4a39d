//! `report.html` and `plots/`, made from the files of a run's folder and nothing else.

mod charts;
mod gallery;
mod input;
mod page;
mod plot;
mod pool;
mod replay;
mod sweeps;
mod wording;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use self::gallery::Gallery;
use self::input::Run;
use crate::files;
use crate::search::Registry;

/// What [`make`] wrote.
pub(crate) struct Made {
    pub page: PathBuf,
    pub plots: Vec<PathBuf>,
    /// The rows of `games.csv` that count.
    pub games: u64,
    /// What could not be read. The run's own warnings are not among them.
    pub warnings: Vec<String>,
}

/// Writes the report. It takes no lock, so it also serves a run that is still going on.
pub(crate) fn make(folder: &Path, registry: &Registry) -> Result<Made> {
    let run = Run::read(folder)?;
    files::sweep(folder);
    let mut gallery = Gallery::open(folder)?;
    let html = page::render(&run, registry, &mut gallery)?;
    let page = folder.join("report.html");
    files::replace(&page, |out| out.write_all(html.as_bytes()))
        .with_context(|| format!("cannot write {}", page.display()))?;
    Ok(Made { page, plots: gallery.close()?, games: run.finished(), warnings: run.faults })
}
