//! The rows of `games.csv`, as games of a schedule.

use std::borrow::Cow;
use std::io::Write;
use std::ops::Range;
use std::path::Path;

use crate::{Error, Result};

use super::GAMES;
use super::numbering::Numbering;
use crate::design::{Design, Fixture, MAX_PAIRS, Schedule};
use crate::results::{Cost, Course, Ending, Finished};
use crate::sheet::{Sheet, escape, real, unescape};
use torneio_board::record::result;
use torneio_rules::{InputError, excerpt};

#[rustfmt::skip]
const COLUMNS: [&str; 15] = [
    "id", "game", "pair", "opening", "first", "second", "result", "ending", "moves",
    "first_moves", "first_nodes", "first_seconds", "second_moves", "second_nodes", "second_seconds",
];

/// The columns that only some runs have, after the others.
const EXTRAS: [&str; 2] = ["figures", "position"];

fn columns(design: &Design) -> Vec<&'static str> {
    let extras = EXTRAS.into_iter().zip([design.figures, design.has_positions()]);
    COLUMNS.into_iter().chain(extras.filter(|extra| extra.1).map(|extra| extra.0)).collect()
}

pub(super) fn header(design: &Design) -> String {
    columns(design).join(",") + "\n"
}

pub(super) fn write(
    rows: &mut csv::Writer<impl Write>,
    design: &Design,
    game: &Finished,
    Course { position, moves, figures }: Course,
) -> csv::Result<()> {
    let Finished { fixture, outcome, ending, costs } = game;
    let [game, first, second] = names(design, fixture).map(escape);
    let place = (fixture.id(), game, fixture.pair(), fixture.opening);
    let costs = costs.map(|cost| (cost.moves, cost.nodes, cost.nanoseconds as f64 / 1e9));
    let row = (place, first, second, result::text(*outcome), ending.name(), moves, costs);
    let position = design.has_positions().then(|| escape(position));
    rows.serialize((row, design.figures.then_some(figures).as_slice(), position.as_slice()))
}

/// The names of the game, the first seat's agent and the second's.
fn names<'a>(design: &'a Design, fixture: &Fixture) -> [&'a str; 3] {
    let [first, second] = fixture.seats.map(|agent| &design.agents[agent].name);
    [&design.games[fixture.game].label.name, first, second]
}

/// What to do with a row. It may refuse.
pub(crate) type Visitor<'a> = dyn FnMut(Finished, Course) -> Result<(), RowError> + 'a;

pub(crate) enum RowError {
    /// The row is damaged. This finishes the sentence "line N…".
    Fault(Cow<'static, str>),
    /// The row is sound, but the work on it failed.
    Failure(Error),
}

impl RowError {
    pub const REPEAT: RowError = RowError::fault("repeats an earlier game");

