//! The numbering of the lines and boxes of a Dots board.

use crate::{Size, Square};

/// The lines and boxes of a board of `size` boxes.
///
/// Horizontal lines come first, row by row from the bottom; then vertical ones in the same order.
/// Box (x, y) is number `y * width + x`, and has the dot (x, y) at its lower left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lattice {
    /// The boxes each way.
    pub size: Size,
}

impl Lattice {
    /// The number of boxes.
    pub fn boxes(self) -> u32 {
        self.size.width * self.size.height
    }

    /// The number of lines.
    pub fn lines(self) -> u32 {
        2 * self.boxes() + self.size.width + self.size.height
    }

    /// The dots each way.
    pub fn dots(self) -> Size {
        Size::new(self.size.width + 1, self.size.height + 1)
    }

    /// The cells each way in a picture of dots, lines and boxes.
    pub fn picture(self) -> Size {
        Size::new(2 * self.size.width + 1, 2 * self.size.height + 1)
    }

    fn horizontal_lines(self) -> u32 {
        self.size.width * (self.size.height + 1)
    }

    /// The dots that a line joins, the lower or left one first.
    #[inline]
    pub fn ends(self, line: u32) -> [Square; 2] {
        match line.checked_sub(self.horizontal_lines()) {
            None => {
                let dot = Square::from_index(line, self.size.width);
                [dot, Square { x: dot.x + 1, ..dot }]
            }
            Some(vertical) => {
                let dot = Square::from_index(vertical, self.size.width + 1);
                [dot, Square { y: dot.y + 1, ..dot }]
            }
        }
    }

    /// The line between two dots of the board, if they are neighbours.
    pub fn line(self, [a, b]: [Square; 2]) -> Option<u32> {
        let low = Square { x: a.x.min(b.x), y: a.y.min(b.y) };
        match (a.x.abs_diff(b.x), a.y.abs_diff(b.y)) {
            (1, 0) => Some(low.index(self.size.width)),
            (0, 1) => Some(self.horizontal_lines() + low.index(self.size.width + 1)),
            _ => None,
        }
    }

    /// The bottom, top, left and right lines of a box.
    pub fn sides(self, number: u32) -> [u32; 4] {
        let left = self.horizontal_lines() + number + number / self.size.width;
        [number, number + self.size.width, left, left + 1]
    }

    /// The cell of a line in the [picture](Lattice::picture).
    pub fn line_cell(self, line: u32) -> Square {
        let [a, b] = self.ends(line);
        Square { x: a.x + b.x, y: a.y + b.y }
    }

    /// The cell of a box in the [picture](Lattice::picture).
    pub fn box_cell(self, number: u32) -> Square {
        let Square { x, y } = Square::from_index(number, self.size.width);
        Square { x: 2 * x + 1, y: 2 * y + 1 }
    }
}
