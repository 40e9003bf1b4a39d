//! A run's games in other formats, one game at a time.

mod destination;
mod training;

use anyhow::Result;
pub(crate) use destination::Destination;
use serde::Serialize;

use crate::board::record::Record;
use crate::console::interrupt;
use crate::experiment::{Design, GameDesign};
use crate::folder::{RowError, StoredRun};
use crate::rules::InputError;
use crate::search::{Loaded, Registry, Ruleset};
use crate::tournament::Finished;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Hex games, as HexGui reads them
    Sgf,
    /// Text records, for any game
    Text,
    /// JSON Lines for training: one object a move
    Jsonl,
}

impl Format {
    fn extension(self) -> &'static str {
        match self {
            Format::Sgf => "sgf",
            Format::Text => "txt",
            Format::Jsonl => "jsonl",
        }
    }
}

/// What an export held.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Totals {
    pub games: u64,
    pub moves: u64,
    pub forfeits: u64,
}

/// The chosen games of a run, and the format to give them.
pub(crate) struct Export<'a> {
    run: &'a StoredRun,
    format: Format,
    /// By the run's games. One that is left out has none.
    rules: Vec<Option<Loaded<Ruleset>>>,
}

/// A row of `games.csv`, with what is needed to replay it.
struct Row<'a> {
    design: &'a Design,
    rules: &'a Loaded<Ruleset>,
    game: Finished,
    moves: Vec<&'a str>,
    figures: &'a str,
}

const NOT_LEGAL: RowError = RowError::Fault("has a move that is not legal");

impl<'a> Export<'a> {
    /// Takes all the run's games, or those that `only` names.
    pub fn new(
        run: &'a StoredRun,
        format: Format,
        only: Option<&str>,
        registry: &Registry,
    ) -> Result<Export<'a>, InputError> {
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
        for rules in rules.iter().flatten().filter(|_| format == Format::Sgf) {
            let empty = Record { game: rules.spec.full.clone(), ..Record::default() };
            let advice = |error| format!("{error}, or choose among the run's games with --game");
            empty.to_sgf().map_err(|error| InputError::new(advice(error)))?;
        }
        Ok(Export { run, format, rules })
    }

    /// Hands `take` each game's id and text, in the order of `games.csv`.
    fn each(&self, mut take: impl FnMut(u64, &[u8]) -> Result<()>) -> Result<Totals> {
        let (mut totals, mut text) = (Totals::default(), Vec::new());
        let mut failure = None;
        let visited = self.run.visit(&mut |game, moves, figures| {
            let Some(rules) = &self.rules[game.fixture.game] else { return Ok(()) };
            let moves = moves.split_ascii_whitespace().collect();
            let row = Row { design: self.run.design(), rules, game, moves, figures };
            text.clear();
            match self.format {
                Format::Jsonl => training::write(&row, &mut text)?,
                Format::Text => text.extend(row.record()?.to_text().bytes()),
                Format::Sgf => {
                    let sgf = row.record()?.to_sgf();
                    text.extend(sgf.map_err(|error| RowError::Failure(error.into()))?.bytes());
                }
            }
            totals.games += 1;
            totals.moves += row.moves.len() as u64;
            totals.forfeits += u64::from(row.is_forfeit());
            let checked = interrupt::check().map_err(anyhow::Error::from);
            failure = checked.and_then(|()| take(game.fixture.id(), &text)).err();
            if failure.is_some() { Err(RowError::Fault("was not written")) } else { Ok(()) }
        });
        // A failure to write is not one of games.csv, and must not be reported under its name.
        failure.map_or(visited, Err).map(|()| totals)
    }
}

impl Row<'_> {
    /// Whether the result came from a fault, and so says nothing of the position.
    fn is_forfeit(&self) -> bool {
        self.game.ending.is_forfeit()
    }

    fn record(&self) -> Result<Record, RowError> {
        let mut state = self.rules.item.start();
        self.moves.iter().try_for_each(|text| state.play_text(text)).or(Err(NOT_LEGAL))?;
        Ok(Record {
            game: self.rules.spec.full.clone(),
            position: None,
            moves: self.moves.iter().map(|&text| text.to_owned()).collect(),
            players: Some(self.game.fixture.seats.map(|at| self.design.agents[at].name.clone())),
            result: Some(self.game.outcome),
            ending: Some(self.game.ending.name().to_owned()),
        })
    }
}
