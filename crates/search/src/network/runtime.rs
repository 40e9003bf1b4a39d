//! Running a network in the manner of NNUE: each input that is present adds its weights to an
//! accumulator, and the few layers after that are dense.
//!
//! The first two layers work in integers, and a third adds its terms in a fixed order. So every
//! processor gives the same outputs.

use std::array::from_fn;

use wide::{f32x4, i32x4};

use super::{Features, Layer, Vector, Weights};
use crate::hardware::kernel::Avx2;
use crate::knowledge::EVALUATION_SCALE;

/// One hidden layer and one output. The hidden sums wrap at ±32, far beyond any learned ones.
pub(crate) type ShallowNetwork<const INPUTS: usize> = Network<INPUTS, 32, 1>;
pub(crate) const SHALLOW_LAYERS: &[Layer] = &[
    Layer { units: 32, has_bias: true, scale: 1024.0 },
    Layer { units: 1, has_bias: false, scale: 256.0 },
];

/// Two hidden layers and three outputs.
pub(crate) type DeepNetwork<const INPUTS: usize> = Network<INPUTS, 128, 16>;
pub(crate) const DEEP_LAYERS: &[Layer] = &[
    Layer { units: 128, has_bias: false, scale: 512.0 },
    Layer { units: 16, has_bias: true, scale: 512.0 },
    Layer { units: 3, has_bias: true, scale: 512.0 },
];

/// [`Weights`] arranged for speed. `FIRST` and `SECOND` are the units of the first two layers. With
/// a fixed number of `INPUTS` the compiler drops most checks of bounds.
#[derive(Debug)]
pub(crate) struct Network<const INPUTS: usize, const FIRST: usize, const SECOND: usize> {
    /// For each input, its weights into the first layer.
    first: Box<[Vector<FIRST>; INPUTS]>,
    first_bias: Vector<FIRST>,
    /// For each unit of the second layer, its weights from the first.
    second: [Vector<FIRST>; SECOND],
    second_bias: [i32; SECOND],
    /// For each unit of the third layer, if there is one, its weights and its bias.
    third: Vec<([f32; SECOND], f32)>,
}

impl<const INPUTS: usize, const FIRST: usize, const SECOND: usize> Network<INPUTS, FIRST, SECOND> {
    pub fn new(weights: &Weights) -> Self {
        let layers: Vec<_> = weights.layers().collect();
        let (one, two) = (&layers[0], &layers[1]);
        assert_eq!([one.shape.units, two.shape.units], [FIRST, SECOND]);
        let first: Vec<_> = one.rows.as_chunks().0.iter().copied().map(Vector).collect();
        let third = layers.get(2).into_iter().flat_map(|three| {
            let scale = one.shape.scale * two.shape.scale * three.shape.scale;
            (0..three.shape.units).map(move |unit| {
                let weights = from_fn(|input| f32::from(three.weight(input, unit)) / scale);
                (weights, f32::from(three.bias(unit)) / three.shape.scale)
            })
        });
        Network {
            first: first.try_into().expect("the weights have `INPUTS` inputs"),
            first_bias: Vector(from_fn(|unit| one.bias(unit))),
            second: from_fn(|unit| Vector(from_fn(|input| two.weight(input, unit)))),
            second_bias: from_fn(|unit| i32::from(two.bias(unit)) * one.shape.scale as i32),
            third: third.collect(),
        }
    }

    /// An accumulator that has been given no input.
    #[inline(always)]
    pub fn accumulator(&self, avx2: Option<Avx2>) -> Accumulator<'_, INPUTS, FIRST, SECOND> {
        self.resume(self.first_bias, avx2)
    }

    /// An accumulator that goes on from the `sums` of an earlier one.
    #[inline(always)]
    pub fn resume(
        &self,
        sums: Vector<FIRST>,
        avx2: Option<Avx2>,
    ) -> Accumulator<'_, INPUTS, FIRST, SECOND> {
        Accumulator { network: self, sums, avx2 }
    }
}

/// The sums of a network's first layer, while inputs are added to them or removed.
///
/// The sums wrap on overflow, so they never depend on the order in which that is done.
pub(crate) struct Accumulator<'a, const INPUTS: usize, const FIRST: usize, const SECOND: usize> {
    network: &'a Network<INPUTS, FIRST, SECOND>,
    pub sums: Vector<FIRST>,
    avx2: Option<Avx2>,
}

