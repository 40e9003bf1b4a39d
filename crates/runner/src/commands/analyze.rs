//! `torneio analyze`.

use anyhow::Result;

use super::Context;
use super::position::PositionArgs;
use crate::board::{NoMove, Session};
use crate::console::{interrupt, output};
use crate::{experiment, memory};

const EXAMPLES: &str = "\
Examples:
  torneio analyze hex:size=7 --moves \"d4\" --agent mcts:playouts=100000
  torneio analyze ouri --agent alphabeta:time=1s --json";

/// Ask an agent for its move in a position
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The agent, such as `uct:playouts=1000` or `alphabeta:depth=6`
    #[arg(long, value_name = "SPEC")]
    agent: String,
    /// The seed of the agent's random numbers
    #[arg(long, value_name = "N", default_value_t = experiment::DEFAULT_SEED)]
    seed: u64,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let position = self.position.load(&context.registry)?;
        let recipe = context.registry.agent(&self.agent, &position.game.item)?;
        output::warn(&recipe.spec.warnings);
        memory::check_agent(&recipe, &position.game.item)?;
        let analysis = Session::new(position, &recipe, self.seed).analyze(interrupt::watch());
        match analysis {
            Ok(analysis) => context.print(&analysis)?,
            Err(over @ NoMove::GameOver(_)) => {
                anyhow::bail!(crate::rules::InputError::new(over.to_string()))
            }
            Err(fault) => anyhow::bail!(interrupt::check().map(|()| fault)?),
        }
        Ok(interrupt::check()?)
    }
}
