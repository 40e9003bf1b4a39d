//! Looking into a run's folder, also while the run goes on: its standings, and any of its games.
//!
//! ```no_run
//! use torneio_arena::browsing::{Filter, RunBrowser};
//! use torneio_arena::Control;
//!
//! let (browser, control) = (RunBrowser::open("runs/quickstart".as_ref())?, Control::silent());
//! std::thread::scope(|scope| {
//!     scope.spawn(|| browser.follow(&torneio_search::Registry::standard(), &control));
//!     let drawn = Filter { result: Some("draw".to_owned()), ..Filter::default() };
//!     println!("{} draws so far", browser.find(&drawn).count);
//!     control.stop();
//! });
//! # Ok::<(), torneio_arena::Error>(())
//! ```

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use torneio_board::web::Look;
use torneio_rules::{InputError, Seat};
use torneio_search::Registry;

use crate::folder::{Entry, GAMES, Index, MANIFEST, StoredRun};
use crate::results::{LEANING, Ledger, ShownGame, Standings};
use crate::{Control, Result, lock, memory};

const PAGE: usize = 50;
const TICK: Duration = Duration::from_millis(100);
/// After rating, it rests this many times as long, to leave the cores to the run.
const REST: u32 = 10;

/// A run's folder, as far as it has been read. It takes no lock on the folder, and changes nothing.
pub struct RunBrowser {
    folder: PathBuf,
    known: Mutex<Known>,
}

struct Known {
    run: Arc<StoredRun>,
    index: Index,
    /// There are none until the file has been read once.
    standings: Option<Standings>,
    /// Why the last reading failed.
    fault: Option<String>,
}

/// Which games to find. Agents and games are given by their places in the run's lists.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Filter {
    /// The kind of game.
    pub game: Option<u16>,
    /// An agent in either seat.
    pub agent: Option<u16>,
    /// The agent in the other.
    pub opponent: Option<u16>,
    /// `first`, `second` or `draw`; or `won` or `lost`, for `agent`.
    pub result: Option<String>,
    /// As in `games.csv`, or `forfeit` for any ending that counts as one.
    pub ending: Option<String>,
    /// The game's own number.
    pub id: Option<u64>,
    /// The games to pass over before the first that is listed.
    pub skip: usize,
}

/// The games that pass a [`Filter`].
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Found {
    /// How many there are.
    pub count: usize,
    /// Up to 50 of them, in the order of the file.
    games: Vec<Value>,
}

impl Filter {
    fn passes(&self, entry: &Entry) -> bool {
        let from_seat = |seat: Seat| {
            let is_result = |result: &str| match result {
                "won" => entry.outcome.sign(seat) > 0,
                "lost" => entry.outcome.sign(seat) < 0,
                _ => entry.outcome.name() == result,
            };
            self.agent.is_none_or(|agent| entry.seats[seat] == agent)
                && self.opponent.is_none_or(|agent| entry.seats[seat.other()] == agent)
                && self.result.as_deref().is_none_or(is_result)
        };
        let is_ending = |name: &str| {
            name == entry.ending.name() || name == "forfeit" && entry.ending.is_forfeit()
        };
        self.game.is_none_or(|game| entry.game == game)
            && self.ending.as_deref().is_none_or(is_ending)
            && Seat::BOTH.into_iter().any(from_seat)
    }
}

impl Known {
    fn open(folder: &Path) -> Result<Known> {
        let run = Arc::new(StoredRun::open(folder)?);
        let need = Ledger::need(&run.schedule, run.most_games()) + Index::need(&run);
        memory::require("the run's games", need, "")?;
        Ok(Known { index: Index::new(&run), run, standings: None, fault: None })
    }
}

impl RunBrowser {
    /// Opens a run's folder. Its games are read by [`RunBrowser::follow`].
    pub fn open(folder: &Path) -> Result<RunBrowser> {
        Ok(RunBrowser { folder: folder.to_owned(), known: Mutex::new(Known::open(folder)?) })
    }

    /// The full specs of the run's games.
    pub fn game_specs(&self) -> Vec<String> {
        lock(&self.known).run.design().games.iter().map(|game| game.spec.clone()).collect()
    }

    /// Reads and rates the games, and then those that are added, until `control` is stopped.
    pub fn follow(&self, registry: &Registry, control: &Control) {
        while !control.is_stopped() {
            let before = self.stamp();
            if let Err(error) = self.follow_one_file(registry, control) {
                lock(&self.known).fault = Some(error.to_string());
                self.wait_for_change(before, Duration::ZERO, control);
            }
        }
    }

