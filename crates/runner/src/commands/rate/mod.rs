//! `torneio rate`.

mod saving;
mod summary;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, bail};
use summary::Summary;

use super::Context;
use crate::board::text::composed;
use crate::console::output;
use crate::folder::{GAMES, Manifest, SameFiles};
use crate::rating::{self, RatingError, RatingOptions, Results, Table};
use crate::rules::{InputError, excerpt};
use crate::{import, memory};

const EXAMPLES: &str = "\
Examples:
  torneio rate results.csv
  torneio rate monday.pgn tuesday.pgn --anchor baseline=2000 --first-move
  torneio rate runs/quickstart --json";

/// Rate the players in files of results, with 95% intervals
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// CSV with the columns first, second and result; PGN; or a run's folder
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Fix this player's Elo; intervals are then those of the difference from it
    #[arg(long, value_name = "NAME=ELO", value_parser = anchor, allow_hyphen_values = true)]
    anchor: Option<(String, f64)>,
    /// Also fit the advantage of moving first
    #[arg(long)]
    first_move: bool,
    /// Write elo.csv and pairings.csv in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// A name may itself hold `=`, as a spec does.
fn anchor(text: &str) -> Result<(String, f64), &'static str> {
    let parse =
        |(name, elo): (&str, &str)| Some((composed(name.trim()).into(), elo.trim().parse().ok()?));
    text.rsplit_once('=').and_then(parse).ok_or("write a name and its Elo, such as baseline=0")
}

/// Refuses to pool runs in which one name stands for agents that are made of different files.
fn check_same_files(paths: &[PathBuf]) -> Result<()> {
    let folder_of = |path: &PathBuf| match path.ends_with(GAMES) {
        true => path.with_file_name("."),
        false => path.clone(),
    };
    let record = |folder: PathBuf| Some((<Manifest>::read(&folder).ok()??, folder));
    let runs: Vec<_> = paths.iter().map(folder_of).filter_map(record).collect();
    // This spares most ratings a second reading of their games.
    if runs.windows(2).all(|two| two[0].0.history.files == two[1].0.history.files) {
        return Ok(());
    }
    let mut files = SameFiles::default();
    runs.iter().try_for_each(|(manifest, folder)| files.join(folder, manifest, true))
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        check_same_files(&self.files)?;
        let import::Import { results, mut warnings } = import::read(&self.files)?;
        let prepare = |out| saving::prepare(out, context.guard(&self.files));
        let targets = self.out.as_deref().map(prepare).transpose()?;
        let need = memory::to_rate(results.iter().map(|(_, results)| results));
        memory::require("rating these results", need, "rate fewer players or games at once")?;

        let tables = self.fit(results)?;
        for (game, table) in &tables {
            let prefix = if game.is_empty() { String::new() } else { format!("{game}: ") };
            warnings.extend(table.warnings.iter().map(|warning| format!("{prefix}{warning}")));
        }
        output::warn(&warnings);
        if let Some(targets) = targets {
            saving::write(&targets, &tables)?;
        }
        context.print(&Summary::new(&tables, warnings))
    }

    /// Each game's table. The anchor has to play in only one of them.
    fn fit(&self, results: Vec<(String, Results)>) -> Result<Vec<(String, Table)>> {
        let unanchored = RatingOptions {
            anchor: None,
            first_move: self.first_move,
            baselines: vec!["random".to_owned()],
        };
        let options = RatingOptions { anchor: self.anchor.clone(), ..unanchored.clone() };
        let (mut tables, mut misses) = (Vec::new(), Vec::new());
        let games = results.len();
        for (game, results) in results {
            let table = match rating::rate(&results, &options) {
                Err(RatingError::UnknownAnchor { name, players }) => {
                    misses.push(players);
                    if misses.len() == games {
                        let players = BTreeSet::from_iter(misses.concat()).into_iter().collect();
                        let error = RatingError::UnknownAnchor { name: excerpt(&name), players };
                        bail!(InputError::new(error.to_string()));
                    }
                    let mut table = rating::rate(&results, &unanchored)?;
                    let warning = format!("the anchor {name} has no games here, so the mean is 0");
                    table.warnings.insert(0, warning);
                    table
                }
                Err(error @ RatingError::NoConvergence) => bail!(error),
                rated => rated.map_err(|error| InputError::new(error.to_string()))?,
            };
            tables.push((game, table));
        }
        Ok(tables)
    }
}
