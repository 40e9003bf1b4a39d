//! `torneio review`.

use anyhow::Result;
use torneio_arena::DEFAULT_SEED;
use torneio_board::{NoMove, Session};
use torneio_rules::InputError;

use crate::arguments::PositionArgs;
use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  torneio review --record game.sgf
  torneio review --record games.txt --game-number 3 --agent best:time=2s --json
  torneio review hex:size=5 --moves \"a1 c3 e5 c2\"";

/// Judge each move of a game, and find those that lost most
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The judge, which searches up to two positions for each move
    #[arg(long, value_name = "SPEC", default_value = torneio_ui::REVIEWS)]
    agent: String,
    /// The seed of the agent's random numbers
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let position = self.position.load(context)?;
        let recipe = context.arena.agent(&self.agent, &position.game.item, &context.control)?;
        let count = position.record.moves.len() as u64;
        let reviewed = context.stoppable(|control| {
            Session::new(position, &recipe, self.seed).review(control.stop_flag(), |judged| {
                let done = judged.ply as u64;
                control.progress(Some([done, count]), format!("{done} of {count} moves"));
            })
        });
        match reviewed {
            Ok(review) => context.print(&review).and(context.check_stopped()),
            Err(unfit @ NoMove::NoValue(_)) => Err(InputError::new(unfit.to_string()).into()),
            Err(fault) => context.check_stopped().and(Err(fault.into())),
        }
    }
}
