//! Geometric Chess as tensors. An action is a slide, in one of eight planes.
//!
//! The figures that have already scored are left out, as they are from a position's text.

use super::geometry::SIZE;
use super::{Position, ends, step};
use crate::bits::Bits;
use crate::encoding::{Slides, Symmetry, split};
use crate::{Encoding, Shape, Step};

const AREA: usize = (SIZE.width * SIZE.height) as usize;

/// The mover's pieces have a plane for each kind, and then the opponent's do.
const KINDS: usize = 8;

/// Each side's points and rounds, the moves left, and ones.
const CONSTANTS: usize = 6;

/// The points that end the game.
const LAST_ROUND: f32 = 15.0;

/// With this many moves left their plane is one half. It rises to 1 at the limit, whatever that
/// is, and changes fastest where the count matters most.
const HALFWAY: f32 = 20.0;

pub(super) struct Planes(Slides);

impl Planes {
    pub fn new() -> Planes {
        Planes(Slides::new::<u128>(SIZE))
    }
}

impl Encoding<Position> for Planes {
    fn shape(&self) -> Shape {
        Shape::on_board(SIZE, 2 * KINDS + CONSTANTS, 8 * AREA)
    }

    fn observe(&self, position: &Position, planes: &mut [f32]) {
        let (pieces, constants) = planes.split_at_mut(2 * KINDS * AREA);
        let seats = [position.mover(), position.mover().other()];
        for (side, seat) in seats.into_iter().enumerate() {
            for square in position.pieces(seat).members() {
                let plane = side * KINDS + position.kind(square) as usize;
                pieces[plane * AREA + self.0.cells.cell(square)] = 1.0;
            }
        }
        let points = seats.map(|seat| position.points(seat) as f32 / LAST_ROUND);
        let rounds = seats.map(|seat| position.rounds(seat) as f32 / 2.0);
        let clock = HALFWAY / (HALFWAY + position.moves_left() as f32);
        let values = [points[0], points[1], rounds[0], rounds[1], clock, 1.0];
        for (plane, value) in split::<CONSTANTS>(constants, SIZE).into_iter().zip(values) {
            plane.fill(value);
        }
    }

    #[inline]
    fn action(&self, _: &Position, step: Step) -> usize {
        self.0.action(ends(step))
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        self.0.symmetries(self.shape())
    }

    fn quick_step(&self, position: &Position, action: usize) -> Option<Step> {
        let [from, to] = self.0.ends(action, position.empty());
        Some(step(from, to))
    }
}
