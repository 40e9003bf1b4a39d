//! `games.csv` as a log, which only ever grows by whole rows.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::{Control, Error, Result, lock};

use super::forfeits;
use super::rows::{self, Reading, RowError};
use crate::design::{Design, Schedule};
use crate::files;
use crate::results::{Ledger, Played};
use torneio_rules::{InputError, excerpt};

/// The open file, to which any thread may append.
pub(crate) struct GameLog {
    path: PathBuf,
    /// Empty after a failed write: that may have left half a row, which nothing must follow.
    file: Mutex<Option<File>>,
}

impl GameLog {
    /// Opens or creates the file, enters its games in `ledger`, and drops a cut last line and the
    /// games at the places in `void`. The games get the numbers of `schedule`, so that an extended
    /// run ends as if it had begun at its present size.
    pub(super) fn open(
        path: PathBuf,
        schedule: &Schedule,
        void: &HashSet<u64>,
        ledger: &mut Ledger,
        control: &Control,
    ) -> Result<GameLog> {
        let reading = enter(&path, schedule, void, ledger, control)?;
        let resume = || -> Result<File> {
            let mut whole = reading.whole;
            if reading.is_stale || !void.is_empty() {
                rewrite(&path, schedule, void)?;
                whole = path.metadata()?.len();
            }
            let mut file = files::continue_log(&path, whole)?;
            if whole == 0 {
                file.write_all(rows::header(schedule.design()).as_bytes())?;
            }
            Ok(file)
        };
        let file = resume().map_err(Error::writing(&path))?;
        forfeits::keep(&path, schedule, |fixture| ledger.has(fixture))?;
        Ok(GameLog { path, file: Mutex::new(Some(file)) })
    }

    /// Writes a row for each game. Only the writing itself keeps other threads waiting.
    pub fn append(&self, design: &Design, games: &[Played]) -> Result<()> {
        if games.is_empty() {
            return Ok(());
        }
        let room = games.iter().map(|game| game.moves.len() + game.figures.len() + 192).sum();
        let mut text = csv::Writer::from_writer(Vec::with_capacity(room));
        for played in games {
            rows::write(&mut text, design, &played.game, played.course())?;
        }
        let text = text.into_inner().map_err(|error| error.into_error())?;

        let mut slot = lock(&self.file);
        forfeits::append(&self.path, design, games)?;
        let file = slot.take().ok_or_else(|| io::Error::other("an earlier write failed"));
        let written = file.and_then(|mut file| file.write_all(&text).map(|()| file));
        *slot = Some(written.map_err(Error::writing(&self.path))?);
        Ok(())
    }
}

/// Enters the file's games in `ledger`, except at the places in `void`, and refuses a file that
/// cannot take more. It changes nothing.
pub(super) fn enter(
    path: &Path,
    schedule: &Schedule,
    void: &HashSet<u64>,
    ledger: &mut Ledger,
    control: &Control,
) -> Result<Reading> {
    let reading = rows::read(path, schedule, &mut |game, course| {
        control.check()?;
        if ledger.has(game.fixture) {
            return Err(RowError::REPEAT);
        }
        if !void.contains(&game.fixture.index) {
            ledger.add(&game, course);
        }
        Ok(())
    })?;
    control.warn(&reading.warning);
    if let Some(column) = reading.foreign_column.as_deref().map(excerpt) {
        let cause = format!("a run cannot fill its column `{column}`; move that to another file");
        return Err(InputError::new(cause).at(path.display()).into());
    }
    Ok(reading)
}

fn rewrite(path: &Path, schedule: &Schedule, void: &HashSet<u64>) -> Result<()> {
    files::replace(path, path, |out| {
        out.write_all(rows::header(schedule.design()).as_bytes())?;
        let mut text = csv::Writer::from_writer(out);
        rows::read(path, schedule, &mut |game, course| {
            if !void.contains(&game.fixture.index) {
                rows::write(&mut text, schedule.design(), &game, course).map_err(Error::from)?;
            }
            Ok(())
        })?;
        Ok(text.flush()?)
    })
}
