//! `tune.csv`: a row for each pair of a tuning run, in order, with the values that it led to.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

use torneio_rules::InputError;

use super::design::LOG;
use super::{Score, Spsa, TuningDesign};
use crate::design::{Design, Schedule};
use crate::files;
use crate::folder::{Folder, Manifest, forfeits, tables};
use crate::results::{MOST_FAILURES, Played};
use crate::sheet::{Cells, Sheet, escape, real};

/// The open file, and the optimiser after the pairs that have been entered.
pub(crate) struct TuningLog<'a> {
    path: PathBuf,
    file: File,
    spsa: Spsa<'a>,
    /// The last pairs, if a program failed in each. They are kept out of the file, since they do
    /// not count if the run is stopped for that program to be mended.
    unsaved: VecDeque<Unsaved<'a>>,
}

struct Unsaved<'a> {
    before: Spsa<'a>,
    row: Vec<u8>,
    games: Vec<Played>,
}

impl<'a> TuningLog<'a> {
    /// Opens `tune.csv` for more pairs, replays those that it has, and drops a cut last line. The
    /// folder's run, if it has one, must be that of `manifest` or a beginning of it.
    pub fn open(
        folder: &Folder,
        manifest: &'a Manifest<TuningDesign>,
        accept_signature: bool,
        schedule: &Schedule,
    ) -> Result<TuningLog<'a>> {
        let path = folder.path().join(LOG);
        let (spsa, file) = folder.resume(manifest, accept_signature, |stored| {
            let is_format_1 = stored.is_some_and(|stored| stored.format == 1);
            let read = read(&path, &manifest.design, is_format_1);
            let (spsa, rows) = read.map_err(|error| error.at(path.display()))?;
            let mut text = line(columns(&manifest.design))?;
            for row in rows {
                text.extend(line(row.iter().map(f64::to_string))?);
            }
            if fs::read(&path).ok().as_ref() != Some(&text) {
                files::write(&path, &text)?;
            }
            Ok((spsa, File::options().append(true).open(&path).map_err(Error::writing(&path))?))
        })?;
        forfeits::keep(&path, schedule, |fixture| fixture.opening <= spsa.pairs())?;
        Ok(TuningLog { path, file, spsa, unsaved: VecDeque::new() })
    }

    pub fn spsa(&self) -> &Spsa<'a> {
        &self.spsa
    }

    /// Enters the next pair. A failure may leave half a row, which nothing must follow.
    pub fn append(&mut self, design: &Design, score: Score, games: Vec<Played>) -> Result<()> {
        let (before, has_failure) =
            (self.spsa.clone(), games.iter().any(|it| it.failure().is_some()));
        let row = line(enter(&mut self.spsa, score).iter().map(f64::to_string))?;
        self.unsaved.push_back(Unsaved { before, row, games });
        self.save(design, if has_failure { 2 * MOST_FAILURES as usize } else { 0 })
    }

    /// Writes all but the last `held` of the pairs that have been entered.
    pub fn save(&mut self, design: &Design, held: usize) -> Result<()> {
        for Unsaved { row, games, .. } in
            self.unsaved.drain(..self.unsaved.len().saturating_sub(held))
        {
            forfeits::append(&self.path, design, &games)?;
            let written = self.file.write_all(&row);
            written.map_err(Error::writing(&self.path))?;
        }
        Ok(())
    }

    /// Goes back to the pairs that are in the file.
    pub fn discard_unsaved(&mut self) {
        if let Some(first) = self.unsaved.drain(..).next() {
            self.spsa = first.before;
        }
    }
}

/// Replays a file's pairs, and gives the optimiser after them and their rows. Format 1 kept the
/// failures for which a run was stopped; they are dropped, to be played again.
fn read<'a>(
    path: &Path,
    design: &'a TuningDesign,
    is_format_1: bool,
) -> Result<(Spsa<'a>, Vec<Vec<f64>>), InputError> {
    let (mut sheet, columns, mut spsa) = (Sheet::open(path)?, columns(design), design.start());
    if sheet.whole > 0 && sheet.header != columns {
        return Err(InputError::new(format!("its first line must be {}", columns.join(","))));
    }
    // The optimiser after the last pair without a forfeit.
    let (mut sound, mut rows) = (spsa.clone(), Vec::new());
    while sheet.advance()? {
        let forfeits = spsa.forfeits();
        let row = sheet.row().filter(|_| spsa.pairs() < design.pairs);
        rows.push(row.and_then(|row| replay(&mut spsa, row)).ok_or_else(|| {
            InputError::new(format!(
                "line {} is not the next pair of this run; delete that line and all after it, and \
                 the run can resume",
                sheet.line()
            ))
        })?);
        if is_format_1 && spsa.forfeits() == forfeits {
            sound = spsa.clone();
        }
    }
    // The pair that held the last failure was not logged.
    let was_stopped = is_format_1
        && design.agent.contains("cmd=")
        && spsa.forfeits() - sound.forfeits() >= u64::from(MOST_FAILURES) - 2;
    let spsa = if was_stopped { sound } else { spsa };
    rows.truncate(spsa.pairs() as usize);
    Ok((spsa, rows))
}

fn columns(design: &TuningDesign) -> Vec<String> {
    let of_options = ["", "_plus", "_minus"].into_iter().flat_map(|side| {
        design.options.iter().map(move |option| format!("{}{side}", escape(&option.name)))
    });
    ["pair", "points", "forfeits"].map(String::from).into_iter().chain(of_options).collect()
}

/// Enters the next pair, and gives its row.
fn enter(spsa: &mut Spsa, score: Score) -> Vec<f64> {
    let [plus, minus] = spsa.sides(spsa.pairs() + 1);
    spsa.enter(score);
    let head = vec![spsa.pairs() as f64, score.points, score.forfeits.into()];
    [head, spsa.values(), plus, minus].concat()
}

/// Enters a row's score, and gives its numbers if the rest of them follow from that score.
fn replay(spsa: &mut Spsa, row: &Cells) -> Option<Vec<f64>> {
    let cells: Vec<f64> = row.iter().map(real).collect::<Option<_>>()?;
    let &[_, points, forfeits, ..] = &cells[..] else { return None };
    let is_score = [0.0, 0.5, 1.0, 1.5, 2.0].contains(&points) && forfeits <= 2.0;
    (is_score && enter(spsa, Score { points, forfeits: forfeits as u8 }) == cells).then_some(cells)
}

fn line(cells: impl IntoIterator<Item = String>) -> Result<Vec<u8>> {
    let mut text = csv::Writer::from_writer(Vec::new());
    text.write_record(cells)?;
    tables::written(text)
}
