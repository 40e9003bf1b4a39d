//! `torneio engine`.

use std::io::{self, BufReader};
use std::sync::Arc;

use anyhow::Result;

use super::Context;
use crate::console::output;
use crate::rules::InputError;
use crate::rules::spec::Spec;
use crate::serving::{Reply, Served, gtp, ugi};
use crate::{experiment, memory};

const EXAMPLES: &str = "\
Examples:
  torneio engine ouri --agent alphabeta:time=1s --protocol ugi
  torneio engine hex --agent mcts:time=2s --protocol gtp";

/// Serve an agent to another program, over standard input and output
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The game, such as `ouri` or `hex:size=7`
    game: String,
    /// The agent. The controller's limits, if it gives any, replace its budgets
    #[arg(long, value_name = "SPEC")]
    agent: String,
    /// The protocol to speak
    #[arg(long, value_enum, default_value_t = Protocol::Ugi)]
    protocol: Protocol,
    /// The seed of the agent's random numbers
    #[arg(long, value_name = "N", default_value_t = experiment::DEFAULT_SEED)]
    seed: u64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Protocol {
    /// The Go Text Protocol as HexGui speaks it, for Hex
    Gtp,
    /// The Universal Game Interface, for every game
    Ugi,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let game = context.registry.game(&self.game, None)?;
        let served = Served::new(&context.registry, &self.agent, &game.item, self.seed)?;
        memory::check_agent(&context.registry.agent(&self.agent, &game.item)?, &game.item)?;
        output::warn(game.spec.warnings.iter().chain(&served.resolved.warnings));
        let commands = BufReader::new(io::stdin());
        let reply: Reply = Arc::new(|text| output::print(text));
        match self.protocol {
            Protocol::Ugi => ugi::serve(served, game, commands, reply),
            Protocol::Gtp if self.game.parse::<Spec>()?.name() == "hex" => {
                gtp::serve(served, game, commands, reply)
            }
            Protocol::Gtp => {
                Err(InputError::new("GTP serves only `hex`; --protocol ugi serves any game").into())
            }
        }
    }
}
