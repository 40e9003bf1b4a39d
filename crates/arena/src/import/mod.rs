//! Rating the results in files that anyone may have written: CSV, PGN, OGN, or a run's folder.
//!
//! ```
//! use torneio_arena::{Arena, Control};
//! use torneio_arena::import::Import;
//! use torneio_arena::rating::RatingOptions;
//!
//! # let scratch = tempfile::tempdir()?;
//! let file = scratch.path().join("club.csv");
//! std::fs::write(&file, "White;Black;Result\ndeep;shallow;1-0\nshallow;deep;½-½\n")?;
//! let (arena, control) = (Arena::new(torneio_search::Registry::standard()), Control::silent());
//! let ratings = Import::read(&[file])?.rate(&arena, &RatingOptions::default(), &control)?;
//! let (_game, table) = &ratings.tables[0];
//! assert_eq!(table.ratings[0].agent, "deep");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod columns;
mod csv;
mod games;
mod part;
mod pgn;
mod pgn_pairs;
mod ratings;
mod repeats;
mod values;

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use games::Games;
pub use ratings::{RatingFiles, Ratings};

use crate::folder::{GAMES, MANIFEST, Manifest, SameFiles};
use crate::memory::{self, Need};
use crate::rating::{self, RatingError, RatingOptions, Results, Table};
use crate::results::is_baseline;
use crate::{Arena, Control, Result};
use torneio_board::text::{Lines, unreadable};
use torneio_rules::{InputError, excerpt};

const LARGEST_FILE: u64 = 8 << 30;

/// What some files hold.
pub struct Import {
    /// The results in each game, such as Hex 7x7. Rows that name none share the empty name.
    pub results: Vec<(String, Results)>,
    /// What was left out, or may have been misread.
    pub warnings: Vec<String>,
}

impl Import {
    /// Reads every file. A folder stands for its `games.csv`. Runs in which one name stands for
    /// agents that are made of different files are refused.
    pub fn read(paths: &[PathBuf]) -> Result<Import> {
        let file_of = |path: &PathBuf| if path.is_dir() { path.join(GAMES) } else { path.clone() };
        let files: Vec<PathBuf> = paths.iter().map(file_of).collect();
        let run_of = |file: &PathBuf| {
            let folder = file.parent().filter(|_| file.ends_with(GAMES))?;
            Some((folder.to_owned(), Manifest::read(folder).ok()??))
        };
        SameFiles::check(&Vec::from_iter(files.iter().filter_map(run_of)), true)?;
        let (mut games, mut seen) = (Games::default(), HashSet::new());
        for path in files {
            if path.canonicalize().is_ok_and(|real| !seen.insert(real)) {
                games.warnings.push(format!("{} is given again, and counts once", path.display()));
            } else {
                read_file(&path, &mut games).map_err(|error| error.at(path.display()))?;
            }
        }
        Ok(games.finish()?)
    }

    /// Rates each game's results apart. Each anchor has to play in only one of them.
    pub fn rate(
        self,
        arena: &Arena,
        options: &RatingOptions,
        control: &Control,
    ) -> Result<Ratings> {
        let (mut fit, mut lines) = (Need::default(), Need::default());
        for (_, results) in &self.results {
            fit = fit.max(memory::to_fit(results.games(), results.agents()));
            lines = lines + memory::PAIRING * results.pairings();
        }
        memory::require(
            "rating these results",
            fit + lines,
            "rate fewer players or games at once",
        )?;
        let agents = arena.registry().agents().map(|(name, _)| name.to_owned());
        let baselines = agents.filter(|name| is_baseline(arena.registry(), name)).collect();
        let options = RatingOptions { baselines, ..options.clone() };
        let (tables, mut warnings) = (fit_each(self.results, &options)?, self.warnings);
        for (game, table) in &tables {
            let prefix = if game.is_empty() { String::new() } else { format!("{game}: ") };
            warnings.extend(table.warnings.iter().map(|warning| format!("{prefix}{warning}")));
        }
        control.warn(&warnings);
        Ok(Ratings { tables, warnings })
    }
}

fn fit_each(
    results: Vec<(String, Results)>,
    options: &RatingOptions,
) -> Result<Vec<(String, Table)>> {
    let mut unknown: Vec<_> = options.anchors.iter().map(|(name, _)| name).collect();
    let (mut tables, mut everyone) = (Vec::new(), BTreeSet::new());
    for (game, results) in results {
        let players = if options.anchors.is_empty() { BTreeSet::new() } else { results.players() };
        let plays = |name: &String| players.contains(name.as_str());
        let (anchors, absent): (Vec<_>, Vec<_>) =
            options.anchors.iter().cloned().partition(|(name, _)| plays(name));
        unknown.retain(|name| !plays(name));
        everyone.extend(players.iter().map(|&name| name.to_owned()));
        let effect = if anchors.is_empty() { "the mean is 0" } else { "it fixes nothing" };
        let mut table = match rating::rate(&results, &RatingOptions { anchors, ..options.clone() })
        {
            Err(error @ RatingError::NoConvergence) => return Err(error.into()),
            rated => rated.map_err(|error| InputError::new(error.to_string()))?,
        };
        let warning = |(name, _)| format!("the anchor {name} has no games here, so {effect}");
        table.warnings.splice(..0, absent.into_iter().map(warning));
        tables.push((game, table));
    }
    let Some(name) = unknown.first() else { return Ok(tables) };
    let error =
        RatingError::UnknownAnchor { name: excerpt(name), players: Vec::from_iter(everyone) };
    Err(InputError::new(error.to_string()).into())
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
    let ending = path.extension().unwrap_or_default();
    let has_tags = ["pgn", "ogn"].iter().any(|known| ending.eq_ignore_ascii_case(known));
    match if has_tags { None } else { csv::header(&mut lines)? } {
        Some(layout) => csv::read(layout, &mut lines, &name, games),
        None => pgn::read(&mut lines, &name, games),
    }
}
