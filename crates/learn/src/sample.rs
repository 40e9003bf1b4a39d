//! Training samples, and the loss of a network's outputs on each kind.

use torneio_search::network::{Features, value_of_output};

/// One position, or one of the moves that were open in it, as a network sees it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Example {
    /// The inputs that are not zero, each with its amount.
    pub features: Vec<[u16; 2]>,
    /// What the network should say. Its meaning depends on the kind of [`Sample`].
    pub target: f32,
    /// The pattern that a move matches, in a game that has a table of pattern strengths.
    pub pattern: u32,
}

impl Example {
    /// An example with the features that `describe` gives it.
    pub fn new(target: f32, describe: impl FnOnce(&mut Example)) -> Example {
        let mut example = Example { target, ..Example::default() };
        describe(&mut example);
        example
    }
}

impl Features for Example {
    fn add(&mut self, input: u32, amount: u32) {
        if amount > 0 {
            self.features.push([input as u16, amount as u16]);
        }
    }
}

/// What one position teaches.
#[derive(Clone, Debug)]
pub(crate) enum Sample {
    /// The target is the position's value from -1 to 1, which the squashed output should equal.
    Value(Example),
    /// Each target is the chance of one choice, which the softmax of the outputs should equal.
    Policy(Vec<Example>),
    /// The target is the chance that the mover wins, and the first output its log-odds. The other
    /// two outputs should equal `sizes`: those of the proof if he loses, and if he wins.
    Proof { position: Example, sizes: [f32; 2] },
}

/// The logistic function, which turns log-odds into a chance.
pub(crate) fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-log_odds))
}

impl Sample {
    pub fn examples(&self) -> &[Example] {
        match self {
            Sample::Value(position) | Sample::Proof { position, .. } => {
                std::slice::from_ref(position)
            }
            Sample::Policy(choices) => choices,
        }
    }

    /// Turns a network's outputs for all the examples into what they predict, in place.
    pub fn predict(&self, outputs: &mut [f32]) {
        match self {
            Sample::Value(_) => outputs[0] = value_of_output(outputs[0]),
            Sample::Proof { .. } => outputs[0] = sigmoid(outputs[0]),
            Sample::Policy(_) => {
                let highest = outputs.iter().copied().fold(f32::MIN, f32::max);
                outputs.iter_mut().for_each(|output| *output = libm::expf(*output - highest));
                let total: f32 = outputs.iter().sum();
                outputs.iter_mut().for_each(|output| *output /= total);
            }
        }
    }

    /// For each output in turn: its target, and how much its error counts.
    fn targets(&self) -> impl Iterator<Item = (f32, f32)> {
        // A proof's size matters as far as the result that it would prove is likely.
        let sizes = match *self {
            Sample::Proof { position: Example { target: wins, .. }, sizes: [lost, won] } => {
                Some([(lost, 0.5 * (1.02 - wins)), (won, 0.5 * (0.02 + wins))])
            }
            _ => None,
        };
        let first = self.examples().iter().map(|example| (example.target, 1.0));
        first.chain(sizes.into_iter().flatten())
    }

    /// Turns predictions into the gradient at the outputs, in place. For every kind of sample
    /// that is the error of the prediction.
    pub fn errors(&self, predictions: &mut [f32]) {
        for (prediction, (target, weight)) in predictions.iter_mut().zip(self.targets()) {
            *prediction = (*prediction - target) * weight;
        }
    }

    /// The terms of the loss: cross-entropy for a policy, and otherwise squared errors.
    pub fn losses(&self, predictions: &[f32]) -> impl Iterator<Item = f32> {
        predictions.iter().zip(self.targets()).map(
            move |(predicted, (target, weight))| match self {
                Sample::Policy(_) => -target * libm::logf(predicted.max(1e-9)),
                _ => weight * (predicted - target) * (predicted - target),
            },
        )
    }
}
