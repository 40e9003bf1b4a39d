//! An agent's games against itself, as training samples that numpy loads.
//!
//! ```
//! use torneio_arena::self_play::{SelfPlay, self_play};
//! use torneio_arena::{Arena, Control, RunOptions};
//!
//! # let scratch = tempfile::tempdir()?;
//! let (arena, control) = (Arena::new(torneio_search::Registry::standard()), Control::silent());
//! let settings = SelfPlay::new("hex:size=4", "mcts:playouts=50", 20);
//! let options = RunOptions { out: Some(scratch.path().join("samples")), ..RunOptions::default() };
//! assert_eq!(self_play(&arena, &settings, &options, &control)?.played, 20);
//! assert!(scratch.path().join("samples/games-00000001-00000020.npz").exists());
//! assert_eq!(self_play(&arena, &settings, &options, &control)?.played, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod design;
mod npz;
mod samples;
mod store;

use std::fmt;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use serde::Serialize;
use torneio_board::wording::{counted, grouped};
use torneio_rules::InputError;

use self::design::{AGENT, SelfPlayDesign};
use self::store::Store;
use crate::error::within;
use crate::experiment::Plan;
use crate::folder::Folder;
use crate::memory::{Need, Room};
use crate::play::{Meter, Supervisor, Workers, play_fixtures};
use crate::run::{FolderName, Run, digest_name};
use crate::{Arena, Control, Experiment, Result, RunOptions, Shard, Terms, lock};

/// What to play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SelfPlay {
    /// The game's spec.
    pub game: String,
    /// The agent's spec.
    pub agent: String,
    /// The number of games, over all shards.
    pub games: u64,
    /// Begins every game with so many random moves. By default the games take every number
    /// from none to a few.
    pub opening_plies: Option<u64>,
    /// The seed of the openings and of the agent's random numbers.
    pub seed: Option<u64>,
    /// The part to play, if the games are shared out.
    pub shard: Option<Shard>,
    /// Adds the game's [feature planes](torneio_search::FeaturePlanes) to the samples.
    pub features: bool,
    /// Ends most games once both seats' values are beyond this, which is above 0. At 1 it ends none.
    pub resign: Option<f64>,
}

/// Where self-play stands.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Sampled {
    /// The folder of the files.
    pub folder: String,
    /// The games that it is to have.
    pub planned: u64,
    /// Those that it has.
    pub finished: u64,
    /// Those of them that were played now.
    pub played: u64,
    /// The rows that they gave.
    pub samples: u64,
    /// Those of them that were forfeited, and gave none.
    pub forfeits: u64,
    /// The time that this took.
    pub seconds: f64,
}

impl SelfPlay {
    /// So many games, with the default openings and seed.
    pub fn new(game: &str, agent: &str, games: u64) -> SelfPlay {
        let (game, agent) = (game.to_owned(), agent.to_owned());
        let (opening_plies, seed, shard, features, resign) = Default::default();
        SelfPlay { game, agent, games, opening_plies, seed, shard, features, resign }
    }

    /// Game n is the first of pair n in a match of the agent against itself.
    fn plan(&self, arena: &Arena, control: &Control) -> Result<(Plan, SelfPlayDesign), InputError> {
        within("games", Some(self.games), Terms::PAIRS)?;
        if let Some(resign) = self.resign.filter(|&it| !(it > 0.0 && it <= 1.0)) {
            return Err(InputError::new(format!(
                "`resign` must be above 0 and at most 1, not {resign}"
            )));
        }
        let mut experiment = Experiment::of_match(&self.game, &[""; 0])?;
        experiment.enter(Some(AGENT), &self.agent, None)?;
        if experiment.games.len() > 1 || !experiment.agents[0].label.swept.is_empty() {
            return Err(InputError::new("`selfplay` takes one game and one agent, without lists"));
        }
        (experiment.terms.pairs, experiment.seed) = (Some(self.games), self.seed);
        experiment.terms.opening_plies = self.opening_plies.or(Some(0));
        let plan = experiment.plan(arena.registry(), control)?;
        let mut plan =
            Plan { keeps_targets: true, resign: self.resign.filter(|&it| it < 1.0), ..plan };
        let game = &mut plan.games[0];
        if self.opening_plies.is_none() {
            game.openings.vary_length();
        }
        let design = SelfPlayDesign {
            game: game.rules.spec.full.clone(),
            agent: game.agents[0].spec.full.clone(),
            games: self.games,
            seed: plan.schedule.design().seed,
            shard: self.shard,
            openings: game.openings.design(),
            varied: self.opening_plies.is_none(),
            features: self.features,
            resign: self.resign,
        };
        Ok((plan, design))
    }
}

