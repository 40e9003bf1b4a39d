//! How each pair begins: with level moves by default; or else from a position or a file, at random,
//! or both, and perhaps filtered.

mod book;
mod level;
mod line;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use self::book::Book;
use self::level::LevelOpenings;
pub(crate) use self::level::level_number;
use self::line::Opening;
pub(crate) use self::line::{Line, origin};
use crate::design::OpeningDesign;
use crate::lock;
use torneio_rules::{InputError, Key, State};
use torneio_search::{Agent, Loaded, Random, Recipe, Ruleset, Turn};

/// A game is accepted if each of its first few openings takes at most this many draws.
const TRIAL_DRAWS: u32 = 1000;
const TRIAL_OPENINGS: u64 = 4;
/// So many more than the trial allows that an accepted game does not fail in mid-run.
const MOST_DRAWS: u32 = 1000 * TRIAL_DRAWS;
/// The filtered openings that are remembered. Threads work on neighbouring numbers.
const REMEMBERED: usize = 1024;

/// A game's numbered openings. They depend on the game, the seed and these settings alone.
pub(crate) struct Openings {
    rules: Ruleset,
    identity: Key,
    plies: u64,
    /// Whether the openings have every length up to `plies`.
    is_varied: bool,
    seed: u64,
    /// Where the openings begin, unless the book gives them positions.
    start: Opening,
    book: Option<Book>,
    filter: Option<Filter>,
    /// If there are these, the other settings are not used.
    level: Option<LevelOpenings>,
    /// Those that another process has drawn, by their numbers.
    given: BTreeMap<u64, Opening>,
}

struct Filter {
    agent: Loaded<Recipe>,
    margin: f64,
    /// Every pairing needs each opening twice, and a search is slow.
    found: Mutex<BTreeMap<u64, Opening>>,
}

impl Filter {
    fn value(agent: &mut dyn Agent, state: &dyn State, random: &mut Random) -> Option<f64> {
        agent.new_game();
        agent.choose(state, Turn::new(random)).value
    }

    fn accepts(&self, agent: &mut dyn Agent, state: &dyn State, random: &mut Random) -> bool {
        Filter::value(agent, state, random).is_some_and(|value| value.abs() <= self.margin)
    }
}

impl Openings {
    /// Openings of uniformly random moves.
    pub fn random(game: &Loaded<Ruleset>, plies: u64, seed: u64) -> Openings {
        let identity = Key::stable(&("opening", &game.spec.short));
        Openings {
            rules: game.item.clone(),
            identity,
            plies,
            is_varied: false,
            seed,
            start: Opening::default(),
            book: None,
            filter: None,
            level: None,
            given: BTreeMap::new(),
        }
    }

    /// Makes these random openings take every length, from none up to that which gives
    /// games their variety. A network then sees the first moves too.
    pub fn vary_length(&mut self) {
        (self.plies, self.is_varied) = (level::usual_plies(&self.rules).into(), true);
    }

    /// The default openings.
    pub fn level(game: &Loaded<Ruleset>, seed: u64) -> Result<Openings, InputError> {
        let plain = Openings::random(game, 0, seed);
        Ok(Openings { level: Some(LevelOpenings::new(&game.item, seed, plain.identity)?), ..plain })
    }

    /// Says how a run has already begun the games of this opening.
    pub fn remember(&self, number: u64, moves: &str) {
        self.level.iter().for_each(|level| level.remember(number, moves));
    }

    /// Takes an opening that another process has drawn, in the notation of a [`Line`].
    pub fn give(&mut self, number: u64, position: &str, moves: &str) -> Result<(), InputError> {
        let mut state = origin(&self.rules, position)?;
        state.play_text(moves)?;
        self.given
            .insert(number, Opening { position: position.into(), moves: state.moves().into() });
        Ok(())
    }

    /// The time that has gone into finding level openings.
    pub fn spent(&self) -> Duration {
        self.level.as_ref().map_or(Duration::ZERO, LevelOpenings::spent)
    }

    /// The agent that filters the openings.
    pub fn filter(&self) -> Option<&Loaded<Recipe>> {
        self.filter.as_ref().map(|filter| &filter.agent)
    }

    /// Begins every opening at this position.
    pub fn set_up(&mut self, position: &str) -> Result<(), InputError> {
        self.start = Opening::at(&self.rules, position)?;
        match origin(&self.rules, &self.start.position)?.outcome() {
            Some(_) => Err(InputError::new("the game is already over there")),
            None => Ok(()),
        }
    }

    /// Puts a file's lines, in turn, before the random moves.
    pub fn read_book(&mut self, path: &Path) -> Result<(), InputError> {
        self.book = Some(Book::read(path, &self.rules, &self.start)?);
        Ok(())
    }

