//! `torneio rate`.

use std::path::PathBuf;

use anyhow::Result;
use torneio_arena::import::{Import, RatingFiles};
use torneio_arena::rating::RatingOptions;
use torneio_board::text::composed;

use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  torneio rate results.csv
  torneio rate monday.pgn tuesday.pgn --anchor baseline=2000 --first-move
  torneio rate results.csv --anchor old=1500 --anchor new=1900
  torneio rate runs/quickstart --json";

/// Rate the players in files of results, with 95% intervals
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// CSV with the columns first, second and result; PGN or OGN; or a run's folder
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Fix this player's Elo, and fit the others to it; give it once for each such player
    #[arg(long, value_name = "NAME=ELO", value_parser = anchor, allow_hyphen_values = true)]
    anchor: Vec<(String, f64)>,
    /// Also fit the advantage of moving first
    #[arg(long)]
    first_move: bool,
    /// Write elo.csv and pairings.csv in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// A name may itself hold `=`, as a spec does.
fn anchor(text: &str) -> Result<(String, f64), &'static str> {
    let parse =
        |(name, elo): (&str, &str)| Some((composed(name.trim()).into(), elo.trim().parse().ok()?));
    text.rsplit_once('=').and_then(parse).ok_or("write a name and its Elo, such as baseline=0")
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let import = Import::read(&self.files)?;
        let prepare = |out| RatingFiles::prepare(out, context.guard(&self.files));
        let files = self.out.as_deref().map(prepare).transpose()?;
        let mut options = RatingOptions::default();
        (options.anchors, options.first_move) = (self.anchor, self.first_move);
        let ratings = import.rate(&context.arena, &options, &context.control)?;
        context.stoppable(|_| files.map(|files| files.write(&ratings)).transpose())?;
        context.print(&ratings)
    }
}
