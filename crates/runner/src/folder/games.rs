//! `games.csv` as a log, which only ever grows by whole rows.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};

use super::rows::{self, RowError};
use crate::experiment::Design;
use crate::files::{self, DRAFT};
use crate::tournament::{Ledger, Played, Schedule};

/// The open file, to which any thread may append.
pub(crate) struct GameLog {
    path: PathBuf,
    /// Empty after a failed write: that may have left half a row, which nothing must follow.
    file: Mutex<Option<File>>,
}

impl GameLog {
    /// Opens or creates the file, enters its games in `ledger`, and drops a cut last line. Games
    /// that an `earlier` schedule numbered otherwise get this one's numbers, so that the run ends
    /// as if it had begun at its present size.
    pub(super) fn open(
        path: PathBuf,
        schedule: &Schedule,
        earlier: Option<&Schedule>,
        ledger: &mut Ledger,
    ) -> Result<GameLog> {
        let mut resume = || -> Result<File> {
            let mut file = rows::open(&path)?;
            let reading = rows::read(&file, schedule, earlier, &mut |game, moves, _| {
                if ledger.done()[game.fixture.index as usize] {
                    return Err(RowError::Fault("repeats an earlier game"));
                }
                ledger.add(&game, moves.as_bytes());
                Ok(())
            })?;
            if reading.renumbered {
                renumber(&file, &path, schedule, earlier)?;
                file = rows::open(&path)?;
            } else {
                file.set_len(reading.whole)?;
            }
            if file.seek(SeekFrom::End(0))? == 0 {
                file.write_all(rows::header(schedule.design()).as_bytes())?;
            }
            Ok(file)
        };
        let file = resume().with_context(|| path.display().to_string())?;
        Ok(GameLog { path, file: Mutex::new(Some(file)) })
    }

    /// Writes a row for each game. Only the writing itself keeps other threads waiting.
    pub fn append(&self, design: &Design, games: &[Played]) -> Result<()> {
        if games.is_empty() {
            return Ok(());
        }
        let room = games.iter().map(|game| game.moves.len() + game.figures.len() + 192).sum();
        let mut text = csv::Writer::from_writer(Vec::with_capacity(room));
        games.iter().try_for_each(|Played { game, moves, figures, .. }| {
            rows::write(&mut text, design, game, moves, figures)
        })?;
        let text = text.into_inner()?;

        let failed = || format!("cannot write {}", self.path.display());
        let mut slot = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        super::forfeits::append(&self.path, design, games)?;
        let mut file = slot.take().with_context(failed)?;
        file.write_all(&text).with_context(failed)?;
        *slot = Some(file);
        Ok(())
    }
}

fn renumber(
    old: &File,
    path: &Path,
    schedule: &Schedule,
    earlier: Option<&Schedule>,
) -> io::Result<()> {
    files::replace(path, &path.with_file_name(DRAFT), |out| {
        out.write_all(rows::header(schedule.design()).as_bytes())?;
        let mut text = csv::Writer::from_writer(out);
        let copied = rows::read(old, schedule, earlier, &mut |game, moves, figures| {
            let written = rows::write(&mut text, schedule.design(), &game, moves, figures);
            written.map_err(|error| RowError::Failure(error.into()))
        });
        copied.map_err(io::Error::other)?;
        text.flush()
    })
}
