//! `torneio bench`.

use std::fmt;

use anyhow::Result;
use serde::Serialize;

use super::Context;
use crate::bench::{self, Speed};
use crate::board::wording::grouped;

const EXAMPLES: &str = "\
Examples:
  torneio bench
  torneio bench --json";

/// Time fixed searches in every game, and print a signature of what this build plays
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {}

#[derive(Serialize)]
struct Bench {
    searches: Vec<Speed>,
    nodes: u64,
    seconds: f64,
    nodes_per_second: u64,
    signature: String,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let searches = bench::speeds(&context.registry)?;
        let nodes = searches.iter().map(|search| search.nodes).sum();
        let seconds = searches.iter().map(|search| search.seconds).sum();
        let nodes_per_second = crate::board::wording::per_second(nodes, seconds);
        let signature = bench::signature(&context.registry)?;
        context.print(&Bench { searches, nodes, seconds, nodes_per_second, signature })
    }
}

impl fmt::Display for Bench {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |game: &str, agent: &str, nodes, speed| {
            [game.to_owned(), agent.to_owned(), grouped(nodes), grouped(speed)]
        };
        let mut rows = vec![["game", "agent", "nodes", "nodes a second"].map(String::from)];
        rows.extend(
            self.searches.iter().map(|s| row(s.game, s.agent, s.nodes, s.nodes_per_second)),
        );
        rows.push(row("all", "", self.nodes, self.nodes_per_second));
        write!(f, "{}\n\nsignature {}", crate::board::wording::table(2, rows), self.signature)
    }
}
