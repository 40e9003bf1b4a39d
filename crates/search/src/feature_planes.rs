//! Planes that a game's knowledge adds to those of its rules.

use std::sync::Arc;

use torneio_rules::encoding::Symmetry;
use torneio_rules::{Encoding, Shape, Step};

/// What a network could work out from a position, but would be slow to learn, such as distances
/// across the board. `P` is the game's position.
///
/// They follow the planes of the game's [`Encoding`], have the same height and width, and lie the same
/// way round. [`Knowledge::feature_planes`](crate::Knowledge::feature_planes) gives them.
pub trait FeaturePlanes<P>: Send + Sync {
    /// The number of planes.
    fn count(&self) -> usize;

    /// Writes them for an unfinished position. `planes` arrives zeroed, and takes values from -30
    /// to 30.
    fn write(&self, position: &P, planes: &mut [f32]);

    /// The plane from which `plane` comes under the encoding's symmetry of this index. Its cells move
    /// as those of the encoding's first plane do.
    fn source(&self, _symmetry: usize, plane: usize) -> usize {
        plane
    }
}

/// A game's own encoding, followed by feature planes.
pub(crate) struct WithFeatures<P> {
    plain: Box<dyn Encoding<P>>,
    features: Arc<dyn FeaturePlanes<P>>,
    /// The values in the plain observation.
    start: usize,
}

impl<P> WithFeatures<P> {
    pub fn new(plain: Box<dyn Encoding<P>>, features: Arc<dyn FeaturePlanes<P>>) -> Self {
        WithFeatures { start: plain.shape().observation_len(), plain, features }
    }
}

impl<P> Encoding<P> for WithFeatures<P> {
    fn shape(&self) -> Shape {
        let plain = self.plain.shape();
        Shape { planes: plain.planes + self.features.count(), ..plain }
    }

    fn observe(&self, position: &P, planes: &mut [f32]) {
        let (plain, features) = planes.split_at_mut(self.start);
        self.plain.observe(position, plain);
        self.features.write(position, features);
    }

    fn action(&self, position: &P, step: Step) -> usize {
        self.plain.action(position, step)
    }

    fn actions(&self, position: &P, steps: &[Step], actions: &mut Vec<u32>) {
        self.plain.actions(position, steps, actions);
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        let (area, mut symmetries) = (self.plain.shape().area(), self.plain.symmetries());
        for (index, Symmetry { planes, .. }) in symmetries.iter_mut().enumerate() {
            for plane in 0..self.features.count() {
                let first = self.start + self.features.source(index, plane) * area;
                (0..area).for_each(|cell| planes.push(first as u32 + planes[cell] % area as u32));
            }
        }
        symmetries
    }
}
