//! The folders of a sharded run, checked to be all of one run and to hold all of it.

use std::path::{Path, PathBuf};

use crate::{Control, Result};

use super::rows::visit_rows;
use super::{Folder, GameLog, MANIFEST, Manifest, SameFiles, forfeits, inspect};
use torneio_board::wording::grouped;

use crate::design::{Design, Schedule, Shard};
use crate::memory;
use crate::results::{Course, Finished, Ledger, Played};
use torneio_rules::{InputError, Key};

pub(crate) struct Shards {
    folders: Vec<(PathBuf, Schedule)>,
    /// The record of the whole run.
    pub manifest: Manifest,
    pub schedule: Schedule,
    /// By place in the schedule: a hash of the game, or zero if there is none.
    digests: Vec<u64>,
}

fn digest(game: &Finished, course: Course) -> u64 {
    Key::of(&(game.outcome.name(), game.ending.name(), course.hash())).low() | 1
}

fn refusal(folder: &Path, cause: String) -> InputError {
    InputError::new(cause).at(folder.display())
}

impl Shards {
    /// Refuses foreign shards, gaps and conflicts. It reads every game, and writes nothing.
    pub fn check(paths: &[PathBuf], accept_signature: bool, control: &Control) -> Result<Shards> {
        if paths.is_empty() {
            return Err(InputError::new("a merge needs a shard").into());
        }
        let read = |path: &PathBuf| {
            <Manifest>::read(path)?
                .ok_or_else(|| refusal(path, format!("it has no {MANIFEST}, so it is not a shard")))
        };
        let mut manifest = read(&paths[0])?;
        let count = manifest.design.shard.take().map_or(1, |shard| shard.1);
        let schedule =
            Schedule::new(manifest.design.clone()).map_err(|e| e.at(paths[0].display()))?;
        memory::require("the merged run", Ledger::need(&schedule, schedule.len()), "")?;
        let (mut runs, mut numbers) = (Vec::new(), Vec::new());
        for path in paths {
            let other = read(path)?;
            let Shard(number, of) = other.design.shard.unwrap_or(Shard(1, 1));
            let whole = Design { shard: None, ..other.design.clone() };
            if of != count {
                let first = paths[0].display();
                return Err(refusal(
                    path,
                    format!("it is shard {number}/{of}, but {first} is one of {count}"),
                )
                .into());
            } else if whole != manifest.design {
                let difference = whole.check_extended_by(&manifest.design).err();
                let difference = difference.unwrap_or("its size or order differs".to_owned());
                let cause = format!(
                    "it is a shard of another experiment than {} ({difference})",
                    paths[0].display()
                );
                return Err(refusal(path, cause).into());
            }
            manifest =
                manifest.joined_by(&other, accept_signature).map_err(|e| e.at(path.display()))?;
            runs.push((path.clone(), other));
            numbers.push(number);
        }
        if let Some(missing) = (1..=count).find(|number| !numbers.contains(number)) {
            return Err(InputError::new(format!("shard {missing}/{count} is missing")).into());
        }
        manifest.history.files = SameFiles::check(&runs, accept_signature)?;
        let scheduled = |(path, run): (PathBuf, Manifest)| {
            let schedule = Schedule::new(run.design).map_err(|error| error.at(path.display()))?;
            Ok((path, schedule))
        };
        let folders = runs.into_iter().map(scheduled).collect::<Result<_>>()?;
        let mut shards = Shards { folders, manifest, schedule, digests: Vec::new() };
        shards.digests = shards.read_digests(control)?;
        Ok(shards)
    }

    /// A shard that is given twice, as after a requeue into a new folder, must have the same games.
    fn read_digests(&self, control: &Control) -> Result<Vec<u64>> {
        let mut digests = vec![0; self.schedule.places() as usize];
        for (path, schedule) in &self.folders {
            let mut conflict = None;
            let reading = visit_rows(path, schedule, &mut |game, course| {
                control.check()?;
                let (known, own) =
                    (&mut digests[game.fixture.index as usize], digest(&game, course));
                if *known != 0 && *known != own {
                    conflict.get_or_insert(game.fixture.id());
                }
                *known = own;
                Ok(())
            })?;
            control.warn(reading.warning);
            if let Some(id) = conflict {
                return Err(refusal(
                    path,
                    format!("its game {id} conflicts with another row of that id"),
                )
                .into());
            }
        }
        for (path, schedule) in &self.folders {
            let lacking =
                schedule.fixtures().filter(|game| digests[game.index as usize] == 0).count();
            if lacking > 0 {
                let (lacking, planned) = (grouped(lacking as u64), grouped(schedule.len()));
                return Err(refusal(
                    path,
                    format!("{lacking} of its {planned} games are missing; resume it first"),
                )
                .into());
            }
        }
        Ok(digests)
    }

    /// Refuses a folder that has any game that the shards do not have, move for move.
    pub fn check_target(&self, folder: &Path, accept_signature: bool) -> Result<()> {
        if !inspect(folder, &self.manifest, accept_signature)? {
            return Ok(());
        }
        let mut conflict = None;
        visit_rows(folder, &self.schedule, &mut |game, course| {
            if self.digests[game.fixture.index as usize] != digest(&game, course) {
                conflict.get_or_insert(game.fixture.id());
            }
            Ok(())
        })?;
        let Some(id) = conflict else { return Ok(()) };
        let cause = format!(
            "its game {id} conflicts with the shards' game of that id; give --out another folder"
        );
        Err(refusal(folder, cause).into())
    }

    /// Gives `folder` the shards' reasons for forfeits, besides those that it has.
    pub fn copy_forfeits(&self, folder: &Folder) -> Result<()> {
        let sources = self.folders.iter().map(|(path, _)| path.as_path());
        forfeits::gather(sources, folder.path(), &self.schedule)
    }

    /// Adds the games that `ledger` lacks to it and to `log`.
    pub fn copy(&self, log: &GameLog, ledger: &mut Ledger, control: &Control) -> Result<()> {
        let (design, mut batch) = (self.schedule.design(), Vec::new());
        // A game's figures may take a megabyte.
        let full = if design.figures { 16 } else { 1024 };
        for (path, schedule) in &self.folders {
            visit_rows(path, schedule, &mut |game, course| {
                control.check()?;
                if !ledger.has(game.fixture) {
                    ledger.add(&game, course);
                    batch.push(Played::stored(game, course));
                }
                if batch.len() >= full {
                    log.append(design, &std::mem::take(&mut batch))?;
                }
                Ok(())
            })?;
        }
        log.append(design, &batch)
    }
}
