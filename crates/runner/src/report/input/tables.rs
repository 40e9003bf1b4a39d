//! `elo.csv`, `pairings.csv` and `sprt.csv`.

use super::Names;
use super::reader::Reader;
use crate::experiment::Design;
use crate::folder::sheet;
pub(crate) use crate::rating::Estimate;
use crate::rating::ranked;
use crate::rules::InputError;

/// The most agents down and across a cross-table.
const CROSS_ROWS: usize = 100;
const CROSS_COLUMNS: usize = 24;
/// The most points of a sequential test's path.
const STEPS: usize = 2000;

/// A row of `elo.csv`.
pub(crate) struct Rating {
    pub agent: usize,
    /// Counted from 0 in the order of the ratings. Agents of different pools never met, even
    /// through others, so their ratings are not comparable.
    pub pool: usize,
    pub estimate: Estimate,
    /// See [`ranked`](crate::rating::Rating::ranked).
    pub is_ranked: bool,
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
fn real(cell: &str) -> Option<f64> {
    sheet::real(cell).filter(|real| real.abs() < 1e15)
}

fn estimate([elo, low, high]: [&str; 3]) -> Estimate {
    Estimate { elo: real(elo), low: real(low), high: real(high) }
}

pub(super) fn ratings(
    reader: &mut Reader,
    design: &Design,
    names: &Names,
) -> Result<Vec<Vec<Rating>>, InputError> {
    #[rustfmt::skip]
    const COLUMNS: [&str; 12] = [
        "game", "agent", "elo", "low", "high", "games", "wins", "draws", "losses",
        "seconds_per_move?", "nodes_per_move?", "forfeits?",
    ];
    let mut ratings: Vec<Vec<Rating>> = design.games.iter().map(|_| Vec::new()).collect();
    reader.rows("elo.csv", COLUMNS, |[game, agent, elo, low, high, rest @ ..]| {
        let [games, wins, draws, losses, seconds, nodes, forfeits] = rest;
        let (ratings, agent) = (&mut ratings[names.game(game)?], names.agent(agent)?);
        if ratings.iter().any(|rating| rating.agent == agent) {
            return None;
        }
        ratings.push(Rating {
            agent,
            pool: 0,
            estimate: estimate([elo, low, high]),
            is_ranked: false,
            games: games.parse().ok()?,
            wins: wins.parse().ok()?,
            draws: draws.parse().ok()?,
            losses: losses.parse().ok()?,
            seconds_per_move: real(seconds),
            nodes_per_move: real(nodes),
            forfeits: forfeits.parse().ok(),
        });
        Some(())
    })?;
    Ok(ratings)
}

/// Also gives each rating its pool, and puts the unranked last in theirs.
pub(super) fn crosses(
    reader: &mut Reader,
    design: &Design,
    names: &Names,
    ratings: &mut [Vec<Rating>],
) -> Result<Vec<Cross>, InputError> {
    const COLUMNS: [&str; 9] =
        ["game", "agent", "opponent", "games", "score", "elo", "low", "high", "los?"];
    let mut crosses: Vec<_> = ratings.iter().map(|rated| Cross::new(design, rated)).collect();
    // By game and agent: one agent of its pool, which stands for all.
    let mut leaders = vec![Vec::from_iter(0..design.agents.len()); ratings.len()];
    reader.rows("pairings.csv", COLUMNS, |[game, agent, opponent, rest @ ..]| {
        let [games, score, elo, low, high, los] = rest;
        let (game, agent, opponent) =
            (names.game(game)?, names.agent(agent)?, names.agent(opponent)?);
        let (cross, leaders) = (&mut crosses[game], &mut leaders[game]);
        let [kept, merged] = [leaders[agent], leaders[opponent]];
        if kept != merged {
            leaders.iter_mut().filter(|leader| **leader == merged).for_each(|old| *old = kept);
        }
        let row = cross.rows.iter().position(|&row| row == agent);
        let column = cross.columns.iter().position(|&column| column == opponent);
        if let Some((row, column)) = row.zip(column) {
            let (games, score, lead) =
                (games.parse().ok()?, real(score)?, estimate([elo, low, high]));
            cross.cells[row][column] = Some(Pairing { games, score, lead, los: real(los) });
        }
        Some(())
    })?;
    for (rated, leaders) in ratings.iter_mut().zip(&leaders) {
        number_pools(rated, leaders);
        rated.chunk_by_mut(|a, b| a.pool == b.pool).for_each(rank);
    }
    Ok(crosses)
}

/// An agent that is in no pairing, as when the file is missing, stays in the first pool.
fn number_pools(ratings: &mut [Rating], leaders: &[usize]) {
    let mut seen = Vec::new();
    for rating in ratings {
        let leader = leaders[rating.agent];
        if leaders.iter().filter(|&&other| other == leader).count() > 1 {
            rating.pool = seen.iter().position(|&known| known == leader).unwrap_or(seen.len());
            seen.extend((rating.pool == seen.len()).then_some(leader));
        }
    }
}

fn rank(pool: &mut [Rating]) {
    let estimates: Vec<_> = pool.iter().map(|rating| rating.estimate).collect();
    pool.iter_mut().zip(ranked(&estimates)).for_each(|(rating, is)| rating.is_ranked = is);
    pool.sort_by_key(|rating| !rating.is_ranked);
}

impl Cross {
    /// In a gauntlet, only those who run it need a column.
    fn new(design: &Design, ratings: &[Rating]) -> Cross {
        let Design { gauntlet, agents, .. } = design;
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
        let decision = decision.chars().take(20).collect();
        let step = Step { pairs: pairs.parse().ok()?, llr, lower, upper, decision };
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
