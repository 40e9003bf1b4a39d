//! The rotations and reflections of a rectangular board.

use crate::{Size, Square};

/// A reflection in the diagonal through `a1`, then one of the files, then one of the ranks, each of
/// which may be left out.
#[derive(Clone, Copy)]
pub(crate) struct Isometry {
    size: Size,
    mirrors: [bool; 2],
    transposes: bool,
}

impl Isometry {
    /// The eight of a square board, or the four of any other, with the identity first.
    pub fn all(size: Size) -> impl Iterator<Item = Isometry> {
        let count = if size.width == size.height { 8 } else { 4 };
        (0..count).map(move |bits| Isometry {
            size,
            mirrors: [bits & 1 != 0, bits & 2 != 0],
            transposes: bits & 4 != 0,
        })
    }

    /// Where a square goes.
    pub fn square(self, Square { x, y }: Square) -> Square {
        let (x, y) = if self.transposes { (y, x) } else { (x, y) };
        Square {
            x: if self.mirrors[0] { self.size.width - 1 - x } else { x },
            y: if self.mirrors[1] { self.size.height - 1 - y } else { y },
        }
    }

    /// Where a direction goes.
    pub fn direction(self, [dx, dy]: [i32; 2]) -> [i32; 2] {
        let turned = if self.transposes { [dy, dx] } else { [dx, dy] };
        [0, 1].map(|axis| if self.mirrors[axis] { -turned[axis] } else { turned[axis] })
    }
}
