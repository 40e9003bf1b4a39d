//! The Fisher information as a sparse matrix, and Newton steps by conjugate gradients.
//!
//! A product with it costs one pass over the pairings. So a step among thousands of players who
//! each met a few others takes about a millisecond, where a dense factorisation takes seconds.

use nalgebra::{DMatrix, DVector};

use super::contrast::{Contrast, add_outer};

/// The information in the games of two agents in given seats.
pub(super) struct Link {
    pub first: usize,
    pub second: usize,
    pub weight: f64,
}

pub(super) struct Information<'a> {
    links: Vec<Link>,
    /// The index of the first seat's advantage, and its weight in every lead.
    seat: (usize, f64),
    /// Each of these has 1 added on the diagonal. That makes the matrix invertible without changing
    /// the step or the variance of any [`Contrast`].
    pins: &'a [usize],
    diagonal: DVector<f64>,
    /// The whole matrix, if so many agents met that it is the quicker to multiply by.
    dense: Option<DMatrix<f64>>,
}

impl Information<'_> {
    pub fn new(links: Vec<Link>, seat: (usize, f64), pins: &[usize]) -> Information<'_> {
        let mut diagonal = DVector::zeros(seat.0 + 1);
        for &Link { first, second, weight } in &links {
            // A game between two anchors bears only on the first seat's advantage.
            if first != second {
                diagonal[first] += weight;
                diagonal[second] += weight;
            }
            diagonal[seat.0] += weight * seat.1;
        }
        pins.iter().for_each(|&pin| diagonal[pin] += 1.0);
        let is_dense = 8 * links.len() > diagonal.len().pow(2);
        let information = Information { links, seat, pins, diagonal, dense: None };
        Information { dense: is_dense.then(|| information.dense()), ..information }
    }

    pub fn dense(&self) -> DMatrix<f64> {
        let mut matrix = DMatrix::zeros(self.diagonal.len(), self.diagonal.len());
        for &Link { first, second, weight } in &self.links {
            add_outer(&mut matrix, &[(first, 1.0), (second, -1.0), self.seat], weight);
        }
        self.pins.iter().for_each(|&pin| matrix[(pin, pin)] += 1.0);
        matrix
    }

    /// The damping lets a matrix through that rounding has made singular. It shortens steps but
    /// does not move the maximum, so it is no prior.
    fn multiply(&self, vector: &DVector<f64>, product: &mut DVector<f64>) {
        let parts = vector.as_slice().iter().zip(self.diagonal.as_slice());
        for (out, (x, entry)) in product.as_mut_slice().iter_mut().zip(parts) {
            *out = x * (1e-12 * entry + 1e-14);
        }
        if let Some(dense) = &self.dense {
            return product.gemv(1.0, dense, vector, 1.0);
        }
        let (vector, product) = (vector.as_slice(), product.as_mut_slice());
        let (advantage, mut total) = (self.seat.1 * vector[self.seat.0], 0.0);
        for &Link { first, second, weight } in &self.links {
            let pull = weight * (vector[first] - vector[second] + advantage);
            product[first] += pull;
            product[second] -= pull;
            total += pull;
        }
        product[self.seat.0] += self.seat.1 * total;
        self.pins.iter().for_each(|&pin| product[pin] += vector[pin]);
    }

    /// The Newton step for this gradient, among the steps that leave `held` as it is. It stops
    /// when `tolerance` is left of the squared residual, which Newton's next step mends.
    pub fn solve(
        &self,
        gradient: &DVector<f64>,
        held: Option<&Contrast>,
        tolerance: f64,
    ) -> DVector<f64> {
        let preconditioner = Preconditioner::new(self, held.unwrap_or_default());
        let zeros = || DVector::zeros(gradient.len());
        let (mut step, mut scaled, mut product) = (zeros(), zeros(), zeros());
        let mut residual = gradient.clone();
        let mut size = preconditioner.apply(&mut residual, &mut scaled);
        let (enough, mut direction) = (tolerance * size, scaled.clone());
        // Exact arithmetic would need one round for each parameter at most.
        for _ in 0..4 * gradient.len() + 20 {
            self.multiply(&direction, &mut product);
            let curvature = direction.dot(&product);
            if size <= 1e-30 || curvature <= 0.0 {
                break;
            }
            step.axpy(size / curvature, &direction, 1.0);
            residual.axpy(-size / curvature, &product, 1.0);
            let next_size = preconditioner.apply(&mut residual, &mut scaled);
            if next_size <= enough {
                break;
            }
            direction.axpy(1.0, &scaled, next_size / size);
            size = next_size;
        }
        step
    }

    /// The move that adds 1 to `held` and loses the least likelihood.
    pub fn ridge(&self, held: &Contrast, tolerance: f64) -> DVector<f64> {
        let ridge = Preconditioner::new(self, held).shift;
        let mut pull = DVector::zeros(ridge.len());
        self.multiply(&ridge, &mut pull);
        ridge - self.solve(&pull, Some(held), tolerance)
    }
}

