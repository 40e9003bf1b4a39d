//! Reading results from files that anyone may have written: CSV, PGN, or a run's folder.

mod columns;
mod csv;
mod games;
mod pgn;
mod pgn_pairs;
mod repeats;
mod values;

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use games::Games;

use crate::board::text::{Lines, unreadable};
use crate::folder::{GAMES, MANIFEST};
use crate::rating::Results;
use crate::rules::InputError;

const LARGEST_FILE: u64 = 8 << 30;

/// What some files hold.
pub(crate) struct Import {
    /// The results in each game, such as Hex 7x7. Rows that name none share the empty name.
    pub results: Vec<(String, Results)>,
    pub warnings: Vec<String>,
}

/// Reads every file. A folder stands for its `games.csv`.
pub(crate) fn read(paths: &[PathBuf]) -> Result<Import, InputError> {
    let mut games = Games::default();
    let mut seen = HashSet::new();
    for path in paths {
        let path = if path.is_dir() { path.join(GAMES) } else { path.clone() };
        if path.canonicalize().is_ok_and(|real| !seen.insert(real)) {
            games.warnings.push(format!("{} is given again, and counts once", path.display()));
        } else {
            read_file(&path, &mut games).map_err(|error| error.at(path.display()))?;
        }
    }
    games.finish()
}

/// Pushes without doubling, so that reading as far as the limit on rows takes little spare room.
fn push_sparingly<T>(items: &mut Vec<T>, item: T) {
    if items.len() == items.capacity() {
        items.reserve_exact(items.len() / 8 + 16);
    }
    items.push(item);
}

fn read_file(path: &Path, games: &mut Games) -> Result<(), InputError> {
    let file = File::open(path).map_err(unreadable)?;
    // With figures, a run's games can take any room.
    if !path.with_file_name(MANIFEST).exists()
        && file.metadata().is_ok_and(|found| found.len() > LARGEST_FILE)
    {
        let cause = format!("it is larger than the limit of {} GiB", LARGEST_FILE >> 30);
        return Err(InputError::new(cause));
    }
    let (mut lines, name) = (Lines::new(file), path.display().to_string());
    let named_pgn = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pgn"));
    match if named_pgn { None } else { csv::header(&mut lines)? } {
        Some(layout) => csv::read(layout, &mut lines, &name, games),
        None => pgn::read(&mut lines, &name, games),
    }
}
