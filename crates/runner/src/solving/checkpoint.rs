//! A solver's table on disk. A table is valid for every position of its game, so its header names
//! the game and not the position.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::{self, DRAFT, LOCK};
use crate::rules::{InputError, excerpt};
use crate::search::solve::Solver;

const MAGIC: &str = "torneio checkpoint";
/// Raised whenever an older program would misread the file.
const FORMAT: &str = "1";
const NAMES: [&str; 2] = ["table", "table-without-swap"];

/// A folder of tables that this process alone writes to, for as long as the value lives.
pub(crate) struct Checkpoints {
    path: PathBuf,
    plain: bool,
    _lock: File,
}

impl Checkpoints {
    pub fn claim(path: &Path, plain: bool) -> Result<Checkpoints, InputError> {
        let refuse = |cause: &str| InputError::new(cause).at(path.display());
        let unusable = |error| refuse(&format!("cannot use it as a checkpoint folder: {error}"));
        let lock = fs::create_dir_all(path).and_then(|()| files::lock(path)).map_err(unusable)?;
        let lock = lock.ok_or_else(|| refuse("it is in use by another run"))?;
        // This shows that the folder can be written, and clears what a killed run left.
        let draft = path.join(DRAFT);
        File::create(&draft).and_then(|_| fs::remove_file(&draft)).map_err(unusable)?;
        Ok(Checkpoints { path: path.to_owned(), plain, _lock: lock })
    }

    /// Whether `file`, a canonical path, is one that the folder needs for itself.
    pub fn owns(&self, file: &Path) -> bool {
        let mut names = NAMES.into_iter().chain([LOCK, DRAFT]);
        self.path.canonicalize().is_ok_and(|path| names.any(|name| path.join(name) == file))
    }

    /// The table of the game with this short spec: the user's game, or its twin without swap.
    pub fn table(&self, game: &str, is_twin: bool) -> TableFile {
        let header = [
            (MAGIC, "format", FORMAT.to_owned()),
            ("version", "program version", env!("CARGO_PKG_VERSION").to_owned()),
            ("game", "game", game.to_owned()),
            ("plain", "setting of --plain", self.plain.to_string()),
        ];
        TableFile { path: self.path.join(NAMES[usize::from(is_twin)]), header }
    }
}

pub(crate) struct TableFile {
    path: PathBuf,
    /// For each line: its key, what a message calls it, and its value.
    header: [(&'static str, &'static str, String); 4],
}

impl TableFile {
    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    /// Fills the solver's table from the file, if there is one.
    pub fn load(&self, solver: &dyn Solver) -> Result<(), InputError> {
        let cause = match File::open(&self.path).and_then(|file| self.read(file, solver)) {
            Ok(None) => return Ok(()),
            Ok(Some(difference)) => difference,
            Err(error) => match error.kind() {
                io::ErrorKind::NotFound => return Ok(()),
                io::ErrorKind::UnexpectedEof => "it is damaged: it ends too soon".to_owned(),
                io::ErrorKind::InvalidData => format!("it is damaged: {error}"),
                _ => format!("cannot read it: {error}"),
            },
        };
        let advice = "give --checkpoint another folder, or delete the file to start again";
        Err(InputError::new(format!("{cause}; {advice}")).at(self.path.display()))
    }

    /// Gives the first difference in the header, in words, if there is one.
    fn read(&self, file: File, solver: &dyn Solver) -> io::Result<Option<String>> {
        const LONGEST_LINE: u64 = 1 << 14;
        let damaged = |cause: String| Err(io::Error::new(io::ErrorKind::InvalidData, cause));
        let mut input = BufReader::with_capacity(1 << 18, file);
        for (key, subject, here) in &self.header {
            let mut line = Vec::new();
            input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)?;
            let line = String::from_utf8_lossy(&line);
            match line.strip_prefix(&format!("{key} ")).and_then(|rest| rest.strip_suffix('\n')) {
                Some(there) if there == here => {}
                Some(there) => {
                    let there = excerpt(there);
                    return Ok(Some(format!("the {subject} is `{there}` there, `{here}` here")));
                }
                None if *key == MAGIC => return Ok(Some("it is not a checkpoint".to_owned())),
                None => return damaged(format!("its header has no `{key}`")),
            }
        }
        solver.load(&mut input).map(|()| None)
    }

    pub fn save(&self, solver: &dyn Solver) -> Result<()> {
        files::replace(&self.path, &self.path.with_file_name(DRAFT), |out| {
            self.header.iter().try_for_each(|(key, _, value)| writeln!(out, "{key} {value}"))?;
            solver.save(out)
        })
        .with_context(|| format!("cannot write {}", self.path.display()))
    }
}
