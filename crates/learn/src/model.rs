//! The trainer: a network of any [`Layout`] in floating point, fitted by AdamW.
//!
//! Every sum is taken in a written order, so that all processors give the same weights.

use std::ops::Range;

use torneio_rules::Dice;
use torneio_search::network::{Layer, Layout, Weights};

use crate::sample::{Example, Sample};

/// The settings of gradient descent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hyperparameters {
    /// The passes that one fit makes over its samples.
    pub epochs: usize,
    /// The samples whose gradients are summed for one step.
    pub batch: usize,
    /// The learning rate at the start. It falls in a straight line to zero.
    pub rate: f32,
    /// The weight decay, which pulls rarely seen inputs towards having no effect.
    pub decay: f32,
    /// No weight gets larger than this, so that the integer network's sums do not overflow.
    pub largest: f32,
}

impl Hyperparameters {
    pub const DEFAULT: Self =
        Hyperparameters { epochs: 3, batch: 256, rate: 0.004, decay: 0.02, largest: 3.9 };
}

/// A layer, and where its numbers are kept.
struct PlacedLayer {
    shape: Layer,
    /// Its rows of weights among the parameters. There is a row for each of its inputs.
    rows: Range<usize>,
    /// Its biases among the parameters. The range is empty if it has none.
    biases: Range<usize>,
    /// Its units among the activations of one example.
    units: Range<usize>,
}

pub(crate) struct Model {
    layers: Vec<PlacedLayer>,
    /// All weights and biases, in the order of [`Weights::numbers`].
    parameters: Vec<f32>,
    /// For each input, the factor that makes its usual amount 1, so that one rate suits them all.
    input_scales: Vec<f32>,
    /// Adam's running means of the gradient and of its square, and its count of steps.
    means: Vec<f32>,
    squares: Vec<f32>,
    steps: i32,
}

/// What the forward pass found for the examples of one sample, one example after another.
#[derive(Default)]
struct Pass {
    activations: Vec<f32>,
    predictions: Vec<f32>,
}

impl Model {
    /// A model that equals `earlier`, or else a random one. `samples` show the inputs' usual sizes.
    pub fn new(
        layout: &Layout,
        samples: &[Sample],
        earlier: Option<&Weights>,
        dice: &mut Dice,
    ) -> Model {
        let mut seen = vec![[1.0f64; 2]; layout.inputs as usize];
        for &[input, amount] in samples.iter().flat_map(Sample::examples).flat_map(|e| &e.features)
        {
            let [count, squares] = &mut seen[usize::from(input)];
            (*count, *squares) = (*count + 1.0, *squares + f64::from(amount) * f64::from(amount));
        }
        let input_scales = seen.iter().map(|[count, squares]| (count / squares).sqrt() as f32);

        let (mut layers, mut len, mut units) = (Vec::new(), 0, 0..0);
        for (shape, inputs) in layout.layers_with_inputs() {
            let rows = len..len + inputs * shape.units;
            len = rows.end + usize::from(shape.has_bias) * shape.units;
            units = units.end..units.end + shape.units;
            layers.push(PlacedLayer { shape, biases: rows.end..len, rows, units: units.clone() });
        }
        let mut model = Model {
            layers,
            parameters: Vec::new(),
            input_scales: input_scales.collect(),
            means: vec![0.0; len],
            squares: vec![0.0; len],
            steps: 0,
        };
        if let Some(earlier) = earlier {
            let numbers = earlier.numbers().iter().zip(model.scales());
            model.parameters = numbers.map(|(&number, scale)| f32::from(number) / scale).collect();
        } else {
            model.parameters.resize_with(len, || (dice.below(2001) as f32 - 1000.0) * 1.5e-4);
            // A unit of a later hidden layer that starts below zero may never become active.
            for layer in model.layers.iter().rev().skip(1).rev().skip(1) {
                model.parameters[layer.biases.clone()].fill(0.5);
            }
        }
        model
    }

    /// For each parameter, the stored integer that stands for 1.
    fn scales(&self) -> Vec<f32> {
        let mut scales = Vec::new();
        self.layers.iter().for_each(|layer| scales.resize(layer.biases.end, layer.shape.scale));
        for (row, input) in scales.chunks_mut(self.layers[0].shape.units).zip(&self.input_scales) {
            row.iter_mut().for_each(|scale| *scale *= input);
        }
        scales
    }

    /// The parameters, rounded to the integers of a file.
    pub fn quantized(&self) -> Vec<i16> {
        let scaled = self.parameters.iter().zip(self.scales());
        scaled.map(|(parameter, scale)| (parameter * scale).round() as i16).collect()
    }

    fn last_layer(&self) -> &PlacedLayer {
        &self.layers[self.layers.len() - 1]
    }

