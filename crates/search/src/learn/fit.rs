//! Fitting a network by gradient descent (Adam), in floating point.

use std::array::from_fn;

use torneio_rules::Dice;

use super::network::{FIRST_ONE, HIDDEN, Network, SECOND_ONE};
use super::{Choice, Lesson, Shape};
use crate::knowledge::squash;

type Row = [f32; HIDDEN];

const EPOCHS: usize = 3;
/// The step size at the start of a fit. It falls in a straight line to nothing.
const RATE: f32 = 0.004;
/// Pulls rarely seen inputs towards no effect.
const DECAY: f32 = 0.02;

pub(super) struct Model {
    /// The rows of the inputs, of the bias and of the output.
    rows: Vec<Row>,
    /// By input: the factor that makes its usual amount 1.
    units: Vec<f32>,
    /// Running means of the gradient and of its square.
    moments: Vec<[Row; 2]>,
    steps: i32,
}

fn add_scaled(sum: &mut Row, row: &Row, factor: f32) {
    sum.iter_mut().zip(row).for_each(|(sum, term)| *sum += term * factor);
}

impl Model {
    /// A random model, or one that equals `earlier`. `sample` shows what inputs are usual.
    pub fn new(
        shape: &Shape,
        sample: &[Lesson],
        earlier: Option<&Network>,
        dice: &mut Dice,
    ) -> Model {
        let mut seen = vec![[1.0f64; 2]; shape.inputs as usize];
        for &[input, amount] in sample.iter().flat_map(Lesson::choices).flat_map(|c| &c.inputs) {
            let [count, squares] = &mut seen[usize::from(input)];
            (*count, *squares) = (*count + 1.0, *squares + f64::from(amount) * f64::from(amount));
        }
        let units = seen.iter().map(|[count, squares]| (count / squares).sqrt() as f32).collect();
        let len = shape.inputs as usize + 2;
        let moments = vec![[[0.0; HIDDEN]; 2]; len];
        let mut model = Model { rows: Vec::new(), units, moments, steps: 0 };
        let mut known = earlier.into_iter().flat_map(Network::numbers);
        for index in 0..len {
            let one = model.one(index);
            let mut random = || (dice.below(2001) as f32 - 1000.0) * 1.5e-4;
            model
                .rows
                .push(from_fn(|_| known.next().map_or_else(&mut random, |n| f32::from(n) / one)));
        }
        model
    }

    /// What a weight of 1 in a row becomes in the [`Network`].
    fn one(&self, row: usize) -> f32 {
        match self.units.get(row) {
            Some(unit) => unit * FIRST_ONE,
            None if row == self.units.len() => FIRST_ONE,
            None => SECOND_ONE,
        }
    }

    pub fn network(&self) -> Network {
        let rounded =
            |(index, row): (usize, &Row)| row.map(|w| (w * self.one(index)).round() as i16);
        Network::new(&self.rows.iter().enumerate().flat_map(rounded).collect::<Vec<_>>())
    }

    /// The hidden layer, and the output.
    fn forward(&self, choice: &Choice) -> (Row, f32) {
        let mut hidden = self.rows[self.units.len()];
        for &[input, amount] in &choice.inputs {
            let input = usize::from(input);
            add_scaled(&mut hidden, &self.rows[input], f32::from(amount) * self.units[input]);
        }
        let hidden = hidden.map(|sum| sum.max(0.0));
        let weights = &self.rows[self.units.len() + 1];
        (hidden, hidden.iter().zip(weights).map(|(unit, weight)| unit * weight).sum())
    }

    /// Each choice's hidden layer and prediction.
    fn predict(&self, lesson: &Lesson, found: &mut Vec<(Row, f32)>) {
        found.clear();
        found.extend(lesson.choices().iter().map(|choice| self.forward(choice)));
        if let Lesson::Value(_) = lesson {
            found[0].1 = squash(found[0].1);
            return;
        }
        let highest = found.iter().fold(f32::MIN, |highest, found| highest.max(found.1));
        found.iter_mut().for_each(|found| found.1 = libm::expf(found.1 - highest));
        let total: f32 = found.iter().map(|found| found.1).sum();
        found.iter_mut().for_each(|found| found.1 /= total);
    }

