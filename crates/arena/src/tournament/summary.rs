//! How a run or a merge ends: its tables, its report and its summary.

use std::fmt;
use std::time::Duration;

use serde::Serialize;
use torneio_board::wording::{counted, grouped};

use crate::design::{Schedule, Shard};
use crate::folder::Folder;
use crate::folder::tables::Swept;
use crate::report::report_rated;
use crate::results::{Ledger, Standings};
use crate::{Arena, Control, Error, Result};

/// Where a run stands.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The run's folder.
    pub folder: String,
    /// The part of a larger run that this is, if it is one.
    pub shard: Option<Shard>,
    /// Whether one agent plays itself, so that nothing is rated.
    pub self_play: bool,
    /// The games of the whole run. A sequential test may end before it has them.
    pub planned: u64,
    /// The games that the folder has.
    pub finished: u64,
    /// Those of them that were played now, and not resumed from.
    pub played: u64,
    /// The time that this took.
    pub seconds: f64,
    /// The ratings.
    #[serde(flatten)]
    pub standings: Standings,
    /// For each of the ratings, the further columns of `elo.csv`: each swept option and its value.
    #[serde(skip)]
    pub swept: Vec<Vec<(String, Option<String>)>>,
    /// Whether the run needs no more games. If not, it was stopped, and can be resumed.
    #[serde(skip)]
    pub is_complete: bool,
    /// Why there is no report, if it could not be written. The standings hold all the same.
    #[serde(skip)]
    pub report_error: Option<Error>,
}

/// Rates a folder's games, and writes its tables and its report.
pub(super) fn conclude(
    arena: &Arena,
    folder: &Folder,
    schedule: &Schedule,
    ledger: &Ledger,
    (played, spent): (u64, Duration),
    control: &Control,
) -> Result<Summary> {
    let design = schedule.design();
    let mut standings = ledger.standings(arena.registry())?;
    standings.warnings.extend(folder.keep_warnings(&[])?);
    folder.write_tables(design, &standings)?;
    control.warn(&standings.warnings);

    let swept = Swept::of(design);
    let of_rating = |rating| {
        let cells = swept.cells(rating).into_iter().map(|cell| cell.map(str::to_owned));
        swept.columns().into_iter().zip(cells).collect()
    };
    Ok(Summary {
        swept: standings.ratings.iter().map(of_rating).collect(),
        report_error: report_rated(arena, folder.path(), &standings, control).err(),
        folder: folder.path().display().to_string(),
        shard: design.shard,
        self_play: design.self_play,
        planned: schedule.len(),
        finished: ledger.finished(),
        played,
        seconds: spent.as_secs_f64(),
        standings,
        is_complete: ledger.is_complete(),
    })
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Summary { played, seconds, .. } = *self;
        let whole = self.shard.map_or("The run".to_owned(), |shard| format!("Shard {shard}"));
        write!(f, "{}", self.standings)?;
        if self.self_play {
            writeln!(f, "One agent plays itself, so nothing is rated.")?;
        }
        if played > 0 {
            write!(f, "Played {} in {seconds:.1} s. ", counted(played, "game"))?;
        }
        if self.standings.sprt.is_some() || self.finished == self.planned {
            writeln!(f, "{whole} has {}.", counted(self.finished, "game"))?;
        } else {
            writeln!(
                f,
                "{whole} has {} of {} games.",
                grouped(self.finished),
                grouped(self.planned)
            )?;
        }
        write!(f, "report.html, games.csv, elo.csv and pairings.csv are in {}", self.folder)
    }
}
