//! The ratings of a run's games together, and their tables for the terminal.

use std::fmt;

use serde::Serialize;

use crate::output::{self, grouped};
use crate::rating::{Pairing, Rating, Table};

#[derive(Default, Serialize)]
pub(crate) struct Standings {
    /// Game by game, best first.
    pub ratings: Vec<InGame<Rating>>,
    pub pairings: Vec<InGame<Pairing>>,
    pub warnings: Vec<String>,
}

/// A line of one game's table.
#[derive(Serialize)]
pub(crate) struct InGame<T> {
    pub game: String,
    #[serde(flatten)]
    pub line: T,
}

impl Standings {
    pub fn add(&mut self, game: &str, table: Table) {
        fn in_game<T>(game: &str, lines: Vec<T>) -> impl Iterator<Item = InGame<T>> {
            lines.into_iter().map(|line| InGame { game: game.to_owned(), line })
        }
        self.ratings.extend(in_game(game, table.ratings));
        self.pairings.extend(in_game(game, table.pairings));
        self.warnings.extend(table.warnings.iter().map(|warning| format!("{game}: {warning}")));
    }
}

/// Each game's table, with a blank line after it.
impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = ["agent", "Elo", "95% interval", "score", "games", "wins", "draws", "losses"];
        for ratings in self.ratings.chunk_by(|a, b| a.game == b.game) {
            let game = &ratings[0].game;
            let mut rows = vec![header.map(String::from)];
            rows.extend(ratings.iter().map(|rating| row(&rating.line)));
            writeln!(f, "{game}\n{}", output::table(1, rows))?;
            // With two agents the question is their difference, which is twice either rating.
            let head_to_head = self.pairings.iter().find(|pairing| pairing.game == *game);
            if let (2, Some(InGame { line, .. })) = (ratings.len(), head_to_head) {
                let [lead, interval] = estimate(line.elo, line.low, line.high);
                write!(f, "  {} minus {}: {lead} Elo", line.agent, line.opponent)?;
                if line.elo.is_some() { writeln!(f, " ({interval})") } else { writeln!(f) }?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

fn row(rating: &Rating) -> [String; 8] {
    let &Rating { elo, low, high, games, wins, draws, losses, .. } = rating;
    let [elo, interval] = estimate(elo, low, high);
    let score = match games {
        0 => "-".to_owned(),
        _ => format!("{:.1}%", 50.0 * (2 * wins + draws) as f64 / games as f64),
    };
    let [games, wins, draws, losses] = [games, wins, draws, losses].map(grouped);
    [rating.agent.clone(), elo, interval, score, games, wins, draws, losses]
}

/// A value and its interval in words. Where the games give only a bound, that stands for the value.
fn estimate(elo: Option<f64>, low: Option<f64>, high: Option<f64>) -> [String; 2] {
    let whole = |elo: f64| match elo.round() as i64 {
        0 => "0".to_owned(),
        elo => format!("{elo:+}"),
    };
    let (value, interval) = match (elo.map(whole), low.map(whole), high.map(whole)) {
        (Some(elo), ..) if low == high => (elo, "sets the scale".to_owned()),
        (Some(elo), Some(low), Some(high)) => (elo, format!("{low} to {high}")),
        (_, Some(low), _) => (format!("> {low}"), "bound only".to_owned()),
        (_, _, Some(high)) => (format!("< {high}"), "bound only".to_owned()),
        _ => ("?".to_owned(), "unknown".to_owned()),
    };
    [value, interval]
}
