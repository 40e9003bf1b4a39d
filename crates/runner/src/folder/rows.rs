//! The rows of `games.csv`, as games of a schedule.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::names::{escape, unescape};
use super::numbering::Numbering;
use super::sheet::{Sheet, real};
use crate::board::record::result;
use crate::experiment::Design;
use crate::rules::{InputError, excerpt};
use crate::tournament::{Cost, Ending, Finished, Fixture, MAX_PAIRS, Schedule};

#[rustfmt::skip]
const COLUMNS: [&str; 15] = [
    "id", "game", "pair", "opening", "first", "second", "result", "ending", "moves",
    "first_moves", "first_nodes", "first_seconds", "second_moves", "second_nodes", "second_seconds",
];

fn columns(design: &Design) -> Vec<&'static str> {
    COLUMNS.into_iter().chain(design.figures.then_some("figures")).collect()
}

pub(super) fn header(design: &Design) -> String {
    columns(design).join(",") + "\n"
}

pub(super) fn write(
    rows: &mut csv::Writer<impl Write>,
    design: &Design,
    game: &Finished,
    moves: &str,
    figures: &str,
) -> csv::Result<()> {
    let Finished { fixture, outcome, ending, costs } = game;
    let [game, first, second] = names(design, fixture).map(escape);
    let place = (fixture.id(), game, fixture.pair(), fixture.opening);
    let costs = costs.map(|cost| (cost.moves, cost.nodes, cost.nanoseconds as f64 / 1e9));
    let row = (place, first, second, result::text(*outcome), ending.name(), moves, costs);
    if design.figures { rows.serialize((row, figures)) } else { rows.serialize(row) }
}

/// The names of the game, the first seat's agent and the second's.
fn names<'a>(design: &'a Design, fixture: &Fixture) -> [&'a str; 3] {
    let [first, second] = fixture.seats.map(|agent| &design.agents[agent].name);
    [&design.games[fixture.game].label.name, first, second]
}

/// What to do with a row. It is given the game, its moves and its figures, and may refuse.
pub(crate) type Visitor<'a> = dyn FnMut(Finished, &str, &str) -> Result<(), RowError> + 'a;

pub(crate) enum RowError {
    /// Finishes the sentence "line N…".
    Fault(&'static str),
    Failure(anyhow::Error),
}

/// What a reading found besides the rows.
pub(super) struct Reading {
    /// The length of the file up to its last newline.
    pub whole: u64,
    /// Whether the file must be written anew before it grows: its rows are numbered for another
    /// order of the agents or games, or another program has saved it.
    pub is_stale: bool,
    /// A column that the user added.
    pub foreign_column: Option<String>,
}

/// Reads the whole rows as games of `schedule`. A missing file has no rows.
pub(super) fn read(path: &Path, schedule: &Schedule, visit: &mut Visitor) -> Result<Reading> {
    let reading = Sheet::open(path).map_err(anyhow::Error::from);
    let reading = reading.and_then(|sheet| read_sheet(sheet, schedule, visit));
    reading.with_context(|| path.display().to_string())
}

fn read_sheet(mut sheet: Sheet, schedule: &Schedule, visit: &mut Visitor) -> Result<Reading> {
    let columns = columns(schedule.design());
    let places: Vec<_> = columns.iter().map(|name| sheet.place(name)).collect::<Result<_, _>>()?;
    let mut numbering = Numbering::new(schedule);
    // The first row whose id is not the schedule's. If later rows belie it, it was damaged.
    let mut renumbered: Option<InputError> = None;
    while sheet.advance()? {
        let refusal = |fault: &str| {
            let advice = match sheet.is_resaved {
                true => "a spreadsheet may have changed its cells, so put the old file back or ",
                false => "",
            };
            let line = sheet.line;
            InputError::new(format!(
                "line {line} {fault}; {advice}delete that line, and the run can resume"
            ))
        };
        let row = sheet.row().ok_or_else(|| refusal("has the wrong number of cells"))?;
        let cells = std::array::from_fn(|at| places.get(at).map_or("", |&place| row.get(place)));
        let (id, fixture) = match identify(cells, schedule) {
            Ok(fixture) => (fixture.id(), fixture),
            Err(fault) => {
                let found = identify_by_names(cells, schedule).ok_or_else(|| refusal(&fault))?;
                renumbered.get_or_insert_with(|| refusal(&fault));
                found
            }
        };
        if !numbering.agrees(id, fixture) {
            bail!(renumbered.unwrap_or_else(|| refusal("has another game's id")));
        }
        let game = parse(cells, fixture).map_err(|fault| refusal(&fault))?;
        let [_, _, _, _, _, _, _, _, moves, .., figures] = cells;
        visit(game, moves, figures).map_err(|error| match error {
            RowError::Fault(fault) => refusal(fault).into(),
            RowError::Failure(error) => error,
        })?;
    }
    let foreign = (0..sheet.header.len()).find(|place| !places.contains(place));
    Ok(Reading {
        whole: sheet.whole,
        is_stale: renumbered.is_some()
            || sheet.is_resaved
            || sheet.whole > 0 && sheet.header != columns,
        foreign_column: foreign.map(|place| sheet.header.swap_remove(place)),
    })
}

type Cells<'a> = [&'a str; COLUMNS.len() + 1];

