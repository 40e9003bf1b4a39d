//! Noticing that an agent's files change while a run is playing.

use std::path::Path;
use std::sync::OnceLock;
use std::time::SystemTime;

use super::Named;
use super::file::{files_at, is_text};
use crate::{Error, Result};

/// The length and the time of change of each file at a path, if there are any.
type Stamp = Option<Vec<(u64, Option<SystemTime>)>>;

fn stamp(path: &Path) -> Stamp {
    let files = files_at(path).into_iter().filter_map(|file| file.metadata().ok());
    Some(files.map(|found| (found.len(), found.modified().ok())).collect())
        .filter(|all: &Vec<_>| !all.is_empty())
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
    /// text or a folder that changed, is the agent's own output, such as a log.
    pub fn game_ended(&self) {
        self.outputs.get_or_init(|| {
            let is_output = |(file, old): &&(Named, Stamp)| {
                file.is_data && (old.is_none() || is_text(&file.path))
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
        let new = self.changed().filter(|(file, old)| file.is_data && old.is_none());
        new.map(|(file, _)| &file.name)
    }

    /// Fails if the agent would not be the same were it to read its files now.
    pub fn check(&self) -> Result<()> {
        self.check_those(|_| true)
    }

    /// Fails if a file has changed that a running program may read again.
    pub fn check_data(&self) -> Result<()> {
        self.check_those(|file| file.is_data)
    }

    fn check_those(&self, is_wanted: impl Fn(&Named) -> bool) -> Result<()> {
        let is_input = |file: &Named| {
            !file.is_data || self.outputs.get().is_some_and(|all| !all.contains(&file.name))
        };
        let mut inputs = self
            .files
            .iter()
            .filter(|(file, old)| old.is_some() && is_wanted(file) && is_input(file));
        match inputs.find(|(file, old)| stamp(&file.path) != *old) {
            Some((file, _)) => Err(Error::Agent(format!(
                "the file {} has changed since the run began; put it back to resume, or begin \
                 another run",
                file.name
            ))),
            None => Ok(()),
        }
    }

    fn changed(&self) -> impl Iterator<Item = &(Named, Stamp)> {
        self.files.iter().filter(|(file, old)| stamp(&file.path) != *old)
    }
}
