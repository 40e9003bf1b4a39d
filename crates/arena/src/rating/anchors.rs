//! Agents whose Elo is given.
//!
//! Only differences enter the likelihood, so fixing several agents ties them together. They share
//! the parameter of the first of them, and each keeps its given distance from it.

use super::RatingError;
use super::tally::Tally;

/// In Elo. Across a wider gap, the chance of an upset is lost in rounding.
const WIDEST_GAP: f64 = 10_000.0;

pub(super) struct Anchors {
    /// Each anchor and its Elo, in the order of the agents.
    given: Vec<(usize, f64)>,
    /// By agent, and then for the first seat's advantage.
    parameters: Vec<usize>,
}

impl Anchors {
    pub fn new(tally: &Tally, named: &[(String, f64)]) -> Result<Anchors, RatingError> {
        let mut given = Vec::new();
        for (name, elo) in named {
            if !(-1e9..=1e9).contains(elo) {
                return Err(RatingError::AnchorOutOfRange);
            }
            given.push((find(tally, name)?, *elo));
        }
        given.sort_by_key(|&(agent, _)| agent);
        if let Some(twice) = given.windows(2).find(|two| two[0].0 == two[1].0) {
            return Err(RatingError::RepeatedAnchor(tally.names[twice[0].0].to_owned()));
        }
        let elos = || given.iter().map(|&(_, elo)| elo);
        if elos().fold(f64::MIN, f64::max) > elos().fold(f64::MAX, f64::min) + WIDEST_GAP {
            return Err(RatingError::AnchorsTooFarApart);
        }
        let mut parameters: Vec<_> = (0..=tally.names.len()).collect();
        given.iter().for_each(|&(agent, _)| parameters[agent] = given[0].0);
        Ok(Anchors { given, parameters })
    }

    /// The anchor whose parameter the others share, and its Elo.
    pub fn first(&self) -> Option<(usize, f64)> {
        self.given.first().copied()
    }

    pub fn all(&self) -> &[(usize, f64)] {
        &self.given
    }

    /// The parameter that moves an agent: its own, unless it is an anchor.
    pub fn parameter(&self, agent: usize) -> usize {
        self.parameters[agent]
    }

    /// How many agents there are, anchors or not.
    pub fn agents(&self) -> usize {
        self.parameters.len() - 1
    }
}

fn find(tally: &Tally, name: &str) -> Result<usize, RatingError> {
    let has_games = |&agent: &usize| tally.records[agent].games() > 0;
    tally.names.binary_search(&name).ok().filter(has_games).ok_or_else(|| {
        let players = (0..tally.names.len()).filter(has_games);
        let players = players.map(|agent| tally.names[agent].to_owned()).collect();
        RatingError::UnknownAnchor { name: name.to_owned(), players }
    })
}