    /// Fills in the activations of every layer for one example. They must start at zero.
    fn forward(&self, example: &Example, activations: &mut [f32]) {
        let mut below = 0..0;
        for layer in &self.layers {
            let (earlier, sums) = activations[..layer.units.end].split_at_mut(layer.units.start);
            let (rows, inputs) = (&self.parameters[layer.rows.clone()], &mut earlier[below]);
            add_scaled(sums, &self.parameters[layer.biases.clone()], 1.0);
            if inputs.is_empty() {
                let features = example.features.iter().map(|&[input, amount]| {
                    (usize::from(input), f32::from(amount) * self.input_scales[usize::from(input)])
                });
                add_rows(sums, rows, features);
            } else {
                inputs.iter_mut().for_each(|input| *input = input.max(0.0));
                add_rows(sums, rows, inputs.iter().copied().enumerate());
            }
            below = layer.units.clone();
        }
    }

    fn predict(&self, sample: &Sample, pass: &mut Pass) {
        let outputs = &self.last_layer().units;
        pass.predictions.clear();
        pass.activations.clear();
        pass.activations.resize(outputs.end * sample.examples().len(), 0.0);
        let each = pass.activations.chunks_mut(outputs.end);
        for (example, activations) in sample.examples().iter().zip(each) {
            self.forward(example, activations);
            pass.predictions.extend(&activations[outputs.clone()]);
        }
        sample.predict(&mut pass.predictions);
    }

    /// The sum of the losses on `samples`.
    pub fn total_loss(&self, samples: &[Sample]) -> f64 {
        let (mut pass, mut total) = (Pass::default(), 0.0);
        for sample in samples {
            self.predict(sample, &mut pass);
            sample.losses(&pass.predictions).for_each(|loss| total += f64::from(loss));
        }
        total
    }

    /// Runs gradient descent over `samples`, which it shuffles. `rate` gives the learning rate of
    /// a step from the number of steps that are left and the number in all.
    pub fn fit(
        &mut self,
        samples: &mut [&Sample],
        settings: &Hyperparameters,
        rate: impl Fn(f32, f32) -> f32,
        dice: &mut Dice,
    ) {
        let (outputs, units) = (self.last_layer().shape.units, self.last_layer().units.end);
        let steps = settings.epochs * samples.len().div_ceil(settings.batch);
        let (mut gradient, mut deltas) = (vec![0.0; self.parameters.len()], vec![0.0; units]);
        let (mut pass, mut left) = (Pass::default(), steps);
        for _ in 0..settings.epochs {
            dice.shuffle(samples);
            for batch in samples.chunks(settings.batch) {
                for sample in batch {
                    self.predict(sample, &mut pass);
                    sample.errors(&mut pass.predictions);
                    let found =
                        pass.activations.chunks(units).zip(pass.predictions.chunks(outputs));
                    for (example, (activations, errors)) in sample.examples().iter().zip(found) {
                        self.backward(example, activations, errors, &mut deltas, &mut gradient);
                    }
                }
                self.descend(&mut gradient, rate(left as f32, steps as f32), settings);
                left -= 1;
            }
        }
    }

    /// Backpropagation: adds one example's share to `gradient`, given the `errors` of its outputs.
    /// `deltas` is room for the derivative of the loss by each unit.
    fn backward(
        &self,
        example: &Example,
        activations: &[f32],
        errors: &[f32],
        deltas: &mut [f32],
        gradient: &mut [f32],
    ) {
        // The error of a single output is a factor of the whole gradient, and is applied last.
        // The order decides the rounding, and so which weights a seed gives.
        let (factor, errors) =
            if let &[error] = errors { (error, &[1.0][..]) } else { (1.0, errors) };
        deltas[self.last_layer().units.clone()].copy_from_slice(errors);
        for (depth, layer) in self.layers.iter().enumerate().rev() {
            let (below, own) = deltas[..layer.units.end].split_at_mut(layer.units.start);
            let row = |input: usize| {
                let start = layer.rows.start + input * own.len();
                start..start + own.len()
            };
            add_scaled(&mut gradient[layer.biases.clone()], own, factor);
            if depth == 0 {
                for &[input, amount] in &example.features {
                    let size = factor * f32::from(amount) * self.input_scales[usize::from(input)];
                    add_scaled(&mut gradient[row(input.into())], own, size);
                }
                return;
            }
            for (input, unit) in self.layers[depth - 1].units.clone().enumerate() {
                below[unit] = 0.0;
                if activations[unit] > 0.0 {
                    add_scaled(&mut gradient[row(input)], own, factor * activations[unit]);
                    let weights = self.parameters[row(input)].iter();
                    below[unit] = weights.zip(&*own).map(|(weight, delta)| weight * delta).sum();
                }
            }
        }
    }

