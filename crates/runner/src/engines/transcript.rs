//! The log of every line to and from other programs.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Instant;

use crate::rules::InputError;

static LOG: OnceLock<(File, Instant)> = OnceLock::new();

/// Begins to append to the file at `path`.
pub(crate) fn open(path: &Path) -> Result<(), InputError> {
    let file = File::options().append(true).create(true).open(path).map_err(|error| {
        InputError::new(format!("cannot write the engine log: {error}")).at(path.display())
    })?;
    let _ = LOG.set((file, Instant::now()));
    Ok(())
}

/// Logs lines of a process: `>` marks ours, `<` its own, `!` its error output, and `*` an event.
pub(super) fn write(process: u32, mark: char, lines: &str) {
    let Some((file, began)) = LOG.get() else { return };
    let (mut file, seconds) = (file, began.elapsed().as_secs_f64());
    for line in lines.split('\n') {
        // A log that cannot be written is no reason to lose a game.
        let _ = file.write_all(format!("{seconds:.6} {process} {mark} {line}\n").as_bytes());
    }
}
