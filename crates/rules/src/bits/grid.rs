//! Bitboards as chess boards: where a queen can slide and a king can step.

use super::Bits;
use crate::{Size, Square};

/// A bitboard whose bit `y * STRIDE + x` is the square (x, y).
///
/// `u64` holds boards up to 8x8. `u128` holds boards up to 10x10, with an unused eleventh file
/// that keeps shifts from wrapping round. Squares off a smaller board are simply never empty.
pub trait Grid: Bits {
    /// The bits from one rank to the next.
    const STRIDE: u32;

    /// The longest side that fits.
    const MAX_SIDE: u32;

    /// The squares to which a queen on `from` can slide over `empty` ones.
    fn queen_reach(from: u32, empty: Self) -> Self;

    /// Every square moved one file up. The result may hold squares off the board.
    #[must_use]
    fn east(self) -> Self;

    /// Every square moved one file down. The result may hold squares off the board.
    #[must_use]
    fn west(self) -> Self;

    /// These squares and all that touch them. The result may hold squares off the board.
    #[inline]
    #[must_use]
    fn dilated(self) -> Self {
        let row = self | self.east() | self.west();
        row | row << Self::STRIDE | row >> Self::STRIDE
    }

    /// All the squares of a board.
    fn board(size: Size) -> Self {
        Self::of(size.squares().map(|square| square.index(Self::STRIDE)))
    }

    /// The square of a bit.
    #[inline]
    fn square(index: u32) -> Square {
        Square::from_index(index, Self::STRIDE)
    }
}

/// The squares from (x, y), not included, in direction (dx, dy), as far as the first that is in
/// `blockers`, included.
const fn ray(from: usize, [dx, dy]: [i32; 2], stride: i32, side: i32, blockers: u128) -> u128 {
    let (mut x, mut y) = (from as i32 % stride + dx, from as i32 / stride + dy);
    let mut squares = 0;
    while 0 <= x && x < side && 0 <= y && y < side && squares & blockers == 0 {
        squares |= 1 << (y * stride + x);
        (x, y) = (x + dx, y + dy);
    }
    squares
}

const fn line8(from: usize, [dx, dy]: [i32; 2], blockers: u128) -> u64 {
    (ray(from, [dx, dy], 8, 8, blockers) | ray(from, [-dx, -dy], 8, 8, blockers)) as u64
}

const FILE_A: u64 = 0x0101_0101_0101_0101;

/// Multiplying file a by this gathers its ranks 2 to 7 in the top six bits.
const GATHER_FILE: u64 = 0x0004_0810_2040_8000;

/// Kindergarten bitboards: a multiplication gathers a line's six inner squares, which index a
/// table small enough to stay in the first-level cache.
struct Lines {
    /// The rank and the two diagonals through each square, without the square.
    through: [[u64; 3]; 64],
    /// By file and blocked inner files: the files in reach, on every rank.
    across: [[u64; 64]; 8],
    /// By rank and blocked inner ranks: the squares in reach on file a.
    along: [[u64; 64]; 8],
}

static LINES: Lines = {
    let mut lines = Lines { through: [[0; 3]; 64], across: [[0; 64]; 8], along: [[0; 64]; 8] };
    let mut index = 0;
    while index < 64 {
        lines.through[index] =
            [line8(index, [1, 0], 0), line8(index, [1, 1], 0), line8(index, [1, -1], 0)];
        let mut place = 0;
        while place < 8 {
            let reach = line8(place, [1, 0], (index as u128) << 1);
            lines.across[place][index] = reach * FILE_A;
            let mut bit = 0;
            while bit < 8 {
                lines.along[place][index] |= (reach >> bit & 1) << (8 * bit);
                bit += 1;
            }
            place += 1;
        }
        index += 1;
    }
    lines
};

impl Grid for u64 {
    const STRIDE: u32 = 8;
    const MAX_SIDE: u32 = 8;

    #[inline]
    fn queen_reach(from: u32, empty: u64) -> u64 {
        let (from, blocked) = (from as usize & 63, !empty);
        let (x, y) = (from % 8, from / 8);
        let inner_ranks = (blocked >> x & FILE_A).wrapping_mul(GATHER_FILE);
        let mut reach = LINES.along[y][(inner_ranks >> 58) as usize] << x;
        for line in LINES.through[from] {
            let inner_files = (blocked & line).wrapping_mul(FILE_A << 1) >> 58;
            reach |= LINES.across[x][inner_files as usize] & line;
        }
        reach & empty
    }

    #[inline]
    fn east(self) -> u64 {
        self << 1 & !FILE_A
    }

    #[inline]
    fn west(self) -> u64 {
        (self & !FILE_A) >> 1
    }
}

/// From each square of the 11-bit stride: four rays towards higher bits, then their opposites.
static RAYS: [[u128; 8]; 128] = {
    let directions = [[1, 0], [-1, 1], [0, 1], [1, 1], [-1, 0], [1, -1], [0, -1], [-1, -1]];
    let mut rays = [[0; 8]; 128];
    let mut index = 0;
    while index < 110 * 8 {
        rays[index / 8][index % 8] = ray(index / 8, directions[index % 8], 11, 10, 0);
        index += 1;
    }
    rays
};

impl Grid for u128 {
    const STRIDE: u32 = 11;
    const MAX_SIDE: u32 = 10;

    #[inline]
    fn queen_reach(from: u32, empty: u128) -> u128 {
        let rays = &RAYS[from as usize & 127];
        let mut reach = 0;
        for line in 0..4 {
            let (up, down) = (rays[line], rays[line + 4]);
            // Subtracting the nearest blocker below from the blockers above sets every bit
            // between the two.
            let nearest_below = 1 << (down & !empty | 1).ilog2();
            let above = up & !empty;
            reach |= (above ^ above.wrapping_sub(nearest_below)) & (up | down);
        }
        reach & empty
    }

    #[inline]
    fn east(self) -> u128 {
        self << 1
    }

    #[inline]
    fn west(self) -> u128 {
        self >> 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Dice;

    fn reach_equals_a_walk<B: Grid + Into<u128>>() {
        let size = Size::new(B::MAX_SIDE, B::MAX_SIDE);
        let mut dice = Dice::new(2);
        for _ in 0..200 {
            let empty = B::from_words(|_| dice.word() | dice.word()) & B::board(size);
            for from in B::board(size).members() {
                let (stride, side, blocked) = (B::STRIDE as i32, size.width as i32, !empty.into());
                let walked = (0..9)
                    .filter(|&direction| direction != 4)
                    .map(|direction| [direction % 3 - 1, direction / 3 - 1])
                    .fold(0, |all, towards| {
                        all | ray(from as usize, towards, stride, side, blocked)
                    });
                assert_eq!(B::queen_reach(from, empty).into(), walked & !blocked);
            }
        }
    }

    #[test]
    fn queens_reach_what_a_walk_reaches() {
        reach_equals_a_walk::<u64>();
        reach_equals_a_walk::<u128>();
    }
}
