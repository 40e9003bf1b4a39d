//! `torneio table verify`.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;

use super::summary::Summary;
use super::{Context, Job, room};
use crate::memory::Need;
use crate::search::games::ouri::tables::{Folder, memory_to_build, positions};

const EXAMPLES: &str = "\
Examples:
  torneio table verify ouri
  torneio table verify ouri:rules=abapa --dir abapa";

/// Check every checksum, and every entry against its successors
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    job: Job,
    /// Also build each table again and compare, which catches values that only support each other
    #[arg(long)]
    rebuild: bool,
}

impl Args {
    pub fn run(self, context: &Context, directory: &Path) -> Result<()> {
        let (began, (game, spec)) = (Instant::now(), self.job.game(context)?);
        let mut folder = Folder::open(game, directory)?;
        let most = folder.count() - 1;
        let room = room::beside(
            most,
            Need::used(if self.rebuild { memory_to_build(game, most) } else { 0 }),
        )?;
        let work = (0..folder.count()).map(positions).sum::<u64>() * (1 + u64::from(self.rebuild));
        self.job.run(&room, work, |crew, _| Ok(folder.verify(self.rebuild, crew)?))?;
        let mut summary = Summary::new((game, spec), directory, &mut folder, &[], began)?;
        summary.verified = Some(if self.rebuild { "rebuild" } else { "successors" });
        context.print(&summary)
    }
}
