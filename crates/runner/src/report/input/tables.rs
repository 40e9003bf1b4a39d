//! `elo.csv`, `pairings.csv` and `sprt.csv`.

use super::rows::{Reader, number};
use super::{Manifest, Names};
pub(crate) use crate::rating::Estimate;
use crate::rules::InputError;

/// The most agents down and across a cross-table.
const CROSS_ROWS: usize = 100;
const CROSS_COLUMNS: usize = 24;
/// The most points of a sequential test's path.
const STEPS: usize = 2000;

/// A row of `elo.csv`.
pub(crate) struct Rating {
    pub agent: usize,
    pub estimate: Estimate,
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub seconds_per_move: Option<f64>,
    pub nodes_per_move: Option<f64>,
    pub forfeits: Option<u64>,
}

/// The pairings of the agents that a cross-table has room for.
pub(crate) struct Cross {
    /// Agents, best first.
    pub rows: Vec<usize>,
    pub columns: Vec<usize>,
    /// By row and column.
    pub cells: Vec<Vec<Option<Pairing>>>,
    /// Whether some agents are left out.
    pub is_cut: bool,
}

#[derive(Clone)]
pub(crate) struct Pairing {
    pub games: u64,
    pub score: f64,
    pub lead: Estimate,
    pub los: Option<f64>,
}

/// A row of `sprt.csv`.
pub(crate) struct Step {
    pub pairs: u64,
    pub llr: f64,
    pub lower: f64,
    pub upper: f64,
    pub decision: String,
}

/// A number that arithmetic and an axis can bear.
fn real(cell: &[u8]) -> Option<f64> {
    number(cell).filter(|real: &f64| real.abs() < 1e15)
}

fn estimate([elo, low, high]: [&[u8]; 3]) -> Estimate {
    Estimate { elo: real(elo), low: real(low), high: real(high) }
}

pub(super) fn ratings(
    reader: &mut Reader,
    manifest: &Manifest,
    names: &Names,
) -> Result<Vec<Vec<Rating>>, InputError> {
    #[rustfmt::skip]
    const COLUMNS: [&str; 12] = [
        "game", "agent", "elo", "low", "high", "games", "wins", "draws", "losses",
        "seconds_per_move?", "nodes_per_move?", "forfeits?",
    ];
    let mut ratings: Vec<Vec<Rating>> = manifest.games.iter().map(|_| Vec::new()).collect();
    reader.rows("elo.csv", COLUMNS, |[game, agent, elo, low, high, rest @ ..]| {
        let [games, wins, draws, losses, seconds, nodes, forfeits] = rest;
        ratings[names.game(game)?].push(Rating {
            agent: names.agent(agent)?,
            estimate: estimate([elo, low, high]),
            games: number(games)?,
            wins: number(wins)?,
            draws: number(draws)?,
            losses: number(losses)?,
            seconds_per_move: real(seconds),
            nodes_per_move: real(nodes),
            forfeits: number(forfeits),
        });
        Some(())
    })?;
    Ok(ratings)
}

pub(super) fn crosses(
    reader: &mut Reader,
    manifest: &Manifest,
    names: &Names,
    ratings: &[Vec<Rating>],
) -> Result<Vec<Cross>, InputError> {
    const COLUMNS: [&str; 9] =
        ["game", "agent", "opponent", "games", "score", "elo", "low", "high", "los?"];
    let mut crosses: Vec<_> = ratings.iter().map(|rated| Cross::new(manifest, rated)).collect();
    reader.rows("pairings.csv", COLUMNS, |[game, agent, opponent, rest @ ..]| {
        let [games, score, elo, low, high, los] = rest;
        let cross = &mut crosses[names.game(game)?];
        let (agent, opponent) = (names.agent(agent)?, names.agent(opponent)?);
        let row = cross.rows.iter().position(|&row| row == agent);
        let column = cross.columns.iter().position(|&column| column == opponent);
        if let Some((row, column)) = row.zip(column) {
            let (games, score, lead) = (number(games)?, real(score)?, estimate([elo, low, high]));
            cross.cells[row][column] = Some(Pairing { games, score, lead, los: real(los) });
        }
        Some(())
    })?;
    Ok(crosses)
}

impl Cross {
    /// In a gauntlet, only those who run it need a column.
    fn new(manifest: &Manifest, ratings: &[Rating]) -> Cross {
        let Manifest { gauntlet, agents, .. } = manifest;
        let mut rows: Vec<_> = ratings.iter().map(|rating| rating.agent).collect();
        let mut columns = rows.clone();
        columns.retain(|&agent| gauntlet.is_empty() || gauntlet.contains(&agents[agent].name));
        let most_rows = if gauntlet.is_empty() { CROSS_COLUMNS } else { CROSS_ROWS };
        let is_cut = rows.len() > most_rows || columns.len() > CROSS_COLUMNS;
        rows.truncate(most_rows);
        columns.truncate(CROSS_COLUMNS);
        Cross { cells: vec![vec![None; columns.len()]; rows.len()], rows, columns, is_cut }
    }
}

/// Evenly spaced rows, and the last.
pub(super) fn steps(reader: &mut Reader) -> Result<Vec<Step>, InputError> {
    let (mut kept, mut last, mut stride, mut index) = (Vec::new(), None, 1u64, 0u64);
    let columns = ["pairs", "llr", "lower", "upper", "decision"];
    reader.rows("sprt.csv", columns, |[pairs, llr, lower, upper, decision]| {
        let (llr, lower, upper) = (real(llr)?, real(lower)?, real(upper)?);
        let decision = String::from_utf8_lossy(decision).into_owned();
        let step = Step { pairs: number(pairs)?, llr, lower, upper, decision };
        kept.extend(last.replace((index, step)).filter(|(index, _)| index % stride == 0));
        if kept.len() == STEPS {
            stride *= 2;
            kept.retain(|(index, _)| index % stride == 0);
        }
        index += 1;
        Some(())
    })?;
    Ok(kept.into_iter().chain(last).map(|(_, step)| step).collect())
}
