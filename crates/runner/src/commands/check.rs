//! `torneio check`.

use std::path::PathBuf;

use anyhow::Result;
use torneio_arena::solving::check_proof;

use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  torneio check hex3.proof
  torneio check hex3.proof --json

`torneio solve hex:size=3 --plain --proof hex3.proof` writes such a file.";

/// Replay a proof with nothing but the rules, and refuse it if it is wrong or incomplete
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The proof, as `solve --proof` writes it
    file: PathBuf,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        context
            .print(&context.stoppable(|control| check_proof(&context.arena, &self.file, control))?)
    }
}
