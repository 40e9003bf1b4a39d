//! Rotated bitboards, which tell with one small look-up whether a slide is legal.
//!
//! The occupied squares are kept four times, once for each direction of a line, and each time
//! with the squares of a line on consecutive bits. So the eight squares or fewer that a slide needs
//! empty lie within two bytes. That keeps the table of all slides in the first-level cache.

use super::place::{PLACES, Place};
use crate::geometric::geometry::{BOARD, Direction, MAX_SLIDES, SQUARES, plain_walk};

/// The bytes of the four boards. Each takes 81 bits of its own 16 bytes.
const BYTES: usize = 64;

/// The bit of a square in the board for lines in `direction`. Diagonals wrap round the edge, so
/// that each board has nine lines of nine squares.
const fn rotated(square: u32, direction: Direction) -> usize {
    let place = Place::of(square).index();
    let (x, y) = (place % 16, place / 16);
    let (line, along) = match direction % 4 {
        0 => (y, x),
        1 => ((9 + y - x) % 9, x),
        2 => (x, y),
        _ => ((x + y) % 9, x),
    };
    128 * (direction as usize % 4) + 9 * line + along
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Boards([u8; BYTES]);

/// By place, the four boards with only that square occupied.
static LONE: [Boards; PLACES] = {
    let (mut boards, mut index) = ([Boards([0; BYTES]); PLACES], 0);
    while index < 4 * SQUARES as u32 {
        let (square, direction) = (index / 4, index % 4);
        if BOARD >> square & 1 == 1 {
            let bit = rotated(square, direction);
            boards[Place::of(square).index()].0[bit / 8] |= 1 << (bit % 8);
        }
        index += 1;
    }
    boards
};

/// The occupied squares. Only the first [`BYTES`] are used: the rest spare a bounds check.
#[repr(align(64))]
pub(super) struct Obstacles([u8; 256 + 1]);

impl Obstacles {
    pub const NONE: Obstacles = Obstacles([0; _]);

    /// Fills each of `places` that is empty, and empties each that is not.
    #[inline(always)]
    pub fn flip<const N: usize>(&mut self, places: [Place; N]) {
        // On a copy the compiler need not check for overlap before it uses vector instructions.
        let mut boards: [u8; BYTES] = self.0.as_chunks().0[0];
        for place in places {
            let lone = LONE[place.index()].0;
            (0..BYTES).for_each(|index| boards[index] ^= lone[index]);
        }
        self.0[..BYTES].copy_from_slice(&boards);
    }

    /// Whether a piece can make this slide.
    #[inline(always)]
    pub fn allow(&self, slide: Slide) -> bool {
        let path = slide.path();
        let byte = usize::from(path.byte);
        u16::from_le_bytes([self.0[byte], self.0[byte + 1]]) & path.squares == 0
    }
}

/// A move on an empty board: [`MAX_SLIDES`] times its first place, plus its number as
/// `geometry::Slide` has it.
#[derive(Clone, Copy, Default)]
pub(super) struct Slide(pub u32);

impl Slide {
    #[inline(always)]
    pub fn numbered(from: Place, number: u8) -> Slide {
        Slide(u32::from(from.0) * MAX_SLIDES + u32::from(number))
    }

    #[inline(always)]
    pub fn from(self) -> Place {
        Place((self.0 / MAX_SLIDES) as u8)
    }

    #[inline(always)]
    pub fn to(self) -> Place {
        self.path().to
    }

    #[inline(always)]
    fn path(self) -> &'static Path {
        &PATHS[self.0 as usize]
    }
}

#[derive(Clone, Copy)]
struct Path {
    /// The squares that must be empty, as bits of two bytes of the boards.
    squares: u16,
    /// The first of those bytes.
    byte: u8,
    to: Place,
}

/// By slide. A spare number needs the piece's own square empty, and so is never legal. The table is
/// long enough for any place and any byte as a number, which spares a bounds check.
static PATHS: [Path; PLACES * MAX_SLIDES as usize + 256] = {
    const fn path(lowest: usize, length: u32, to: u32) -> Path {
        let squares = ((1 << length) - 1) << (lowest % 8);
        Path { squares, byte: (lowest / 8) as u8, to: Place::of(to) }
    }
    let (mut paths, mut from) = ([path(0, 0, 0); _], 0);
    while from < SQUARES as u32 {
        let mut slide = Place::of(from).index() * MAX_SLIDES as usize;
        let (end, mut direction) = (slide + MAX_SLIDES as usize, 0);
        while direction < 8 && BOARD >> from & 1 == 1 {
            let mut distance = 1;
            while let Some(to) = plain_walk(from, direction, distance) {
                let (start, finish) = (rotated(from, direction), rotated(to, direction));
                paths[slide] = path(if start < finish { start + 1 } else { finish }, distance, to);
                (slide, distance) = (slide + 1, distance + 1);
            }
            direction += 1;
        }
        while slide < end {
            paths[slide] = path(rotated(from, 0), 1, from);
            slide += 1;
        }
        from += 1;
    }
    paths
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Dice;
    use crate::bits::Bits;
    use crate::geometric::geometry;

    #[test]
    fn slides_are_numbered_and_allowed_as_on_the_plain_board() {
        let mut dice = Dice::new(1);
        for _ in 0..50 {
            let occupied = u128::from_words(|_| dice.word() & dice.word()) & BOARD;
            let mut obstacles = Obstacles::NONE;
            occupied.members().for_each(|square| obstacles.flip([Place::of(square)]));
            for from in occupied.members() {
                for number in 0..MAX_SLIDES {
                    let plain = geometry::Slide::numbered(from, number);
                    let slide = Slide::numbered(Place::of(from), number as u8);
                    assert_eq!([slide.from().square(), slide.to().square()], [from, plain.to()]);
                    assert_eq!(obstacles.allow(slide), plain.is_open(from, BOARD ^ occupied));
                }
            }
        }
    }
}
