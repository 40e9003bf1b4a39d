//! Puts finished games in order, and writes them to files.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use torneio_rules::State;

use super::design::file_name;
use super::samples::Samples;
use crate::results::Played;
use crate::{Result, files};

/// A file is written when its arrays reach this size, or when this time has passed since the last.
const FULL_BYTES: usize = 64 << 20;
const LONGEST_UNSAVED: Duration = Duration::from_secs(30);
/// The arrays, their spare room, and their copies on the way to the file.
pub(super) const MEMORY: u64 = 4 * FULL_BYTES as u64;

pub(super) struct Store<'a> {
    folder: &'a Path,
    /// The game's start, whose encoding is that of the samples.
    start: &'a dyn State,
    /// The numbers of the games to play, and the step from one of the shard's to its next.
    wanted: &'a [u64],
    step: u64,
    /// Finished games that wait for earlier ones.
    early: BTreeMap<u64, Played>,
    samples: Samples,
    /// How many of the wanted games are in files, and how many there or in the samples.
    pub saved: usize,
    taken: usize,
    last_save: Instant,
    /// The rows that have been saved.
    pub rows: u64,
    pub forfeits: u64,
}

impl<'a> Store<'a> {
    pub fn new(folder: &'a Path, start: &'a dyn State, wanted: &'a [u64], step: u64) -> Store<'a> {
        let (early, samples, saved, taken, rows, forfeits) = Default::default();
        let last_save = Instant::now();
        Store {
            folder,
            start,
            wanted,
            step,
            early,
            samples,
            saved,
            taken,
            last_save,
            rows,
            forfeits,
        }
    }

    pub fn finished(&self) -> usize {
        self.taken + self.early.len()
    }

    pub fn add(&mut self, played: Played) -> Result<()> {
        self.early.insert(played.game.fixture.opening, played);
        while let Some(&number) = self.wanted.get(self.taken)
            && let Some(played) = self.early.remove(&number)
        {
            // The result of a forfeit says nothing of the positions.
            match played.game.ending.is_forfeit() {
                true => self.forfeits += 1,
                false => self.samples.add(self.start, &played)?,
            }
            self.taken += 1;
            let is_before_gap =
                self.wanted.get(self.taken).is_some_and(|&next| next != number + self.step);
            if is_before_gap || self.samples.bytes() >= FULL_BYTES {
                self.save()?;
            }
        }
        Ok(())
    }

    pub fn save_if_due(&mut self) -> Result<()> {
        if self.last_save.elapsed() >= LONGEST_UNSAVED {
            self.save_unless_all_forfeits()
        } else {
            Ok(())
        }
    }

    /// Games that a broken program forfeits are left for the mended one to play.
    pub fn save_unless_all_forfeits(&mut self) -> Result<()> {
        if self.samples.rows() > 0 { self.save() } else { Ok(()) }
    }

    pub fn save(&mut self) -> Result<()> {
        if self.taken == self.saved || self.wanted.is_empty() {
            return Ok(());
        }
        let samples = std::mem::take(&mut self.samples);
        let (rows, games) = (samples.rows(), self.wanted[self.saved]..=self.wanted[self.taken - 1]);
        let write =
            |contents: Vec<u8>| files::write(&self.folder.join(file_name(games)), &contents);
        let written = samples.into_file(self.start.shape()).map_err(Into::into).and_then(write);
        // No later file may claim the games of one that could not be written.
        written.inspect_err(|_| self.wanted = &[])?;
        (self.saved, self.rows, self.last_save) =
            (self.taken, self.rows + rows as u64, Instant::now());
        Ok(())
    }
}
