//! Where an export goes. Each place gets all of it or nothing.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};

use super::{Export, Format, Totals};
use crate::console::interrupt;
use crate::files::{self, Guard, Kind, Target};
use crate::rules::InputError;

pub(crate) enum Destination {
    Output,
    File(Target),
    /// A new or empty folder, which gets a file for each game.
    Folder(PathBuf),
}

impl Destination {
    /// A path stands for a folder if it is one, or ends in a slash.
    pub fn choose(
        out: Option<&Path>,
        format: Format,
        guard: Guard,
    ) -> Result<Destination, InputError> {
        let Some(out) = out else { return Ok(Destination::Output) };
        let refuse = |cause: &str| InputError::new(cause).at(out.display());
        if out.is_dir() || out.to_string_lossy().ends_with(path::is_separator) {
            return match fs::read_dir(out).map(|mut entries| entries.next().is_none()) {
                Ok(false) => Err(refuse("it is not empty; give --out a file or a new folder")),
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    Err(refuse(&format!("cannot use it as a folder: {error}")))
                }
                _ => Ok(Destination::Folder(out.canonicalize().unwrap_or(out.to_owned()))),
            };
        }
        let kind = match format {
            Format::Sgf => Kind::SgfExport,
            Format::Text => Kind::TextExport,
            Format::Jsonl => Kind::JsonExport,
        };
        guard.target(out, kind).map(Destination::File)
    }

    pub fn write(&self, export: &Export) -> Result<Totals> {
        match self {
            Destination::Output => to_output(export),
            Destination::File(target) => to_file(export, target),
            Destination::Folder(path) => to_folder(export, path),
        }
    }
}

fn stream(export: &Export, out: &mut dyn Write) -> Result<Totals> {
    let gap: &[u8] = if export.format == Format::Text { b"\n" } else { b"" };
    export.each(|_, text| Ok(out.write_all(text).and_then(|()| out.write_all(gap))?))
}

/// What is printed cannot be taken back, so a first pass looks for damage.
fn to_output(export: &Export) -> Result<Totals> {
    let totals = stream(export, &mut io::sink())?;
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let printed = stream(export, &mut out).and_then(|totals| Ok(out.flush().map(|()| totals)?));
    printed.or_else(|error| match error.downcast_ref().map(io::Error::kind) {
        Some(io::ErrorKind::BrokenPipe) => Ok(totals),
        _ => Err(error),
    })
}

fn to_file(export: &Export, target: &Target) -> Result<Totals> {
    let mut streamed = Ok(Totals::default());
    let written = target.write(|out| {
        streamed = stream(export, out);
        if streamed.is_ok() { Ok(()) } else { Err(io::ErrorKind::Other.into()) }
    });
    streamed
        .with_context(|| format!("cannot write {}", target.name.display()))
        .and_then(|totals| Ok(written.map(|()| totals)?))
}

fn to_folder(export: &Export, path: &Path) -> Result<Totals> {
    // A folder can be removed only once no more files are added to it.
    interrupt::watch();
    let failed = format!("cannot write {}", path.display());
    let extension = export.format.extension();
    let filled = files::fill_folder(path, |draft| {
        export.each(|id, text| Ok(fs::write(draft.join(format!("{id}.{extension}")), text)?))
    });
    filled.map_err(|error| InputError::new(format!("{failed}: {error}")))?.context(failed)
}
