//! `torneio analyze`.

use anyhow::Result;
use torneio_arena::DEFAULT_SEED;
use torneio_board::{Analysis, NoMove, Session};
use torneio_rules::InputError;

use crate::arguments::PositionArgs;
use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  torneio analyze hex:size=7 --moves \"d4\" --top 5
  torneio analyze hex:size=7 --agent mcts:playouts=100000
  torneio analyze ouri --agent alphabeta:time=1s --json";

/// Ask an agent for its move in a position
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The agent, such as `uct:playouts=1000` or `alphabeta:depth=6`
    #[arg(long, value_name = "SPEC", default_value = "best:time=1s")]
    agent: String,
    /// Also list the N best moves, each with its value and its line
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    top: Option<u16>,
    /// The seed of the agent's random numbers
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let position = self.position.load(context)?;
        let recipe = context.arena.agent(&self.agent, &position.game.item, &context.control)?;
        let mut session = Session::new(position, &recipe, self.seed);
        let found = context.stoppable(|control| {
            let report = |found: Analysis| control.progress(None, found.in_brief());
            session.analyze_live(self.top.unwrap_or(0).into(), control.stop_flag(), &report)
        });
        context.control.warn(session.take_warnings());
        match found {
            Ok(analysis) => context.print(&analysis).and(context.check_stopped()),
            Err(over @ NoMove::GameOver(_)) => Err(InputError::new(over.to_string()).into()),
            Err(fault) => context.check_stopped().and(Err(fault.into())),
        }
    }
}