/// Division by the diagonal, followed by a projection on the steps that keep a contrast fixed.
struct Preconditioner {
    scales: DVector<f64>,
    /// The contrast's weights, or zeros if none is held.
    held: DVector<f64>,
    /// The move that adds 1 to the contrast, and is the shortest as the diagonal measures it.
    shift: DVector<f64>,
}

impl Preconditioner {
    fn new(information: &Information, contrast: &Contrast) -> Preconditioner {
        let scales = information.diagonal.map(|entry| 1.0 / (entry + 1e-14));
        let mut held = DVector::zeros(scales.len());
        contrast.iter().for_each(|&(index, weight)| held[index] += weight);
        let scaled = held.component_mul(&scales);
        let shift = &scaled / scaled.dot(&held).max(f64::MIN_POSITIVE);
        Preconditioner { scales, held, shift }
    }

    /// Takes from `residual` the part that the constraint bears, scales the rest into `scaled`,
    /// and gives the product of the two.
    fn apply(&self, residual: &mut DVector<f64>, scaled: &mut DVector<f64>) -> f64 {
        // A second pass removes the rounding of the first, which a large scale would magnify.
        for _ in 0..2 {
            residual.axpy(-self.shift.dot(residual), &self.held, 1.0);
        }
        let parts = residual.as_slice().iter().zip(self.scales.as_slice());
        scaled
            .as_mut_slice()
            .iter_mut()
            .zip(parts)
            .for_each(|(out, (part, scale))| *out = part * scale);
        residual.dot(scaled)
    }
}

#[cfg(test)]
mod tests {
    use super::super::contrast::value;
    use super::*;
    use torneio_rules::Dice;

    #[test]
    fn a_step_is_that_of_the_dense_matrix() {
        let mut dice = Dice::new(1);
        for agents in [2, 5, 60] {
            let link = |first: usize| Link {
                first: first % agents,
                second: (first + 1 + first / agents * dice.below(3) as usize) % agents,
                weight: f64::from(1 + dice.below(50)) / 10.0,
            };
            let information =
                Information::new((0..4 * agents).map(link).collect(), (agents, 1.0), &[0]);
            let gradient = DVector::from_fn(agents + 1, |_, _| f64::from(dice.below(9)) - 4.0);
            let (held, factors) = ([(0, 1.0), (1, -1.0)], information.dense().cholesky().unwrap());
            let mut ridge = DVector::zeros(agents + 1);
            (ridge[0], ridge[1]) = (1.0, -1.0);
            factors.solve_mut(&mut ridge);
            ridge /= value(&held, &ridge);
            let free = factors.solve(&gradient);
            let constrained = &free - &ridge * value(&held, &free);
            for (found, expected) in [
                (information.solve(&gradient, None, 1e-14), free),
                (information.solve(&gradient, Some(&held), 1e-14), constrained),
                (information.ridge(&held, 1e-14), ridge),
            ] {
                assert!((found - &expected).norm() < 1e-5 * expected.norm(), "{agents} agents");
            }
        }
    }
}
