//! `torneio table build`.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context as _, Result};

use super::summary::Summary;
use super::{Context, Job, room};
use crate::console::output;
use crate::files;
use crate::rules::InputError;
use crate::rules::ouri::SEEDS;
use crate::search::games::ouri::tables::{Folder, positions};

/// Smaller tables take no time worth a line in a log.
const NOTED_FROM: u32 = 15;

const EXAMPLES: &str = "\
Examples:
  torneio table build ouri --seeds 14
  torneio table build ouri:rules=abapa --seeds 12 --dir abapa --threads 4";

/// Build the tables up to a number of seeds, going on from those that are there
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    job: Job,
    /// The most seeds on the board
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(SEEDS)))]
    seeds: u32,
}

impl Args {
    pub fn run(self, context: &Context, directory: &Path) -> Result<()> {
        let (began, (game, spec)) = (Instant::now(), self.job.game(context)?);
        let mut folder = Folder::empty(game, directory);
        let missing: Vec<u32> = (0..=self.seeds).filter(|&n| !folder.path(n).exists()).collect();
        let room = room::to_build(game, &missing, self.seeds, directory)?;
        // A folder that has all its tables may be read-only.
        let _lock = (!missing.is_empty()).then(|| claim(directory)).transpose()?;

        let mut times = Vec::new();
        self.job.run(&room, missing.iter().copied().map(positions).sum(), |crew, bar| {
            for seeds in 0..=self.seeds {
                let (began, path) = (Instant::now(), folder.path(seeds));
                let is_new = !path.exists();
                if is_new {
                    bar.set_message(crate::board::wording::counted(seeds.into(), "seed"));
                    let table = folder.build_next(crew)?;
                    files::replace(&path, |out| table.write(out))
                        .with_context(|| format!("cannot write {}", path.display()))?;
                    if bar.is_hidden() && seeds >= NOTED_FROM {
                        output::note(format_args!("Wrote {}", path.display()));
                    }
                }
                folder.map_next()?;
                times.push(is_new.then(|| began.elapsed().as_secs_f64()));
            }
            Ok(())
        })?;
        let summary = Summary::new((game, spec), directory, &mut folder, &times, began)?;
        context.print(&summary)
    }
}

/// Makes the folder, and keeps other builds out of it.
fn claim(directory: &Path) -> Result<fs::File, InputError> {
    let lock = fs::create_dir_all(directory).and_then(|()| files::lock(directory));
    let fault = match lock {
        Ok(Some(lock)) => return Ok(lock),
        Ok(None) => "another process is using this folder".to_owned(),
        Err(error) => format!("cannot write there: {error}"),
    };
    Err(InputError::new(fault).at(directory.display()))
}
