//! `torneio table`.

use std::path::PathBuf;

use anyhow::Result;
use torneio_arena::ouri_tables::Tables;
use torneio_board::games::ouri::Probed;
use torneio_rules::ouri::SEEDS;

use crate::arguments::{self, PositionArgs};
use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  torneio table build ouri --seeds 14
  torneio table verify ouri
  torneio table probe ouri --position 0-1-1-2-2-3-0-1-0-2-0-0-18-18-S";
const BUILD_EXAMPLES: &str = "\
Examples:
  torneio table build ouri --seeds 14
  torneio table build ouri:rules=abapa --seeds 12 --dir abapa --threads 4";
const VERIFY_EXAMPLES: &str = "\
Examples:
  torneio table verify ouri
  torneio table verify ouri:rules=abapa --dir abapa";
const PROBE_EXAMPLES: &str = "\
Examples:
  torneio table probe ouri --position 0-1-1-2-2-3-0-1-0-2-0-0-18-18-S
  torneio table probe --record game.txt --json";

/// Build, verify and probe the endgame tables of Ouri
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
    /// The folder of the tables
    #[arg(long, value_name = "DIR", default_value = "tables", global = true)]
    dir: PathBuf,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Build the tables up to a number of seeds, going on from those that are there
    #[command(after_help = BUILD_EXAMPLES)]
    Build {
        #[command(flatten)]
        job: Job,
        /// The most seeds on the board
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(SEEDS)))]
        seeds: u32,
    },
    /// Check every checksum, and every entry against its successors
    #[command(after_help = VERIFY_EXAMPLES)]
    Verify {
        #[command(flatten)]
        job: Job,
        /// Also build each table again and compare, which catches values that only support each other
        #[arg(long)]
        rebuild: bool,
    },
    /// Give the value of a position and of each move
    #[command(after_help = PROBE_EXAMPLES)]
    Probe {
        #[command(flatten)]
        position: PositionArgs,
    },
}

/// The arguments of the commands that go through whole tables.
#[derive(clap::Args)]
struct Job {
    /// The game, such as `ouri` or `ouri:rules=abapa,cycle=split`
    game: String,
    /// The threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = arguments::threads())]
    threads: Option<usize>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let tables = |job: Job| {
            Tables::new(&context.arena, &job.game, &self.dir, job.threads, &context.control)
        };
        match self.command {
            Command::Build { job, seeds } => {
                context.print(&context.stoppable(|_| tables(job)?.build(seeds))?)
            }
            Command::Verify { job, rebuild } => {
                context.print(&context.stoppable(|_| tables(job)?.verify(rebuild))?)
            }
            Command::Probe { position } => {
                let probed = Probed::new(&position.load(context)?, &self.dir)?;
                context.control.warn(probed.warning);
                context.print(&probed)
            }
        }
    }
}
