//! `torneio run`.

use std::path::PathBuf;

use anyhow::Result;
use torneio_arena::Experiment;

use super::init::Written;
use crate::arguments::TournamentArgs;
use crate::context::Context;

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
pub(crate) struct Args {
    /// The experiment
    #[arg(value_name = "FILE.toml")]
    file: PathBuf,
    /// Play nothing, but copy the experiment and its opening files into this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["dry_run", "out"])]
    copy_to: Option<PathBuf>,
    #[command(flatten)]
    tournament: TournamentArgs,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let experiment = Experiment::read(&self.file)?;
        let Some(folder) = self.copy_to else { return self.tournament.play(context, experiment) };
        let file = Experiment::copy(&self.file, &folder)?.display().to_string();
        context.print(&Written { file })
    }
}
