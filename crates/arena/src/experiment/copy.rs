//! A copy of an experiment that needs no file outside its folder, for a job that waits in a queue.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::Serialize;
use toml::de::DeTable;
use torneio_board::text;
use torneio_board::wording::quoted;
use torneio_rules::InputError;

use super::Experiment;
use super::file::LARGEST_FILE;
use super::source::Source;
use crate::sources::{Copies, Named};
use crate::{Arena, Control, Error, Result};

/// Where the copy of an experiment is, and how to run it. The paths are absolute.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Copied {
    /// The experiment.
    pub file: String,
    /// The working folder in which its specs find the copies of their files.
    pub directory: String,
    /// The folder that must come first on `PATH`.
    pub programs: String,
}

impl fmt::Display for Copied {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [file, directory, programs] =
            [&self.file, &self.directory, &self.programs].map(|path| quoted(path));
        writeln!(f, "Copied the experiment and its files. To play it:\n  cd {directory}")?;
        write!(f, "  PATH={programs}:$PATH torneio run {file} --out DIR")
    }
}

impl Experiment {
    /// Copies the experiment at `path` into an empty `folder`, with its opening files, the files that its
    /// specs name, and the files and folders in `extra`. The copy plays the same games under the
    /// same specs, whatever happens to the originals.
    pub fn copy(
        arena: &Arena,
        path: &Path,
        extra: &[PathBuf],
        folder: &Path,
        control: &Control,
    ) -> Result<Copied> {
        let experiment = Experiment::read(path)?;
        if !experiment.copied.is_empty() {
            return Err(InputError::new("it is a copy; copy its original")
                .at(path.display())
                .into());
        }
        let mut files = experiment.plan(arena.registry(), control)?.named_files();
        for path in extra {
            files.push(Named::of_extra(path).map_err(|error| error.at(path.display()))?);
        }
        if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            let cause = "it holds files already; give a new or empty folder";
            return Err(InputError::new(cause).at(folder.display()).into());
        }
        let folder = std::path::absolute(folder)?;
        fs::create_dir_all(&folder).map_err(Error::writing(&folder))?;
        let copies = Copies::make(&folder, &files, control)?;
        let mut text = with_copied_openings(path, &folder)?;
        if !copies.absolute.is_empty() {
            // A list of strings in JSON is one in TOML too.
            text = format!("copied = {}\n{text}", serde_json::json!(copies.absolute));
        }
        let file = folder.join("experiment.toml");
        create(&file, text.as_bytes())?;
        let [file, directory, programs] =
            [file, copies.directory, copies.programs].map(|path| path.display().to_string());
        Ok(Copied { file, directory, programs })
    }
}

/// Copies an experiment's opening files into `folder`, and gives its text with their new names.
fn with_copied_openings(path: &Path, folder: &Path) -> Result<String> {
    let text = text::read(path, LARGEST_FILE)?;
    let source = Source::new(path, &text);
    let table = DeTable::parse(&text).map_err(|error| source.syntax(&error))?.into_inner();
    let games = table.get("game").and_then(|games| games.get_ref().as_table());
    let games = games.into_iter().flatten().filter_map(|(_, game)| game.get_ref().as_table());
    let mut settings: Vec<_> =
        games.chain([&table]).filter_map(|it| it.get_key_value("opening_file")).collect();
    settings.sort_by_key(|(_, value)| value.span().start);

    let (mut copy, mut copied) = (String::new(), 0);
    for (index, (key, value)) in settings.into_iter().enumerate() {
        let (from, name) = (source.file(key, value)?, format!("openings-{}.txt", index + 1));
        let reading = Error::trying(format!("read {}", from.display()));
        create(&folder.join(&name), File::open(from).map_err(reading)?)?;
        copy += &format!("{}\"{name}\"", &text[copied..value.span().start]);
        copied = value.span().end;
    }
    Ok(copy + &text[copied..])
}

fn create(path: &Path, mut content: impl Read) -> Result<()> {
    let written = File::create_new(path).and_then(|mut file| io::copy(&mut content, &mut file));
    written.map(drop).map_err(Error::writing(path))
}
