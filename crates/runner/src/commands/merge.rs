//! `torneio merge`.

use std::path::PathBuf;

use anyhow::Result;
use torneio_arena::merge;

use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  torneio merge runs/part-1 runs/part-2 --out runs/whole

after:
  torneio run question.toml --shard 1/2 --out runs/part-1
  torneio run question.toml --shard 2/2 --out runs/part-2";

/// Join the shards of a run, and rate the whole
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The folder of every shard
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// The folder of the whole run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Merge although the shards' bench signatures differ
    #[arg(long)]
    accept_signature: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let Args { shards, out, accept_signature } = self;
        let summary = context
            .stoppable(|control| merge(&context.arena, &shards, &out, accept_signature, control))?;
        context.print(&summary)?;
        Ok(summary.report_error.map_or(Ok(()), Err)?)
    }
}
