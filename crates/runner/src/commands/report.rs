//! `torneio report`.

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::Context;
use crate::board::wording::counted;
use crate::console::output;
use crate::report;

const EXAMPLES: &str = "\
Examples:
  torneio report runs/quickstart
  torneio report runs/quickstart --json";

/// Make a run's report.html and its plots again, from the files in its folder
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The run's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

#[derive(Serialize)]
struct Reported {
    report: String,
    plots: Vec<String>,
    games: u64,
    warnings: Vec<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let made = report::make(&self.folder, &context.registry)?;
        output::warn(&made.warnings);
        context.print(&Reported {
            report: made.page.display().to_string(),
            plots: made.plots.iter().map(|plot| plot.display().to_string()).collect(),
            games: made.games,
            warnings: made.warnings,
        })
    }
}

impl fmt::Display for Reported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (plots, games) = (self.plots.len() as u64, counted(self.games, "game"));
        write!(f, "Wrote {} and {}, from {games}.", self.report, counted(plots, "plot"))
    }
}