    /// See [`Generation::loss`](super::Generation::loss).
    pub fn loss(&self, lessons: &[Lesson]) -> f64 {
        let (mut found, mut total) = (Vec::new(), 0.0);
        for lesson in lessons {
            self.predict(lesson, &mut found);
            for (&Choice { target, .. }, &(_, predicted)) in lesson.choices().iter().zip(&found) {
                total += f64::from(match lesson {
                    Lesson::Value(_) => (predicted - target) * (predicted - target),
                    Lesson::Policy(_) => -target * libm::logf(predicted.max(1e-9)),
                });
            }
        }
        total / lessons.len().max(1) as f64
    }

    pub fn fit(&mut self, lessons: &mut [&Lesson], dice: &mut Dice) {
        let batch = if matches!(lessons.first(), Some(Lesson::Policy(_))) { 32 } else { 256 };
        let batches = EPOCHS * lessons.len().div_ceil(batch);
        let (mut gradient, mut found) = (vec![[0.0; HIDDEN]; self.rows.len()], Vec::new());
        let mut left = batches;
        for _ in 0..EPOCHS {
            dice.shuffle(lessons);
            for batch in lessons.chunks(batch) {
                for lesson in batch {
                    self.predict(lesson, &mut found);
                    for (choice, (hidden, predicted)) in lesson.choices().iter().zip(&found) {
                        self.backward(choice, hidden, predicted - choice.target, &mut gradient);
                    }
                }
                self.descend(&mut gradient, RATE * left as f32 / batches as f32);
                left -= 1;
            }
        }
    }

    /// For both kinds of lesson, the gradient at the output is the `error` of the prediction.
    fn backward(&self, choice: &Choice, hidden: &Row, error: f32, gradient: &mut [Row]) {
        let (bias, output) = (self.units.len(), self.units.len() + 1);
        let blame: Row = from_fn(|i| if hidden[i] > 0.0 { self.rows[output][i] } else { 0.0 });
        add_scaled(&mut gradient[output], hidden, error);
        add_scaled(&mut gradient[bias], &blame, error);
        for &[input, amount] in &choice.inputs {
            let input = usize::from(input);
            add_scaled(&mut gradient[input], &blame, error * f32::from(amount) * self.units[input]);
        }
    }

    /// Takes a step, and clears `gradient`.
    fn descend(&mut self, gradient: &mut [Row], rate: f32) {
        self.steps += 1;
        let warmed = (1.0 - libm::powf(0.999, self.steps as f32)).sqrt();
        // Subnormal numbers are very slow, so the running means stay clear of them.
        let floor = |mean: f32| if mean.abs() < 1e-20 { 0.0 } else { mean };
        for ((row, [means, squares]), slopes) in
            self.rows.iter_mut().zip(&mut self.moments).zip(gradient)
        {
            for i in 0..HIDDEN {
                let slope = std::mem::take(&mut slopes[i]);
                means[i] = floor(0.9 * means[i] + 0.1 * slope);
                squares[i] = floor(0.999 * squares[i] + 0.001 * slope * slope);
                let step = warmed * means[i] / (squares[i].sqrt() + 1e-3);
                row[i] = floor(row[i] - rate * (step + DECAY * row[i])).clamp(-3.9, 3.9);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Inputs;
    use super::*;

    /// Positions whose value needs the hidden layer: a count matters only under one flag.
    fn lessons(dice: &mut Dice) -> Vec<Lesson> {
        let lesson = |_| {
            let (mut choice, flag, count) = (Choice::default(), dice.below(2), dice.below(40));
            choice.set(flag);
            choice.add(2, count);
            choice.target = if flag == 1 { count as f32 / 30.0 - 0.6 } else { -0.2 };
            Lesson::Value(choice)
        };
        (0..60_000).map(lesson).collect()
    }

    #[test]
    fn a_model_learns_and_its_network_says_the_same() {
        let (shape, mut dice) = (Shape::new("test", 3, 0, &[]), Dice::new(1));
        let (seen, unseen) = (lessons(&mut dice), lessons(&mut dice));
        let mut model = Model::new(&shape, &seen, None, &mut dice);
        assert!(model.loss(&unseen) > 0.05);
        model.fit(&mut seen.iter().collect::<Vec<_>>(), &mut dice);
        assert!(model.loss(&unseen) < 0.002, "{}", model.loss(&unseen));

        let network = model.network();
        let again = Model::new(&shape, &unseen, Some(&network), &mut dice);
        for choice in unseen.iter().flat_map(Lesson::choices).take(500) {
            let mut sum = network.sum(None);
            choice.inputs.iter().for_each(|&[input, amount]| sum.add(input.into(), amount.into()));
            assert!((sum.output() - model.forward(choice).1).abs() < 0.05);
            assert!((sum.output() - again.forward(choice).1).abs() < 1e-3);
        }
    }
}
