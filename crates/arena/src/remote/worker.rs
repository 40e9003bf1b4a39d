//! Playing one job.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use torneio_board::text::composed;
use torneio_rules::InputError;

use super::job::{GameResult, Job, JobResult, from_json, to_json};
use super::kit::{Settings, unpack};
use crate::design::Schedule;
use crate::experiment::{Entrant, Plan, PlannedGame};
use crate::memory::Need;
use crate::openings::Openings;
use crate::play::{Supervisor, Workers, play_fixtures};
use crate::results::Played;
use crate::sources::sha256_of_head;
use crate::{Arena, Control, Error, Guest, Result, RunOptions, lock};

/// Plays a job on one thread, and gives its result. `signature` is this build's
/// [bench signature](crate::bench::signature), and `guests` are those of the experiment, by their
/// names. The kit's files lie in a temporary folder meanwhile.
pub fn play_job(
    arena: Arena,
    signature: &str,
    kit: &[u8],
    job: &str,
    guests: HashMap<String, Arc<Guest>>,
    control: &Control,
) -> Result<String> {
    let (began, job) = (Instant::now(), from_json::<Job>(job)?);
    let folder = tempfile::tempdir().map_err(Error::trying("make a temporary folder"))?;
    let settings = unpack(kit, folder.path())?;
    settings.check(signature)?;
    let mut warning = settings.missing_file();
    let mut plan = settings.plan(&arena, &guests)?;
    for opening in &job.openings {
        plan.games[opening.game].openings.give(
            opening.number,
            &opening.position,
            &opening.moves,
        )?;
    }
    let options = RunOptions { batch_games: settings.batch_games, ..RunOptions::default() };
    let width = options.width(1, &plan.room(Need::default())?, job.places.len() as u64);
    arena.engines.copies.get_or_init(|| settings.copies);

    let (workers, supervisor) = (Workers::new(1, control)?, Supervisor::new(&plan, control));
    let (games, setup) = (Mutex::new(Vec::new()), began.elapsed());
    let play = |_: &()| {
        let fixtures = job.places.iter().filter_map(|&place| plan.schedule.get(place));
        play_fixtures((&plan, &workers, &supervisor), width, fixtures, |played| {
            lock(&games).push(played);
            Ok(())
        })
    };
    let played = workers.run(&[()], play, |_| Ok(()));
    // Programs must end before their folder goes.
    arena.engines.dismiss_idle();
    played.and(control.check())?;
    let with_warning = |mut played: Played| {
        played.warnings.extend(warning.take());
        GameResult::from(played)
    };
    let games = lock(&games).drain(..).map(with_warning).collect();
    let play_seconds = (began.elapsed() - setup).as_secs_f64();
    to_json(&JobResult { games, setup_seconds: setup.as_secs_f64(), play_seconds })
}

impl Settings {
    /// Refuses to play other games than the coordinator would.
    fn check(&self, signature: &str) -> Result<(), InputError> {
        let own = [env!("CARGO_PKG_VERSION"), signature];
        if self.build != own {
            let ([version, signature], [wanted, its]) = (own, &self.build);
            return Err(InputError::new(format!(
                "a worker has Torneio {version} with bench signature {signature}, and the run needs \
                 {wanted} with {its}; install the same build everywhere"
            )));
        }
        // On a shared disk, the guest itself may have been adding to the file.
        let differs = |(file, (length, digest)): &(&String, &(u64, String))| {
            Path::new(file).exists() && sha256_of_head(Path::new(file), *length) != *digest
        };
        match self.guest_files.iter().find(differs) {
            Some((file, _)) => Err(InputError::new(format!(
                "an agent names the file {file}, and a worker's differs from the coordinator's; \
                 load it before the run, so that the agent holds its contents"
            ))),
            None => Ok(()),
        }
    }

    /// A guest may name a file that it has loaded and will not open again, so this is no error.
    fn missing_file(&self) -> Option<String> {
        let file = self.guest_files.keys().find(|file| !Path::new(file).exists())?;
        Some(format!(
            "an agent names the file {file}, which a worker lacks; if it opens that while it plays, \
             it is not the same agent there"
        ))
    }

    fn plan(
        &self,
        arena: &Arena,
        guests: &HashMap<String, Arc<Guest>>,
    ) -> Result<Plan, InputError> {
        let mut games = Vec::new();
        for (game, given) in self.design.games.iter().zip(&self.entrants) {
            let rules = arena.registry().game(&game.spec, None)?;
            let (mut agents, mut entrants) = (Vec::new(), Vec::new());
            for (spec, name) in given {
                let find = |name: &String| {
                    let names = guests.keys().map(String::as_str);
                    let found = guests.iter().find(|(own, _)| composed(own) == **name);
                    found
                        .map(|(_, guest)| Arc::clone(guest))
                        .ok_or_else(|| InputError::unknown("guest", name, names))
                };
                let (spec, guest) =
                    (self.copies.respell(spec)?, name.as_ref().map(find).transpose()?);
                let registry = guest.as_ref().map_or(arena.registry(), |guest| &guest.registry);
                agents.push(registry.agent(&spec, &rules.item)?);
                entrants.push(Entrant { spec, guest });
            }
            let openings = match game.openings.level {
                true => Openings::level(&rules, self.design.seed)?,
                false => Openings::random(&rules, 0, self.design.seed),
            };
            games.push(PlannedGame::new(rules, openings, agents, entrants));
        }
        Ok(Plan {
            schedule: Schedule::new(self.design.clone())?,
            games,
            keeps_targets: false,
            resign: None,
            copied: Vec::new(),
        })
    }
}
