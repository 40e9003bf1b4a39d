//! The output: ratings and pairings, in the order in which they are read.

use serde::Serialize;

use super::fit::Fit;
use super::groups::{Groups, Pool};
use super::lead::Lead;
use super::tally::Tally;
use super::{Estimate, RatingError};

/// Everything that [`rate`](super::rate) found. No number in it is NaN or infinite.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Table {
    /// Pool by pool: the [ranked](Rating::ranked) agents, best first, and then the others.
    pub ratings: Vec<Rating>,
    /// Every two agents that met, from both sides, in the order of `ratings`.
    pub pairings: Vec<Pairing>,
    /// The first seat's advantage, if it was asked for.
    pub first_move: Option<Estimate>,
    /// What a reader must know before trusting the numbers, in plain words.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(crate) lead: Option<Lead>,
}

/// One agent's line. `elo`, `low` and `high` are as in an [`Estimate`]; all three are equal for an
/// anchor, and for an agent that alone fixes the scale.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rating {
    /// The agent's name.
    pub agent: String,
    /// Its rating, if it is in the group that sets its pool's scale.
    pub elo: Option<f64>,
    /// The least plausible rating.
    pub low: Option<f64>,
    /// The greatest plausible rating.
    pub high: Option<f64>,
    /// Its games against other agents.
    pub games: u64,
    /// How many it won.
    pub wins: u64,
    /// How many it drew.
    pub draws: u64,
    /// How many it lost.
    pub losses: u64,
    /// Its connected pool, counted from 1. Ratings in different pools are not comparable.
    pub pool: usize,
    /// Whether the games give it a place among its pool's agents: it has an Elo, or a bound that
    /// lies beyond every Elo of the pool.
    pub ranked: bool,
}

/// Two agents that met, from the side of one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pairing {
    /// The agent whose side this is.
    pub agent: String,
    /// The other.
    pub opponent: String,
    /// The games between them.
    pub games: u64,
    /// The agent's share of the points in those games, from 0 to 1.
    pub score: f64,
    /// The agent's lead in the joint fit, if it is finite.
    pub elo: Option<f64>,
    /// The least plausible lead.
    pub low: Option<f64>,
    /// The greatest plausible lead.
    pub high: Option<f64>,
    /// The likelihood that the agent is the stronger, from 0 to 1, if the lead is finite.
    pub los: Option<f64>,
}

impl Rating {
    /// The rating with its interval.
    pub fn estimate(&self) -> Estimate {
        Estimate { elo: self.elo, low: self.low, high: self.high }
    }
}

impl Pairing {
    /// The agent's lead with its interval.
    pub fn estimate(&self) -> Estimate {
        Estimate { elo: self.elo, low: self.low, high: self.high }
    }
}

/// For each estimate of one pool, whether it is [ranked](Rating::ranked).
fn ranked(pool: &[Estimate]) -> Vec<bool> {
    let finite = || pool.iter().filter_map(|estimate| estimate.elo);
    let (least, most) = (finite().fold(f64::MAX, f64::min), finite().fold(f64::MIN, f64::max));
    let is_ranked = |&Estimate { elo, low, high }: &Estimate| {
        elo.is_some()
            || low.is_some_and(|low| low >= most)
            || high.is_some_and(|high| high <= least)
    };
    pool.iter().map(is_ranked).collect()
}

/// A pool's agents, with their estimates and whether they are ranked, in the table's order.
fn lines_of(pool: &Pool, fit: &Fit) -> Result<Vec<(usize, Estimate, bool)>, RatingError> {
    let agents = fit.order(pool);
    let estimate = |&agent: &usize| fit.rating(agent, pool).map(Estimate::rounded);
    let estimates: Vec<_> = agents.iter().map(estimate).collect::<Result<_, _>>()?;
    let flagged = estimates.iter().copied().zip(ranked(&estimates));
    let mut lines: Vec<_> = agents
        .into_iter()
        .zip(flagged)
        .map(|(agent, (known, ranked))| (agent, known, ranked))
        .collect();
    lines.sort_by_key(|&(.., ranked)| !ranked);
    Ok(lines)
}

impl Table {
    /// The table without its warnings.
    pub(super) fn new(tally: &Tally, groups: &Groups, fit: &Fit) -> Result<Self, RatingError> {
        let mut lines = Vec::new();
        for (index, pool) in groups.pools.iter().enumerate() {
            lines.extend(lines_of(pool, fit)?.into_iter().map(|line| (line, index + 1)));
        }
        let idle = (0..tally.names.len()).filter(|&agent| tally.records[agent].games() == 0);
        let idle = idle.zip(groups.pools.len() + 1..);
        lines.extend(idle.map(|(agent, pool)| ((agent, Estimate::default(), false), pool)));

        let mut place = vec![0; lines.len()];
        let mut ratings = Vec::new();
        for ((agent, Estimate { elo, low, high }, ranked), pool) in lines {
            place[agent] = ratings.len();
            let record = tally.records[agent];
            ratings.push(Rating {
                agent: tally.names[agent].to_owned(),
                elo,
                low,
                high,
                games: record.games(),
                wins: record.wins,
                draws: record.draws,
                losses: record.losses,
                pool,
                ranked,
            });
        }
        Ok(Self {
            ratings,
            pairings: pairings(tally, fit, &place),
            first_move: fit.first_move().map(Estimate::rounded),
            warnings: Vec::new(),
            lead: None,
        })
    }
}

fn pairings(tally: &Tally, fit: &Fit, place: &[usize]) -> Vec<Pairing> {
    let mut sides = Vec::new();
    for meeting in &tally.meetings {
        let ((a, b), record) = (meeting.agents(), meeting.record());
        let (games, points) = (record.games(), record.points());
        let (lead, los) = fit.difference(meeting);
        sides.push((a, b, games, points, lead, los));
        sides.push((b, a, games, games as f64 - points, lead.negated(), los.map(|los| 1.0 - los)));
    }
    sides.sort_unstable_by_key(|&(agent, opponent, ..)| (place[agent], place[opponent]));
    let pairing = |(agent, opponent, games, points, lead, los): (usize, usize, u64, f64, _, _)| {
        let Estimate { elo, low, high } = Estimate::rounded(lead);
        let [agent, opponent] = [agent, opponent].map(|index| tally.names[index].to_owned());
        Pairing { agent, opponent, games, score: points / games as f64, elo, low, high, los }
    };
    sides.into_iter().map(pairing).collect()
}
