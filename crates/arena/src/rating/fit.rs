//! Answers each question of the table with an estimate where one is finite, else with a bound.

use std::cmp::Reverse;

use nalgebra::DVector;

use super::RatingError;
use super::anchors::Anchors;
use super::bound;
use super::contrast::{Contrast, value};
use super::estimate::Estimate;
use super::groups::{Groups, Pool};
use super::interval::{Spread, superiority};
use super::model::{ELO, Model, Summit, Term};
use super::seat::Advantage;
use super::tally::{Cell, Meeting, Tally};

pub(super) struct Fit<'a> {
    tally: &'a Tally<'a>,
    groups: &'a Groups,
    pub anchors: &'a Anchors,
    /// `None` unless it was asked for. It is part of the model only if finite.
    pub advantage: Option<Advantage>,
    at: DVector<f64>,
    spread: Spread,
    /// The maximum with pairs weighing as one game, if any agent needs a bound.
    weighted: Option<Summit>,
}

impl<'a> Fit<'a> {
    pub fn new(
        tally: &'a Tally<'a>,
        groups: &'a Groups,
        anchors: &'a Anchors,
        first_move: bool,
    ) -> Result<Self, RatingError> {
        let advantage = first_move.then(|| Advantage::new(tally, groups, anchors)).transpose()?;
        let inner_model = |term: fn(&Cell) -> Term| {
            let terms = tally.cells().filter(|cell| groups.is_inner(cell)).map(term);
            Model::new(anchors, terms, advantage == Some(Advantage::Finite))
        };
        let model = inner_model(Term::counted);
        let at = model.maximize(model.origin())?.at;
        let spread = Spread::new(tally, groups, &model, &at)?;
        let has_sweeps = groups.pools.iter().any(|pool| pool.groups.len() > 1);
        let weighted =
            has_sweeps.then(|| inner_model(Term::weighted).maximize(at.clone())).transpose()?;
        Ok(Self { tally, groups, anchors, advantage, at, spread, weighted })
    }

    /// A pool's agents, best first.
    pub fn order(&self, pool: &Pool) -> Vec<usize> {
        // Rounded, so that noise breaks no ties.
        let sorted = |mut group: Vec<usize>| {
            group.sort_by_key(|&agent| Reverse((self.at[agent] * 1e8).round() as i64));
            group
        };
        pool.groups.iter().cloned().flat_map(sorted).collect()
    }

    /// The lead of `top` over an agent that does not stand above it, whether or not they met.
    pub fn lead(&self, top: usize, other: usize) -> Result<Estimate, RatingError> {
        let contrast = [(top, 1.0), (other, -1.0)];
        let is_theirs = |it: &&Meeting| [(top, other), (other, top)].contains(&it.agents());
        if self.groups.together(top, other) {
            Ok(self.finite(&contrast, &contrast))
        } else if let Some(meeting) = self.tally.meetings.iter().find(is_theirs) {
            let (lead, _) = self.difference(meeting);
            Ok(if meeting.agents().0 == top { lead } else { lead.negated() })
        } else if self.groups.reaches(top, other) {
            self.lead_at_least(&contrast, top, other)
        } else {
            Ok(Estimate::default())
        }
    }

    /// An agent's Elo on its pool's scale.
    pub fn rating(&self, agent: usize, pool: &Pool) -> Result<Estimate, RatingError> {
        let reference = pool.reference();
        let anchor = self.anchors.first().filter(|(anchor, _)| reference.contains(anchor));
        let mut contrast = vec![(agent, 1.0)];
        match anchor {
            Some((anchor, _)) => contrast.push((anchor, -1.0)),
            None => contrast
                .extend(reference.iter().map(|&other| (other, -1.0 / reference.len() as f64))),
        }
        let origin = reference[0];
        let estimate =
            match (self.groups.reaches(agent, origin), self.groups.reaches(origin, agent)) {
                (true, true) if anchor.is_some() => self.finite(&contrast, &contrast),
                (true, true) => self.finite(&contrast, &contrast[..1]),
                (true, false) => self.lead_at_least(&contrast, agent, origin)?,
                (false, true) => {
                    contrast.iter_mut().for_each(|(_, weight)| *weight = -*weight);
                    self.lead_at_least(&contrast, origin, agent)?.negated()
                }
                (false, false) => Estimate::default(),
            };
        Ok(estimate.shifted(anchor.map_or(0.0, |(_, elo)| elo)))
    }

