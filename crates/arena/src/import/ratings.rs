//! The ratings of imported results: as JSON, for people, and as the tables that a run writes.

use std::path::Path;
use std::{fmt, fs};

use serde::{Serialize, Serializer};
use torneio_rules::InputError;

use crate::Result;
use crate::files::{Guard, Kind, Target};
use crate::folder::tables;

use crate::rating::{Estimate, Pairing, Rating, Table};
use crate::results::{Standings, estimate};
use torneio_board::wording::grouped;

/// With more pairings than this, each agent is shown against one opponent.
const MOST_PAIRINGS: usize = 28;

/// The ratings in each game.
#[derive(Debug)]
#[non_exhaustive]
pub struct Ratings {
    /// Each game's name and table. Results that name no game share the empty name.
    pub tables: Vec<(String, Table)>,
    /// Those of the reading and of every table.
    pub warnings: Vec<String>,
}

/// A folder's `elo.csv` and `pairings.csv`, which have been found writable.
pub struct RatingFiles([Target; 2]);

impl RatingFiles {
    /// Makes the folder, and refuses files in it that must not be replaced.
    pub fn prepare(folder: &Path, guard: Guard) -> Result<RatingFiles, InputError> {
        let unmade =
            |error| InputError::new(format!("cannot make it: {error}")).at(folder.display());
        fs::create_dir_all(folder).map_err(unmade)?;
        let target = |name, kind| guard.target(&folder.join(name), kind);
        Ok(RatingFiles([
            target("elo.csv", Kind::Ratings)?,
            target("pairings.csv", Kind::Pairings)?,
        ]))
    }

    /// Writes both, with the columns that a run gives them.
    pub fn write(&self, ratings: &Ratings) -> Result<()> {
        let (RatingFiles([elo, pairings]), mut standings) = (self, Standings::default());
        ratings.tables.iter().for_each(|(game, table)| standings.add(game, table.clone()));
        elo.write(tables::elo(None, &standings)?)?;
        pairings.write(tables::pairings(&standings)?)
    }
}

#[derive(Serialize)]
struct Json<'a> {
    ratings: Vec<InGame<'a, &'a Rating>>,
    pairings: Vec<InGame<'a, &'a Pairing>>,
    warnings: &'a [String],
    /// Null if it is not finite, or if there are several games and so no one answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    first_move: Option<Option<f64>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    first_moves: Vec<InGame<'a, Estimate>>,
}

#[derive(Serialize)]
struct InGame<'a, T> {
    game: Option<&'a str>,
    #[serde(flatten)]
    line: T,
}

impl Serialize for Ratings {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Ratings { tables, warnings } = self;
        let (mut ratings, mut pairings, mut first_moves) = (Vec::new(), Vec::new(), Vec::new());
        for (game, table) in tables {
            let game = Some(game.as_str()).filter(|game| !game.is_empty());
            ratings.extend(table.ratings.iter().map(|line| InGame { game, line }));
            pairings.extend(table.pairings.iter().map(|line| InGame { game, line }));
            first_moves.extend(table.first_move.map(|line| InGame { game, line }));
        }
        let first_move = first_moves.first().map(|one| one.line.elo.filter(|_| tables.len() == 1));
        Json { ratings, pairings, warnings, first_move, first_moves }.serialize(out)
    }
}

impl fmt::Display for Ratings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut blocks = Vec::new();
        for (game, table) in &self.tables {
            // A table to each pool, so that nobody reads a ranking across them.
            let pools = table.ratings.chunk_by(|a, b| a.pool == b.pool);
            let title = if game.is_empty() { "Ratings" } else { game };
            for pool in pools {
                let title = match pool.len() == table.ratings.len() {
                    true => title.to_owned(),
                    false => format!("{title}, pool {}", pool[0].pool),
                };
                let (ratings, pairings, warnings) = (pool.to_vec(), Vec::new(), Vec::new());
                let mut standings = Standings::default();
                standings.add(
                    &title,
                    Table { lead: None, ratings, pairings, first_move: None, warnings },
                );
                blocks.push(standings.to_string().trim_end().to_owned());
            }
            blocks.extend(leads(table));
            blocks.extend(table.first_move.map(|advantage| match estimate(advantage) {
                [elo, interval] if advantage.elo.is_some() => {
                    format!("  First-move advantage: {elo} Elo ({interval})")
                }
                _ if advantage == Estimate::default() => {
                    "  First-move advantage: unknown".to_owned()
                }
                [elo, remark] => format!("  First-move advantage: {elo} Elo, {remark}"),
            }));
        }
        f.write_str(&blocks.join("\n\n"))
    }
}

/// Agents against those below them that they met, with the likelihood of superiority.
fn leads(table: &Table) -> Option<String> {
    let is_short = table.pairings.len() / 2 <= MOST_PAIRINGS;
    let header = ["agent", "opponent", "lead", "95% interval", "games", "LOS"];
    let mut rows = vec![header.map(String::from)];
    // The pairings are in the order of the ratings, so the agents passed are those above.
    let mut above = std::collections::HashSet::new();
    for pairings in table.pairings.chunk_by(|a, b| a.agent == b.agent) {
        above.insert(&pairings[0].agent);
        let below = pairings.iter().filter(|pairing| !above.contains(&pairing.opponent));
        for pairing in below.take(if is_short { usize::MAX } else { 1 }) {
            let &Pairing { games, los, .. } = pairing;
            let [lead, interval] = estimate(pairing.estimate());
            let los = match los {
                Some(los) if los > 0.999 => "> 99.9%".to_owned(),
                Some(los) => format!("{:.1}%", 100.0 * los),
                None => "-".to_owned(),
            };
            let (agent, opponent) = (pairing.agent.clone(), pairing.opponent.clone());
            rows.push([agent, opponent, lead, interval, grouped(games), los]);
        }
    }
    let rest = if is_short { "" } else { " --json and --out give every pairing." };
    let key = "LOS is the likelihood of superiority: that the agent is the stronger.";
    (rows.len() > 1).then(|| format!("{}\n  {key}{rest}", torneio_board::wording::table(2, rows)))
}
