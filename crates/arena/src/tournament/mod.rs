//! The course of a tournament: plan, play, store, rate and report.

mod preview;
mod summary;

use std::path::{Path, PathBuf};
use std::time::Instant;

pub use preview::Preview;
pub use summary::Summary;
use torneio_board::wording::grouped;
use torneio_rules::InputError;
use torneio_search::Growth;

use self::summary::conclude;
use crate::design::{Design, Shard};
use crate::folder::{Folder, Shards};
use crate::memory::{self, Room};
use crate::play::{Backlog, Supervisor};
use crate::remote::{self, Executor};
use crate::results::{Ledger, Played};
use crate::run::{FolderName, Run, digest_name};
use crate::{Arena, Control, Experiment, Result, RunOptions, play};

/// An experiment that has been checked, and can be played. The [crate's page](crate) plays one;
/// this only looks at its size:
///
/// ```
/// use torneio_arena::{Arena, Control, Experiment, RunOptions, Tournament};
///
/// let (arena, control) = (Arena::new(torneio_search::Registry::standard()), Control::silent());
/// let experiment = Experiment::of_match("ouri", &["uct:playouts=[10,100,1000]"])?;
/// let tournament = Tournament::plan(&arena, &experiment, &control)?;
/// let preview = tournament.preview(&RunOptions::default())?;
/// assert_eq!((preview.pairings, preview.planned), (3, 300));
/// # Ok::<(), torneio_arena::Error>(())
/// ```
pub struct Tournament<'a> {
    run: Run<'a>,
    name: FolderName,
    is_copy: bool,
}

/// Where a run's games are played.
enum Venue<'a> {
    Here(Room),
    /// With the kit that its jobs need.
    Elsewhere(&'a mut dyn Executor, Vec<u8>),
}

impl<'a> Tournament<'a> {
    /// Checks the experiment's size and names, every agent in every game, and that its openings
    /// can be drawn. It writes nothing.
    pub fn plan(
        arena: &'a Arena,
        experiment: &Experiment,
        control: &'a Control,
    ) -> Result<Tournament<'a>> {
        let plan = experiment.plan(arena.registry(), control)?;
        let part = experiment.shard.map(|Shard(number, of)| format!("-{number}of{of}"));
        let part = part.unwrap_or_default();
        let name = match &experiment.name {
            Some(name) => FolderName::OfFile(format!("{name}{part}")),
            None => {
                let mut named = Design { shard: None, ..plan.schedule.design().clone() };
                named.keep_former_openings(|_| true);
                FolderName::OfSettings(digest_name(&named.games[0].spec, &named) + &part)
            }
        };
        Ok(Tournament {
            run: Run { arena, control, plan },
            name,
            is_copy: !experiment.copied.is_empty(),
        })
    }

    /// Says what would be played, and writes nothing. If the options name a folder, it is checked
    /// as playing would check it. No other is looked for, as the run may be meant for elsewhere.
    pub fn preview(mut self, options: &RunOptions) -> Result<Preview> {
        let mut finished = None;
        if options.out.is_some() {
            let design = self.run.plan.schedule.design().clone();
            let (path, manifest) = self.run.locate(design, &self.name, options)?;
            let Run { plan, control, .. } = &self.run;
            let accept = options.accept_signature;
            finished =
                Some(Folder::count_games(&path, &manifest, accept, &plan.schedule, control)?);
        }
        let plan = &self.run.plan;
        Ok(Preview {
            planned: plan.schedule.len(),
            finished,
            pairings: plan.schedule.pairings() as u64,
            memory: plan.need_of_a_thread(Growth::Fastest).used,
            design: plan.schedule.design().clone(),
        })
    }

    /// Plays the games that the run's folder lacks, rates them all, and writes the tables and the
    /// report. A run that the control stops still does the last two, with the games that it has.
    pub fn play(self, options: &RunOptions) -> Result<Summary> {
        self.conduct(options, None)
    }

    /// As [`Tournament::play`], but the games are played by [other processes](crate::remote).
    pub fn play_on(self, executor: &mut dyn Executor, options: &RunOptions) -> Result<Summary> {
        if self.is_copy {
            return Err(
                InputError::new("the experiment is a copy; give an executor its original").into()
            );
        }
        self.conduct(options, Some(executor))
    }

    fn conduct(
        mut self,
        options: &RunOptions,
        executor: Option<&mut dyn Executor>,
    ) -> Result<Summary> {
        let design = self.run.plan.schedule.design().clone();
        let (path, manifest) = self.run.locate(design, &self.name, options)?;
        let (run @ Run { arena, control, plan }, design) = (&self.run, &manifest.design);
        let schedule = &plan.schedule;
        // A sequential test seldom comes near its cap.
        let rated = if design.sprt.is_some() { 0 } else { schedule.len() };
        let ratings = Ledger::need(schedule, rated);
        let venue = match executor {
            Some(executor) => {
                memory::require("rating the run", ratings, "play fewer games or pairings")?;
                Venue::Elsewhere(executor, remote::pack(plan, &manifest, options, control)?)
            }
            None => Venue::Here(plan.room(ratings)?),
        };
        let (folder, mut ledger) =
            (Folder::claim::<Design>(&path, control)?, Ledger::new(schedule));
        let log =
            folder.open(&manifest, options.accept_signature, schedule, &mut ledger, control)?;

        let (began, resumed) = (Instant::now(), ledger.finished());
        if ledger.is_complete() {
            let advice = "To play them anew, use another --out";
            control.note(format_args!("{} already has every game. {advice}.", path.display()));
        } else {
            if resumed > 0 {
                let [resumed, planned] = [resumed, schedule.len()].map(grouped);
                control.note(format_args!("Resuming with {resumed} of {planned} games"));
            }
            let (left, supervisor) = (schedule.len() - resumed, &Supervisor::new(plan, control));
            let (store, ledger) = (&|games: &[Played]| log.append(design, games), &mut ledger);
            let played = run.noting_outputs::<Design>(&folder, |at_tick| {
                let backlog = Backlog { plan, control, supervisor, store, ledger, at_tick };
                match venue {
                    Venue::Elsewhere(executor, kit) => remote::dispatch(backlog, executor, kit),
                    Venue::Here(room) => {
                        let (threads, crowding) = run.threads(options, &room, left);
                        folder.keep_warnings(crowding.as_slice())?;
                        play::play(backlog, threads, options.width(threads, &room, left))
                    }
                }
            });
            played.and(folder.keep_warnings(&supervisor.warnings()))?;
        }
        let effort = (ledger.finished() - resumed, began.elapsed());
        conclude(arena, &folder, schedule, &ledger, effort, control)
    }
}

/// Joins the folders of all a run's shards in `out`, and rates the whole. `accept_signature` allows
/// shards whose builds have different bench signatures.
pub fn merge(
    arena: &Arena,
    shards: &[PathBuf],
    out: &Path,
    accept_signature: bool,
    control: &Control,
) -> Result<Summary> {
    let began = Instant::now();
    let shards = Shards::check(shards, accept_signature, control)?;
    let (folder, schedule) = (Folder::claim::<Design>(out, control)?, &shards.schedule);
    shards.check_target(out, accept_signature)?;
    let mut ledger = Ledger::new(schedule);
    let log = folder.open(&shards.manifest, accept_signature, schedule, &mut ledger, control)?;
    shards.copy(&log, &mut ledger, control)?;
    shards.copy_forfeits(&folder)?;
    conclude(arena, &folder, schedule, &ledger, (0, began.elapsed()), control)
}
