//! Amazons as tensors. A move is two actions: a slide, in one of eight planes, and an arrow, in
//! the ninth.

use super::{Position, ends, slide};
use crate::bits::Grid;
use crate::encoding::{Slides, Symmetry, split};
use crate::{Encoding, Shape, Size, Step};

const PLANES: usize = 5;

pub(super) struct Planes {
    shape: Shape,
    slides: Slides,
}

impl Planes {
    pub fn new<B: Grid>(size: Size) -> Planes {
        let shape = Shape::on_board(size, PLANES, 9 * (size.width * size.height) as usize);
        Planes { shape, slides: Slides::new::<B>(size) }
    }
}

impl<B: Grid> Encoding<Position<B>> for Planes {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn observe(&self, position: &Position<B>, planes: &mut [f32]) {
        let [own, other, empty, archer, ones] = split::<PLANES>(planes, self.shape.size());
        let cells = &self.slides.cells;
        cells.mark(position.amazons(position.mover), own);
        cells.mark(position.amazons(position.mover.other()), other);
        cells.mark(position.empty(), empty);
        cells.mark(position.archer().map_or(B::EMPTY, B::bit), archer);
        ones.fill(1.0);
    }

    #[inline]
    fn action(&self, _: &Position<B>, step: Step) -> usize {
        self.slides.action(ends(step))
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        self.slides.symmetries(self.shape)
    }

    fn quick_step(&self, position: &Position<B>, action: usize) -> Option<Step> {
        let [from, to] = self.slides.ends(action, position.empty());
        Some(slide(from, to))
    }
}
