//! Pawns as tensors. The ranks are reversed for Black, so that the mover always goes up.
//!
//! An action is the cell on which a pawn lands, in one of three planes: straight ahead, and
//! capturing towards the lower and the higher file. A single and a double step share a plane,
//! because no square can be reached by both at once.

use super::Position;
use crate::bits::Grid;
use crate::encoding::{CellTable, Symmetry, split};
use crate::{Encoding, Seat, Shape, Size, Square, Step};

const PLANES: usize = 4;

pub(super) struct Planes {
    shape: Shape,
    /// For each mover.
    cells: [CellTable; 2],
}

impl Planes {
    pub fn new(size: Size) -> Planes {
        let cells = Seat::BOTH.map(|mover| {
            let squares = (0..8 * size.height).map(u64::square);
            let seen = |Square { x, y }| Square { x, y: [y, size.height - 1 - y][mover] };
            CellTable::new(squares.map(|square| seen(square).index(size.width)))
        });
        let shape = Shape::on_board(size, PLANES, 3 * (size.width * size.height) as usize);
        Planes { shape, cells }
    }
}

impl Encoding<Position> for Planes {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn observe(&self, position: &Position, planes: &mut [f32]) {
        let [own, other, en_passant, ones] = split::<PLANES>(planes, self.shape.size());
        let cells = &self.cells[position.mover];
        cells.mark(position.pawns(position.mover), own);
        cells.mark(position.pawns(position.mover.other()), other);
        cells.mark(position.en_passant(), en_passant);
        ones.fill(1.0);
    }

    #[inline]
    fn action(&self, position: &Position, Step(step): Step) -> usize {
        let plane = usize::from(step / 64).saturating_sub(1);
        plane * self.shape.area() + self.cells[position.mover].cell((step % 64).into())
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        let last = self.shape.width as u32 - 1;
        let mirror = |Square { x, y }| Square { x: last - x, y };
        let mirrored = (last > 0).then(|| Symmetry::of_board(self.shape, mirror, &[0, 2, 1]));
        [Symmetry::identity(self.shape)].into_iter().chain(mirrored).collect()
    }
}
