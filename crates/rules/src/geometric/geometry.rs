//! The empty board: its directions, rays and slides.

use std::hint::select_unpredictable;

use crate::Size;
use crate::bits::{Bits, Grid};

pub(super) const SIZE: Size = Size::new(9, 9);

const SIDE: i32 = SIZE.width as i32;
pub(super) const STRIDE: i32 = <u128 as Grid>::STRIDE as i32;

/// A number above every square's.
pub(super) const SQUARES: usize = (SIDE * STRIDE) as usize;

/// Every square: one rank, repeated by a geometric series.
pub(super) const BOARD: u128 = ((1 << SIDE) - 1) * (((1 << SQUARES) - 1) / ((1 << STRIDE) - 1));

/// Directions count eighths of a turn anticlockwise from east, modulo 8. The odd ones are
/// diagonal, and 0 to 3 lead to higher bits.
pub(super) type Direction = u32;

const COMPASS: [[i32; 2]; 8] =
    [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

/// What one step in `direction` adds to a square.
#[inline]
pub(super) const fn offset(direction: Direction) -> i32 {
    let [dx, dy] = COMPASS[direction as usize % 8];
    dy * STRIDE + dx
}

/// Stands for any square off the board. No piece is ever on it.
pub(super) const OFF_BOARD: u32 = SQUARES as u32;

/// The square 1 to 15 steps from `from`, or [`OFF_BOARD`].
#[inline]
pub(super) fn walk(from: u32, direction: Direction, distance: u32) -> u32 {
    TABLES.walks[from as usize % 128][direction as usize % 8][distance as usize % 16].into()
}

/// The steps from `from` to `to`, which lies in `direction`.
#[inline]
pub(super) fn distance(from: u32, to: u32, direction: Direction) -> u32 {
    // 1024 over the bits of one step, rounded up: exact for so few steps.
    const RECIPROCALS: [u32; 4] = [1024, 86, 94, 103];
    (from.abs_diff(to) * RECIPROCALS[direction as usize % 4]) >> 10
}

/// The square so many steps from `from`, for building tables.
pub(super) const fn plain_walk(from: u32, direction: Direction, distance: u32) -> Option<u32> {
    let [dx, dy] = COMPASS[direction as usize % 8];
    let x = from as i32 % STRIDE + dx * distance as i32;
    let y = from as i32 / STRIDE + dy * distance as i32;
    if 0 <= x && x < SIDE && 0 <= y && y < SIDE { Some((y * STRIDE + x) as u32) } else { None }
}

/// The most slides that a piece can have, which it has in the centre.
pub(super) const MAX_SLIDES: u32 = 32;

/// A move from some square on an empty board. Unused numbers slide to that square itself.
#[derive(Clone, Copy)]
pub(super) struct Slide {
    to: u8,
    direction: u8,
}

impl Slide {
    /// The slide from `from` with a `number` below [`MAX_SLIDES`].
    #[inline]
    pub fn numbered(from: u32, number: u32) -> Slide {
        TABLES.slides[from as usize % 128][number as usize]
    }

    #[inline]
    pub fn to(self) -> u32 {
        self.to.into()
    }

    /// Whether this is a legal move of the piece on `from`.
    #[inline]
    pub fn is_open(self, from: u32, empty: u128) -> bool {
        let path = path(from, self.to(), self.direction.into());
        (self.to() != from) & !(path & !empty).any()
    }
}

/// Indexed by square, and padded to 128 so that a mask stands in for the bounds check.
struct Tables {
    rays: [[u128; 8]; 128],
    slides: [[Slide; MAX_SLIDES as usize]; 128],
    /// By direction and distance.
    walks: [[[u8; 16]; 8]; 128],
}

static TABLES: Tables = {
    let slides = [[Slide { to: 0, direction: 0 }; MAX_SLIDES as usize]; 128];
    let walks = [[[OFF_BOARD as u8; 16]; 8]; 128];
    let mut tables = Tables { rays: [[0; 8]; 128], slides, walks };
    let mut from = 0;
    while from < SQUARES {
        tables.slides[from] = [Slide { to: from as u8, direction: 0 }; MAX_SLIDES as usize];
        let (mut direction, mut number) = (0, 0);
        while direction < 8 && BOARD >> from & 1 == 1 {
            let mut distance = 1;
            while let Some(to) = plain_walk(from as u32, direction, distance) {
                tables.walks[from][direction as usize][distance as usize] = to as u8;
                tables.rays[from][direction as usize] |= 1 << to;
                tables.slides[from][number] = Slide { to: to as u8, direction: direction as u8 };
                number += 1;
                distance += 1;
            }
            direction += 1;
        }
        from += 1;
    }
    tables
};

/// The squares from `from`, not included, to the edge.
#[inline]
pub(super) fn ray(from: u32, direction: Direction) -> u128 {
    TABLES.rays[from as usize % 128][direction as usize % 8]
}

/// The other squares of a rank, file or diagonal through `square`.
#[inline]
pub(super) fn line(square: u32, direction: Direction) -> u128 {
    ray(square, direction) | ray(square, direction + 4)
}

/// The squares from `from`, not included, to `to`, included, which lies in `direction`.
#[inline]
pub(super) fn path(from: u32, to: u32, direction: Direction) -> u128 {
    ray(from, direction) & !ray(to, direction)
}

/// The first of `targets` in `direction`, or `from` itself if there is none. It does not branch.
#[inline]
pub(super) fn nearest(from: u32, direction: Direction, targets: u128) -> u32 {
    let met = ray(from, direction) & targets;
    let (low, high) = ((met.word(0), 0), (met.word(1), 64));
    let square = if direction % 8 < 4 {
        let (word, base) = select_unpredictable(low.0 != 0, low, high);
        base + (word | 1 << 63).trailing_zeros()
    } else {
        let (word, base) = select_unpredictable(high.0 != 0, high, low);
        base + (word | 1).ilog2()
    };
    select_unpredictable(met.any(), square, from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_distance_undoes_a_walk() {
        for (from, direction) in BOARD.members().flat_map(|from| (0..8).map(move |d| (from, d))) {
            for steps in 1..16 {
                let to = walk(from, direction, steps);
                assert_eq!(to, plain_walk(from, direction, steps).unwrap_or(OFF_BOARD));
                assert!(to == OFF_BOARD || distance(from, to, direction) == steps);
            }
        }
    }
}
