//! `torneio engine`.

use std::io::{self, BufReader};
use std::sync::Arc;

use anyhow::Result;
use torneio_arena::DEFAULT_SEED;
use torneio_arena::serving::{Protocol, Server};

use crate::arguments::one_of;
use crate::console::output;
use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  torneio engine ouri --agent alphabeta:time=1s --protocol ugi
  torneio engine hex --agent mcts:time=2s --protocol gtp";

/// Serve an agent to another program, over standard input and output
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The game, such as `ouri` or `hex:size=7`
    game: String,
    /// The agent. The controller's limits, if it gives any, replace its budgets
    #[arg(long, value_name = "SPEC")]
    agent: String,
    /// The protocol to speak
    #[arg(long, default_value = "ugi", value_parser = one_of(&PROTOCOLS))]
    protocol: Protocol,
    /// The seed of the agent's random numbers
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
}

const PROTOCOLS: [(Protocol, &str, &str); 2] = [
    (Protocol::Gtp, "gtp", "The Go Text Protocol, as HexGui speaks it"),
    (Protocol::Ugi, "ugi", "The Universal Game Interface, for every game"),
];

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let server =
            Server::new(&context.arena, &self.game, &self.agent, self.seed, &context.control)?;
        let reply = Arc::new(|text: &str| output::print(text));
        Ok(server.serve(self.protocol, BufReader::new(io::stdin()), reply)?)
    }
}