    /// Takes one step of AdamW, and clears `gradient`.
    fn descend(&mut self, gradient: &mut [f32], rate: f32, settings: &Hyperparameters) {
        let Hyperparameters { decay, largest, .. } = *settings;
        self.steps = self.steps.saturating_add(1);
        let bias_correction = (1.0 - libm::powf(0.999, self.steps as f32)).sqrt();
        // Arithmetic on subnormal numbers is very slow, so tiny ones are flushed to zero.
        let flush = |number: f32| if number.abs() < 1e-20 { 0.0 } else { number };
        let moments = self.means.iter_mut().zip(&mut self.squares);
        for ((weight, slope), (mean, square)) in
            self.parameters.iter_mut().zip(gradient).zip(moments)
        {
            let slope = std::mem::take(slope);
            *mean = flush(0.9 * *mean + 0.1 * slope);
            *square = flush(0.999 * *square + 0.001 * slope * slope);
            let step = bias_correction * *mean / (square.sqrt() + 1e-3);
            *weight = flush(*weight - rate * (step + decay * *weight)).clamp(-largest, largest);
        }
    }
}

#[inline]
fn add_scaled(sums: &mut [f32], terms: &[f32], factor: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term * factor);
}

/// Adds to `sums` the rows that `terms` name, each times its factor. It goes through the rows once
/// for each block of columns, so that the block's sums stay in registers.
#[inline]
fn add_rows(sums: &mut [f32], rows: &[f32], terms: impl Iterator<Item = (usize, f32)> + Clone) {
    const BLOCK: usize = 16;
    let width = sums.len();
    let (blocks, rest) = sums.as_chunks_mut::<BLOCK>();
    for (column, block) in (0..).step_by(BLOCK).zip(blocks) {
        let mut sums = *block;
        for (row, factor) in terms.clone() {
            add_scaled(&mut sums, &rows[row * width + column..][..BLOCK], factor);
        }
        *block = sums;
    }
    for (column, sum) in (width - rest.len()..).zip(rest) {
        *sum = terms
            .clone()
            .fold(*sum, |sum, (row, factor)| sum + rows[row * width + column] * factor);
    }
}

#[cfg(test)]
mod tests {
    use torneio_search::network::Features;

    use super::*;

    const fn layer(units: usize, has_bias: bool) -> Layer {
        Layer { units, has_bias, scale: 1024.0 }
    }

    const fn layout(layers: &'static [Layer]) -> Layout {
        Layout {
            name: "test",
            inputs: 3,
            first_version_inputs: None,
            layers,
            patterns: 0,
            built_in: &[],
        }
    }

    /// Positions whose value needs a hidden layer: a count matters only under one flag.
    fn position(dice: &mut Dice) -> Example {
        let (flag, count) = (dice.below(2), dice.below(40));
        Example::new(if flag == 1 { count as f32 / 30.0 - 0.6 } else { -0.2 }, |features| {
            features.set(flag);
            features.add(2, count);
        })
    }

    fn learns(layout: &'static Layout, sample: fn(Example) -> Sample) {
        let mut dice = Dice::new(1);
        let [seen, unseen]: [Vec<_>; 2] =
            [60_000, 500].map(|count| (0..count).map(|_| sample(position(&mut dice))).collect());
        let mut model = Model::new(layout, &seen, None, &mut dice);
        let loss = |model: &Model| model.total_loss(&unseen) / unseen.len() as f64;
        assert!(loss(&model) > 0.05);
        let (settings, mut seen) = (Hyperparameters::DEFAULT, Vec::from_iter(&seen));
        model.fit(&mut seen, &settings, |left, steps| settings.rate * left / steps, &mut dice);
        assert!(loss(&model) < 0.002, "{}", loss(&model));

        let weights = Weights::new(layout, model.quantized());
        let again = Model::new(layout, &unseen, Some(&weights), &mut dice);
        for example in unseen.iter().flat_map(Sample::examples) {
            let stored =
                weights.outputs(example.features.iter().map(|&[i, n]| (i.into(), n.into())));
            for (model, tolerance) in [(&model, 0.05), (&again, 1e-3)] {
                let mut activations = vec![0.0; model.last_layer().units.end];
                model.forward(example, &mut activations);
                let mut pairs = activations.iter().rev().zip(stored.iter().rev());
                assert!(pairs.all(|(found, stored)| (found - stored).abs() < tolerance));
            }
        }
    }

    #[test]
    fn a_model_learns_values_and_its_weights_say_the_same() {
        static LAYOUT: Layout = layout(&[layer(32, true), layer(1, false)]);
        learns(&LAYOUT, Sample::Value);
    }

    #[test]
    fn a_deeper_model_learns_three_outputs() {
        static LAYOUT: Layout = layout(&[layer(24, false), layer(16, true), layer(3, true)]);
        learns(&LAYOUT, |Example { features, target, .. }| Sample::Proof {
            position: Example { features, target: 0.5 + 0.5 * target, pattern: 0 },
            sizes: [1.0 - target, target.abs()],
        });
    }
}
