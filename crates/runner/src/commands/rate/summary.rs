//! What `rate` prints.

use std::fmt;

use serde::Serialize;

use crate::board::wording::grouped;
use crate::rating::{Estimate, Pairing, Rating, Table};
use crate::tournament::{Standings, estimate};

/// With more pairings than this, each agent is shown against one opponent.
const MOST_PAIRINGS: usize = 28;

#[derive(Serialize)]
pub(super) struct Summary<'a> {
    ratings: Vec<InGame<'a, &'a Rating>>,
    pairings: Vec<InGame<'a, &'a Pairing>>,
    warnings: Vec<String>,
    /// Null if it is not finite, or if there are several games and so no one answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    first_move: Option<Option<f64>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    first_moves: Vec<InGame<'a, Estimate>>,
    #[serde(skip)]
    tables: &'a [(String, Table)],
}

#[derive(Serialize)]
struct InGame<'a, T> {
    game: Option<&'a str>,
    #[serde(flatten)]
    line: T,
}

impl<'a> Summary<'a> {
    pub fn new(tables: &'a [(String, Table)], warnings: Vec<String>) -> Summary<'a> {
        let (mut ratings, mut pairings, mut first_moves) = (Vec::new(), Vec::new(), Vec::new());
        for (game, table) in tables {
            let game = Some(game.as_str()).filter(|game| !game.is_empty());
            ratings.extend(table.ratings.iter().map(|line| InGame { game, line }));
            pairings.extend(table.pairings.iter().map(|line| InGame { game, line }));
            first_moves.extend(table.first_move.map(|line| InGame { game, line }));
        }
        let first_move = first_moves.first().map(|one| one.line.elo.filter(|_| tables.len() == 1));
        Summary { ratings, pairings, warnings, first_move, first_moves, tables }
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut blocks = Vec::new();
        for (game, table) in self.tables {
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
                standings.add(&title, Table { ratings, pairings, first_move: None, warnings });
                blocks.push(standings.to_string().trim_end().to_owned());
            }
            blocks.extend(leads(table));
            blocks.extend(table.first_move.map(|advantage| match in_words(advantage) {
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
            let &Pairing { games, elo, low, high, los, .. } = pairing;
            let [lead, interval] = in_words(Estimate { elo, low, high });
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
    (rows.len() > 1).then(|| format!("{}\n  {key}{rest}", crate::board::wording::table(2, rows)))
}

fn in_words(Estimate { elo, low, high }: Estimate) -> [String; 2] {
    estimate(elo, low, high)
}