    /// Draws again until `agent` values the position within `margin` of level.
    pub fn filter_by(&mut self, agent: Loaded<Recipe>, margin: f64) -> Result<(), InputError> {
        let start = self.rules.start();
        let fault = if agent.item.is_timed() {
            "it needs a budget other than time, so that every run draws the same openings"
        } else if !(margin > 0.0 && margin <= 1.0) {
            "its margin must be above 0 and at most 1"
        } else if self.plies == 0 {
            "it chooses among random moves, so it needs one opening ply or more"
        } else if Filter::value(&mut *agent.item.make(), &*start, &mut Random::seeded(0)).is_none()
        {
            "this agent gives positions no value; try alphabeta:depth=3"
        } else {
            self.filter = Some(Filter { agent, margin, found: Mutex::default() });
            return Ok(());
        };
        Err(InputError::new(fault))
    }

    /// Refuses settings under which an opening is seldom or never found.
    pub fn try_out(&self) -> Result<(), InputError> {
        (1..=TRIAL_OPENINGS).try_for_each(|number| self.draw(number, TRIAL_DRAWS).map(drop))
    }

    pub fn design(&self) -> OpeningDesign {
        let mut lines = self.book.iter().flat_map(|book| &book.lines);
        let position = Some(self.start.position.to_string()).filter(|text| !text.is_empty());
        OpeningDesign {
            set_up: position.is_some() || lines.any(|line| !line.position.is_empty()),
            position,
            level: self.level.is_some(),
            plies: self.plies,
            file: self.book.as_ref().map(|book| book.digest.clone()),
            filter: self.filter.as_ref().map(|filter| filter.agent.spec.full.clone()),
            margin: self.filter.as_ref().map(|filter| filter.margin),
        }
    }

    pub fn warnings(&self, pairs: u64) -> Vec<String> {
        let Some(book) = &self.book else { return Vec::new() };
        let reused = (self.plies == 0 && pairs > book.lines.len() as u64).then(|| {
            let lines = book.lines.len();
            format!("{pairs} pairs reuse the file's {lines} openings, so the intervals hold for those openings only; add openings, or opening plies")
        });
        book.warnings.iter().cloned().chain(reused).collect()
    }

    /// The game after this opening, which never ends it. `next` is the one that will be wanted next.
    pub fn get(&self, number: u64, next: u64) -> Result<Line, InputError> {
        if let Some(opening) = self.given.get(&number) {
            return Line::new(&self.rules, opening);
        } else if let Some(level) = &self.level {
            let moves = level.get(number, next);
            return Line::new(&self.rules, &Opening { moves, ..Opening::default() });
        }
        let Some(filter) = &self.filter else { return self.draw(number, MOST_DRAWS) };
        let found = || lock(&filter.found);
        if let Some(opening) = found().get(&number) {
            return Line::new(&self.rules, opening);
        }
        let line = self.draw(number, 10 * TRIAL_DRAWS)?;
        let mut found = found();
        found.insert(number, line.to_opening());
        if found.len() > REMEMBERED {
            found.pop_first();
        }
        Ok(line)
    }

    /// The random moves of an opening. Where they vary, a length of n comes n + 1 times as often as
    /// none, because short openings are few and soon repeat.
    fn length(&self, number: u64) -> u64 {
        let mut lengths = (0..=self.plies).flat_map(|shortest| shortest..=self.plies);
        let round = (self.plies + 1) * (self.plies + 2) / 2;
        let varied = self.is_varied.then(|| lengths.nth(((number - 1) % round) as usize));
        varied.flatten().unwrap_or(self.plies)
    }

    /// With a book, a hundred failed draws move on to the next line: its own may never succeed.
    fn draw(&self, number: u64, draws: u32) -> Result<Line, InputError> {
        let mut random = Random::new(self.seed, Key::stable(&(self.identity, number)));
        let mut judge = self.filter.as_ref().map(|filter| (filter, filter.agent.item.make()));
        let attempt = |failures: u32| {
            let index = (number - 1 + u64::from(failures / 100)) as usize;
            let begun = self.book.as_ref().map(|book| &book.lines[index % book.lines.len()]);
            let mut line = Line::new(&self.rules, begun.unwrap_or(&self.start)).ok()?;
            let mut dice = random.dice();
            for _ in 0..self.length(number + u64::from(failures / 100)) {
                line.state().to_move()?;
                line.play(line.state().random_move(&mut dice));
            }
            line.state().to_move()?;
            let accepted = |(filter, agent): &mut (&Filter, Box<dyn Agent>)| {
                filter.accepts(&mut **agent, line.state(), &mut random)
            };
            judge.as_mut().is_none_or(accepted).then_some(line)
        };
        (0..draws).find_map(attempt).ok_or_else(|| {
            let plies = self.plies;
            InputError::new(match &self.filter {
                None => format!(
                    "an opening of {plies} random moves ended the game in each of {draws} draws; use \
                     fewer opening plies"
                ),
                Some(filter) => format!(
                    "none of {draws} openings of {plies} random moves was within {} of level; use a \
                     wider margin or other opening plies",
                    filter.margin
                ),
            })
        })
    }
}