    /// Returns once the run's record has changed, or its games have been written anew.
    fn follow_one_file(&self, registry: &Registry, control: &Control) -> Result<()> {
        let mut stamp = self.stamp();
        let fresh = Known::open(&self.folder)?;
        let run = Arc::clone(&fresh.run);
        let mut ledger = Ledger::new(&run.schedule);
        let mut known = lock(&self.known);
        *known = fresh;
        loop {
            known.index.extend(&run, |game, course| {
                ledger.add(game, course);
                control.check()
            })?;
            drop(known);
            let began = Instant::now();
            let mut standings = ledger.standings(registry)?;
            standings.warnings.extend(run.history.warnings.iter().cloned());
            lock(&self.known).standings = Some(standings);

            let next = self.wait_for_change(stamp, REST * began.elapsed(), control);
            known = lock(&self.known);
            if control.is_stopped() || next[0] != stamp[0] || !known.index.can_extend(&run) {
                return Ok(());
            }
            stamp = next;
        }
    }

    /// The lengths and the times of the run's record and of its games.
    fn stamp(&self) -> Stamp {
        [MANIFEST, GAMES].map(|name| {
            let found = self.folder.join(name).metadata().ok()?;
            Some((found.len(), found.modified().ok()?))
        })
    }

    fn wait_for_change(&self, old: Stamp, rest: Duration, control: &Control) -> Stamp {
        let until = Instant::now() + rest.max(5 * TICK);
        while !control.is_stopped() && (Instant::now() < until || self.stamp() == old) {
            std::thread::sleep(TICK);
        }
        self.stamp()
    }

    /// The run's agents and games, and each game's standings, as the `Run` of the page's `routes.d.ts`.
    pub fn overview(&self) -> Value {
        let (Known { run, index, standings, fault }, none) =
            (&*lock(&self.known), Standings::default());
        let (design, rated) = (run.design(), standings.as_ref().unwrap_or(&none));
        let games = design.games.iter().map(|game| {
            let name = &game.label.name;
            json!({
                "name": name,
                "ratings": Vec::from_iter(rated.ratings.iter().filter(|line| line.game == *name)),
                "lead": rated.leads.get(name),
                "warnings": Vec::from_iter(rated.warnings_of(name)),
            })
        });
        let mut warnings = Vec::from_iter(fault.iter().cloned().chain(index.faults()));
        warnings.extend(rated.general_warnings(design).cloned());
        let accepted =
            rated.sprt.as_ref().map(|test| test.decision).filter(|it| it.starts_with('H'));
        warnings.extend(accepted.map(|accepted| format!("{accepted} is accepted. {LEANING}")));
        json!({
            "name": run.name(),
            "agents": Vec::from_iter(design.agents.iter().map(|agent| &agent.name)),
            "games": Vec::from_iter(games),
            "finished": index.entries.len(),
            "planned": run.schedule.len(),
            "isRated": standings.is_some(),
            "warnings": warnings,
        })
    }

    /// Searches the games that have been read.
    pub fn find(&self, filter: &Filter) -> Found {
        let Known { run, index, .. } = &*lock(&self.known);
        let place = filter.id.map(|id| run.schedule.find(id).map(|fixture| fixture.index));
        let is_wanted = |entry: &&Entry| {
            place.is_none_or(|place| place == Some(entry.place.into())) && filter.passes(entry)
        };
        let listed = |entry: &Entry| {
            json!({
                "id": run.schedule.get(entry.place.into()).map(|fixture| fixture.id()),
                "game": entry.game,
                "seats": entry.seats,
                "winner": entry.outcome.name(),
                "ending": entry.ending.name(),
                "moves": entry.moves,
            })
        };
        let found = || index.entries.iter().filter(is_wanted);
        Found {
            count: found().count(),
            games: found().skip(filter.skip).take(PAGE).map(listed).collect(),
        }
    }

    /// One game, as the `Stored` of the page's `routes.d.ts`.
    pub fn game(&self, registry: &Registry, id: u64) -> Result<Value> {
        let Known { run, index, .. } = &*lock(&self.known);
        let place = run.schedule.find(id).map(|fixture| fixture.index);
        let entry = index.entries.iter().find(|entry| Some(entry.place.into()) == place);
        let played = index.fetch(run, entry.as_slice())?.pop();
        let played = played.ok_or_else(|| InputError::new(format!("the run has no game {id}")))?;
        let spec = &run.design().games[played.game.fixture.game].spec;
        let rules = registry.game(spec, None)?.item;
        let look = Look::new(&rules);
        let names = played.game.fixture.seats.map(|agent| &run.design().agents[agent].name);
        Ok(
            json!({"spec": spec, "names": names, "game": ShownGame::new(&rules, &look, &played)?, "look": look}),
        )
    }
}

type Stamp = [Option<(u64, std::time::SystemTime)>; 2];
