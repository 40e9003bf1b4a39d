//! Where an export goes. Each place gets all of it or nothing.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{self, Path};

use torneio_rules::InputError;

use super::{Export, Format, Totals};
use crate::Result;
use crate::files::{self, Guard, Kind};

impl Export<'_> {
    /// Writes the games to `out`. That cannot be taken back, so a first pass looks for damage.
    pub fn write_to(&self, out: impl Write) -> Result<Totals> {
        self.stream(&mut io::sink())?;
        let mut out = BufWriter::with_capacity(1 << 16, out);
        let totals = self.stream(&mut out)?;
        Ok(out.flush().map(|()| totals)?)
    }

    /// Saves the games in a file. If `out` is a folder or ends in a slash, it must be new or empty,
    /// and gets a file for each game.
    pub fn save(&self, out: &Path, guard: Guard) -> Result<Totals> {
        let kind = match self.format {
            Format::Sgf => Kind::SgfExport,
            Format::Ogn => Kind::OgnExport,
            Format::Text => Kind::TextExport,
            Format::Jsonl => Kind::JsonExport,
        };
        let totals = match out.is_dir() || out.to_string_lossy().ends_with(path::is_separator) {
            true => self.fill_folder(out)?,
            false => guard.target(out, kind)?.write_with(|file| self.stream(file))?,
        };
        Ok(Totals { out: Some(out.display().to_string()), ..totals })
    }

    fn stream(&self, out: &mut dyn Write) -> Result<Totals> {
        let gap: &[u8] =
            if matches!(self.format, Format::Text | Format::Ogn) { b"\n" } else { b"" };
        self.each(|_, text| Ok(out.write_all(text).and_then(|()| out.write_all(gap))?))
    }

    fn fill_folder(&self, out: &Path) -> Result<Totals> {
        let cause = match fs::read_dir(out).map(|mut entries| entries.next().is_none()) {
            Ok(false) => "it is not empty; give --out a file or a new folder".to_owned(),
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                format!("cannot use it as a folder: {error}")
            }
            _ => {
                let (path, ending) =
                    (out.canonicalize().unwrap_or(out.into()), self.format.extension());
                return files::fill_folder(&path, |draft| {
                    self.each(|id, text| Ok(fs::write(draft.join(format!("{id}.{ending}")), text)?))
                });
            }
        };
        Err(InputError::new(cause).at(out.display()).into())
    }
}
