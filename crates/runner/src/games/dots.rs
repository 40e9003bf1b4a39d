//! `torneio chains`.

use std::path::PathBuf;

use anyhow::Result;

use crate::arguments::PositionArgs;
use crate::context::Context;
use torneio_arena::files::Kind;
use torneio_board::drawing;
use torneio_board::games::dots::{Endgame, Report};

const EXAMPLES: &str = "\
Examples:
  torneio chains dots:size=3 --moves \"a2-b2 b2-c2 c2-d2 a3-b3 b3-c3\" --svg chains.svg
  torneio chains dots --position \"111/0.0.0.0/111/0.0.0.1/111 second\"
  torneio chains --parts \"3 6 4L 4L\"";

/// Explain a Dots-and-Boxes position: chains, loony moves, control and the endgame
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("game", |game| {
    game.required_unless_present("parts").help("`dots`, or such as `dots:size=3`")
}))]
pub(crate) struct Args {
    #[command(flatten)]
    position: Option<PositionArgs>,
    /// Value an endgame with no board: the lengths of its chains, and of its loops with an L
    #[arg(long, value_name = "\"3 4L …\"", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["position", "moves", "record", "game_number", "svg", "budget"])]
    parts: Option<String>,
    /// Call a region too large for Nimstring after searching so many positions
    #[arg(long, value_name = "N", default_value_t = 250_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(..=50_000_000))]
    budget: u64,
    /// Draw the marked board in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let position = self.position.as_ref().map(|args| args.load(context));
        let position = position.transpose()?;
        position.as_ref().map(Report::check_game).transpose()?;
        let (Some(position), None) = (position, &self.parts) else {
            let endgame = Endgame::read(self.parts.as_deref().unwrap_or_default());
            return context.print(&endgame.map_err(|error| error.at("--parts"))?);
        };
        let guard = context.guard(self.position.as_ref().map_or(&[], PositionArgs::inputs));
        let target = self.svg.as_deref().map(|svg| guard.target(svg, Kind::Picture)).transpose()?;
        let mut report = Report::new(&position, self.budget)?;
        if let Some(target) = target {
            target.write(drawing::svg(&[report.figure()]))?;
            report.svg = Some(target.name.display().to_string());
        }
        context.print(&report)
    }
}
