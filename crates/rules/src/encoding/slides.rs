//! Actions for pieces that slide like a queen.
//!
//! An action is a plane for the direction, and the cell on which the piece lands. That is enough,
//! because the piece is the first one behind that cell.

use super::{CellTable, Isometry, Shape, Symmetry};
use crate::bits::Grid;
use crate::{Size, Square};

/// The direction of each plane, anticlockwise from east. The last is a slide that stays where it
/// is, which is how Amazons writes an arrow.
const DIRECTIONS: [[i32; 2]; 9] =
    [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1], [0, 0]];

/// The inverse of [`DIRECTIONS`], indexed by `dy + 1` and `dx + 1`.
const PLANES: [[u8; 3]; 3] = [[5, 6, 7], [4, 8, 0], [3, 2, 1]];

#[inline]
fn plane([dx, dy]: [i32; 2]) -> usize {
    PLANES[(dy + 1) as usize][(dx + 1) as usize].into()
}

/// The slides on a board of one size, whose squares are the bits of a [`Grid`].
pub(crate) struct Slides {
    size: Size,
    /// The file and the rank of each bit.
    squares: [[i8; 2]; 128],
    pub cells: CellTable,
}

impl Slides {
    pub fn new<B: Grid>(size: Size) -> Slides {
        let squares = std::array::from_fn(|bit| B::square(bit as u32));
        Slides {
            size,
            squares: squares.map(|Square { x, y }| [x as i8, y as i8]),
            cells: CellTable::new(squares.map(|square| square.index(size.width))),
        }
    }

    #[inline]
    fn area(&self) -> usize {
        (self.size.width * self.size.height) as usize
    }

    #[inline]
    pub fn action(&self, ends: [u32; 2]) -> usize {
        let [from, to] = ends.map(|bit| self.squares[bit as usize % 128]);
        let direction = [0, 1].map(|axis| i32::from(to[axis] - from[axis]).signum());
        plane(direction) * self.area() + self.cells.cell(ends[1])
    }

    /// Where the slide with this action would begin and end. If no piece lies behind the cell, the
    /// result is some slide that is not legal, or that has another action.
    #[inline]
    pub fn ends<B: Grid>(&self, action: usize, empty: B) -> [u32; 2] {
        let [dx, dy] = DIRECTIONS[action / self.area()];
        let to = Square::from_index((action % self.area()) as u32, self.size.width);
        let behind = |distance: i32| Square {
            x: to.x.wrapping_add_signed(-dx * distance),
            y: to.y.wrapping_add_signed(-dy * distance),
        };
        let longest = if [dx, dy] == [0, 0] { 0 } else { B::MAX_SIDE as i32 };
        let mut path = (1..=longest).map(behind).take_while(|&square| self.size.contains(square));
        let from = path.find(|square| !empty.has(square.index(B::STRIDE))).unwrap_or(to);
        [from, to].map(|square| square.index(B::STRIDE))
    }

    /// Every rotation and reflection of the board, for a `shape` whose actions are all slides.
    pub fn symmetries(&self, shape: Shape) -> Vec<Symmetry> {
        let symmetry = |isometry: Isometry| {
            let planes = DIRECTIONS.map(|direction| plane(isometry.direction(direction)));
            let used = &planes[..shape.actions / self.area()];
            Symmetry::of_board(shape, |square| isometry.square(square), used)
        };
        Isometry::all(self.size).map(symmetry).collect()
    }
}
