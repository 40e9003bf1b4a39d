//! The optimiser. Its state follows from the pairs' scores alone, so replaying them resumes it.

use serde::{Deserialize, Serialize};

use super::Parameter;
use crate::error::within;
use torneio_rules::{InputError, Key};
use torneio_search::Random;

/// The steps begin to shrink after about this many pairs. It is no share of the pairs that are
/// planned, so a run can be extended.
const PATIENCE: f64 = 200.0;
/// Spall's exponents for the two sequences.
const RATE_DECAY: f64 = 0.602;
const SPREAD_DECAY: f64 = 0.101;

/// How far the options are perturbed and moved, in each one's own unit.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Steps {
    /// The first perturbation, in units. As a rule, a unit doubles or halves an option.
    pub spread: f64,
    /// The units by which a pair that ends 2-0 first moves each option.
    pub rate: f64,
    /// The pairs that are played around the same values, and so the most that are played at once.
    pub batch: u64,
}

impl Default for Steps {
    fn default() -> Steps {
        Steps { spread: 1.0, rate: 0.1, batch: 16 }
    }
}

impl Steps {
    pub(super) fn check(self) -> Result<(), InputError> {
        for (name, size) in [("spread", self.spread), ("rate", self.rate)] {
            if !(size > 0.0 && size <= 10.0) {
                let cause = format!("--{name} must be a number above 0 and at most 10, not {size}");
                return Err(InputError::new(cause));
            }
        }
        within("batch", Some(self.batch), 1..=1024)
    }
}

/// How a pair ended.
#[derive(Clone, Copy)]
pub(crate) struct Score {
    /// Those of the plus side, from 0 to 2.
    pub points: f64,
    /// The games, of either side, that a failure decided.
    pub forfeits: u8,
}

#[derive(Clone)]
pub(crate) struct Spsa<'a> {
    parameters: &'a [Parameter],
    steps: Steps,
    seed: u64,
    pairs: u64,
    forfeits: u64,
    /// The offsets when the present batch began.
    centre: Vec<f64>,
    /// What the batch's pairs have added to them since.
    pull: Vec<f64>,
}

impl<'a> Spsa<'a> {
    pub fn new(parameters: &'a [Parameter], steps: Steps, seed: u64) -> Spsa<'a> {
        let [centre, pull] = [0.0; 2].map(|zero| vec![zero; parameters.len()]);
        Spsa { parameters, steps, seed, pairs: 0, forfeits: 0, centre, pull }
    }

    /// The pairs that have been entered.
    pub fn pairs(&self) -> u64 {
        self.pairs
    }

    pub fn forfeits(&self) -> u64 {
        self.forfeits
    }

    /// The number of the last pair that can be played before more scores are entered.
    pub fn batch_end(&self) -> u64 {
        (self.pairs + 1).next_multiple_of(self.steps.batch)
    }

    /// The settings of the plus and the minus side in a pair of the present batch.
    pub fn sides(&self, pair: u64) -> [Vec<f64>; 2] {
        let spread = self.steps.spread * decay(pair, SPREAD_DECAY);
        [spread, -spread].map(|spread| {
            let setting = |(parameter, centre): (&Parameter, &f64)| {
                let (sign, nudge) = self.draw(parameter, pair);
                parameter.setting(centre + sign * spread, nudge)
            };
            self.parameters.iter().zip(&self.centre).map(setting).collect()
        })
    }

    /// Moves every option towards the side that won the next pair.
    pub fn enter(&mut self, score: Score) {
        self.pairs += 1;
        self.forfeits += u64::from(score.forfeits);
        let step = self.steps.rate * decay(self.pairs, RATE_DECAY) * (score.points - 1.0);
        for (index, parameter) in self.parameters.iter().enumerate() {
            self.pull[index] += step * self.draw(parameter, self.pairs).0;
        }
        if self.pairs.is_multiple_of(self.steps.batch) {
            self.centre = self.offsets().map(|(_, offset)| offset).collect();
            self.pull.fill(0.0);
        }
    }

    /// Where the options stand, with the fractions of whole ones.
    pub fn values(&self) -> Vec<f64> {
        self.offsets().map(|(parameter, offset)| parameter.value(offset)).collect()
    }

    /// The nearest values that the options take.
    pub fn fitted(&self) -> Vec<f64> {
        self.offsets().map(|(parameter, offset)| parameter.setting(offset, 0.5)).collect()
    }

    /// A batch says nothing of values beyond those that it tried, so it moves no further.
    fn offsets(&self) -> impl Iterator<Item = (&'a Parameter, f64)> {
        let most = self.steps.spread;
        self.parameters.iter().enumerate().map(move |(index, parameter)| {
            (parameter, parameter.confine(self.centre[index] + self.pull[index].clamp(-most, most)))
        })
    }

    /// The direction of the plus side, and a uniform number for rounding. The sides share that
    /// number, so rounding never turns their order round.
    fn draw(&self, parameter: &Parameter, pair: u64) -> (f64, f64) {
        let identity = Key::stable(&("perturbation", &parameter.name, pair));
        let mut dice = Random::new(self.seed, identity).dice();
        let sign = if dice.below(2) == 0 { 1.0 } else { -1.0 };
        (sign, f64::from(dice.below(1 << 20)) / f64::from(1 << 20))
    }
}

fn decay(pair: u64, exponent: f64) -> f64 {
    libm::pow(1.0 + (pair - 1) as f64 / PATIENCE, -exponent)
}

#[cfg(test)]
mod tests {
    use super::*;
    use torneio_rules::Dice;
    use torneio_rules::spec::Numbers;

    const BEST: [f64; 4] = [0.4, 4.0, -30.0, 0.3];

    /// Each option costs 30 Elo at twice or half its best value; the last, at 0.1 from it.
    fn elo(settings: &[f64]) -> f64 {
        let factors = (0..3).map(|index| (settings[index] / BEST[index]).log2());
        let misses = factors.chain([(settings[3] - BEST[3]) / 0.1]);
        misses.map(|miss| -30.0 * miss * miss).sum()
    }

    #[test]
    fn it_finds_the_top_of_a_noisy_hill() {
        let any = Numbers { low: -1000.0, high: 1000.0, whole: false };
        let count = Numbers { low: 1.0, high: 1000.0, whole: true };
        let parameters = [("a", 5.0, any), ("b", 1.0, count), ("c", -4.0, any), ("d", 0.0, any)]
            .map(|(name, start, range)| Parameter::new(name, start, range, None).unwrap());
        for (seed, batch) in [(1, 1), (2, 16), (3, 16), (4, 128)] {
            let mut spsa = Spsa::new(&parameters, Steps { spread: 1.0, rate: 0.1, batch }, seed);
            let mut dice = Dice::new(seed);
            assert!(elo(&spsa.fitted()) < -1000.0);
            for pair in 1..=3000 {
                let [plus, minus] = spsa.sides(pair).map(|side| elo(&side));
                let chance = 1.0 / (1.0 + 10f64.powf((minus - plus) / 400.0));
                let wins = (0..2).filter(|_| f64::from(dice.below(10_000)) < 1e4 * chance).count();
                spsa.enter(Score { points: wins as f64, forfeits: 0 });
            }
            assert!(elo(&spsa.fitted()) > -12.0, "{:?}", spsa.fitted());
        }
    }
}
