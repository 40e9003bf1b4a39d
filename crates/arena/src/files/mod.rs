//! Files that are written whole or not at all, and folders that one process has to itself.

mod draft;
mod kind;
mod target;

use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, SeekFrom};
use std::path::Path;

pub use draft::write;
pub(crate) use draft::{fill_folder, replace, sweep, write_unsynced};
pub use kind::Kind;
pub(crate) use target::says_log;
pub use target::{Guard, Target};

use crate::Control;

/// The record that makes a folder that of a run, and the same for a tuning and for self-play.
pub(crate) const MANIFESTS: [&str; 3] = ["run.json", "tune.json", "selfplay.json"];

/// The file that [`lock`] leaves in a folder.
pub(crate) const LOCK: &str = ".lock";

/// The draft that a kill may have left in a locked folder of format 1.
const FIXED_DRAFT: &str = ".draft";

/// Whether a file in a locked folder is only a part of the locking and writing.
pub(crate) fn is_scaffolding(name: &OsStr) -> bool {
    name == LOCK || name == FIXED_DRAFT || draft::is_draft(name)
}

/// Holds a folder for as long as the result lives. Gives `None` if another process holds it.
/// It also clears the drafts that killed processes left there.
pub(crate) fn lock(folder: &Path, control: &Control) -> io::Result<Option<File>> {
    // Windows cannot lock a file that is open only for appending.
    let lock = File::options().create(true).read(true).append(true).open(folder.join(LOCK))?;
    match lock.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Ok(None),
        // Some clusters' file systems have no locks, and must still be usable.
        Err(TryLockError::Error(error)) => control.warn([format!(
            "cannot lock {} ({error}); see that no other run writes to it",
            folder.display()
        )]),
    }
    sweep(folder);
    _ = fs::remove_file(folder.join(FIXED_DRAFT));
    Ok(Some(lock))
}

/// Opens a file for reading, if it exists. A pipe or a device, which may never end, is refused.
pub(crate) fn open(path: &Path) -> io::Result<Option<File>> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match fs::metadata(path) {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        Ok(found) if !found.is_file() => Err(io::Error::other("it is not an ordinary file")),
        _ => File::open(path).map(Some),
    }
}

/// Opens or creates a log for appending, and drops whatever follows its first `whole` bytes.
pub(crate) fn continue_log(path: &Path, whole: u64) -> io::Result<File> {
    // Windows cannot shorten a file that is open only for appending.
    let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
    file.set_len(whole)?;
    file.seek(SeekFrom::End(0))?;
    Ok(file)
}
