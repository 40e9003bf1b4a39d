//! The log of every line to and from other programs.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Instant;

use torneio_rules::InputError;

/// It drops every line until it has a file.
#[derive(Default)]
pub(super) struct Transcript(OnceLock<(File, Instant)>);

impl Transcript {
    /// Begins to append to the file at `path`.
    pub fn open(&self, path: &Path) -> Result<(), InputError> {
        let file = File::options().append(true).create(true).open(path).map_err(|error| {
            InputError::new(format!("cannot write the engine log: {error}")).at(path.display())
        })?;
        self.0
            .set((file, Instant::now()))
            .map_err(|_| InputError::new("there is an engine log already"))
    }

    /// Logs lines of a process: `>` marks ours, `<` its own, `!` its error output, and `*` an event.
    pub fn write(&self, process: u32, mark: char, lines: &str) {
        let Some((file, began)) = self.0.get() else { return };
        let (mut file, seconds) = (file, began.elapsed().as_secs_f64());
        for line in lines.split('\n') {
            // A log that cannot be written is no reason to lose a game.
            let _ = file.write_all(format!("{seconds:.6} {process} {mark} {line}\n").as_bytes());
        }
    }
}
