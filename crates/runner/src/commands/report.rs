//! `torneio report`.

use std::path::PathBuf;

use anyhow::Result;
use torneio_arena::report::report;

use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  torneio report runs/quickstart
  torneio report runs/quickstart --json";

/// Make a run's report.html and its plots again, from the files in its folder
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The run's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        context.print(&context.stoppable(|control| report(&context.arena, &self.folder, control))?)
    }
}
