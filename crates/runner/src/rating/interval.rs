//! 95% intervals for finite estimates: a sandwich over independent units, with floors.

use std::collections::BTreeMap;

use nalgebra::{DMatrix, DVector};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::RatingError;
use super::groups::Groups;
use super::model::{Contrast, Model, add_outer, expected, value, variance};
use super::tally::Tally;

const Z: f64 = 1.96;

/// With this many units or fewer the residuals prove nothing, and the whole Fisher error is the
/// floor. It fades as more units show that the games vary less than the model says.
const FEW_UNITS: f64 = 4.0;

/// The covariances of the parameters.
pub(super) struct Spread {
    /// From the residuals, summed within each unit.
    sandwich: DMatrix<f64>,
    /// From the model, with the copies of a pair being one observation.
    fisher: DMatrix<f64>,
    /// The part of `fisher` that comes from links too thin to show their variance.
    thin_links: DMatrix<f64>,
    /// For each parameter, the number of units that bear on it.
    units: Vec<usize>,
    /// The 97.5% quantile of t(G − 1), for each G above 1 in `units`.
    quantiles: BTreeMap<usize, f64>,
}

impl Spread {
    pub fn new(
        tally: &Tally,
        groups: &Groups,
        model: &Model,
        at: &DVector<f64>,
    ) -> Result<Self, RatingError> {
        let information = model.derivatives(at).1;
        let inverse = information.cholesky().ok_or(RatingError::NoConvergence)?.inverse();
        let mut fisher = DMatrix::zeros(at.len(), at.len());
        let mut thin_links = fisher.clone();
        for meeting in &tally.meetings {
            let cells = || meeting.cells.iter().filter(|cell| groups.is_inner(cell));
            let parts = || cells().map(|cell| (cell, model.lead(cell.first, cell.second)));
            // The fit passes through a pairing that is the only link between two sets of agents,
            // leaving it no residual, however many units those agents have elsewhere. So each
            // pairing has a floor by its own units, scaled by its leverage (1 for a sole link).
            // The square keeps this under the agents' floor in a round robin.
            let leverage: f64 = parts()
                .map(|(cell, lead)| {
                    let information = cell.record.games() as f64 * variance(value(&lead, at));
                    information * quadratic(&inverse, &lead)
                })
                .sum();
            let share = (leverage.min(1.0).powi(2) * FEW_UNITS / meeting.units as f64).min(1.0);
            for (cell, lead) in parts() {
                let noise = cell.copies * variance(value(&lead, at));
                add_outer(&mut fisher, &lead, noise);
                add_outer(&mut thin_links, &lead, share * noise);
            }
        }
        let (residuals, units) = residual_products(tally, groups, model, at);
        let mut quantiles = BTreeMap::new();
        for &count in units.iter().filter(|&&count| count > 1) {
            quantiles.entry(count).or_insert_with(|| t_quantile(count - 1));
        }
        let [sandwich, fisher, thin_links] =
            [residuals, fisher, thin_links].map(|middle| &inverse * middle * &inverse);
        if [&sandwich, &fisher, &thin_links].into_iter().flatten().any(|x| !x.is_finite()) {
            return Err(RatingError::NoConvergence);
        }
        Ok(Self { sandwich, fisher, thin_links, units, quantiles })
    }

    /// Half the interval of a contrast, which has as many units as the poorest of `subjects`.
    pub fn half_width(&self, contrast: &Contrast, subjects: &[usize]) -> f64 {
        let units = subjects.iter().map(|&subject| self.units[subject]).min().unwrap_or(0);
        let count = units as f64;
        let observed = self.quantiles.get(&units).map_or(0.0, |t| {
            t * (quadratic(&self.sandwich, contrast) * count / (count - 1.0)).sqrt()
        });
        let floor = quadratic(&self.fisher, contrast) * (FEW_UNITS / count).min(1.0);
        observed.max(Z * floor.max(quadratic(&self.thin_links, contrast)).sqrt())
    }
}

/// The likelihood of superiority, which passes 97.5% exactly when the interval leaves out zero.
pub(super) fn superiority(difference: f64, half_width: f64) -> Option<f64> {
    (half_width > 0.0).then(|| Normal::standard().cdf(Z * difference / half_width))
}

/// The sum of the outer products of the units' residuals, and each parameter's number of units.
fn residual_products(
    tally: &Tally,
    groups: &Groups,
    model: &Model,
    at: &DVector<f64>,
) -> (DMatrix<f64>, Vec<usize>) {
    let cells: Vec<_> = tally
        .cells()
        .map(|cell| {
            let mean = expected(value(&model.lead(cell.first, cell.second), at));
            groups.is_inner(cell).then_some((cell.first, cell.second, mean))
        })
        .collect();
    let mut products = DMatrix::zeros(at.len(), at.len());
    let mut units = vec![0; at.len()];
    // A unit's residuals are kept sparse; `slots` says where each parameter is among them.
    let mut sums: Vec<(usize, f64)> = Vec::new();
    let mut slots = vec![None; at.len()];
    for unit in tally.units() {
        for observation in unit {
            let Some((first, second, mean)) = cells[observation.cell()] else { continue };
            for (index, weight) in model.lead(first, second) {
                let slot = *slots[index].get_or_insert_with(|| {
                    sums.push((index, 0.0));
                    sums.len() - 1
                });
                sums[slot].1 += weight * (observation.score.points() - mean);
            }
        }
        add_outer(&mut products, &sums, 1.0);
        for (index, _) in sums.drain(..) {
            units[index] += 1;
            slots[index] = None;
        }
    }
    (products, units)
}

/// The variance of a contrast. Rounding can take a true zero below zero.
fn quadratic(covariance: &DMatrix<f64>, contrast: &Contrast) -> f64 {
    let column = |&(j, y): &(usize, f64)| {
        y * contrast.iter().map(|&(i, x)| x * covariance[(i, j)]).sum::<f64>()
    };
    contrast.iter().map(column).sum::<f64>().max(0.0)
}

fn t_quantile(freedom: usize) -> f64 {
    // Beyond the cap the quantile changes by 0.01%, and inverting the beta function loses digits.
    StudentsT::new(0.0, 1.0, freedom.min(10_000) as f64).map_or(Z, |t| t.inverse_cdf(0.975))
}
