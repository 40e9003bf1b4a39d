//! `torneio run`.

use std::path::PathBuf;

use anyhow::Result;

use super::Context;
use super::running::Name;
use super::tournament::TournamentArgs;
use crate::experiment::Experiment;

const EXAMPLES: &str = r#"Examples:
  torneio run experiments/quickstart.toml
  torneio run question.toml --out runs/question --threads 8
  torneio run question.toml --dry-run

An experiment:
  games = ["hex:size=7", "ouri"]
  pairs = 50           # for each pairing and game: one opening played twice, seats exchanged
  seed = 1

  [agents]
  baseline = "uct:playouts=1000"
  deep = "alphabeta:depth=4""#;

/// Play the tournament that a TOML file describes, or resume it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The experiment
    #[arg(value_name = "FILE.toml")]
    file: PathBuf,
    #[command(flatten)]
    tournament: TournamentArgs,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let name = self.file.file_stem().unwrap_or_default().to_string_lossy();
        self.tournament.play(context, Experiment::read(&self.file)?, |_, part| {
            Name::OfFile(format!("{name}{part}"))
        })
    }
}
