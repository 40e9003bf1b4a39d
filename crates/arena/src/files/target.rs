//! The files that users ask for, and what such a file may not replace.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::draft::unwritable;
use super::{Kind, LOCK, MANIFESTS, replace, sweep};
use crate::Result;
use torneio_rules::InputError;

/// The names, besides its record, that a run's folder keeps for itself, whether or not it has the files yet.
#[rustfmt::skip]
const OF_A_RUN: [&str; 10] = [
    "games.csv", "elo.csv", "pairings.csv", "sprt.csv", "tune.csv", "forfeits.jsonl",
    "warnings.txt", "report.html", "plots", LOCK,
];

/// Decides what a job may write over: never its own input, a file of a run's folder, or a file of
/// another kind than it writes.
///
/// ```
/// use torneio_arena::files::{Guard, Kind};
///
/// # let scratch = tempfile::tempdir()?;
/// let path = scratch.path().join("notes.txt");
/// std::fs::write(&path, "my notes")?;
/// assert!(Guard::default().target(&path, Kind::Picture).is_err());
///
/// Guard { force: true, ..Guard::default() }.target(&path, Kind::Picture)?.write("<svg />")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Default)]
pub struct Guard<'a> {
    /// The files that the command reads.
    pub inputs: &'a [PathBuf],
    /// Whether the user has lifted every refusal.
    pub force: bool,
}

/// A file that the user asked for, tried before the work that will fill it.
pub struct Target {
    /// The path as the user gave it.
    pub name: PathBuf,
    /// The path with links followed, so that a link is written through and not replaced.
    pub path: PathBuf,
}

impl Guard<'_> {
    /// Refuses a path that cannot be written, or that holds something other than an earlier file of
    /// this kind. What is there stays until [`Target::write`].
    pub fn target(self, name: &Path, kind: Kind) -> Result<Target, InputError> {
        let unwritable = |error| unwritable(name, &error);
        let path = resolve(name).map_err(unwritable)?;
        self.check(name, &path, |found| {
            (found != Some(kind)).then(|| format!("it exists, and is not {}", kind.name()))
        })?;
        let folder = path.parent().unwrap_or(&path);
        sweep(folder);
        tempfile::tempfile_in(folder).map_err(unwritable)?;
        Ok(Target { name: name.to_owned(), path })
    }

    /// Refuses a file that lines added to its end would damage: any that is not a log, by its name or
    /// by beginning with a time as the engine log does.
    pub fn check_log(self, name: &Path) -> Result<(), InputError> {
        let Some(path) = resolve(name).ok().filter(|_| !name.starts_with("/dev")) else {
            return Ok(());
        };
        self.check(name, &path, |found| {
            let mut head = [0; 8];
            let is_timed =
                fs::File::open(&path).and_then(|mut file| file.read_exact(&mut head)).is_ok()
                    && str::from_utf8(&head)
                        .is_ok_and(|time| time.contains('.') && time.parse::<f64>().is_ok());
            let is_named = says_log(&path.file_name().unwrap_or_default().to_string_lossy());
            (found.is_some() || !(is_timed || is_named))
                .then(|| "it exists, and is not a log".to_owned())
        })
    }

    /// `objection` is given the kind of a file that is there and not empty.
    fn check(
        self,
        name: &Path,
        path: &Path,
        objection: impl Fn(Option<Kind>) -> Option<String>,
    ) -> Result<(), InputError> {
        let cause = if self.force {
            None
        } else if self.inputs.iter().any(|input| input.canonicalize().is_ok_and(|it| it == path)) {
            Some("this command reads it".to_owned())
        } else if belongs_to_a_run(path) {
            Some("it is a file of a run's folder".to_owned())
        } else if path.metadata().is_ok_and(|found| found.len() > 0) {
            objection(Kind::of(path).ok().flatten())
        } else {
            None
        };
        let Some(cause) = cause else { return Ok(()) };
        Err(InputError::new(format!("{cause}; choose another name, or give --force"))
            .at(name.display()))
    }
}

/// Whether a name has the word "log", as `mine.log`, `--logfile` and `Debug Log File` have.
pub(crate) fn says_log(name: &str) -> bool {
    let mut words = name.split(|letter: char| !letter.is_ascii_alphabetic());
    words.any(|word| {
        ["log", "logs", "logfile", "debuglog"].iter().any(|log| word.eq_ignore_ascii_case(log))
    })
}

fn belongs_to_a_run(path: &Path) -> bool {
    let is_own = |path: &Path| {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return false };
        MANIFESTS.iter().chain(&OF_A_RUN).any(|own| name.eq_ignore_ascii_case(own))
            && MANIFESTS.iter().any(|manifest| folder.join(manifest).exists())
    };
    is_own(path) || path.exists() && path.parent().is_some_and(is_own)
}

fn resolve(name: &Path) -> io::Result<PathBuf> {
    // Renaming over a device or a pipe would destroy it.
    let is_special = fs::metadata(name).is_ok_and(|found| !found.is_file());
    let ends_as_file =
        |file: &&std::ffi::OsStr| name.to_string_lossy().ends_with(&*file.to_string_lossy());
    let Some(file) = name.file_name().filter(ends_as_file).filter(|_| !is_special) else {
        return Err(io::Error::other("it is not an ordinary file"));
    };
    match name.canonicalize() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Ok(Path::new(".").join(name).with_file_name("").canonicalize()?.join(file))
        }
        found => found,
    }
}

impl Target {
    /// Replaces the file. A reader, or a crash, finds either the old one or the new one whole.
    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(|out| Ok(out.write_all(contents.as_ref())?))
    }

    /// The same for contents that are made as they are written.
    pub(crate) fn write_with<T>(
        &self,
        write: impl FnOnce(&mut (dyn Write + Send)) -> Result<T>,
    ) -> Result<T> {
        replace(&self.path, &self.name, write)
    }
}
