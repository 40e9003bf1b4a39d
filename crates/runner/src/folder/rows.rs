//! The rows of `games.csv`. A row counts once its newline is written.

use std::borrow::Borrow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Take, Write};
use std::path::Path;

use anyhow::{Result, bail};
use csv::ByteRecord;

use super::names::escape;
use crate::experiment::Design;
use crate::rules::{InputError, Outcome, Seat};
use crate::tournament::{Cost, Ending, Finished, Fixture, Schedule};

#[rustfmt::skip]
const COLUMNS: [&str; 15] = [
    "id", "game", "pair", "opening", "first", "second", "result", "ending", "moves",
    "first_moves", "first_nodes", "first_seconds", "second_moves", "second_nodes", "second_seconds",
];
const RESULTS: [(Outcome, &str); 3] = [
    (Outcome::Win(Seat::First), "1-0"),
    (Outcome::Win(Seat::Second), "0-1"),
    (Outcome::Draw, "1/2-1/2"),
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
    let result = RESULTS.iter().find(|known| known.0 == *outcome).map(|known| known.1);
    let costs = costs.map(|cost| (cost.moves, cost.nodes, cost.nanoseconds as f64 / 1e9));
    let row = (place, first, second, result, ending.name(), moves, costs);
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
    /// Whether any row had its id from the earlier schedule.
    pub renumbered: bool,
}

/// Reads the whole rows as games of `schedule`. Rows may be numbered by an `earlier` schedule,
/// which this one extends.
pub(super) fn read(
    file: &File,
    schedule: &Schedule,
    earlier: Option<&Schedule>,
    visit: &mut Visitor,
) -> Result<Reading> {
    let (mut rows, whole) = whole_rows(file, &columns(schedule.design()))?;
    let (mut reading, mut row) = (Reading { whole, renumbered: false }, ByteRecord::new());
    while rows.read_byte_record(&mut row)? {
        let parsed = parse(&row, schedule).or_else(|fault| {
            let earlier = earlier.ok_or(fault)?;
            let (game, texts) = parse(&row, earlier)?;
            reading.renumbered = true;
            Ok((
                Finished { fixture: schedule.adopt(game.fixture, earlier).ok_or(fault)?, ..game },
                texts,
            ))
        });
        match parsed
            .map_err(RowError::Fault)
            .and_then(|(game, [moves, figures])| visit(game, moves, figures))
        {
            Ok(()) => {}
            Err(RowError::Failure(error)) => return Err(error),
            Err(RowError::Fault(fault)) => {
                let line = row.position().map_or(0, csv::Position::line);
                bail!(InputError::new(format!(
                    "line {line} {fault}; delete that line, and the run can resume"
                )));
            }
        }
    }
    Ok(reading)
}

fn parse<'a>(
    row: &'a ByteRecord,
    schedule: &Schedule,
) -> Result<(Finished, [&'a str; 2]), &'static str> {
    if row.len() != COLUMNS.len() + usize::from(schedule.design().figures) {
        return Err("has the wrong number of cells");
    }
    let [id, game, pair, opening, first, second, result, ending, moves, costs @ ..]: [_; 15] =
        std::array::from_fn(|column| &row[column]);
    let whole = |cell| str::from_utf8(cell).ok()?.parse::<u64>().ok();
    let agrees = |fixture: &Fixture| {
        let names = names(schedule.design(), fixture).map(escape);
        [pair, opening].map(whole) == [Some(fixture.pair()), Some(fixture.opening)]
            && names.iter().map(|name| name.as_bytes()).eq([game, first, second])
    };
    let fixture = whole(id).and_then(|id| schedule.find(id)).filter(agrees);
    let outcome = RESULTS.iter().find(|known| known.1.as_bytes() == result).map(|known| known.0);
    let ending = Ending::ALL.into_iter().find(|known| known.name().as_bytes() == ending);
    let cost = |at: usize| {
        let seconds =
            str::from_utf8(costs[at + 2]).ok()?.parse::<f64>().ok().filter(|s| *s >= 0.0)?;
        let nanoseconds = (seconds * 1e9).round() as u64;
        Some(Cost { moves: whole(costs[at])?, nodes: whole(costs[at + 1])?, nanoseconds })
    };
    let game = Finished {
        fixture: fixture.ok_or("is not a game of this experiment")?,
        outcome: outcome.ok_or("has a result other than 1-0, 0-1 and 1/2-1/2")?,
        ending: ending.ok_or("has an unknown ending")?,
        costs: cost(0).zip(cost(3)).ok_or("has a cost that is not a number")?.into(),
    };
    let moves = str::from_utf8(moves).map_err(|_| "has moves that are not text")?;
    let figures = str::from_utf8(row.get(COLUMNS.len()).unwrap_or_default());
    Ok((game, [moves, figures.map_err(|_| "has figures that are not text")?]))
}

/// Opens or creates a log, and leaves what it holds.
pub(super) fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// The rows of a log between its header and its last newline, and its length up to there.
pub(super) fn whole_rows<'a>(
    mut file: &'a File,
    columns: &[impl Borrow<str> + AsRef<[u8]>],
) -> Result<(csv::Reader<Take<&'a File>>, u64)> {
    let whole = whole_lines(file)?;
    file.rewind()?;
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).buffer_capacity(1 << 16);
    let (mut rows, mut header) = (builder.from_reader(file.take(whole)), ByteRecord::new());
    if rows.read_byte_record(&mut header)? && header != *columns {
        bail!(InputError::new(format!("line 1: the columns must be {}", columns.join(","))));
    }
    Ok((rows, whole))
}

fn whole_lines(mut file: &File) -> io::Result<u64> {
    let mut buffer = [0; 4096];
    let mut end = file.metadata()?.len();
    while end > 0 {
        let start = end.saturating_sub(buffer.len() as u64);
        let block = &mut buffer[..(end - start) as usize];
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(block)?;
        if let Some(newline) = block.iter().rposition(|&byte| byte == b'\n') {
            return Ok(start + newline as u64 + 1);
        }
        end = start;
    }
    Ok(0)
}