/// Plays the games that the folder lacks, until it has all or the control stops it.
pub fn self_play(
    arena: &Arena,
    settings: &SelfPlay,
    options: &RunOptions,
    control: &Control,
) -> Result<Sampled> {
    let (plan, design) = settings.plan(arena, control)?;
    let rules = &plan.games[0].rules;
    let start =
        if settings.features { rules.item.start_with_features() } else { Some(rules.item.start()) };
    let start = start.ok_or_else(|| {
        InputError::new(format!(
            "`{}` has no feature planes; leave out --features",
            rules.spec.short
        ))
    })?;
    let name = digest_name(&design.game, &SelfPlayDesign { games: 0, ..design.clone() });
    let mut run = Run { arena, control, plan };
    let name = FolderName::OfSettings(format!("selfplay-{name}"));
    let (path, manifest) = run.locate(design, &name, options)?;
    let room = run.plan.room(Need::used(store::MEMORY))?;
    let folder = Folder::claim::<SelfPlayDesign>(&path, control)?;
    let design = &manifest.design;
    let missing = folder.resume(&manifest, options.accept_signature, |_| design.missing(&path))?;

    let (began, planned) = (Instant::now(), design.numbers().count() as u64);
    let (resumed, step) = (planned - missing.len() as u64, design.shard.map_or(1, |shard| shard.1));
    let store = Mutex::new(Store::new(&path, &*start, &missing, step));
    if !missing.is_empty() {
        if resumed > 0 {
            control.note(format_args!(
                "Resuming with {} of {} games",
                grouped(resumed),
                grouped(planned)
            ));
        }
        run.noting_outputs::<SelfPlayDesign>(&folder, |at_tick| {
            play(&run, (options, &room), &missing, [resumed, planned], &store, at_tick)
        })?;
    }
    let &Store { saved, rows, forfeits, .. } = &*lock(&store);
    control.warn((forfeits > 0).then(|| {
        format!("the agent forfeited {}, which gave no samples", counted(forfeits, "game"))
    }));
    Ok(Sampled {
        folder: path.display().to_string(),
        planned,
        finished: resumed + saved as u64,
        played: saved as u64,
        samples: rows,
        forfeits,
        seconds: began.elapsed().as_secs_f64(),
    })
}

fn play(
    run @ Run { control, plan, .. }: &Run,
    (options, room): (&RunOptions, &Room),
    numbers: &[u64],
    counts @ [resumed, _]: [u64; 2],
    store: &Mutex<Store>,
    at_tick: &mut dyn FnMut() -> Result<()>,
) -> Result<()> {
    let (threads, _) = run.threads(options, room, numbers.len() as u64);
    let width = options.width(threads, room, numbers.len() as u64);
    let (workers, supervisor) = (Workers::new(threads, control)?, Supervisor::new(plan, control));
    let progress = Meter::start(control, counts, &counted(threads as u64, "thread"), false);
    let next = AtomicUsize::new(0);
    let work = |_: &()| {
        let numbers = std::iter::from_fn(|| numbers.get(next.fetch_add(1, Relaxed)));
        let fixtures = numbers.filter_map(|number| plan.schedule.get(2 * (number - 1)));
        play_fixtures((plan, &workers, &supervisor), width, fixtures, |played| {
            // The signal that stops the run may have ended a program too.
            if played.failure().is_some() && workers.is_interrupted() {
                return Ok(());
            }
            supervisor.review(&played)?;
            lock(store).add(played)
        })
    };
    let status = workers.run(&vec![(); threads], work, |_| {
        at_tick()?;
        let mut store = lock(store);
        progress.show(resumed + store.finished() as u64, None);
        store.save_if_due()
    });
    let mut store = lock(store);
    match status.is_ok() && !workers.is_interrupted() {
        true => store.save(),
        false => status.and(store.save_unless_all_forfeits()),
    }
}

impl fmt::Display for Sampled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.played > 0 {
            let (games, samples) = (counted(self.played, "game"), counted(self.samples, "sample"));
            write!(f, "Played {games} with {samples} in {:.1} s. ", self.seconds)?;
        }
        let [finished, planned] = [self.finished, self.planned].map(grouped);
        write!(f, "The .npz files in {} have {finished} of {planned} games.", self.folder)
    }
}
