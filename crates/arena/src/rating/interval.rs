//! 95% intervals for finite estimates: a sandwich over independent units, with a few imagined units
//! added to the variance where the real ones vary less than the model says.
//!
//! For G units, let S be the sandwich variance and F the Fisher variance, and u = max(0, 1 − S/F). A
//! difference takes the smaller G of its two agents. The variance u × I is added to S, where I is the
//! largest of these three, and at most F:
//!
//! - 6F/G × max(1, m/(1 + k)), for m pairs in a unit and k = SG/2F. This is three more decisive
//!   pairs. Until some have been seen, one opening may sway all m pairs at once.
//! - 3uS × Σr⁴/(Σr²)², over the units' residuals r. This is three more units as decisive as those seen.
//! - F, with each pairing's part scaled by min(1, 6h²/g), for its leverage h and its g units. This is
//!   for a pairing with few units that alone links well-measured agents.

use std::collections::BTreeMap;

use nalgebra::{DMatrix, DVector};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::RatingError;
use super::contrast::{Contrast, add_outer};
use super::covariance::{centre, inverse, quadratic, sandwich};
use super::groups::Groups;
use super::model::{Model, expected, variance};
use super::tally::Tally;

const Z: f64 = 1.96;

/// The units that are imagined, each with the model's variance. Between equal agents they weigh as
/// three pairs that went 2-0. When nearly every pair splits, the variance comes from the few that
/// do not, and is smallest just when chance has made them too few; these make up for that.
const IMAGINED_UNITS: f64 = 6.0;

/// The covariances of the parameters.
pub(super) struct Spread {
    /// From the residuals, summed within each unit.
    sandwich: DMatrix<f64>,
    /// From the model, with the copies of a pair being one observation.
    fisher: DMatrix<f64>,
    /// The part of `fisher` that comes from links too thin to show their variance.
    thin_links: DMatrix<f64>,
    /// By parameter.
    evidence: Vec<Evidence>,
    /// The 97.5% quantile of t(G − 1), for each number of units G above 1.
    quantiles: BTreeMap<usize, f64>,
}

/// The units that bear on one parameter.
#[derive(Clone, Copy, Default)]
struct Evidence {
    units: usize,
    games: usize,
    /// The sums of the units' residuals to the second power and to the fourth.
    squares: f64,
    fourths: f64,
}

impl Evidence {
    /// The share of the observed variance that a typical one of the units behind it holds.
    fn share_of_a_unit(self) -> f64 {
        if self.squares > 1e-9 { self.fourths / self.squares.powi(2) } else { 0.0 }
    }

    /// How many pairs one unit can sway together.
    fn pairs_of_a_unit(self) -> f64 {
        self.games as f64 / (2 * self.units.max(1)) as f64
    }
}

impl Spread {
    pub fn new(
        tally: &Tally,
        groups: &Groups,
        model: &Model,
        at: &DVector<f64>,
    ) -> Result<Self, RatingError> {
        let inverse = inverse(model.derivatives(at).1.dense()).ok_or(RatingError::NoConvergence)?;
        let mut fisher = DMatrix::zeros(at.len(), at.len());
        let mut thin_links = fisher.clone();
        for meeting in &tally.meetings {
            let cells = || meeting.cells.iter().filter(|cell| groups.is_inner(cell));
            let parts = || {
                cells().map(|cell| {
                    let lead = model.lead(cell.first, cell.second, at);
                    (cell, model.contrast(cell.first, cell.second), variance(lead))
                })
            };
            // The fit passes through a pairing that is the only link between two sets of agents,
            // leaving it no residual, however many units those agents have elsewhere. So each
            // pairing has a floor by its own units, scaled by its leverage (1 for a sole link).
            // The square keeps this under the agents' floor in a round robin.
            let leverage: f64 = parts()
                .map(|(cell, lead, variance)| {
                    let information = cell.record.games() as f64 * variance;
                    information * quadratic(&inverse, &lead)
                })
                .sum();
            let share =
                (leverage.min(1.0).powi(2) * IMAGINED_UNITS / meeting.units as f64).min(1.0);
            for (cell, lead, variance) in parts() {
                let noise = cell.copies * variance;
                add_outer(&mut fisher, &lead, noise);
                add_outer(&mut thin_links, &lead, share * noise);
            }
        }
        let (residuals, evidence) = residual_products(tally, groups, model, at);
        let mut quantiles = BTreeMap::new();
        for &Evidence { units, .. } in evidence.iter().filter(|known| known.units > 1) {
            quantiles.entry(units).or_insert_with(|| t_quantile(units - 1));
        }
        let has_copies = tally.cells().any(|cell| cell.copies > cell.record.games() as f64);
        let [residuals, thin_links] = [residuals, thin_links].map(|it| sandwich(&inverse, it));
        // Without copies the middle is the information itself.
        let fisher = if has_copies { sandwich(&inverse, fisher) } else { inverse };
        let mut covariances = [residuals, fisher, thin_links];
        for covariance in &mut covariances {
            if covariance.iter().any(|entry| !entry.is_finite()) {
                return Err(RatingError::NoConvergence);
            }
            groups.pools.iter().for_each(|pool| centre(covariance, pool.reference()));
        }
        let [sandwich, fisher, thin_links] = covariances;
        Ok(Self { sandwich, fisher, thin_links, evidence, quantiles })
    }

