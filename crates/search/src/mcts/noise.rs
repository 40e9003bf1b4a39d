//! The random numbers that make a root explore. They use `libm`, so every machine draws the same.

use torneio_rules::Dice;

/// A number that is uniform between 0 and 1, and is neither.
fn uniform(dice: &mut Dice) -> f64 {
    ((dice.word() >> 12) as f64 + 0.5) / (1u64 << 52) as f64
}

/// A draw from the standard Gumbel distribution.
pub(super) fn gumbel(dice: &mut Dice) -> f32 {
    -libm::log(-libm::log(uniform(dice))) as f32
}

/// A draw of `len` chances from the Dirichlet distribution whose parameters are all `alpha`.
pub(super) fn dirichlet(len: usize, alpha: f64, dice: &mut Dice) -> Vec<f32> {
    // A Gamma(α) variable is a Gamma(α + 1) variable times U^(1/α). For a small α that underflows,
    // so the variables are drawn as logarithms.
    let draw = |_| libm::log(gamma(alpha + 1.0, dice)) + libm::log(uniform(dice)) / alpha;
    let logs: Vec<f64> = (0..len).map(draw).collect();
    let most = logs.iter().copied().fold(f64::MIN, f64::max);
    let weights = logs.iter().map(|log| libm::exp(log - most));
    let total: f64 = weights.clone().sum();
    weights.map(|weight| (weight / total) as f32).collect()
}

/// A draw from a Gamma distribution whose `shape` is at least 1, by Marsaglia and Tsang's method.
fn gamma(shape: f64, dice: &mut Dice) -> f64 {
    let d = shape - 1.0 / 3.0;
    loop {
        let radius = (-2.0 * libm::log(uniform(dice))).sqrt();
        let normal = radius * libm::cos(std::f64::consts::TAU * uniform(dice));
        let root = 1.0 + normal / (9.0 * d).sqrt();
        let v = root * root * root;
        if v > 0.0
            && libm::log(uniform(dice)) < normal * normal / 2.0 + d * (1.0 - v + libm::log(v))
        {
            return d * v;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mean_and_variance(draws: impl Iterator<Item = f32>) -> [f64; 2] {
        let draws: Vec<f64> = draws.map(f64::from).collect();
        let mean = draws.iter().sum::<f64>() / draws.len() as f64;
        [mean, draws.iter().map(|draw| (draw - mean).powi(2)).sum::<f64>() / draws.len() as f64]
    }

    #[test]
    fn the_draws_have_their_distributions_moments() {
        let mut dice = Dice::new(1);
        let [mean, variance] = mean_and_variance((0..40_000).map(|_| gumbel(&mut dice)));
        assert!((mean - 0.5772).abs() < 0.03 && (variance - 1.6449).abs() < 0.08);
        for alpha in [0.001, 0.3, 5.0] {
            let firsts = (0..40_000).map(|_| dirichlet(4, alpha, &mut dice)[0]);
            let [mean, variance] = mean_and_variance(firsts);
            let expected = 0.25 * 0.75 / (4.0 * alpha + 1.0);
            assert!(
                (mean - 0.25).abs() < 0.01 && (variance / expected - 1.0).abs() < 0.04,
                "{alpha}"
            );
        }
    }
}
