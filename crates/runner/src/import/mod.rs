//! Reading results from files that anyone may have written: CSV, PGN, or a run's folder.

mod cells;
mod columns;
mod games;
mod pgn;
mod pgn_pairs;
mod repeats;
mod sheet;
mod source;
mod values;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use games::Games;
use source::Source;

use crate::rating::Results;
use crate::rules::InputError;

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
        let path = if path.is_dir() { path.join("games.csv") } else { path.clone() };
        if path.canonicalize().is_ok_and(|real| !seen.insert(real)) {
            games.warnings.push(format!("{} is given again, and counts once", path.display()));
        } else {
            read_file(&path, &mut games).map_err(|error| error.at(path.display()))?;
        }
    }
    games.finish()
}

fn read_file(path: &Path, games: &mut Games) -> Result<(), InputError> {
    let mut source = Source::open(path)?;
    let name = path.display().to_string();
    let named_pgn = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pgn"));
    if named_pgn || pgn::begins(source.peek()) {
        pgn::read(&mut source, &name, games)
    } else {
        sheet::read(&mut source, &name, games)
    }
}

fn at_line(line: u64, cause: impl Into<String>) -> InputError {
    InputError::new(cause).at(format_args!("line {line}"))
}
