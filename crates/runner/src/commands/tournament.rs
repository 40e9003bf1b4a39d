//! What `run` and `match` share: their flags, and the course of a run.

use std::fmt;
use std::time::Instant;

use anyhow::Result;
use serde::Serialize;

use super::Context;
use super::running::RunningArgs;
use super::summary::{Effort, conclude};
use crate::experiment::{Design, Experiment, Shard};
use crate::folder::{Folder, Manifest};
use crate::output::{self, counted, grouped};
use crate::tournament::{self, Ledger};
use crate::{bench, interrupt};

#[derive(clap::Args)]
pub(super) struct TournamentArgs {
    #[command(flatten)]
    running: RunningArgs,
    /// Play only part I of N, for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Record each move's time, nodes, depth, value and root visits, for `export`
    #[arg(long)]
    figures: bool,
    /// Check every spec and print the schedule's size, but play and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl TournamentArgs {
    /// Plays what is left of `experiment` and prints the standings. Without `--out`, the run's
    /// folder is under `runs`, and `name` names it.
    pub fn play(
        self,
        context: &Context,
        mut experiment: Experiment,
        name: impl Fn(&Design) -> String,
    ) -> Result<()> {
        experiment.figures |= self.figures;
        let plan = experiment.plan(&context.registry, self.shard)?;
        let (schedule, design) = (&plan.schedule, plan.schedule.design());
        output::warn(&plan.warnings);
        if self.dry_run {
            let (planned, pairings) = (schedule.len(), schedule.pairings() as u64);
            return context.print(&DryRun { planned, pairings, design });
        }
        let part =
            self.shard.map(|Shard(number, of)| format!("-{number}of{of}")).unwrap_or_default();
        let path = self.running.folder(&(name(design) + &part));
        let manifest = Manifest::new(design.clone(), bench::signature(&context.registry)?);
        let (folder, mut ledger) = (Folder::claim(&path)?, Ledger::new(schedule));
        let log = folder.open(&manifest, self.running.accept_signature, schedule, &mut ledger)?;

        let (began, resumed) = (Instant::now(), ledger.finished());
        if !ledger.is_complete() {
            if resumed > 0 {
                output::note(format!(
                    "Resuming with {} of {} games",
                    grouped(resumed),
                    grouped(schedule.len())
                ));
            }
            let threads = self.running.threads(&plan, schedule.len() - resumed);
            tournament::play(&plan, &log, &mut ledger, threads, interrupt::watch())?;
        }
        let effort =
            Effort { played: ledger.finished() - resumed, seconds: began.elapsed().as_secs_f64() };
        conclude(context, &folder, schedule, &ledger, effort)?;
        if !ledger.is_complete() {
            output::note("Interrupted. The same command resumes the run.");
            interrupt::check()?;
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct DryRun<'a> {
    /// The games to play.
    planned: u64,
    /// In each game.
    pairings: u64,
    #[serde(flatten)]
    design: &'a Design,
}

impl fmt::Display for DryRun<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Design { agents, games, shard, sprt, .. } = self.design;
        writeln!(
            f,
            "{} in {}",
            counted(agents.len() as u64, "agent"),
            counted(self.pairings, "pairing")
        )?;
        agents.iter().try_for_each(|agent| writeln!(f, "  {}", agent.name))?;
        let rows = games.iter().map(|game| {
            [game.label.name.clone(), grouped(game.pairs), grouped(2 * game.pairs * self.pairings)]
        });
        let header = ["game", "pairs", "games"].map(String::from);
        writeln!(f, "\n{}\n", output::table(1, [header].into_iter().chain(rows)))?;
        let whole = shard.map_or("The run".to_owned(), |shard| format!("Shard {shard}"));
        let limit = if sprt.is_some() { "at most " } else { "" };
        write!(f, "Every spec is valid. {whole} has {limit}{}.", counted(self.planned, "game"))
    }
}
