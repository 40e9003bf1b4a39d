//! Drafts: a file or a folder is written under a random name, and takes its own once it is whole.
//!
//! A writer holds a lock on its draft. The system frees that however the process ends, so a draft
//! without one was left by a kill, and whoever writes in that folder next removes it.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::{Builder, NamedTempFile};
use torneio_rules::InputError;

use crate::{Error, Result};

const PREFIX: &str = ".torneio-";
const SUFFIX: &str = ".draft";

/// Makes a draft in the folder of `path`, and locks it. `make` gives the draft and a handle on it;
/// not every system can open a folder.
fn beside<D: AsRef<Path>>(
    path: &Path,
    make: impl Fn(&Builder, &Path) -> io::Result<(D, Option<File>)>,
) -> io::Result<(D, Option<File>)> {
    let folder = path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
    loop {
        let (draft, handle) =
            make(Builder::new().prefix(PREFIX).suffix(SUFFIX).rand_bytes(12), folder)?;
        // Where there are no locks, nobody sweeps either.
        let is_locked = handle.as_ref().is_some_and(|handle| handle.lock().is_ok());
        // Another process may have swept the draft in the moment before the lock.
        if !is_locked || draft.as_ref().exists() {
            return Ok((draft, handle));
        }
    }
}

/// The draft shares its lock with the handle that `beside` took, and so keeps it until it closes.
fn file_beside(path: &Path) -> io::Result<NamedTempFile> {
    let make = |names: &Builder, folder: &Path| {
        // `tempfile_in` would make a file that only its owner can read.
        let draft = names.make_in(folder, |path| File::create_new(path))?;
        let handle = draft.as_file().try_clone()?;
        Ok((draft, Some(handle)))
    };
    Ok(beside(path, make)?.0)
}

/// Writes a file so that a reader, or a crash, finds either the old one or the new one whole. An
/// error calls the file `name`.
pub(crate) fn replace<T>(
    path: &Path,
    name: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<T>,
) -> Result<T> {
    let attempt = || -> Result<T> {
        let draft = file_beside(path)?;
        let mut out = BufWriter::with_capacity(1 << 18, draft.as_file());
        let written = write(&mut out)?;
        out.into_inner().map_err(io::Error::from)?.sync_all()?;
        draft.persist(path).map_err(io::Error::from)?;
        Ok(written)
    };
    attempt().map_err(Error::writing(name))
}

/// Writes a file so that a reader, or a crash, finds either the old one or the new one whole.
pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    replace(path, path, |out| Ok(out.write_all(contents)?))
}

/// The same without waiting for the disk, for a file that is easily made again.
pub(crate) fn write_unsynced(path: &Path, contents: &[u8]) -> Result<()> {
    let attempt = || -> io::Result<File> {
        let draft = file_beside(path)?;
        draft.as_file().write_all(contents)?;
        Ok(draft.persist(path)?)
    };
    attempt().map(drop).map_err(Error::writing(path))
}

/// Makes a folder, which must be new or empty, hold all that `fill` writes or nothing.
pub(crate) fn fill_folder<T>(path: &Path, fill: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    let make = |names: &Builder, folder: &Path| {
        let draft = names.tempdir_in(folder)?;
        let handle = File::open(&draft).ok();
        Ok((draft, handle))
    };
    let (draft, _lock) = beside(path, make).map_err(|error| unwritable(path, &error))?;
    sweep(draft.path().parent().unwrap_or(path));
    let filled = fill(draft.path()).map_err(Error::writing(path))?;
    // Not every system renames over an empty folder. One that has files by now stays.
    _ = fs::remove_dir(path);
    fs::rename(&draft, path).map_err(Error::writing(path))?;
    Ok(filled)
}

/// The refusal of a place that the user named, before any work is done.
pub(super) fn unwritable(path: &Path, error: &io::Error) -> InputError {
    InputError::new(format!("cannot write {}: {error}", path.display()))
}

pub(super) fn is_draft(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with(PREFIX) && name.ends_with(SUFFIX)
}

/// Removes the drafts in a folder that nobody is writing.
pub(crate) fn sweep(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| is_draft(&entry.file_name())) {
        // A network file system locks only a file that is open for writing.
        let handle = match entry.file_type() {
            Ok(kind) if kind.is_file() => File::options().write(true).open(entry.path()),
            Ok(kind) if kind.is_dir() => File::open(entry.path()),
            _ => continue,
        };
        if let Ok(handle) = handle
            && handle.try_lock().is_ok()
        {
            _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_writers_have_two_drafts_and_only_a_dead_one_is_swept() {
        let folder = tempfile::tempdir().unwrap();
        let [a, b, dead] = ["a", "b", ".torneio-1.draft"].map(|name| folder.path().join(name));
        fs::write(dead, "half").unwrap();
        let outer = replace(&a, &a, |out| {
            out.write_all(b"first")?;
            out.flush()?;
            sweep(folder.path());
            write(&b, b"second")
        });
        outer.unwrap();
        assert!(replace::<()>(&a, &a, |_| Err(Error::Stopped)).is_err());
        assert_eq!([a, b].map(|path| fs::read_to_string(path).unwrap()), ["first", "second"]);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}
