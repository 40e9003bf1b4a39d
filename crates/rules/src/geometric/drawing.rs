//! Whether the corner pieces of a triangle or square draw each of its sides exactly once.
//!
//! There are few ways to share out the sides, so a set of ways fits in a word. Each corner's piece
//! accepts some of them, and the polygon is drawn if all its corners accept the same one.
//!
//! Side `i` joins corner `i` to the next. Way `w`, below 16, gives side `i` to corner `i` if bit
//! `i` of `w` is set and otherwise to its other end. Way `16 + i` gives every side to corner `i`.

use super::pieces::{Kind, Pieces};

/// A polygon of any size. A triangle's corner 0 is its right angle.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// By corner and kind, the ways that the piece accepts.
    ways: [[u32; 8]; 4],
    /// For a triangle, the answers of [`Shape::right_corners`] and [`Shape::acute_corners`].
    third_corners: [[[u8; 8]; 8]; 2],
}

/// The triangle whose legs lie on a rank and a file, and the one whose legs are diagonal.
pub(super) static TRIANGLES: [Shape; 2] =
    [Shape::new(&[false, true, false]), Shape::new(&[true, false, true])];

/// The upright square and the diagonal one.
pub(super) static SQUARES: [Shape; 2] = [Shape::new(&[false; 4]), Shape::new(&[true; 4])];

impl Shape {
    /// `diagonal` tells which of the sides are.
    const fn new(diagonal: &[bool]) -> Shape {
        let mut ways = [[0; 8]; 4];
        let mut index = 0;
        while index < diagonal.len() * 8 {
            ways[index / 8][index % 8] = accepted(Kind::ALL[index % 8], index / 8, diagonal);
            index += 1;
        }
        let mut third_corners = [[[0; 8]; 8]; 2];
        index = 0;
        while index < 8 * 8 * 8 {
            let (right, one, other) = (index / 64, index / 8 % 8, index % 8);
            if ways[0][right] & ways[1][one] & ways[2][other] != 0 {
                third_corners[0][one][other] |= 1 << right;
                third_corners[1][right][one] |= 1 << other;
            }
            index += 1;
        }
        Shape { ways, third_corners }
    }

    /// A bit for each kind that, at the right angle, draws this triangle with these acute corners.
    #[inline]
    pub const fn right_corners(&self, one: Kind, other: Kind) -> u8 {
        self.third_corners[0][one as usize][other as usize]
    }

    /// A bit for each kind that draws this triangle with these at its other corners. A triangle's
    /// mirror image is drawn if it is, so it does not matter which acute corner is which.
    #[inline]
    pub const fn acute_corners(&self, right: Kind, acute: Kind) -> u8 {
        self.third_corners[1][right as usize][acute as usize]
    }

    /// A bit for each kind that can be a corner of this square together with these two, in any
    /// order and with any fourth.
    pub const fn square_corners(&self, one: Kind, other: Kind) -> u8 {
        let (mut kinds, mut index) = (0, 0);
        // Every corner of a square is alike, so `one` may as well stand on corner 0.
        while index < 4 * 4 * 8 {
            let (second, third, kind) = (index / 32, index / 8 % 4, index % 8);
            if second != 0 && third != 0 && second != third {
                let two = self.ways[0][one as usize] & self.ways[second][other as usize];
                kinds |= ((two & self.ways[third][kind] != 0) as u8) << kind;
            }
            index += 1;
        }
        kinds
    }

    /// Whether the pieces on `corners`, taken in order round the polygon, draw it.
    #[inline]
    pub fn is_drawn<const N: usize>(&self, pieces: &Pieces, corners: [u32; N]) -> bool {
        let ways = |corner: usize| self.ways[corner][pieces.kind(corners[corner]) as usize];
        (0..N).fold(u32::MAX, |common, corner| common & ways(corner)) != 0
    }
}

const fn accepted(kind: Kind, corner: usize, diagonal: &[bool]) -> u32 {
    /// By side, the ways that give it to the corner of the same number.
    const TO_OWN_CORNER: [u16; 4] = [0xaaaa, 0xcccc, 0xf0f0, 0xff00];
    let sides = diagonal.len();
    let previous = (corner + sides - 1) % sides;
    let (ahead, behind) = (TO_OWN_CORNER[corner], !TO_OWN_CORNER[previous]);
    let is_right = sides == 4 || corner == 0;
    match kind {
        Kind::Point => (!ahead & !behind) as u32 | (((1 << sides) - 1) ^ 1 << corner) << 16,
        Kind::Axis | Kind::Cross => {
            let slanted = matches!(kind, Kind::Cross);
            let only_ahead = if diagonal[corner] == slanted { ahead & !behind } else { 0 };
            let only_behind = if diagonal[previous] == slanted { behind & !ahead } else { 0 };
            (only_ahead | only_behind) as u32
        }
        Kind::RightAngle if is_right => (ahead & behind) as u32,
        Kind::AcuteAngle if !is_right => (ahead & behind) as u32,
        Kind::Triangle if sides == 3 => 1 << (16 + corner),
        Kind::Quadrilateral if sides == 4 => 1 << (16 + corner),
        _ => 0,
    }
}
