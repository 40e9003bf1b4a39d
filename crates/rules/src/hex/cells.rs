//! Bitboards as Hex boards.

use crate::bits::{Bits, Wide};
use crate::{Size, Square};

/// A set of Hex cells whose bit `y * STRIDE + x` is the cell (x, y).
///
/// `u64` holds boards up to 8x8, `u128` up to 11x11 and [`Wide`] up to 19x19.
pub trait Cells: Bits {
    /// The bits from one row to the next, which is also the longest side that fits.
    const STRIDE: u32;
}

impl Cells for u64 {
    const STRIDE: u32 = 8;
}

impl Cells for u128 {
    const STRIDE: u32 = 11;
}

impl Cells for Wide {
    const STRIDE: u32 = 19;
}

/// The colour of a stone. A swap can give either colour to either seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Stone {
    /// Joins the first row to the last.
    Black,
    /// Joins the first column to the last.
    White,
}

impl Stone {
    /// Both colours, in order.
    pub const BOTH: [Stone; 2] = [Stone::Black, Stone::White];

    /// The other colour.
    #[inline]
    #[must_use]
    pub const fn other(self) -> Stone {
        match self {
            Stone::Black => Stone::White,
            Stone::White => Stone::Black,
        }
    }
}

/// The shape of a Hex board: its cells, its edges, and what touches what.
#[derive(Clone, Debug)]
pub struct Rhombus<B> {
    size: Size,
    cells: B,
    /// By colour: the cells along its near edge (row 1, column a) and along its far edge.
    edges: [[B; 2]; 2],
    /// The cells that have a neighbour in the next column.
    not_last_column: B,
}

impl<B: Cells> Rhombus<B> {
    pub(super) fn new(size: Size) -> Self {
        let select = |keep: &dyn Fn(Square) -> bool| {
            B::of(size.squares().filter(|&cell| keep(cell)).map(|cell| cell.index(B::STRIDE)))
        };
        let row = |y| select(&|cell| cell.y == y);
        let column = |x| select(&|cell| cell.x == x);
        Rhombus {
            size,
            cells: select(&|_| true),
            edges: [[0, size.height - 1].map(row), [0, size.width - 1].map(column)],
            not_last_column: select(&|cell| cell.x + 1 < size.width),
        }
    }

    /// The number of columns and rows.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// Every cell.
    #[inline]
    pub fn cells(&self) -> B {
        self.cells
    }

    /// The cells along the near and the far edge that `stone` must join.
    #[inline]
    pub fn edges(&self, stone: Stone) -> [B; 2] {
        self.edges[stone as usize]
    }

    /// Where `cell` lies after half a turn of the board, which swaps each colour's two edges.
    #[inline]
    pub fn half_turn(&self, cell: u32) -> u32 {
        (self.size.height - 1) * B::STRIDE + self.size.width - 1 - cell
    }

    /// `set` and every cell that touches it. The result may hold bits off the board.
    #[inline]
    pub fn spread(&self, set: B) -> B {
        // Row y + 1 is touched at x - 1 and x, and row y - 1 at x and x + 1.
        let with_next = set | (set & self.not_last_column) << 1;
        let with_previous = set | set >> 1 & self.not_last_column;
        with_next | with_previous | with_previous << B::STRIDE | with_next >> B::STRIDE
    }

    /// `set` moved one cell in each of the six directions, in order round the clock. The results
    /// may hold bits off the board.
    #[inline]
    pub fn shifts(&self, set: B) -> [B; 6] {
        let (next, previous) = ((set & self.not_last_column) << 1, set >> 1 & self.not_last_column);
        let stride = B::STRIDE;
        [next, set << stride, previous << stride, previous, set >> stride, next >> stride]
    }

    /// The cells of `within` that `seeds` reach through `within`.
    #[inline]
    pub fn flood(&self, seeds: B, within: B) -> B {
        let mut reached = seeds & within;
        loop {
            let next = self.spread(reached) & within;
            if next == reached {
                return reached;
            }
            reached = next;
        }
    }

    /// Whether `stones` join the two edges of `stone`.
    #[inline]
    pub fn joins(&self, stone: Stone, stones: B) -> bool {
        let [near, far] = self.edges(stone);
        let mut reached = near & stones;
        loop {
            // Two rounds to a test, since the loop's end is a branch that cannot be predicted.
            let next = self.spread(self.spread(reached) & stones) & stones;
            if next == reached || (next & far).any() {
                return (next & far).any();
            }
            reached = next;
        }
    }
}
