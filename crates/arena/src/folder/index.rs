//! Where each game lies in `games.csv`, with enough of it to search by. The moves stay on the disk.

use std::collections::HashMap;
use std::ops::Range;

use torneio_board::wording::counted;
use torneio_rules::Outcome;

use super::rows::{self, RowError};
use super::{GAMES, StoredRun};
use crate::Result;
use crate::memory::Need;
use crate::results::{Course, Ending, Finished, Played};

/// Reading one row on its own takes about as long as passing over this many.
const ROWS_A_SEEK: usize = 50;

/// One game. The limits of a schedule and of a line keep its numbers small.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    offset: u64,
    bytes: u32,
    /// Its place in the schedule.
    pub place: u32,
    /// Part of the [hash](Course::hash) of its moves.
    pub hash: u32,
    pub moves: u32,
    pub game: u16,
    pub seats: [u16; 2],
    pub outcome: Outcome,
    pub ending: Ending,
}

pub(crate) struct Index {
    /// The sound rows, in the order of the file.
    pub entries: Vec<Entry>,
    /// By place in the schedule.
    is_entered: Vec<bool>,
    /// The offset and the number of lines up to which the file has been read.
    end: u64,
    lines: u64,
    /// Offsets hold only while the file is as we wrote it.
    is_resaved: bool,
    /// The number of damaged rows, and the line of the first.
    damage: Option<(u64, u64)>,
    warning: Option<String>,
}

impl Index {
    /// An index of no games yet.
    pub fn new(run: &StoredRun) -> Index {
        let (entries, end, lines, is_resaved, damage, warning) = Default::default();
        let is_entered = vec![false; run.schedule.places() as usize];
        Index { entries, is_entered, end, lines, is_resaved, damage, warning }
    }

    /// The memory for the games that a folder has now.
    pub fn need(run: &StoredRun) -> Need {
        const EACH: u64 = size_of::<Entry>() as u64;
        Need { used: EACH, mapped: 2 * EACH } * run.most_games()
    }

    /// Enters the rows that have been added since the last call, and shows each to `visit`.
    pub fn extend(
        &mut self,
        run: &StoredRun,
        mut visit: impl FnMut(&Finished, Course) -> Result<()>,
    ) -> Result<()> {
        let mut enter = |game: Finished, course: Course, span: Range<u64>| {
            if std::mem::replace(&mut self.is_entered[game.fixture.index as usize], true) {
                return Err(RowError::REPEAT);
            }
            self.entries.push(Entry {
                offset: span.start,
                bytes: (span.end - span.start) as u32,
                place: game.fixture.index as u32,
                hash: course.hash() as u32,
                moves: course.length() as u32,
                game: game.fixture.game as u16,
                seats: game.fixture.seats.map(|agent| agent as u16),
                outcome: game.outcome,
                ending: game.ending,
            });
            Ok(visit(&game, course)?)
        };
        let mut damaged = |line, _| {
            self.damage.get_or_insert((0, self.lines + line)).0 += 1;
            Ok(())
        };
        let part = (&*run.games_file(), self.end..u64::MAX);
        let reading = rows::read_with(part, &run.schedule, &mut enter, &mut damaged)?;
        (self.end, self.lines) = (reading.whole, self.lines + reading.lines);
        (self.is_resaved, self.warning) = (reading.is_stale, reading.warning);
        Ok(())
    }

    /// Whether the file has at most grown since it was read, so that [`Index::extend`] can go on.
    pub fn can_extend(&self, run: &StoredRun) -> bool {
        let is_in_place = |last: &Entry| matches!(seek(run, last), Ok(Some(_)));
        !self.is_resaved && self.entries.last().map_or(self.damage.is_none(), is_in_place)
    }

    /// A sentence for whatever was left out.
    pub fn faults(&self) -> Vec<String> {
        let damage = self.damage.map(|(count, line)| {
            let rows = counted(count, "row");
            format!("the report leaves out {rows} of {GAMES} that it cannot read, from line {line}")
        });
        damage.into_iter().chain(self.warning.clone()).collect()
    }

    /// The games of these entries, in the same order, as far as the file still has them.
    pub fn fetch(&self, run: &StoredRun, wanted: &[&Entry]) -> Result<Vec<Played>> {
        if !self.is_resaved && wanted.len() * ROWS_A_SEEK < self.entries.len() {
            let found = wanted.iter().map(|entry| seek(run, entry));
            return found.filter_map(Result::transpose).collect();
        }
        let mut found: HashMap<u64, Option<Played>> =
            wanted.iter().map(|entry| (entry.place.into(), None)).collect();
        visit_part(run, 0..u64::MAX, |game, course| {
            if let Some(slot @ None) = found.get_mut(&game.fixture.index) {
                *slot = Some(Played::stored(game, course));
            }
        })?;
        Ok(wanted.iter().filter_map(|entry| found.remove(&entry.place.into())?).collect())
    }
}

/// The game of an entry, unless something else now lies at its offset.
fn seek(run: &StoredRun, entry: &Entry) -> Result<Option<Played>> {
    let mut found = None;
    visit_part(run, entry.offset..entry.offset + u64::from(entry.bytes), |game, course| {
        let is_same =
            game.fixture.index == u64::from(entry.place) && course.hash() as u32 == entry.hash;
        found = is_same.then(|| Played::stored(game, course));
    })?;
    Ok(found)
}

fn visit_part(
    run: &StoredRun,
    part: Range<u64>,
    mut visit: impl FnMut(Finished, Course),
) -> Result<()> {
    let mut visit = |game, course: Course, _| {
        visit(game, course);
        Ok(())
    };
    rows::read_with((&run.games_file(), part), &run.schedule, &mut visit, &mut |_, _| Ok(()))?;
    Ok(())
}