    /// The lead of `meeting.agents().0`, and the likelihood that it is positive.
    pub fn difference(&self, meeting: &Meeting) -> (Estimate, Option<f64>) {
        let (a, b) = meeting.agents();
        if self.groups.together(a, b) {
            let lead = [(a, 1.0), (b, -1.0)];
            let estimate = self.finite(&lead, &lead);
            let ends = estimate.elo.zip(estimate.high);
            return (estimate, ends.and_then(|(elo, high)| superiority(elo, high - elo)));
        }
        // A sweep is bounded by its own games, since a profile for every pairing would cost a fit
        // for each. If the winner had one seat more often, it is denied the most that the seat can
        // have been worth; by concavity, the mean seat stands in safely for the actual ones.
        let winner = usize::from(self.groups.reaches(b, a));
        let games = meeting.units as f64;
        let tilt = (meeting.cells[winner].weight - meeting.cells[1 - winner].weight) / games;
        let seat = self.first_move().filter(|seat| seat.elo.is_some()).unwrap_or_default();
        let [low, high] = [seat.low, seat.high].map(|end| tilt * end.unwrap_or(0.0));
        let lead = Estimate::at_least(ELO * bound::sweep(games) - low.max(high));
        (if winner == 0 { lead } else { lead.negated() }, None)
    }

    pub fn first_move(&self) -> Option<Estimate> {
        let seat = self.tally.names.len();
        self.advantage.map(|advantage| match advantage {
            Advantage::Finite => self.finite(&[(seat, 1.0)], &[(seat, 1.0)]),
            Advantage::AtLeast(low) => Estimate::at_least(ELO * low),
            Advantage::AtMost(high) => Estimate::at_least(-ELO * high).negated(),
            Advantage::Unknown => Estimate::default(),
        })
    }

    /// `centred` is the same contrast as [`Spread::half_width`] takes it.
    fn finite(&self, contrast: &Contrast, centred: &Contrast) -> Estimate {
        let elo = ELO * value(contrast, &self.at);
        let moved = |&(index, weight): &(usize, f64)| (self.anchors.parameter(index), weight);
        let half = ELO * self.spread.half_width(&Vec::from_iter(centred.iter().map(moved)));
        Estimate { elo: Some(elo), low: Some(elo - half), high: Some(elo + half) }
    }

    /// Bounds a contrast that is the lead of `top`'s group over `bottom`'s.
    fn lead_at_least(
        &self,
        contrast: &Contrast,
        top: usize,
        bottom: usize,
    ) -> Result<Estimate, RatingError> {
        let Some(weighted) = &self.weighted else { return Ok(Estimate::default()) };
        // Holding the lead finite traps the groups between the two. All others escape to infinity,
        // where their sweeps cost nothing.
        let trapped = |agent| self.groups.reaches(top, agent) && self.groups.reaches(agent, bottom);
        let counts = |cell: &&Cell| {
            self.groups.is_inner(cell)
                || cell.record.games() > 0 && trapped(cell.first) && trapped(cell.second)
        };
        let terms = self.tally.cells().filter(counts).map(Term::weighted);
        let first_move = self.advantage == Some(Advantage::Finite);
        let model = Model::new(self.anchors, terms, first_move);
        let lead = bound::profile(&model, contrast, weighted.at.clone(), weighted.height)?;
        Ok(Estimate::at_least(ELO * lead))
    }
}
