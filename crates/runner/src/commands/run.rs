//! `torneio run`.

use std::path::PathBuf;

use anyhow::Result;
use torneio_arena::Experiment;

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
    /// Play nothing, but copy the experiment and the files that it names into this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["dry_run", "out"])]
    copy_to: Option<PathBuf>,
    /// Also copy this file or folder, which a program reads although its command does not name it
    #[arg(long, value_name = "PATH", requires = "copy_to")]
    with: Vec<PathBuf>,
    #[command(flatten)]
    tournament: TournamentArgs,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let Some(folder) = &self.copy_to else {
            return self.tournament.play(context, Experiment::read(&self.file)?);
        };
        let Context { arena, control, .. } = context;
        context.print(&Experiment::copy(arena, &self.file, &self.with, folder, control)?)
    }
}
