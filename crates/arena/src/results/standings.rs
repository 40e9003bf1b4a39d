//! The ratings of a run's games together, and their tables for the terminal.

use std::collections::HashMap;
use std::fmt;
use std::time::Duration;

use serde::Serialize;

use super::{Cost, Verdict};
use crate::design::Design;
use crate::rating::{Estimate, Lead, Pairing, Rating, Table};
use torneio_board::wording::{grouped, signed, table};

/// The ratings in each game of a run.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Standings {
    /// Game by game, best first: the rows of `elo.csv`.
    pub ratings: Vec<InGame<Rating>>,
    /// Every two agents that met, from both sides: the rows of `pairings.csv`.
    pub pairings: Vec<InGame<Pairing>>,
    /// What a reader must know before trusting the numbers.
    pub warnings: Vec<String>,
    /// Where the sequential test stands, if the run has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Verdict>,
    /// By the game's name.
    #[serde(skip)]
    pub(crate) leads: HashMap<String, Lead>,
}

/// A line of one game's table.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct InGame<T> {
    /// The game's name.
    pub game: String,
    /// The rating or the pairing.
    #[serde(flatten)]
    pub line: T,
    /// What the agent spent. Only a run's ratings have it.
    #[serde(flatten)]
    pub cost: Option<MeanCost>,
}

/// What an agent spent in one game.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct MeanCost {
    /// The mean time for a move, if it made any.
    pub seconds_per_move: Option<f64>,
    /// The mean nodes or simulations, likewise.
    pub nodes_per_move: Option<f64>,
    /// The games lost on time, by an illegal move or by a crash.
    pub forfeits: u64,
}

impl MeanCost {
    pub(super) fn new(cost: Cost, forfeits: u64) -> MeanCost {
        let mean = |total: u64| (cost.moves > 0).then(|| total as f64 / cost.moves as f64);
        MeanCost {
            seconds_per_move: mean(cost.nanoseconds).map(|nanoseconds| nanoseconds.round() / 1e9),
            nodes_per_move: mean(cost.nodes).map(|nodes| (nodes * 10.0).round() / 10.0),
            forfeits,
        }
    }

    fn cells(self) -> [String; 3] {
        let time = self.seconds_per_move.and_then(|s| Duration::try_from_secs_f64(s).ok());
        let nodes = self.nodes_per_move.map(|nodes| grouped(nodes.round() as u64));
        let [time, nodes] = [time.map(|time| format!("{time:.1?}")), nodes]
            .map(|cell| cell.unwrap_or("-".to_owned()));
        [time, nodes, grouped(self.forfeits)]
    }
}

impl Standings {
    pub(crate) fn add(&mut self, game: &str, table: Table) {
        fn in_game<T>(game: &str, lines: Vec<T>) -> impl Iterator<Item = InGame<T>> {
            lines.into_iter().map(|line| InGame { game: game.to_owned(), line, cost: None })
        }
        self.ratings.extend(in_game(game, table.ratings));
        self.pairings.extend(in_game(game, table.pairings));
        self.warnings.extend(table.warnings.iter().map(|warning| format!("{game}: {warning}")));
        self.leads.extend(table.lead.map(|lead| (game.to_owned(), lead)));
    }

    /// The warnings that concern one game, without its name.
    pub(crate) fn warnings_of(&self, game: &str) -> impl Iterator<Item = &str> {
        self.warnings.iter().filter_map(move |line| line.strip_prefix(game)?.strip_prefix(": "))
    }

    /// The warnings that concern none of a design's games in particular.
    pub(crate) fn general_warnings(&self, design: &Design) -> impl Iterator<Item = &String> {
        let names_game = |line: &str| {
            line.match_indices(": ").any(|(end, _)| design.game(&line[..end]).is_some())
        };
        self.warnings.iter().filter(move |line| !names_game(line))
    }
}

/// Each game's table, with a blank line after it.
impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = ["agent", "Elo", "95% interval", "score", "games", "wins", "draws", "losses"];
        for ratings in self.ratings.chunk_by(|a, b| a.game == b.game) {
            let game = &ratings[0].game;
            let mut rows = vec![header.map(String::from).to_vec()];
            rows[0].extend(
                ratings[0]
                    .cost
                    .iter()
                    .flat_map(|_| ["time/move", "nodes/move", "forfeits"])
                    .map(String::from),
            );
            let (ranked, unranked): (Vec<_>, Vec<_>) =
                ratings.iter().partition(|it| it.line.ranked);
            for rating in ranked.iter().chain(&unranked) {
                let cost = rating.cost.into_iter().flat_map(MeanCost::cells);
                rows.push(row(&rating.line).into_iter().chain(cost).collect());
            }
            writeln!(f, "{game}")?;
            for (index, line) in table(1, rows).lines().enumerate() {
                if index == 1 + ranked.len() {
                    writeln!(f, "  Not ranked, as the games do not say where they stand:")?;
                }
                writeln!(f, "{line}")?;
            }
            // With two agents the question is their difference, which is twice either rating.
            let head_to_head = self.pairings.iter().find(|pairing| pairing.game == *game);
            if let (2, Some(InGame { line, .. })) = (ratings.len(), head_to_head) {
                let [lead, interval] = estimate(line.estimate());
                write!(f, "  {} minus {}: {lead} Elo", line.agent, line.opponent)?;
                if line.elo.is_some() { writeln!(f, " ({interval})") } else { writeln!(f) }?;
            }
            writeln!(f)?;
        }
        self.sprt.iter().try_for_each(|verdict| writeln!(f, "{verdict}"))
    }
}

fn row(rating: &Rating) -> [String; 8] {
    let &Rating { low, high, games, wins, draws, losses, .. } = rating;
    let [elo, interval] = match (rating.ranked, low, high) {
        (false, Some(low), _) => ["?".to_owned(), format!("{} or more", whole(low))],
        (false, _, Some(high)) => ["?".to_owned(), format!("{} or less", whole(high))],
        _ => estimate(rating.estimate()),
    };
    let score = match games {
        0 => "-".to_owned(),
        _ => format!("{:.1}%", 50.0 * (2 * wins + draws) as f64 / games as f64),
    };
    let [games, wins, draws, losses] = [games, wins, draws, losses].map(grouped);
    [rating.agent.clone(), elo, interval, score, games, wins, draws, losses]
}

fn whole(elo: f64) -> String {
    signed(elo.round() as i32)
}

/// A value and its interval in words. Where the games give only a bound, that stands for the value.
pub(crate) fn estimate(Estimate { elo, low, high }: Estimate) -> [String; 2] {
    let (value, interval) = match (elo.map(whole), low.map(whole), high.map(whole)) {
        (Some(elo), ..) if low == high => (elo, "sets the scale".to_owned()),
        (Some(elo), Some(low), Some(high)) => (elo, format!("{low} to {high}")),
        (_, Some(low), _) => (format!("> {low}"), "bound only".to_owned()),
        (_, _, Some(high)) => (format!("< {high}"), "bound only".to_owned()),
        _ => ("?".to_owned(), "unknown".to_owned()),
    };
    [value, interval]
}