/// Finishes the sentence "line N…", as do the errors of the functions below.
fn fault(column: &str, cell: &str, why: &str) -> String {
    format!("has `{}` under `{column}`, which is {why}", excerpt(cell))
}

fn whole(column: &str, cell: &str) -> Result<u64, String> {
    cell.parse().map_err(|_| fault(column, cell, "not a whole number in plain digits"))
}

/// The id and the fixture of a row that is numbered for another order of the agents or games. An
/// extension renumbers `games.csv` before it stores the new order, and may be killed in between.
fn identify_by_names(cells: Cells, schedule: &Schedule) -> Option<(u64, Fixture)> {
    let [id, game, pair, opening, first, second, ..] = cells;
    let (id, pair, opening): (u64, u64, u64) =
        (id.parse().ok()?, pair.parse().ok()?, opening.parse().ok()?);
    let fixture = schedule.named(unescape(game), opening, [first, second].map(unescape))?;
    (id.div_ceil(2) == pair && pair % MAX_PAIRS == opening % MAX_PAIRS).then_some((id, fixture))
}

/// The fixture that has a row's id, if the rest of the row agrees.
fn identify(cells: Cells, schedule: &Schedule) -> Result<Fixture, String> {
    let [id, game, pair, opening, first, second, ..] = cells;
    let fixture = schedule.find(whole("id", id)?);
    let fixture = fixture.ok_or_else(|| fault("id", id, "not a game of this experiment"))?;
    let [own_game, own_first, own_second] = names(schedule.design(), &fixture);
    let agreements = [
        ("game", game, unescape(game) == own_game),
        ("pair", pair, whole("pair", pair)? == fixture.pair()),
        ("opening", opening, whole("opening", opening)? == fixture.opening),
        ("first", first, unescape(first) == own_first),
        ("second", second, unescape(second) == own_second),
    ];
    if let Some((column, cell, _)) = agreements.into_iter().find(|agreement| !agreement.2) {
        return Err(fault(column, cell, "not what this experiment has for its id"));
    }
    Ok(fixture)
}

fn parse(cells: Cells, fixture: Fixture) -> Result<Finished, String> {
    let [_, _, _, _, _, _, result, ending, _, costs @ .., _] = cells;
    let outcome = result::read(result);
    let known_ending = Ending::ALL.into_iter().find(|known| known.name() == ending);
    let cost = |at: usize| {
        let (columns, cells) = (&COLUMNS[COLUMNS.len() - costs.len() + at..], &costs[at..]);
        let seconds = real(cells[2]).filter(|seconds| *seconds >= 0.0);
        let seconds = seconds.ok_or_else(|| fault(columns[2], cells[2], "not a time"))?;
        let (moves, nodes) = (whole(columns[0], cells[0])?, whole(columns[1], cells[1])?);
        Ok::<_, String>(Cost { moves, nodes, nanoseconds: (seconds * 1e9).round() as u64 })
    };
    Ok(Finished {
        fixture,
        outcome: outcome.ok_or_else(|| fault("result", result, "not 1-0, 0-1 or 1/2-1/2"))?,
        ending: known_ending.ok_or_else(|| fault("ending", ending, "not an ending"))?,
        costs: [cost(0)?, cost(3)?],
    })
}
