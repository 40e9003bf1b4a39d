//! Counting the move sequences from a position, which checks the rules against another program's.

use std::fmt;
use std::time::Instant;

use serde::Serialize;
use torneio_rules::{Dice, InputError, State};

use crate::Position;
use crate::wording::{counted, grouped, per_second};

/// A larger tree takes days at the least.
const MOST_NODES: f64 = 1e14;

/// The number of move sequences of one length.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Perft {
    /// The length, in whole moves.
    pub depth: u32,
    /// The number of sequences.
    pub nodes: u64,
    /// The time that counting took.
    pub seconds: f64,
}

impl Position {
    /// Counts the sequences of `depth` moves, unless an estimate says that it would take days.
    pub fn perft(&self, depth: u32) -> Result<Perft, InputError> {
        if let Some(hopeless) = first_hopeless_depth(&*self.state, depth) {
            return Err(InputError::new(format!(
                "--depth {depth} is out of reach: from depth {hopeless} there are more than \
                 {MOST_NODES:e} sequences, by estimate"
            )));
        }
        let began = Instant::now();
        let nodes = self.state.perft(depth);
        Ok(Perft { depth, nodes, seconds: began.elapsed().as_secs_f64() })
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

impl fmt::Display for Perft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (nodes, moves) = (counted(self.nodes, "sequence"), counted(self.depth.into(), "move"));
        let speed = grouped(per_second(self.nodes, self.seconds));
        write!(f, "{nodes} of {moves} in {:.3} s ({speed} a second)", self.seconds)
    }
}
