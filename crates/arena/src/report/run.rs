//! All that a report shows, arranged by game.

use std::collections::HashMap;

use super::scores;
use super::totals::Totals;
use crate::design::{Design, Label};
use crate::folder::{Index, StoredRun};
use crate::rating::{Estimate, Lead, Pairing, Rating};
use crate::results::{InGame, Standings};

pub(super) struct Run<'a> {
    pub stored: &'a StoredRun,
    pub standings: &'a Standings,
    /// These three have an item for each game of the design.
    pub ratings: Vec<&'a [InGame<Rating>]>,
    pub pairings: Vec<&'a [InGame<Pairing>]>,
    pub played: Vec<Totals>,
    /// Its entries are in the order of the schedule, so the order of the rows does not matter.
    pub index: Index,
    /// By game and agent, in a run that sweeps an option.
    pub scores: HashMap<(usize, usize), Estimate>,
    /// What could not be read.
    pub faults: Vec<String>,
}

impl<'a> Run<'a> {
    pub fn new(stored: &'a StoredRun, standings: &'a Standings, mut index: Index) -> Run<'a> {
        index.entries.sort_by_key(|entry| entry.place);
        let played = Totals::of(stored.design(), &index.entries);
        Run {
            stored,
            standings,
            ratings: by_game(stored.design(), &standings.ratings),
            pairings: by_game(stored.design(), &standings.pairings),
            scores: scores::all(&stored.schedule, &index.entries, &played),
            played,
            faults: index.faults(),
            index,
        }
    }

    pub fn lead(&self, game: usize) -> Option<&'a Lead> {
        self.standings.leads.get(&self.design().games[game].label.name)
    }

    pub fn design(&self) -> &'a Design {
        self.stored.design()
    }

    pub fn finished(&self) -> u64 {
        self.played.iter().map(|played| played.first_seat.games()).sum()
    }

    pub fn agent_name(&self, agent: usize) -> &str {
        &self.design().agents[agent].name
    }

    /// A rated agent's place in the design, and its label there.
    pub fn agent(&self, rating: &Rating) -> (usize, &'a Label) {
        let place = self.design().agent(&rating.agent).expect("the design's agents were rated");
        (place, &self.design().agents[place])
    }
}

/// Standings list the games in the design's order, but a game may have no lines.
fn by_game<'a, T>(design: &Design, mut lines: &'a [InGame<T>]) -> Vec<&'a [InGame<T>]> {
    let mut take = |name: &str| {
        let count = lines.iter().take_while(|line| line.game == name).count();
        lines.split_off(..count).unwrap_or_default()
    };
    design.games.iter().map(|game| take(&game.label.name)).collect()
}
