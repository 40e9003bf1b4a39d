//! `torneio export`.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde::Serialize;

use super::Context;
use crate::board::wording::counted;
use crate::console::output;
use crate::export::{Destination, Export, Format, Totals};
use crate::folder::StoredRun;
use crate::rules::InputError;

const EXAMPLES: &str = "\
Examples:
  torneio export runs/self --format jsonl --out moves.jsonl
  torneio export runs/quickstart --format sgf --game hex --out hex-games/
  torneio export runs/quickstart --format text --game ouri";

/// Write a run's games as SGF, as text records, or as JSON Lines for training
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The run's folder; the run need not be finished
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What to write
    #[arg(long, ignore_case = true)]
    format: Format,
    /// A file, or a new folder (ending in `/`) for a file each game [default: standard output]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Only this game of the run; a bare name such as `hex` takes all its variants
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
}

#[derive(Serialize)]
struct Exported {
    out: String,
    #[serde(flatten)]
    totals: Totals,
    /// Whether the run recorded them.
    figures: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        if context.json && self.out.is_none() {
            bail!(InputError::new("--json needs --out, as the games would take standard output"));
        }
        let run = StoredRun::open(&self.folder)?;
        let export = Export::new(&run, self.format, self.game.as_deref(), &context.registry)?;
        let destination =
            Destination::choose(self.out.as_deref(), self.format, context.guard(&[]))?;
        let totals = destination.write(&export)?;
        let figures = run.design().figures;
        if totals.games == 0 {
            output::warn(["the run has not finished any such game yet"]);
        } else if self.format == Format::Jsonl && !figures {
            output::note("The moves have no figures; a run records those under --figures.");
        }
        let Some(out) = self.out else { return Ok(()) };
        context.print(&Exported { out: out.display().to_string(), totals, figures })
    }
}

impl fmt::Display for Exported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Totals { games, moves, forfeits } = self.totals;
        write!(f, "Wrote {} with {}", counted(games, "game"), counted(moves, "move"))?;
        if forfeits > 0 {
            write!(f, " ({})", counted(forfeits, "forfeit"))?;
        }
        write!(f, " to {}", self.out)
    }
}
