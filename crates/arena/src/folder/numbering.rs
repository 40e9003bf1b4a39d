//! Telling a `games.csv` that is numbered for another order of its agents from one that is damaged.

use std::collections::HashSet;

use crate::design::{Fixture, Schedule};

/// In any order, the games of one *series* (one game, with the same agents in the same seats) have
/// ids that differ only by their openings, and no other series has such ids.
pub(super) struct Numbering {
    /// By series: its id for opening 1, once a row has shown it, and otherwise 0.
    first_ids: Vec<u64>,
    taken: HashSet<u64>,
}

impl Numbering {
    pub fn new(schedule: &Schedule) -> Numbering {
        let series = 2 * schedule.pairings() * schedule.design().games.len();
        Numbering { first_ids: vec![0; series], taken: HashSet::new() }
    }

    /// Whether a row's id agrees with those of all the rows before it.
    pub fn agrees(&mut self, id: u64, fixture: Fixture) -> bool {
        let series = fixture.index as usize % self.first_ids.len();
        let first_id = id.saturating_sub(2 * (fixture.opening - 1));
        let known = &mut self.first_ids[series];
        if *known == 0 && first_id > 0 && self.taken.insert(first_id) {
            *known = first_id;
        }
        *known == first_id && first_id > 0
    }
}
