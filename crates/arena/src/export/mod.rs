//! A run's games in other formats, one game at a time.
//!
//! ```
//! use torneio_arena::export::{Export, Format};
//! # use torneio_arena::{Arena, Control, Experiment, RunOptions, Tournament};
//! # let (arena, control) = (Arena::new(torneio_search::Registry::standard()), Control::silent());
//! # let (scratch, experiment) = (tempfile::tempdir()?, Experiment::of_match("hex:size=3", &["random"])?);
//! # let folder = scratch.path();
//! # let options = RunOptions { out: Some(folder.into()), ..RunOptions::default() };
//! # Tournament::plan(&arena, &experiment, &control)?.play(&options)?;
//!
//! let mut sgf = Vec::new();
//! let totals = Export::new(&arena, folder, Format::Sgf, None, &control)?.write_to(&mut sgf)?;
//! assert_eq!(totals.games, 100);
//! assert!(sgf.starts_with(b"(;FF[4]GM[11]"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod destination;
mod training;

use std::fmt;
use std::path::Path;

use crate::{Arena, Control, Error, Result};
use serde::Serialize;
use torneio_board::wording::counted;

use crate::design::{Design, GameDesign};
use crate::folder::{RowError, StoredRun};
use crate::openings::origin;
use crate::results::{Course, Finished};
use torneio_board::record::Record;
use torneio_rules::{InputError, State};
use torneio_search::{Loaded, Ruleset};

/// What the games are written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// SGF, for the games that have a form in it.
    Sgf,
    /// Oware Game Notation, as Aualé reads it.
    Ogn,
    /// Text records, for any game.
    Text,
    /// JSON Lines for training, with one object for each move.
    Jsonl,
}

impl Format {
    fn extension(self) -> &'static str {
        match self {
            Format::Sgf => "sgf",
            Format::Ogn => "ogn",
            Format::Text => "txt",
            Format::Jsonl => "jsonl",
        }
    }

    /// A record in this format, or as text if the format is not one of records.
    fn write(self, record: &Record) -> Result<String, InputError> {
        match self {
            Format::Sgf => record.to_sgf(),
            Format::Ogn => record.to_ogn(),
            Format::Text | Format::Jsonl => Ok(record.to_text()),
        }
    }
}

/// What an export held.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Totals {
    /// Where it was saved, unless it went to a writer.
    pub out: Option<String>,
    /// The games.
    pub games: u64,
    /// Their moves.
    pub moves: u64,
    /// The games that a failure decided.
    pub forfeits: u64,
    /// Whether the run recorded what each move's search spent and found.
    pub figures: bool,
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Wrote {} with {}", counted(self.games, "game"), counted(self.moves, "move"))?;
        if self.forfeits > 0 {
            write!(f, " ({})", counted(self.forfeits, "forfeit"))?;
        }
        self.out.iter().try_for_each(|out| write!(f, " to {out}"))
    }
}

/// The chosen games of a run, and the format to give them.
pub struct Export<'a> {
    run: StoredRun,
    control: &'a Control,
    format: Format,
    /// By the run's games. One that is left out has none.
    rules: Vec<Option<Loaded<Ruleset>>>,
}

/// A row of `games.csv`, with what is needed to replay it.
struct Row<'a> {
    design: &'a Design,
    rules: &'a Loaded<Ruleset>,
    game: Finished,
    /// Where the moves start from. It is empty for the game's own start.
    position: &'a str,
    moves: Vec<&'a str>,
    figures: &'a str,
}

const NOT_LEGAL: RowError = RowError::fault("has a move that is not legal");

impl<'a> Export<'a> {
    /// Takes all the games of the run in `folder`, which need not be finished, or those of the game
    /// that `only` names. A bare name such as `hex` takes all its variants.
    pub fn new(
        arena: &Arena,
        folder: &Path,
        format: Format,
        only: Option<&str>,
        control: &'a Control,
    ) -> Result<Export<'a>, InputError> {
        let (run, registry) = (StoredRun::open(folder)?, arena.registry());
        let games = &run.design().games;
        let resolved = only.and_then(|spec| registry.game(spec, None).ok());
        let is_chosen = |game: &GameDesign| {
            let bare = game.spec.split(':').next().unwrap_or_default();
            only.is_none_or(|name| [bare, &game.label.name, &game.label.family].contains(&name))
                || resolved.as_ref().is_some_and(|rules| rules.spec.full == game.spec)
        };
        let load = |game| is_chosen(game).then(|| registry.game(&game.spec, None)).transpose();
        let rules: Vec<_> = games.iter().map(load).collect::<Result<_, _>>()?;
        if let Some(name) = only.filter(|_| rules.iter().all(Option::is_none)) {
            let names = games.iter().map(|game| game.label.name.as_str());
            return Err(InputError::unknown("game", name, names).at("--game"));
        }
        for rules in rules.iter().flatten() {
            let empty = Record { game: rules.spec.full.clone(), ..Record::default() };
            let advice = |error| format!("{error}, or choose among the run's games with --game");
            format.write(&empty).map_err(|error| InputError::new(advice(error)))?;
        }
        Ok(Export { run, control, format, rules })
    }

    /// Hands `take` each game's id and text, in the order of `games.csv`.
    fn each(&self, mut take: impl FnMut(u64, &[u8]) -> Result<()>) -> Result<Totals> {
        let mut totals = Totals { figures: self.run.design().figures, ..Totals::default() };
        let mut text = Vec::new();
        self.run.visit(self.control, &mut |game, Course { position, moves, figures }| {
            self.control.check()?;
            let Some(rules) = &self.rules[game.fixture.game] else { return Ok(()) };
            let moves = moves.split_ascii_whitespace().collect();
            let row = Row { design: self.run.design(), rules, game, position, moves, figures };
            text.clear();
            match self.format {
                Format::Jsonl => training::write(&row, &mut text)?,
                format => text.extend(format.write(&row.record()?).map_err(Error::from)?.bytes()),
            }
            totals.games += 1;
            totals.moves += row.moves.len() as u64;
            totals.forfeits += u64::from(row.is_forfeit());
            Ok(take(game.fixture.id(), &text)?)
        })?;
        self.control
            .warn((totals.games == 0).then_some("the run has not finished any such game yet"));
        Ok(totals)
    }
}

impl Row<'_> {
    /// Whether the result came from a fault, and so says nothing of the position.
    fn is_forfeit(&self) -> bool {
        self.game.ending.is_forfeit()
    }

    fn origin(&self) -> Result<Box<dyn State>, RowError> {
        origin(&self.rules.item, self.position).or(Err(RowError::fault("has a damaged `position`")))
    }

    fn record(&self) -> Result<Record, RowError> {
        let mut state = self.origin()?;
        self.moves.iter().try_for_each(|text| state.play_text(text)).or(Err(NOT_LEGAL))?;
        Ok(Record {
            game: self.rules.spec.full.clone(),
            position: (!self.position.is_empty()).then(|| self.position.to_owned()),
            moves: self.moves.iter().map(|&text| text.to_owned()).collect(),
            players: Some(self.game.fixture.seats.map(|at| self.design.agents[at].name.clone())),
            result: Some(self.game.outcome),
            ending: Some(self.game.ending.name().to_owned()),
        })
    }
}
