//! `torneio merge`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;

use super::Context;
use super::summary::{Effort, conclude};
use crate::folder::{Folder, Shards};
use crate::tournament::Ledger;

const EXAMPLES: &str = "\
Examples:
  torneio merge runs/part-1 runs/part-2 --out runs/whole

after:
  torneio run question.toml --shard 1/2 --out runs/part-1
  torneio run question.toml --shard 2/2 --out runs/part-2";

/// Join the shards of a run, and rate the whole
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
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
        let began = Instant::now();
        let shards = Shards::check(&self.shards, self.accept_signature)?;
        let (folder, mut ledger) = (Folder::claim(&self.out)?, Ledger::new(&shards.schedule));
        shards.check_target(&self.out, self.accept_signature)?;
        let log =
            folder.open(&shards.manifest, self.accept_signature, &shards.schedule, &mut ledger)?;
        shards.copy(&log, &mut ledger)?;
        shards.copy_forfeits(&folder)?;
        let effort = Effort { played: 0, seconds: began.elapsed().as_secs_f64() };
        conclude(context, &folder, &shards.schedule, &ledger, effort, &[])
    }
}
