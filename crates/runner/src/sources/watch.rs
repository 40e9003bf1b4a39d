//! Noticing that an agent's files change while a run is playing.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::OnceLock;
use std::time::SystemTime;

use super::Named;

/// A file's length and its time of change, if it exists.
type Stamp = Option<(u64, Option<SystemTime>)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata()
        .ok()
        .filter(|found| found.is_file())
        .map(|found| (found.len(), found.modified().ok()))
}

/// One agent's files, as they were when the run began.
pub(crate) struct Watch {
    files: Vec<(Named, Stamp)>,
    outputs: OnceLock<Vec<String>>,
}

impl Watch {
    pub fn new(files: Vec<Named>) -> Watch {
        let stamped = |file: Named| {
            let stamp = stamp(&file.path);
            (file, stamp)
        };
        Watch { files: files.into_iter().map(stamped).collect(), outputs: OnceLock::new() }
    }

    /// Says that the agent has played a game. A file that appeared by the end of its first, or a
    /// text that changed, is the agent's own output, such as a log.
    pub fn game_ended(&self) {
        self.outputs.get_or_init(|| {
            let is_output = |(file, old): &&(Named, Stamp)| {
                file.may_be_output && (old.is_none() || is_text(&file.path))
            };
            self.changed().filter(is_output).map(|(file, _)| file.name.clone()).collect()
        });
    }

    /// The outputs that the first game showed.
    pub fn outputs(&self) -> &[String] {
        self.outputs.get().map_or(&[], Vec::as_slice)
    }

    /// The files that have appeared since the run began, as one that is written at exit does.
    pub fn created(&self) -> impl Iterator<Item = &String> {
        let new = self.changed().filter(|(file, old)| file.may_be_output && old.is_none());
        new.map(|(file, _)| &file.name)
    }

    /// Fails if the agent would not be the same were it to read its files now.
    pub fn check(&self) -> Result<(), String> {
        let is_input = |file: &Named| {
            !file.may_be_output || self.outputs.get().is_some_and(|all| !all.contains(&file.name))
        };
        match self.changed().find(|(file, old)| old.is_some() && is_input(file)) {
            Some((file, _)) => Err(format!(
                "the file {} has changed since the run began; put it back to resume, or begin \
                 another run",
                file.name
            )),
            None => Ok(()),
        }
    }

    fn changed(&self) -> impl Iterator<Item = &(Named, Stamp)> {
        self.files.iter().filter(|(file, old)| stamp(&file.path) != *old)
    }
}

fn is_text(path: &Path) -> bool {
    let mut head = Vec::new();
    File::open(path).and_then(|file| file.take(4096).read_to_end(&mut head)).is_ok()
        && !head.contains(&0)
}
