//! Drafts: a file or a folder is written under a random name, and takes its own once it is whole.
//!
//! A writer holds a lock on its draft. The system frees that however the process ends, so a draft
//! without one was left by a kill, and whoever writes in that folder next removes it.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

const PREFIX: &str = ".torneio-";
const SUFFIX: &str = ".draft";

/// This process's drafts.
static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn live() -> MutexGuard<'static, Vec<PathBuf>> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// It is removed when dropped, unless it has been renamed.
pub(super) struct Draft {
    path: PathBuf,
    /// Not every system can open a folder.
    handle: Option<File>,
}

impl Draft {
    pub fn file_beside(path: &Path) -> io::Result<Draft> {
        Draft::beside(path, |draft| File::create_new(draft).map(Some))
    }

    fn beside(path: &Path, make: impl Fn(&Path) -> io::Result<Option<File>>) -> io::Result<Draft> {
        let folder =
            path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
        let mut live = live();
        loop {
            let mut names = tempfile::Builder::new();
            names.prefix(PREFIX).suffix(SUFFIX).rand_bytes(12).disable_cleanup(true);
            let (handle, path) = names.make_in(folder, &make)?.into_parts();
            // Where there are no locks, nobody sweeps either.
            let is_locked = handle.as_ref().is_some_and(|handle| handle.lock().is_ok());
            // Another process may have swept it in the moment before the lock.
            if !is_locked || path.exists() {
                live.push(path.to_path_buf());
                return Ok(Draft { path: path.to_path_buf(), handle });
            }
        }
    }

    fn file(&self) -> &File {
        self.handle.as_ref().expect("a draft of a file is open")
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        remove(&self.path);
        live().retain(|path| *path != self.path);
    }
}

fn remove(draft: &Path) {
    _ = fs::remove_file(draft).or_else(|_| fs::remove_dir_all(draft));
}

/// Writes a file so that a reader, or a crash, finds either the old one or the new one whole.
pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
) -> io::Result<()> {
    let draft = Draft::file_beside(path)?;
    let mut out = BufWriter::with_capacity(1 << 18, draft.file());
    write(&mut out)?;
    out.flush()?;
    draft.file().sync_all()?;
    fs::rename(&draft.path, path)
}

/// The same without waiting for the disk, for a file that is easily made again.
pub(crate) fn replace_unsynced(path: &Path, contents: &[u8]) -> io::Result<()> {
    let draft = Draft::file_beside(path)?;
    draft.file().write_all(contents)?;
    fs::rename(&draft.path, path)
}

/// Makes a folder, which must be new or empty, hold all that `fill` writes or nothing.
pub(crate) fn fill_folder<T, E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&Path) -> Result<T, E>,
) -> io::Result<Result<T, E>> {
    let draft =
        Draft::beside(path, |draft| fs::create_dir(draft).map(|()| File::open(draft).ok()))?;
    sweep(draft.path.parent().unwrap_or(path));
    Ok(fill(&draft.path).and_then(|filled| {
        // Not every system renames over an empty folder. One that has files by now stays.
        _ = fs::remove_dir(path);
        Ok(fs::rename(&draft.path, path).map(|()| filled)?)
    }))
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
            remove(&entry.path());
        }
    }
}

/// Removes this process's drafts before it exits. No thread can begin another while the result lives.
pub(crate) fn abandon_drafts() -> impl Sized {
    let live = live();
    live.iter().for_each(|draft| remove(draft));
    live
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_writers_have_two_drafts_and_only_a_dead_one_is_swept() {
        let folder = tempfile::tempdir().unwrap();
        let [a, b, dead] = ["a", "b", ".torneio-1.draft"].map(|name| folder.path().join(name));
        fs::write(dead, "half").unwrap();
        let outer = replace(&a, |out| {
            out.write_all(b"first")?;
            out.flush()?;
            sweep(folder.path());
            replace(&b, |out| out.write_all(b"second"))
        });
        outer.unwrap();
        assert!(replace(&a, |_| Err(io::ErrorKind::Other.into())).is_err());
        assert_eq!([a, b].map(|path| fs::read_to_string(path).unwrap()), ["first", "second"]);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}
