//! What `run` and `match` share: their flags, the course of a run, and its summary.

use std::fmt;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use serde::Serialize;

use super::Context;
use crate::experiment::Plan;
use crate::folder::{Folder, Manifest};
use crate::output::{self, counted, grouped};
use crate::tournament::{self, Ledger, Standings};
use crate::{bench, interrupt};

#[derive(clap::Args)]
pub(super) struct TournamentArgs {
    /// The run's folder; the same run into the same folder resumes [default: under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Games to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Resume although this build's bench signature is not the run's
    #[arg(long)]
    accept_signature: bool,
}

#[derive(Serialize)]
struct Summary {
    folder: String,
    planned: u64,
    finished: u64,
    /// By this command, leaving out the games that it resumed from.
    played: u64,
    seconds: f64,
    #[serde(flatten)]
    standings: Standings,
}

impl TournamentArgs {
    /// Plays what is left of `plan` and prints the standings. Without `--out`, the run's folder is
    /// `name` under `runs`.
    pub fn play(self, context: &Context, plan: &Plan, name: impl AsRef<Path>) -> Result<()> {
        let path = self.out.unwrap_or_else(|| Path::new("runs").join(name));
        let manifest = Manifest::new(plan, bench::signature(&context.registry)?);
        let folder = Folder::claim(&path, manifest, self.accept_signature)?;
        let mut ledger = Ledger::new(plan);
        let log = folder.open_games(plan, &mut ledger)?;

        let (planned, resumed) = (plan.schedule.len(), ledger.finished());
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let threads = self.threads.map_or(cores, usize::from).min((planned - resumed) as usize);
        output::warn(&plan.warnings);
        if threads > cores && plan.is_timed() {
            output::warn([format!(
                "{threads} timed games at once share {}, so the agents get less time than their \
                 budgets say; use --threads {cores}",
                counted(cores as u64, "core")
            )]);
        }

        let began = Instant::now();
        if resumed > 0 {
            output::note(format!(
                "Resuming with {} of {} games",
                grouped(resumed),
                grouped(planned)
            ));
        }
        if threads > 0 {
            tournament::play(plan, &log, &mut ledger, threads, interrupt::watch())?;
        }
        let (seconds, finished) = (began.elapsed().as_secs_f64(), ledger.finished());

        let standings = ledger.standings()?;
        folder.write_tables(&standings)?;
        output::warn(&standings.warnings);
        let (folder, played) = (path.display().to_string(), finished - resumed);
        context.print(&Summary { folder, planned, finished, played, seconds, standings })?;
        if finished < planned {
            output::note("Interrupted. The same command resumes the run.");
            interrupt::check()?;
        }
        Ok(())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}Played {} in {:.1} s",
            self.standings,
            counted(self.played, "game"),
            self.seconds
        )?;
        if self.played < self.planned {
            write!(f, "; the run has {} of {}", grouped(self.finished), grouped(self.planned))?;
        }
        write!(f, ".\ngames.csv, elo.csv and pairings.csv are in {}", self.folder)
    }
}