    pub const fn fault(fault: &'static str) -> RowError {
        RowError::Fault(Cow::Borrowed(fault))
    }
}

impl From<Error> for RowError {
    fn from(error: Error) -> RowError {
        RowError::Failure(error)
    }
}

/// What a reading found besides the rows.
pub(crate) struct Reading {
    /// The length of the file up to its last newline, unless it is stale.
    pub(super) whole: u64,
    /// The whole lines that were read below the header.
    pub(super) lines: u64,
    /// Whether the file must be written anew before it grows: its rows are numbered for another
    /// order of the agents or games, or another program has saved it.
    pub(super) is_stale: bool,
    /// A column that the user added.
    pub(super) foreign_column: Option<String>,
    /// Some spreadsheets leave out the last newline, and that row then looks cut short.
    pub warning: Option<String>,
}

/// Reads the whole rows as games of `schedule`, and refuses a damaged one. A missing file has none.
pub(super) fn read(path: &Path, schedule: &Schedule, visit: &mut Visitor) -> Result<Reading> {
    let visit = &mut |game, course: Course, _| visit(game, course);
    read_with((path, 0..u64::MAX), schedule, visit, &mut |_, refusal| Err(refusal))
}

/// The same for the games of a run's folder.
pub(super) fn visit_rows(
    folder: &Path,
    schedule: &Schedule,
    visit: &mut Visitor,
) -> Result<Reading> {
    read(&folder.join(GAMES), schedule, visit)
}

/// A [`Visitor`] that is also told where the row lies in the file.
pub(super) type Locator<'a> = dyn FnMut(Finished, Course, Range<u64>) -> Result<(), RowError> + 'a;

/// As [`read`], for a [part](Sheet::open_part) of the file. `damaged` is given the line and the refusal
/// of each damaged row, and may let the reading go on without that row.
pub(super) fn read_with(
    (path, part): (&Path, Range<u64>),
    schedule: &Schedule,
    visit: &mut Locator,
    damaged: &mut dyn FnMut(u64, InputError) -> Result<(), InputError>,
) -> Result<Reading> {
    let here = |error: InputError| error.at(path.display());
    let mut sheet = Sheet::open_part(path, part).map_err(here)?;
    let columns = columns(schedule.design());
    let mut places = [None; CELLS];
    for (place, name) in places.iter_mut().zip(COLUMNS.into_iter().chain(EXTRAS)) {
        *place = match columns.contains(&name).then(|| sheet.place(name)) {
            // A run that gains a game with positions has no such column until it is written anew.
            Some(Err(_)) if name == "position" => None,
            found => found.transpose().map_err(here)?,
        };
    }
    let (numbering, has_positions) = (Numbering::new(schedule), places[CELLS - 1].is_some());
    let mut rows = Rows { schedule, has_positions, numbering, renumbered: None };
    while sheet.advance().map_err(here)? {
        let cells = sheet.row().map(|row| places.map(|place| place.map_or("", |at| row.get(at))));
        let mut line = sheet.line();
        let fault = match rows
            .take(cells, &mut line, &mut |game, course| visit(game, course, sheet.span()))
        {
            Ok(()) => continue,
            Err(RowError::Fault(fault)) => fault,
            Err(RowError::Failure(error)) => return Err(error),
        };
        let advice = match sheet.is_resaved {
            true => "a spreadsheet may have changed its cells, so put the old file back or ",
            false => "",
        };
        let cause =
            format!("line {line} {fault}; {advice}delete that line, and the run can resume");
        damaged(line, here(InputError::new(cause)))?;
    }
    let foreign = (0..sheet.header.len()).find(|&place| !places.contains(&Some(place)));
    Ok(Reading {
        whole: sheet.whole,
        lines: sheet.line().saturating_sub(1 + u64::from(sheet.has_cut_line)),
        is_stale: rows.renumbered.is_some()
            || sheet.is_resaved
            || sheet.whole > 0 && sheet.header != columns,
        foreign_column: foreign.map(|place| sheet.header.swap_remove(place)),
        warning: (sheet.has_cut_line && sheet.is_resaved).then(|| {
            format!("{}: its last line has no newline, and so does not count", path.display())
        }),
    })
}

/// Turns the rows of one file into games.
struct Rows<'a> {
    schedule: &'a Schedule,
    /// Whether the file has the column `position`.
    has_positions: bool,
    numbering: Numbering,
    /// The line and the fault of the first row whose id is not the schedule's. The file may just be
    /// numbered for another order, so that row counts as damaged only if a later one belies this.
    renumbered: Option<(u64, String)>,
}

impl Rows<'_> {
    /// Visits the game of a row. If the blame for a fault lies with another `line`, it says which.
    fn take(
        &mut self,
        cells: Option<Cells>,
        line: &mut u64,
        visit: &mut Visitor,
    ) -> Result<(), RowError> {
        let cells = cells.ok_or(RowError::fault("has the wrong number of cells"))?;
        let damaged = |fault: String| RowError::Fault(fault.into());
        let (id, fixture) = match identify(cells, self.schedule) {
            Ok(fixture) => (fixture.id(), fixture),
            Err(fault) => {
                let Some(found) = identify_by_names(cells, self.schedule) else {
                    return Err(damaged(fault));
                };
                self.renumbered.get_or_insert((*line, fault));
                found
            }
        };
        if !self.numbering.agrees(id, fixture) {
            let fault;
            (*line, fault) =
                self.renumbered.take().unwrap_or((*line, "has another game's id".into()));
            return Err(damaged(fault));
        }
        if self.schedule.design().games[fixture.game].openings.set_up && !self.has_positions {
            return Err(RowError::fault("has lost its `position`"));
        }
        let [_, _, _, _, _, _, _, _, moves, .., figures, position] = cells;
        let course = Course { position: unescape(position), moves, figures };
        visit(parse(cells, fixture).map_err(damaged)?, course)
    }
}

const CELLS: usize = COLUMNS.len() + EXTRAS.len();
type Cells<'a> = [&'a str; CELLS];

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
    let [_, _, _, _, _, _, result, ending, _, costs @ .., _, _] = cells;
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
