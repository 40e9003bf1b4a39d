//! `torneio perft`.

use std::fmt;
use std::time::Instant;

use anyhow::Result;
use serde::Serialize;

use super::Context;
use super::position::PositionArgs;
use crate::console::output::{self, counted, grouped};
use crate::rules::{Dice, InputError, State};

const EXAMPLES: &str = "\
Examples:
  torneio perft amazons --depth 2
  torneio perft ouri --moves \"C f\" --depth 9 --json";

/// A larger tree takes days at the least.
const MOST_NODES: f64 = 1e14;

/// Count the move sequences of one length, to check the rules against another program's
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The length of the sequences, in whole moves
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=500))]
    depth: u32,
}

#[derive(Serialize)]
struct Count {
    depth: u32,
    nodes: u64,
    seconds: f64,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let state = self.position.load(&context.registry)?.state;
        if let Some(depth) = first_hopeless_depth(&*state, self.depth) {
            let cause = format!(
                "--depth {} is out of reach: from depth {depth} there are more than \
                 {MOST_NODES:e} sequences, by estimate",
                self.depth
            );
            return Err(InputError::new(cause).into());
        }
        let began = Instant::now();
        let nodes = state.perft(self.depth);
        context.print(&Count { depth: self.depth, nodes, seconds: began.elapsed().as_secs_f64() })
    }
}

/// The first level up to `depth` that is too wide to count, by Knuth's estimate: the mean, over
/// random lines, of the product of the choices along each.
fn first_hopeless_depth(state: &dyn State, depth: u32) -> Option<u32> {
    const LINES: usize = 32;
    let mut dice = Dice::new(0);
    let mut lines: Vec<_> = (0..LINES).map(|_| (state.fork(), 1.0)).collect();
    (1..=depth).find(|_| {
        lines.retain(|(line, _)| line.outcome().is_none());
        for (line, width) in &mut lines {
            *width *= line.legal_moves().len() as f64;
            line.play(line.random_move(&mut dice));
        }
        lines.iter().map(|(_, width)| width).sum::<f64>() / LINES as f64 > MOST_NODES
    })
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (nodes, moves) = (counted(self.nodes, "sequence"), counted(self.depth.into(), "move"));
        let speed = grouped(output::rate(self.nodes, self.seconds));
        write!(f, "{nodes} of {moves} in {:.3} s ({speed} a second)", self.seconds)
    }
}
