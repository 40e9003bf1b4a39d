//! `torneio chains`.

mod figure;
mod parts;
mod prose;
mod report;

use std::path::PathBuf;

use anyhow::{Context as _, Result};

use super::Context;
use super::position::{Position, PositionArgs};
use crate::drawing;
use crate::files::Kind;
use crate::rules::bits::Bits;
use crate::rules::dots::{Dots, Lattice};
use crate::rules::{InputError, State};
use crate::search::games::dots::chains::{Analysis, Lines};
use parts::Endgame;
use report::Report;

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
pub(super) struct Args {
    #[command(flatten)]
    position: Option<PositionArgs>,
    /// Value an endgame with no board: the lengths of its chains, and of its loops with an L
    #[arg(long, value_name = "\"3 4L …\"", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["position", "moves", "record", "svg", "budget"])]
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
        let position = self.position.as_ref().map(|args| args.load(&context.registry));
        let board = position.transpose()?.map(Board::new).transpose()?;
        let (Some(board), None) = (board, &self.parts) else {
            let endgame = Endgame::read(self.parts.as_deref().unwrap_or_default());
            return context.print(&endgame.map_err(|error| error.at("--parts"))?);
        };
        let guard = context.guard(self.position.as_ref().map_or(&[], PositionArgs::inputs));
        let target = self.svg.as_deref().map(|svg| guard.target(svg, Kind::Picture)).transpose()?;
        let Board { position: Position { game, state }, lattice, free } = board;
        let analysis = Analysis::of(lattice, free, self.budget);
        let mut report = Report::new(game.spec.full, &*state, analysis, self.budget);
        if let Some(target) = target {
            let (name, drawn) = (target.name.display(), drawing::svg(&[figure::paper(&report)]));
            let written = target.write(|out| out.write_all(drawn.as_bytes()));
            written.with_context(|| format!("cannot write {name}"))?;
            report.svg = Some(name.to_string());
        }
        context.print(&report)
    }
}

/// A position that is known to be of Dots-and-Boxes.
struct Board {
    position: Position,
    lattice: Lattice,
    free: Lines,
}

impl Board {
    fn new(position: Position) -> Result<Board, InputError> {
        fn stored_in<B: Bits>(state: &dyn State) -> Option<(Lattice, Lines)> {
            let typed = state.downcast::<Dots<B>>()?;
            Some((typed.game().lattice(), Lines::of(typed.position().free().members())))
        }
        let (game, state) = (&position.game.spec.short, &*position.state);
        let (lattice, free) =
            stored_in::<u64>(state).or_else(|| stored_in::<u128>(state)).ok_or_else(|| {
                InputError::new(format!("`chains` explains Dots-and-Boxes (`dots`), not `{game}`"))
            })?;
        Ok(Board { position, lattice, free })
    }
}
