//! `report.html` and `plots/`, made from the files of a run's folder and nothing else.

mod charts;
mod gallery;
mod input;
mod page;
mod plot;
mod replay;
mod sweeps;
mod wording;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use self::gallery::Gallery;
use self::input::Run;
use crate::search::Registry;
use crate::{files, output};

/// What [`make`] wrote.
pub(crate) struct Made {
    pub page: PathBuf,
    pub plots: Vec<PathBuf>,
    /// The rows of `games.csv` that count.
    pub games: u64,
    /// What could not be read. The run's own warnings are not among them.
    pub warnings: Vec<String>,
}

/// Writes the report of the run in `folder`, and warns of what it could not read.
pub(crate) fn write(folder: &Path, registry: &Registry) -> Result<()> {
    make(folder, registry).map(|made| output::warn(made.warnings))
}

/// Writes the report. It takes no lock, so it also serves a run that is still going on.
pub(crate) fn make(folder: &Path, registry: &Registry) -> Result<Made> {
    let run = Run::read(folder)?;
    let draft = folder.join(format!(".report-{}.draft", std::process::id()));
    let mut gallery = Gallery::open(folder, &draft)?;
    let html = page::render(&run, registry, &mut gallery)?;
    let page = folder.join("report.html");
    files::replace(&page, &draft, |out| out.write_all(html.as_bytes()))
        .with_context(|| format!("cannot write {}", page.display()))?;
    Ok(Made { page, plots: gallery.close()?, games: run.finished(), warnings: run.faults })
}
