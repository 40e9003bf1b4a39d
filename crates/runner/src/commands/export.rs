//! `torneio export`.

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use torneio_arena::Error;
use torneio_arena::export::{Export, Format};
use torneio_rules::InputError;

use crate::arguments::one_of;
use crate::console::output;
use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  torneio export runs/self --format jsonl --out moves.jsonl
  torneio export runs/quickstart --format sgf --game hex --out hex-games/
  torneio export runs/quickstart --format text --game ouri";

/// Write a run's games as SGF or OGN, as text records, or as JSON Lines for training
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The run's folder; the run need not be finished
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What to write
    #[arg(long, ignore_case = true, value_parser = one_of(&FORMATS))]
    format: Format,
    /// A file, or a new folder (ending in `/`) for a file each game [default: standard output]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Only this game of the run; a bare name such as `hex` takes all its variants
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
}

const FORMATS: [(Format, &str, &str); 4] = [
    (Format::Sgf, "sgf", "SGF, for Hex and Amazons"),
    (Format::Ogn, "ogn", "Oware Game Notation, for ouri:rules=abapa"),
    (Format::Text, "text", "Text records, for any game"),
    (Format::Jsonl, "jsonl", "JSON Lines for training: one object a move"),
];

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        if context.json && self.out.is_none() {
            return Err(InputError::new(
                "--json needs --out, as the games would take standard output",
            )
            .into());
        }
        let export = Export::new(
            &context.arena,
            &self.folder,
            self.format,
            self.game.as_deref(),
            &context.control,
        )?;
        let totals = match &self.out {
            Some(out) => context.stoppable(|_| export.save(out, context.guard(&[])))?,
            None => match export.write_to(io::stdout().lock()) {
                // A reader that has seen enough, such as `head`, is no failure.
                Err(Error::Io { cause, .. }) if cause.kind() == io::ErrorKind::BrokenPipe => {
                    return Ok(());
                }
                written => written?,
            },
        };
        if totals.games > 0 && self.format == Format::Jsonl && !totals.figures {
            output::note("The moves have no figures; a run records those under --figures.");
        }
        self.out.map_or(Ok(()), |_| context.print(&totals))
    }
}
