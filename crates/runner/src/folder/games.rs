//! `games.csv`, which only ever grows by whole rows. A row counts once its newline is written.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use csv::ByteRecord;

use super::names::escape;
use crate::experiment::Plan;
use crate::rules::{InputError, Outcome, Seat};
use crate::tournament::{Fixture, Ledger, Played};

const COLUMNS: [&str; 9] =
    ["id", "game", "pair", "opening", "first", "second", "result", "ending", "moves"];
const OUTCOMES: [Outcome; 3] =
    [Outcome::Win(Seat::First), Outcome::Win(Seat::Second), Outcome::Draw];

/// The open file, to which any thread may append.
pub(crate) struct GameLog {
    path: PathBuf,
    /// Empty after a failed write: that may have left half a row, which nothing must follow.
    file: Mutex<Option<File>>,
}

impl GameLog {
    /// Opens or creates the file, enters its games in `ledger`, and drops a cut last line.
    pub(super) fn open(path: PathBuf, plan: &Plan, ledger: &mut Ledger) -> Result<GameLog> {
        let mut open = || -> Result<File> {
            let mut options = File::options();
            let mut file =
                options.read(true).write(true).create(true).truncate(false).open(&path)?;
            let whole = whole_lines(&mut file)?;
            file.rewind()?;
            read((&file).take(whole), plan, ledger)?;
            file.set_len(whole)?;
            file.seek(SeekFrom::End(0))?;
            if whole == 0 {
                file.write_all((COLUMNS.join(",") + "\n").as_bytes())?;
            }
            Ok(file)
        };
        let file = open().with_context(|| path.display().to_string())?;
        Ok(GameLog { path, file: Mutex::new(Some(file)) })
    }

    /// Writes a row for each game. Only the writing itself keeps other threads waiting.
    pub fn append(&self, plan: &Plan, games: &[Played]) -> Result<()> {
        if games.is_empty() {
            return Ok(());
        }
        let room = games.iter().map(|game| game.moves.len() + 128).sum();
        let mut rows = csv::Writer::from_writer(Vec::with_capacity(room));
        for Played { fixture, outcome, ending, moves } in games {
            let [game, first, second] = names(plan, fixture).map(escape);
            let place = (fixture.id(), game, fixture.pair(), fixture.opening);
            rows.serialize((place, first, second, result(*outcome), ending.name(), moves))?;
        }
        let rows = rows.into_inner()?;

        let failed = || format!("cannot write {}", self.path.display());
        let mut slot = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let mut file = slot.take().with_context(failed)?;
        file.write_all(&rows).with_context(failed)?;
        *slot = Some(file);
        Ok(())
    }
}

fn result(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win(Seat::First) => "1-0",
        Outcome::Win(Seat::Second) => "0-1",
        Outcome::Draw => "1/2-1/2",
    }
}

/// The names of the game, the first seat's agent and the second's.
fn names<'a>(plan: &'a Plan, fixture: &Fixture) -> [&'a str; 3] {
    let [first, second] = fixture.seats.map(|agent| &plan.agents[agent]);
    [&plan.games[fixture.game].name, first, second]
}

/// The length of the file up to its last newline.
fn whole_lines(file: &mut File) -> io::Result<u64> {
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

fn read(rows: impl Read, plan: &Plan, ledger: &mut Ledger) -> Result<()> {
    let mut builder = csv::ReaderBuilder::new();
    let mut rows =
        builder.has_headers(false).flexible(true).buffer_capacity(1 << 16).from_reader(rows);
    let mut row = ByteRecord::new();
    if rows.read_byte_record(&mut row)? && row != COLUMNS[..] {
        bail!(InputError::new(format!("line 1: the columns must be {}", COLUMNS.join(","))));
    }
    while rows.read_byte_record(&mut row)? {
        if let Err(fault) = enter(&row, plan, ledger) {
            let line = row.position().map_or(0, csv::Position::line);
            let cause = format!("line {line} {fault}; delete that line, and the run can resume");
            bail!(InputError::new(cause));
        }
    }
    Ok(())
}

fn enter(row: &ByteRecord, plan: &Plan, ledger: &mut Ledger) -> Result<(), &'static str> {
    if row.len() != COLUMNS.len() {
        return Err("has the wrong number of cells");
    }
    let [id, game, pair, opening, first, second, outcome, _ending, moves] =
        std::array::from_fn(|column| &row[column]);
    let number = |cell| str::from_utf8(cell).ok()?.parse::<u64>().ok();
    let agrees = |fixture: &Fixture| {
        let names = names(plan, fixture).map(escape);
        [pair, opening].map(number) == [Some(fixture.pair()), Some(fixture.opening)]
            && names.iter().map(|name| name.as_bytes()).eq([game, first, second])
    };
    let fixture = number(id).and_then(|id| plan.schedule.find(id)).filter(agrees);
    let fixture = fixture.ok_or("is not a game of this experiment")?;
    let outcome = OUTCOMES.into_iter().find(|&known| result(known).as_bytes() == outcome);
    let outcome = outcome.ok_or("has a result other than 1-0, 0-1 and 1/2-1/2")?;
    if ledger.done()[fixture.index as usize] {
        return Err("repeats an earlier game");
    }
    ledger.add(fixture, outcome, moves);
    Ok(())
}
