//! `torneio init`.

use std::fmt;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde::Serialize;

use torneio_arena::files;
use torneio_board::wording::quoted;
use torneio_rules::InputError;

use crate::context::Context;

const STARTER: &str = include_str!("starter.toml");
const EXAMPLES: &str = "\
Examples:
  torneio init
  torneio init question.toml";

/// Write a commented experiment to start from
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The file to make, which must not exist unless --force is given
    #[arg(default_value = "experiment.toml")]
    file: PathBuf,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let file = self.file.display().to_string();
        if context.force && self.file.is_file() {
            files::write(&self.file.canonicalize()?, STARTER.as_bytes())?;
            return context.print(&Written { file });
        }
        let created = File::create_new(&self.file).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => {
                format!("{file} already exists; give another name, or --force")
            }
            _ => format!("cannot write {file}: {error}"),
        });
        let written = created.map_err(InputError::new)?.write_all(STARTER.as_bytes());
        // Half a file would make the next attempt refuse.
        written
            .inspect_err(|_| _ = fs::remove_file(&self.file))
            .with_context(|| format!("cannot write {file}"))?;
        context.print(&Written { file })
    }
}

#[derive(Serialize)]
struct Written {
    file: String,
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Wrote {}. To play it:\n  torneio run {}", self.file, quoted(&self.file))
    }
}
