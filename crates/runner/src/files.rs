//! Files that are written whole or not at all, and folders that one process has to itself.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::console::output;
use crate::rules::InputError;

/// The file that [`lock`] leaves in a folder.
pub(crate) const LOCK: &str = ".lock";
/// Where a locked folder's file is written before it takes its name. The lock makes one enough.
pub(crate) const DRAFT: &str = ".draft";

/// Holds a folder for as long as the result lives. Gives `None` if another process holds it.
pub(crate) fn lock(folder: &Path) -> io::Result<Option<File>> {
    // Windows cannot lock a file that is open only for appending.
    let lock = File::options().create(true).read(true).append(true).open(folder.join(LOCK))?;
    match lock.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Ok(None),
        // Some clusters' file systems have no locks, and must still be usable.
        Err(TryLockError::Error(error)) => output::warn([format!(
            "cannot lock {} ({error}); see that no other run writes to it",
            folder.display()
        )]),
    }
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

/// A draft beside `path` for a writer that holds no lock.
pub(crate) fn own_draft(path: &Path) -> PathBuf {
    path.with_file_name(format!(".torneio-{}.draft", std::process::id()))
}

/// Writes a file so that a reader, or a crash, finds either the old one or the new one whole.
pub(crate) fn replace(
    path: &Path,
    draft: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 18, File::create(draft)?);
    let written =
        write(&mut out).and_then(|()| out.flush()).and_then(|()| out.get_ref().sync_all());
    drop(out);
    written.and_then(|()| fs::rename(draft, path)).inspect_err(|_| _ = fs::remove_file(draft))
}

/// A file that the user asked for, tried before the work that will fill it.
pub(crate) struct Target {
    /// The path as the user gave it.
    pub name: PathBuf,
    /// The path with links followed, so that a link is written through and not replaced.
    pub path: PathBuf,
    draft: PathBuf,
}

impl Target {
    /// Refuses a path that cannot be written. What is there stays until [`Target::write`].
    pub fn check(name: &Path) -> Result<Target, InputError> {
        Target::probe(name)
            .map_err(|error| InputError::new(format!("cannot write {}: {error}", name.display())))
    }

    fn probe(name: &Path) -> io::Result<Target> {
        // Renaming over a device or a pipe would destroy it.
        let is_special = fs::metadata(name).is_ok_and(|found| !found.is_file());
        let ends_as_file =
            |file: &&std::ffi::OsStr| name.to_string_lossy().ends_with(&*file.to_string_lossy());
        let Some(file) = name.file_name().filter(ends_as_file).filter(|_| !is_special) else {
            return Err(io::Error::other("it is not an ordinary file"));
        };
        let path = match name.canonicalize() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Path::new(".").join(name).with_file_name("").canonicalize()?.join(file)
            }
            found => found?,
        };
        let draft = own_draft(&path);
        File::create(&draft)?;
        fs::remove_file(&draft)?;
        Ok(Target { name: name.to_owned(), path, draft })
    }

    pub fn write(
        &self,
        write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
    ) -> io::Result<()> {
        replace(&self.path, &self.draft, write)
    }
}
