//! `torneio check`.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish};
use serde::Serialize;

use super::Context;
use crate::board::text::{Lines, unreadable};
use crate::board::wording::grouped;
use crate::console::output;
use crate::rules::proof::{Header, Reader};
use crate::rules::{InputError, Stakes, State};
use crate::search::Registry;

const EXAMPLES: &str = "\
Examples:
  torneio check hex3.proof
  torneio check hex3.proof --json

`torneio solve hex:size=3 --plain --proof hex3.proof` writes such a file.";

/// Replay a proof with nothing but the rules, and refuse it if it is wrong or incomplete
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The proof, as `solve --proof` writes it
    file: PathBuf,
}

#[derive(Serialize)]
struct Checked {
    game: String,
    position: String,
    /// The moves that led to `position`, whose text does not hold a game's history.
    moves: Vec<String>,
    winner: &'static str,
    value: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    margin: Option<i32>,
    conditional: bool,
    knowledge: BTreeMap<String, u64>,
    positions: u64,
    seconds: f64,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let checked = self.check(&context.registry);
        context.print(&checked.map_err(|error| error.at(self.file.display()))?)
    }

    fn check(&self, registry: &Registry) -> Result<Checked, InputError> {
        let began = Instant::now();
        let file = File::open(&self.file).map_err(unreadable)?;
        let bar = ProgressBar::new(file.metadata().map_or(0, |found| found.len()))
            .with_finish(ProgressFinish::AndClear);
        let (header, reader) = Reader::open(Lines::new(bar.wrap_read(file)))?;
        let (game, root) = load(registry, &header)?;
        let tally = reader.check(&*root)?;
        let moves = header.moves.iter().flat_map(|moves| moves.split_whitespace());
        Ok(Checked {
            game,
            position: root.position_text(),
            moves: moves.map(str::to_owned).collect(),
            winner: ["second", "draw", "first"][(header.value.signum() + 1) as usize],
            value: header.value,
            margin: matches!(root.stakes(), Stakes::Margin(_)).then_some(header.value),
            conditional: !tally.knowledge.is_empty(),
            knowledge: tally.knowledge,
            positions: tally.positions,
            seconds: began.elapsed().as_secs_f64(),
        })
    }
}

/// The game's full spec, and the position that the proof is about.
fn load(registry: &Registry, header: &Header) -> Result<(String, Box<dyn State>), InputError> {
    let in_header = |error: InputError| error.at("the header");
    let game = registry.game(&header.game, header.position.as_deref()).map_err(in_header)?;
    // A reader of the header must not be told of one board while another is proved.
    if let (Some(warning), Some(_)) = (game.spec.warnings.first(), &header.position)
        && registry.game(&header.game, None).is_ok_and(|bare| !bare.spec.warnings.contains(warning))
    {
        return Err(in_header(InputError::new(warning)));
    }
    output::warn(&game.spec.warnings);
    let mut root = match &header.position {
        Some(text) => game.item.start_at(text).map_err(in_header)?,
        None => game.item.start(),
    };
    root.play_text(header.moves.as_deref().unwrap_or_default()).map_err(in_header)?;
    Ok((game.spec.full, root))
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "game       {}\nposition   {}", self.game, self.position)?;
        if !self.moves.is_empty() {
            writeln!(f, "after      {}", self.moves.join(" "))?;
        }
        let result = match (self.value, self.margin) {
            (0, _) => "it is a draw".to_owned(),
            (_, Some(margin)) => format!("{} wins by {}", self.winner, margin.abs()),
            (_, None) => format!("{} wins", self.winner),
        };
        let condition =
            if self.conditional { ", if the rules of knowledge below hold" } else { "" };
        writeln!(f, "proved     {result}{condition}")?;
        writeln!(f, "positions  {} replayed in {:.3} s", grouped(self.positions), self.seconds)?;
        if !self.conditional {
            return write!(f, "knowledge  none: the proof rests on the rules of the game alone");
        }
        let leaves = grouped(self.knowledge.values().sum());
        writeln!(f, "knowledge  the proof is conditional; leaves taken on trust: {leaves}")?;
        let rows = self.knowledge.iter().map(|(rule, &count)| [rule.clone(), grouped(count)]);
        f.write_str(&crate::board::wording::table(1, rows))
    }
}
