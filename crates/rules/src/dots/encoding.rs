//! Dots-and-Boxes as tensors, on the [picture](Lattice::picture) in which dots, lines and boxes
//! each have a cell. An action is a line's cell.

use super::{Lattice, Position};
use crate::bits::Bits;
use crate::encoding::{CellTable, Isometry, Symmetry, split};
use crate::{Encoding, Shape, Step};

const PLANES: usize = 7;

/// The lead at which its plane is 1. It is the same at every size, as the worth of a box is.
const LEAD_UNIT: f32 = 8.0;

pub(super) struct Planes {
    shape: Shape,
    lines: CellTable,
    boxes: CellTable,
    /// The line in each cell. A cell without one has line 0, whose action is another.
    steps: Vec<Step>,
    /// What `observe` begins with: every line drawn, every box open, and the plane of ones.
    background: Vec<f32>,
}

impl Planes {
    pub fn new(lattice: Lattice) -> Planes {
        let size = lattice.picture();
        let shape = Shape::on_board(size, PLANES, (size.width * size.height) as usize);
        let line_cell = |line| lattice.line_cell(line).index(size.width);
        let box_cell = |number| lattice.box_cell(number).index(size.width);
        let lines = CellTable::new((0..lattice.lines()).map(line_cell));
        let boxes = CellTable::new((0..lattice.boxes()).map(box_cell));

        let mut steps = vec![Step(0); shape.actions];
        (0..lattice.lines()).for_each(|line| steps[lines.cell(line)] = Step(line as u16));
        let mut background = vec![0.0; shape.observation_len()];
        let [_, drawn, _, _, open, _, ones] = split::<PLANES>(&mut background, size);
        lines.mark(u128::of(0..lattice.lines()), drawn);
        boxes.mark(u64::of(0..lattice.boxes()), open);
        ones.fill(1.0);
        Planes { shape, lines, boxes, steps, background }
    }
}

impl<B: Bits> Encoding<Position<B>> for Planes {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn observe(&self, position: &Position<B>, planes: &mut [f32]) {
        planes.copy_from_slice(&self.background);
        let [free, drawn, own, other, open, lead, _] = split::<PLANES>(planes, self.shape.size());
        position.free().members().for_each(|line| {
            let cell = self.lines.cell(line);
            (free[cell], drawn[cell]) = (1.0, 0.0);
        });
        for (seat, closed) in [(position.mover, own), (position.mover.other(), other)] {
            position.boxes(seat).members().for_each(|number| {
                let cell = self.boxes.cell(number);
                (closed[cell], open[cell]) = (1.0, 0.0);
            });
        }
        lead.fill(position.lead() as f32 / LEAD_UNIT);
    }

    fn observe_over(&self, position: &Position<B>, planes: &mut [f32]) {
        self.observe(position, planes);
    }

    #[inline]
    fn action(&self, _: &Position<B>, Step(line): Step) -> usize {
        self.lines.cell(line.into())
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        let symmetry = |it: Isometry| Symmetry::of_board(self.shape, |cell| it.square(cell), &[0]);
        Isometry::all(self.shape.size()).map(symmetry).collect()
    }

    fn quick_step(&self, _: &Position<B>, action: usize) -> Option<Step> {
        Some(self.steps[action])
    }
}
