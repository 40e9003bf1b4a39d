//! `torneio check`.

use std::path::PathBuf;

use anyhow::Result;
use torneio_arena::solving::{Leaves, check_proof};

use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  torneio check hex3.proof
  torneio check hex3.proof --json
  torneio check hex3.proof --sample 100

`torneio solve hex:size=3 --plain --proof hex3.proof` writes such a file.";

/// Replay a proof with nothing but the rules, and refuse it if it is wrong or incomplete
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The proof, as `solve --proof` writes it
    file: PathBuf,
    /// Solve this many of the leaves that the proof takes on trust again, by the rules alone
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    sample: Option<u32>,
    /// The seed by which those leaves are drawn
    #[arg(long, value_name = "N", default_value_t = 1, requires = "sample")]
    seed: u64,
    /// The nodes after which one of them counts as too hard
    #[arg(long, value_name = "N", default_value_t = 1_000_000, requires = "sample")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Solve the leaf on this line of the file again, with the game's theory and without a limit
    #[arg(long, value_name = "LINE", conflicts_with = "sample")]
    leaf: Option<u64>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let leaves = match (self.sample, self.leaf) {
            (Some(count), _) => {
                Leaves::Sample { count: count as usize, seed: self.seed, nodes: self.nodes }
            }
            (_, line) => line.map_or(Leaves::Trusted, Leaves::Line),
        };
        context.print(
            &context
                .stoppable(|control| check_proof(&context.arena, &self.file, leaves, control))?,
        )
    }
}
