//! What `run` and `match` share: their flags, and the course of a run.

use std::fmt;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use indicatif::HumanBytes;
use serde::Serialize;

use super::Context;
use super::running::{self, Name, RunningArgs};
use super::summary::{Effort, conclude};
use crate::bench;
use crate::board::wording::{counted, grouped};
use crate::console::interrupt;
use crate::console::output;
use crate::experiment::{Design, Experiment, Plan, Shard};
use crate::folder::{Folder, Manifest};
use crate::memory::{self, Growth};
use crate::tournament::{self, Ledger};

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
}

impl TournamentArgs {
    /// Plays what is left of `experiment` and prints the standings. Without `--out`, the run's
    /// folder is under `runs`, and `name` names it, given the ending that tells a shard.
    pub fn play(
        self,
        context: &Context,
        mut experiment: Experiment,
        name: impl Fn(&Design, &str) -> Name,
    ) -> Result<()> {
        experiment.figures |= self.figures;
        let (registry, mut plan) =
            (&context.registry, experiment.plan(&context.registry, self.shard)?);
        output::warn(&plan.warnings);
        let (design, files) =
            (plan.schedule.design(), plan.digests(registry, |game| &game.label.name));
        let part =
            self.shard.map(|Shard(number, of)| format!("-{number}of{of}")).unwrap_or_default();
        let mut manifest = Manifest::new(design.clone(), bench::signature(registry)?, files);
        let path = self.running.folder(name(design, &part), &plan, &mut manifest)?;
        plan.follow_openings(manifest.design.clone())?;
        let (schedule, design) = (&plan.schedule, plan.schedule.design());
        let Some(path) = path.as_deref().filter(|_| !self.running.dry_run) else {
            return self.rehearse(context, &plan, &manifest, path.as_deref());
        };
        // A sequential test seldom comes near its cap.
        let rated = if design.sprt.is_some() { 0 } else { schedule.len() };
        let ratings = memory::to_rate_run(schedule, rated);
        let room = memory::room_for_games(&plan, &context.registry, ratings)?;
        let (folder, mut ledger) = (Folder::claim(path)?, Ledger::new(schedule));
        let log = folder.open(&manifest, self.running.accept_signature, schedule, &mut ledger)?;

        let (began, resumed, mut said) = (Instant::now(), ledger.finished(), Vec::new());
        if ledger.is_complete() {
            output::note(format!(
                "{} already has every game. To play them anew, use another --out.",
                path.display()
            ));
        } else {
            if resumed > 0 {
                output::note(format!(
                    "Resuming with {} of {} games",
                    grouped(resumed),
                    grouped(schedule.len())
                ));
            }
            let threads = self.running.threads(&plan, &room, schedule.len() - resumed);
            let crowding = running::crowding(&plan, threads);
            output::warn(&crowding);
            said.extend(crowding);
            folder.keep_warnings(&said)?;
            let play = || {
                running::noting_outputs::<Design>(&plan, &folder, |at_tick| {
                    tournament::play(&plan, &log, &mut ledger, threads, interrupt::watch(), at_tick)
                })
            };
            let (played, warnings) = output::overhear(play);
            said.extend(warnings);
            played.and(folder.keep_warnings(&said))?;
        }
        let effort =
            Effort { played: ledger.finished() - resumed, seconds: began.elapsed().as_secs_f64() };
        conclude(context, &folder, schedule, &ledger, effort, &said)?;
        if !ledger.is_complete() {
            output::note("Interrupted. The same command resumes the run.");
            interrupt::check()?;
        }
        Ok(())
    }

    fn rehearse(
        &self,
        context: &Context,
        plan: &Plan,
        manifest: &Manifest,
        folder: Option<&Path>,
    ) -> Result<()> {
        let (schedule, design) = (&plan.schedule, plan.schedule.design());
        let inspect =
            |path| Folder::inspect(path, manifest, self.running.accept_signature, schedule);
        context.print(&DryRun {
            planned: schedule.len(),
            finished: folder.map(inspect).transpose()?,
            pairings: schedule.pairings() as u64,
            memory: memory::of_game(plan, &context.registry, Growth::Fastest).used,
            design,
        })
    }
}

#[derive(Serialize)]
struct DryRun<'a> {
    /// The games to play.
    planned: u64,
    /// Those that the folder of `--out` has.
    finished: Option<u64>,
    /// In each game.
    pairings: u64,
    /// The bytes for each game at once.
    memory: u64,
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
        writeln!(f, "\n{}\n", crate::board::wording::table(1, [header].into_iter().chain(rows)))?;
        let whole = shard.map_or("The run".to_owned(), |shard| format!("Shard {shard}"));
        let limit = if sprt.is_some() { "at most " } else { "" };
        writeln!(f, "Each game at once may need {} of memory.", HumanBytes(self.memory))?;
        write!(f, "Every spec is valid. {whole} has {limit}{}", counted(self.planned, "game"))?;
        match self.finished {
            Some(finished) => write!(f, ", and its folder has {} of them.", grouped(finished)),
            None => write!(f, "."),
        }
    }
}
