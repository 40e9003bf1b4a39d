//! The likelihood, and Newton's method on it.
//!
//! The parameters are in natural log-odds: one for each agent, then the first seat's advantage.
//! [`Anchors`] move as one, so the derivatives have a single row for all of them.

use nalgebra::DVector;

use super::RatingError;
use super::anchors::Anchors;
use super::contrast::Contrast;
use super::groups::reachable;
use super::information::{Information, Link};
use super::tally::Cell;

/// Elo in one unit of log-odds.
pub(super) const ELO: f64 = 400.0 / std::f64::consts::LN_10;

/// The first seat's expected score with this lead.
pub(super) fn expected(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}

/// The variance of one game's score with this lead, were there no draws.
pub(super) fn variance(lead: f64) -> f64 {
    let odds = (-lead.abs()).exp();
    odds / (1.0 + odds).powi(2)
}

/// One cell's part of the likelihood.
#[derive(Clone, Copy)]
pub(super) struct Term {
    first: usize,
    second: usize,
    games: f64,
    points: f64,
}

impl Term {
    /// Every game counts as one.
    pub fn counted(cell: &Cell) -> Self {
        let (games, points) = (cell.record.games() as f64, cell.record.points());
        Self { first: cell.first, second: cell.second, games, points }
    }

    /// A pair counts as one game, however often it was repeated.
    pub fn weighted(cell: &Cell) -> Self {
        Self { games: cell.weight, points: cell.weighted_points, ..Self::counted(cell) }
    }
}

pub(super) struct Model<'a> {
    anchors: &'a Anchors,
    terms: Vec<Term>,
    /// The index of the first seat's advantage, which is also the number of agents.
    pub seat: usize,
    /// 1 if that advantage is fitted, 0 if it stays at zero.
    seat_weight: f64,
    /// Parameters that never move: one agent of each connected set, and an unfitted advantage.
    pins: Vec<usize>,
}

impl<'a> Model<'a> {
    pub fn new(anchors: &'a Anchors, terms: impl Iterator<Item = Term>, first_move: bool) -> Self {
        let (agents, terms) = (anchors.agents(), Vec::from_iter(terms));
        let mut met = vec![Vec::new(); agents];
        for term in &terms {
            let [first, second] = [term.first, term.second].map(|agent| anchors.parameter(agent));
            met[first].push(second);
            met[second].push(first);
        }
        let mut pins = Vec::from_iter((!first_move).then_some(agents));
        // Pinning the best connected agent keeps the matrix well conditioned.
        let mut left: Vec<_> = (0..agents).collect();
        left.sort_by_key(|&agent| met[agent].len());
        while let Some(agent) = left.pop() {
            let linked = reachable(&met, agent);
            left.retain(|&other| !linked[other]);
            pins.push(agent);
        }
        Self { anchors, terms, seat: agents, seat_weight: f64::from(first_move), pins }
    }

    /// Where a climb begins: the anchors at their given distances, and all others at their mean.
    pub fn origin(&self) -> DVector<f64> {
        let (anchors, mut at) = (self.anchors.all(), self.zeros());
        let mean = anchors.iter().map(|&(_, elo)| elo).sum::<f64>() / anchors.len() as f64;
        anchors.iter().for_each(|&(agent, elo)| at[agent] = (elo - mean) / ELO);
        at
    }

    fn zeros(&self) -> DVector<f64> {
        DVector::zeros(self.seat + 1)
    }

    /// Makes a step of the anchors' shared parameter move all of them.
    fn tied(&self, mut step: DVector<f64>) -> DVector<f64> {
        for &(agent, _) in self.anchors.all() {
            step[agent] = step[self.anchors.parameter(agent)];
        }
        step
    }

    /// The first seat's lead in a game between these agents.
    pub fn lead(&self, first: usize, second: usize, at: &DVector<f64>) -> f64 {
        at[first] - at[second] + self.seat_weight * at[self.seat]
    }

    /// How that lead changes with the parameters.
    pub fn contrast(&self, first: usize, second: usize) -> [(usize, f64); 3] {
        let [first, second] = [first, second].map(|agent| self.anchors.parameter(agent));
        [(first, 1.0), (second, -1.0), (self.seat, self.seat_weight)]
    }

    pub fn log_likelihood(&self, at: &DVector<f64>) -> f64 {
        let part = |term: &Term| {
            let lead = self.lead(term.first, term.second, at);
            let upsets = if lead > 0.0 { term.games - term.points } else { term.points };
            -term.games * (-lead.abs()).exp().ln_1p() - upsets * lead.abs()
        };
        self.terms.iter().map(part).sum()
    }

    /// The gradient and the Fisher information.
    pub fn derivatives(&self, at: &DVector<f64>) -> (DVector<f64>, Information<'_>) {
        let mut gradient = self.zeros();
        let link = |&Term { first, second, games, points }: &Term| {
            let (contrast, lead) = (self.contrast(first, second), self.lead(first, second, at));
            // These are `expected` and `variance`, from one exponential.
            let odds = (-lead.abs()).exp();
            let (favourite, underdog) = (1.0 / (1.0 + odds), odds / (1.0 + odds));
            let residual = points - games * if lead > 0.0 { favourite } else { underdog };
            contrast.iter().for_each(|&(index, weight)| gradient[index] += weight * residual);
            Link {
                first: contrast[0].0,
                second: contrast[1].0,
                weight: games * favourite * underdog,
            }
        };
        let links = self.terms.iter().map(link).collect();
        (gradient, Information::new(links, (self.seat, self.seat_weight), &self.pins))
    }

    /// The maximum, from `at`. Where the supremum is approached only at infinity, it stops once the
    /// likelihood is as good as there.
    pub fn maximize(&self, at: DVector<f64>) -> Result<Summit, RatingError> {
        self.climb(at, None, 1e-9)
    }

    /// Climbs from `at`, keeping `held` at its present value, until a step promises to gain less
    /// log-likelihood than about `slack`.
    pub fn climb(
        &self,
        mut at: DVector<f64>,
        held: Option<&Contrast>,
        slack: f64,
    ) -> Result<Summit, RatingError> {
        // A rough summit needs only rough steps.
        let tolerance = (1e3 * slack).clamp(1e-6, 1e-2);
        let mut height = self.log_likelihood(&at);
        for _ in 0..500 {
            let (gradient, information) = self.derivatives(&at);
            let mut step = self.tied(information.solve(&gradient, held, tolerance));
            let arrived = gradient.dot(&step) < slack;
            // Where the likelihood is nearly linear, the full step is absurdly long.
            step *= ((4.0 + at.amax()) / step.amax()).min(1.0);
            for _ in 0..40 {
                let next = &at + &step;
                let next_height = self.log_likelihood(&next);
                if next_height >= height - 1e-12 * (1.0 - height) {
                    (at, height) = (next, next_height);
                    break;
                }
                step /= 2.0;
            }
            if arrived {
                let ridge = held.map(|held| self.tied(information.ridge(held, tolerance)));
                let ridge = ridge.unwrap_or_else(|| self.zeros());
                return Ok(Summit { at, height, slope: gradient.dot(&ridge), ridge });
            }
        }
        Err(RatingError::NoConvergence)
    }
}

/// The result of [`Model::climb`].
pub(super) struct Summit {
    pub at: DVector<f64>,
    /// The log-likelihood.
    pub height: f64,
    /// How `at` moves for each unit added to the held contrast.
    pub ridge: DVector<f64>,
    /// How `height` changes for the same.
    pub slope: f64,
}
