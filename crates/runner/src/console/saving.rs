//! `save FILE` in a game.

use std::path::{Path, PathBuf};

use anyhow::Result;

use torneio_arena::files::{Guard, Kind};
use torneio_board::record::Record;

pub(crate) struct Saver<'a> {
    guard: Guard<'a>,
    /// The moves of the record that the game began from.
    first_moves: Vec<String>,
    /// The files that hold this game already.
    saved: Vec<PathBuf>,
}

impl Saver<'_> {
    pub fn new<'a>(guard: Guard<'a>, start: &Record) -> Saver<'a> {
        Saver { guard, first_moves: start.moves.clone(), saved: Vec::new() }
    }

    /// Writes the record. It replaces a single saved game, but the one
    /// that this game began from only by a continuation of it.
    pub fn save(&mut self, record: &Record, path: &Path) -> Result<()> {
        let text = record.text_for(path)?;
        let mut guard = self.guard;
        guard.force |= path.canonicalize().is_ok_and(|path| self.saved.contains(&path));
        if record.moves.starts_with(&self.first_moves) {
            guard.inputs = &[];
        }
        let target = guard.target(path, Kind::Record)?;
        target.write(text)?;
        self.saved.push(target.path);
        Ok(())
    }
}
