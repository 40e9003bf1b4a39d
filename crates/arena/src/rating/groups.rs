//! Which differences are finite, decided from who scored against whom and never from the fit.
//!
//! An agent *reaches* those it took points from, and all that they reach. Agents that reach each
//! other form a *group*, and exactly the differences within a group have a finite estimate. Agents
//! linked by any games form a *pool*. The differences between anchors are given, so anchors reach
//! each other whether or not they met.

use std::cmp::Reverse;
use std::rc::Rc;

use super::anchors::Anchors;
use super::tally::{Cell, Tally};

/// Agents linked by games.
pub(super) struct Pool {
    /// Each group's agents; a group comes before all those that it swept.
    pub groups: Vec<Vec<usize>>,
    /// The index of the group that sets the scale.
    reference: usize,
}

impl Pool {
    pub fn reference(&self) -> &[usize] {
        &self.groups[self.reference]
    }

    pub fn agents(&self) -> impl Iterator<Item = usize> {
        self.groups.iter().flatten().copied()
    }
}

pub(super) struct Groups {
    /// By agent. The agents of a group share one row.
    reach: Vec<Rc<[bool]>>,
    /// The largest first. An agent with no games is in none.
    pub pools: Vec<Pool>,
}

impl Groups {
    pub fn new(tally: &Tally, anchors: &Anchors) -> Self {
        let agents = tally.names.len();
        let mut scored = vec![Vec::new(); agents];
        let mut conceded = vec![Vec::new(); agents];
        let mut met = vec![Vec::new(); agents];
        for meeting in &tally.meetings {
            let ((a, b), record) = (meeting.agents(), meeting.record());
            for (from, to, wins) in [(a, b, record.wins), (b, a, record.losses)] {
                met[from].push(to);
                if wins + record.draws > 0 {
                    scored[from].push(to);
                    conceded[to].push(from);
                }
            }
        }
        for two in anchors.all().windows(2) {
            for edges in [&mut scored, &mut conceded, &mut met] {
                edges[two[0].0].push(two[1].0);
                edges[two[1].0].push(two[0].0);
            }
        }
        let anchor = anchors.first().map(|(agent, _)| agent);
        let mut reach: Vec<Option<Rc<[bool]>>> = vec![None; agents];
        while let Some(agent) = reach.iter().position(Option::is_none) {
            let (below, above) = (Rc::from(reachable(&scored, agent)), reachable(&conceded, agent));
            let is_in_group = |below: &[bool], other: usize| below[other] && above[other];
            for other in (0..agents).filter(|&other| is_in_group(&below, other)) {
                reach[other] = Some(Rc::clone(&below));
            }
        }
        let mut groups = Self { reach: reach.into_iter().flatten().collect(), pools: Vec::new() };
        let mut left: Vec<_> = (0..agents).filter(|&agent| !met[agent].is_empty()).collect();
        while let Some(&agent) = left.first() {
            let linked = reachable(&met, agent);
            let members: Vec<_> = left.extract_if(.., |&mut other| linked[other]).collect();
            groups.pools.push(groups.pool(tally, &members, anchor));
        }
        groups.pools.sort_by_key(|pool| Reverse(pool.agents().count()));
        groups
    }

    /// Whether `a` took points from `b`, directly or through others. An agent reaches itself.
    pub fn reaches(&self, a: usize, b: usize) -> bool {
        self.reach[a][b]
    }

    pub fn together(&self, a: usize, b: usize) -> bool {
        Rc::ptr_eq(&self.reach[a], &self.reach[b])
    }

    /// Whether the cell has games and lies within a group. Other games are fitted perfectly by an
    /// infinite difference, so they say nothing about the finite ones.
    pub fn is_inner(&self, cell: &Cell) -> bool {
        cell.record.games() > 0 && self.together(cell.first, cell.second)
    }

    fn pool(&self, tally: &Tally, members: &[usize], anchor: Option<usize>) -> Pool {
        let mut groups = Vec::new();
        let mut left = members.to_vec();
        while let Some(&agent) = left.first() {
            let group = left.extract_if(.., |&mut other| self.together(agent, other));
            groups.push(group.collect::<Vec<_>>());
        }
        // Agents below less agents above: strictly greater for a group than for any that it swept.
        groups.sort_by_cached_key(|group| {
            let side =
                |&b| i32::from(self.reaches(group[0], b)) - i32::from(self.reaches(b, group[0]));
            let points: f64 = group.iter().map(|&agent| tally.records[agent].points()).sum();
            let games: u64 = group.iter().map(|&agent| tally.records[agent].games()).sum();
            Reverse((members.iter().map(side).sum::<i32>(), (points / games as f64).to_bits()))
        });
        let largest = groups.iter().min_by_key(|group| Reverse(group.len()));
        let origin = anchor
            .filter(|anchor| members.contains(anchor))
            .unwrap_or(largest.map_or(members[0], |group| group[0]));
        groups.sort_by_key(|group| {
            let record = tally.records[group[0]];
            match (self.reaches(group[0], origin), self.reaches(origin, group[0])) {
                _ if group.len() == 1 && record.wins == record.games() => Place::WonAll,
                _ if group.len() == 1 && record.losses == record.games() => Place::LostAll,
                (true, false) => Place::Above,
                (true, true) => Place::Reference,
                (false, false) => Place::Aside,
                (false, true) => Place::Below,
            }
        });
        let reference = groups.iter().position(|group| group.contains(&origin)).unwrap_or(0);
        Pool { groups, reference }
    }
}

/// Where a group stands in the table, from the top.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    WonAll,
    Above,
    Reference,
    Aside,
    Below,
    LostAll,
}

/// Marks the nodes to which the edges lead from `start`, itself included.
pub(super) fn reachable(edges: &[Vec<usize>], start: usize) -> Vec<bool> {
    let mut seen = vec![false; edges.len()];
    seen[start] = true;
    let mut stack = vec![start];
    while let Some(node) = stack.pop() {
        for &next in &edges[node] {
            if !seen[next] {
                seen[next] = true;
                stack.push(next);
            }
        }
    }
    seen
}
