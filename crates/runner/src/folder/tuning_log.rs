//! `tune.csv`: a row for each pair of a tuning run, in order, with the values that it led to.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::names::escape;
use super::sheet::Sheet;
use super::{Folder, Manifest, forfeits};
use crate::cells::Cells;
use crate::experiment::Design;
use crate::files;
use crate::rules::InputError;

use crate::tournament::{MOST_FAILURES, Played, Schedule};
use crate::tuning::{Score, Spsa, TuningDesign};

const FILE: &str = "tune.csv";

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

/// The number of pairs in a tuning folder.
pub(crate) fn tuned_pairs(folder: &Path) -> Result<u64> {
    let path = folder.join(FILE);
    let count = || {
        let (mut sheet, mut pairs) = (Sheet::open(&path)?, 0);
        while sheet.advance()? {
            pairs += 1;
        }
        Ok(pairs)
    };
    Ok(count().map_err(|error: InputError| error.at(path.display()))?)
}

impl Folder {
    /// Opens `tune.csv` for more pairs, replays those that it has, and drops a cut last line. The
    /// folder's run, if it has one, must be that of `manifest` or a beginning of it.
    pub fn open_tuning<'a>(
        &self,
        manifest: &'a Manifest<TuningDesign>,
        accept_signature: bool,
        schedule: &Schedule,
    ) -> Result<TuningLog<'a>> {
        let open = |stored: Option<&Manifest<TuningDesign>>| {
            let path = self.path.join(FILE);
            TuningLog::open(path.clone(), &manifest.design, stored.is_some_and(|it| it.format == 1))
                .with_context(|| path.display().to_string())
        };
        let log = self.resume(manifest, accept_signature, open)?;
        forfeits::keep(&log.path, schedule, |fixture| fixture.opening <= log.spsa.pairs())?;
        Ok(log)
    }
}

impl<'a> TuningLog<'a> {
    /// Format 1 kept the failures for which a run was stopped. They are dropped, to be played again.
    fn open(path: PathBuf, design: &'a TuningDesign, is_format_1: bool) -> Result<TuningLog<'a>> {
        let (mut sheet, columns, mut spsa) = (Sheet::open(&path)?, columns(design), design.start());
        if sheet.whole > 0 && (sheet.header != columns || !sheet.has_commas()) {
            bail!(InputError::new(format!("its first line must be {}", columns.join(","))));
        }
        // The file's length and the optimiser, after the last pair without a forfeit.
        let mut sound = (sheet.whole, spsa.clone());
        while sheet.advance()? {
            let forfeits = spsa.forfeits();
            let row = sheet.row().filter(|_| spsa.pairs() < design.pairs);
            if row.and_then(|row| replay(&mut spsa, row)).is_none() {
                bail!(InputError::new(format!(
                    "line {} is not the next pair of this run; delete that line and all after \
                     it, and the run can resume",
                    sheet.line
                )));
            }
            if is_format_1 && spsa.forfeits() == forfeits {
                sound = (sheet.whole, spsa.clone());
            }
        }
        // The pair that held the last failure was not logged.
        let was_stopped = is_format_1
            && design.agent.contains("cmd=")
            && spsa.forfeits() - sound.1.forfeits() >= u64::from(MOST_FAILURES) - 2;
        let (whole, spsa) = if was_stopped { sound } else { (sheet.whole, spsa) };
        let mut file = files::continue_log(&path, whole)?;
        if sheet.whole == 0 {
            file.write_all(&line(columns)?)?;
        }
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
            written.with_context(|| format!("cannot write {}", self.path.display()))?;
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

/// Enters a row's score, and fails unless the rest of the row follows from it.
fn replay(spsa: &mut Spsa, row: &Cells) -> Option<()> {
    let cells: Vec<f64> = row.iter().map(|cell| cell.parse().ok()).collect::<Option<_>>()?;
    let &[_, points, forfeits, ..] = &cells[..] else { return None };
    let is_score = [0.0, 0.5, 1.0, 1.5, 2.0].contains(&points) && forfeits <= 2.0;
    (is_score && enter(spsa, Score { points, forfeits: forfeits as u8 }) == cells).then_some(())
}

fn line(cells: impl IntoIterator<Item = String>) -> Result<Vec<u8>> {
    let mut text = csv::Writer::from_writer(Vec::new());
    text.write_record(cells)?;
    Ok(text.into_inner()?)
}