    /// Half the interval of a contrast within a group. A lone agent stands for its difference from
    /// the mean of its pool's scale.
    pub fn half_width(&self, contrast: &Contrast) -> f64 {
        let [observed, model, thin_links] =
            [&self.sandwich, &self.fisher, &self.thin_links].map(|it| quadratic(it, contrast));
        if model <= 0.0 {
            return 0.0;
        }
        let subjects = || contrast.iter().map(|&(index, _)| self.evidence[index]);
        let largest = |measure: fn(Evidence) -> f64| subjects().map(measure).fold(0.0, f64::max);
        let units = subjects().map(|known| known.units).min().unwrap_or(0);
        let count = units.max(1) as f64;
        let corrected =
            self.quantiles.get(&units).map(|t| t * (observed * count / (count - 1.0)).sqrt());

        // An opening can sway all of an agent's pairings at once. Before any decisive unit has been
        // seen, an imagined one is taken to do so; after that, it is as large as those seen.
        let unexplained = (1.0 - observed / model).max(0.0);
        let decisive_pairs = observed / (2.0 * model / count);
        let swayed = (largest(Evidence::pairs_of_a_unit) / (1.0 + decisive_pairs)).max(1.0);
        let by_model = IMAGINED_UNITS * swayed * model / count;
        let as_seen = IMAGINED_UNITS / 2.0 * largest(Evidence::share_of_a_unit) * observed;
        let imagined = by_model.max(unexplained * as_seen).max(thin_links).min(model);
        corrected.unwrap_or(0.0).max(Z * (observed + unexplained * imagined).sqrt())
    }
}

/// The likelihood of superiority, which passes 97.5% exactly when the interval leaves out zero.
pub(super) fn superiority(difference: f64, half_width: f64) -> Option<f64> {
    (half_width > 0.0).then(|| Normal::standard().cdf(Z * difference / half_width))
}

/// The sum of the outer products of the units' residuals, and each parameter's evidence.
fn residual_products(
    tally: &Tally,
    groups: &Groups,
    model: &Model,
    at: &DVector<f64>,
) -> (DMatrix<f64>, Vec<Evidence>) {
    let cells: Vec<_> = tally
        .cells()
        .map(|cell| {
            let mean = expected(model.lead(cell.first, cell.second, at));
            groups.is_inner(cell).then_some((cell.first, cell.second, mean))
        })
        .collect();
    let mut products = DMatrix::zeros(at.len(), at.len());
    let mut evidence = vec![Evidence::default(); at.len()];
    // A unit's residuals are kept sparse; `slots` says where each parameter is among them.
    let mut sums: Vec<(usize, f64)> = Vec::new();
    let mut slots = vec![None; at.len()];
    for unit in tally.units() {
        for observation in unit {
            let Some((first, second, mean)) = cells[observation.cell()] else { continue };
            let contrast = model.contrast(first, second);
            // A game between two anchors is no evidence of where the others stand.
            let skipped = if contrast[0].0 == contrast[1].0 { 2 } else { 0 };
            for &(index, weight) in &contrast[skipped..] {
                let slot = *slots[index].get_or_insert_with(|| {
                    sums.push((index, 0.0));
                    sums.len() - 1
                });
                evidence[index].games += 1;
                sums[slot].1 += weight * (observation.score.points() - mean);
            }
        }
        add_outer(&mut products, &sums, 1.0);
        for (index, residual) in sums.drain(..) {
            let known = &mut evidence[index];
            known.units += 1;
            known.squares += residual.powi(2);
            known.fourths += residual.powi(4);
            slots[index] = None;
        }
    }
    (products, evidence)
}

fn t_quantile(freedom: usize) -> f64 {
    // Beyond the cap the quantile changes by 0.01%, and inverting the beta function loses digits.
    StudentsT::new(0.0, 1.0, freedom.min(10_000) as f64).map_or(Z, |t| t.inverse_cdf(0.975))
}