impl<const INPUTS: usize, const FIRST: usize, const SECOND: usize> Features
    for Accumulator<'_, INPUTS, FIRST, SECOND>
{
    #[inline(always)]
    fn add(&mut self, input: u32, amount: u32) {
        self.sums.add_scaled(amount as i16, &self.network.first[input as usize], self.avx2);
    }
}

impl<const INPUTS: usize, const FIRST: usize, const SECOND: usize>
    Accumulator<'_, INPUTS, FIRST, SECOND>
{
    /// Undoes [`Features::set`].
    #[inline(always)]
    pub fn remove(&mut self, input: u32) {
        self.sums.add_scaled(-1, &self.network.first[input as usize], self.avx2);
    }

    /// Adds several inputs at once, whose weights were summed beforehand.
    #[inline(always)]
    pub fn add_sums(&mut self, sums: &Vector<FIRST>) {
        self.sums.add_scaled(1, sums, self.avx2);
    }
}

impl<const INPUTS: usize> Accumulator<'_, INPUTS, 32, 1> {
    /// The integer that stands for an output of 1.
    const ONE: f32 = SHALLOW_LAYERS[0].scale * SHALLOW_LAYERS[1].scale;

    #[inline(always)]
    fn total(&self) -> i32 {
        self.sums.relu_dot(&self.network.second[0], self.avx2).reduce_add()
    }

    #[inline(always)]
    pub fn output(&self) -> f32 {
        self.total() as f32 / Self::ONE
    }

    /// The output of a network that has learned values, in the units of an evaluation.
    #[inline(always)]
    pub fn evaluation(&self) -> i32 {
        (i64::from(self.total()) * EVALUATION_SCALE as i64 / Self::ONE as i64) as i32
    }
}

impl<const INPUTS: usize> Accumulator<'_, INPUTS, 128, 16> {
    /// The first `N` outputs.
    #[inline(always)]
    pub fn outputs<const N: usize>(&self) -> [f32; N] {
        let (third, mut lanes) = (&self.network.third[..N], [f32x4::ZERO; N]);
        for (group, &bias) in self.network.second_bias.as_chunks().0.iter().enumerate() {
            let units = self.sums.relu_dots(&self.network.second.as_chunks().0[group], self.avx2);
            let active = (units + i32x4::new(bias)).round_float().fast_max(f32x4::ZERO);
            for (lanes, (weights, _)) in lanes.iter_mut().zip(third) {
                *lanes += f32x4::new(weights.as_chunks().0[group]) * active;
            }
        }
        // The lanes are added in an order of our own, since the rounding decides between moves.
        let totals = lanes.map(|lanes| lanes.to_array()).map(|[a, b, c, d]| a + b + c + d);
        from_fn(|output| third[output].1 + totals[output])
    }
}

#[cfg(test)]
mod tests {
    use torneio_rules::Dice;

    use super::super::Layout;
    use super::*;

    const fn layout(layers: &'static [Layer]) -> Layout {
        Layout {
            name: "test",
            inputs: 40,
            first_version_inputs: None,
            layers,
            patterns: 0,
            built_in: &[],
        }
    }

    fn check<const FIRST: usize, const SECOND: usize>(
        layout: &'static Layout,
        outputs: fn(&Accumulator<40, FIRST, SECOND>) -> Vec<f32>,
    ) {
        let mut dice = Dice::new(1);
        let numbers = (0..layout.numbers()).map(|_| dice.word() as i16 >> 7).collect();
        let weights = Weights::new(layout, numbers);
        let network = Network::new(&weights);
        for avx2 in [None, crate::hardware::kernel::fastest(|avx2| avx2)].repeat(50) {
            let features: [_; 12] = from_fn(|_| (dice.below(40), dice.below(5)));
            let mut accumulator = network.accumulator(avx2);
            accumulator.set(7);
            features.iter().for_each(|&(input, amount)| accumulator.add(input, amount));
            accumulator.remove(7);
            for (quick, plain) in outputs(&accumulator).into_iter().zip(weights.outputs(features)) {
                assert!((quick - plain).abs() < 1e-3, "{quick} and {plain}");
            }
        }
    }

    #[test]
    fn both_shapes_give_the_plain_outputs() {
        check::<32, 1>(const { &layout(SHALLOW_LAYERS) }, |sums| vec![sums.output()]);
        check::<128, 16>(const { &layout(DEEP_LAYERS) }, |sums| sums.outputs::<3>().into());
    }
}
