//! How `run`, `match` and `merge` end: the tables, and what they print.

use std::fmt;

use anyhow::Result;
use serde::Serialize;

use super::Context;
use crate::board::wording::{counted, grouped};
use crate::console::output;
use crate::experiment::Shard;
use crate::folder::Folder;
use crate::report;
use crate::tournament::{Ledger, Schedule, Standings};

/// What this command did, leaving out the games that it resumed from.
#[derive(Serialize)]
pub(super) struct Effort {
    pub played: u64,
    pub seconds: f64,
}

#[derive(Serialize)]
struct Summary {
    folder: String,
    shard: Option<Shard>,
    self_play: bool,
    planned: u64,
    finished: u64,
    #[serde(flatten)]
    effort: Effort,
    #[serde(flatten)]
    standings: Standings,
}

/// `said` is the warnings of play that this command has already printed.
pub(super) fn conclude(
    context: &Context,
    folder: &Folder,
    schedule: &Schedule,
    ledger: &Ledger,
    effort: Effort,
    said: &[String],
) -> Result<()> {
    let mut standings = ledger.standings()?;
    standings.warnings.extend(folder.keep_warnings(&[])?);
    folder.write_tables(schedule.design(), ledger, &standings)?;
    output::warn(standings.warnings.iter().filter(|warning| !said.contains(warning)));
    // The standings are worth printing even if the page cannot be written.
    let reported = report::make(folder.path(), &context.registry);
    output::warn(reported.iter().flat_map(|made| &made.warnings));
    context.print(&Summary {
        folder: folder.path().display().to_string(),
        shard: schedule.design().shard,
        self_play: schedule.design().self_play,
        planned: schedule.len(),
        finished: ledger.finished(),
        effort,
        standings,
    })?;
    reported.map(drop)
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Effort { played, seconds } = self.effort;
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
