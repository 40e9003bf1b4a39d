//! What all figures share: their identity, the colours that they need, and the set already scored.

use super::geometry::Direction;
use super::pieces::Pieces;
use crate::bits::Bits;

/// A figure's identity: two are equal exactly when the rules call them the same figure again.
///
/// ```text
///            15-14   13-7             6-0
/// line       0       lowest square    direction (2), spacing - 1 (2), length - 2 (3)
/// triangle   1       right angle      the next corner anticlockwise
/// square     2       lowest corner    the opposite corner
/// circle     3       centre           diagonal (1), steps to a Point (3), Points (3)
/// ```
///
/// No figure is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Figure(u16);

impl Figure {
    #[inline]
    fn pack(shape: u32, square: u32, detail: u32) -> Figure {
        Figure((shape << 14 | square << 7 | detail) as u16)
    }

    /// A whole run, which leaves `lowest` in a direction below 4.
    #[inline]
    pub fn line(lowest: u32, direction: Direction, spacing: u32, length: u32) -> Figure {
        Figure::pack(0, lowest, direction << 5 | (spacing - 1) << 3 | (length - 2))
    }

    /// `corners` go anticlockwise from the right angle.
    #[inline]
    pub fn triangle(corners: [u32; 3]) -> Figure {
        Figure::pack(1, corners[0], corners[1])
    }

    #[inline]
    pub fn square([a, b, c, d]: [u32; 4]) -> Figure {
        Figure::pack(2, a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    #[inline]
    pub fn circle(centre: u32, diagonal: bool, steps: u32, points: u32) -> Figure {
        Figure::pack(3, centre, u32::from(diagonal) << 6 | steps << 3 | points)
    }
}

/// The figures to look for.
#[derive(Clone, Copy)]
pub(super) struct Figures {
    pub lines: bool,
    pub circles: bool,
    pub polygons: bool,
}

impl Figures {
    pub const ALL: Figures = Figures { lines: true, circles: true, polygons: true };
}

/// The board just after a move, which is all that finding its figures needs.
pub(super) struct Landing<'a> {
    pub pieces: &'a Pieces,
    /// Where the piece landed.
    pub square: u32,
    /// The pieces of the player who did not move.
    pub opposing: u128,
}

impl Landing<'_> {
    /// Whether the `size` pieces on `squares` have both colours, at least half of them the mover's.
    #[inline]
    pub fn colours_allow(&self, squares: u128, size: u32) -> bool {
        (1..=size / 2).contains(&(squares & self.opposing).count())
    }
}

/// The figures that have scored, in descending order and padded with zeros, so that the order in
/// which they scored leaves no trace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Scored([Figure; Scored::CAPACITY]);

impl Scored {
    /// A figure is worth a point or more, and the game is over once a player has 15.
    const CAPACITY: usize = 2 * 14;

    #[inline]
    pub fn contains(&self, figure: Figure) -> bool {
        // Without an early exit this is a few vector comparisons.
        self.0.iter().fold(false, |found, &scored| found | (scored == figure))
    }

    /// Adds a new figure to a set that is not full.
    #[inline]
    pub fn insert(&mut self, figure: Figure) {
        debug_assert_eq!(self.0[Scored::CAPACITY - 1], Figure::default());
        let before = self.0;
        self.0[0] = before[0].max(figure);
        for index in 1..Scored::CAPACITY {
            self.0[index] = before[index].max(before[index - 1].min(figure));
        }
    }

    /// The figures, four to a word.
    #[inline]
    pub fn words(&self) -> impl Iterator<Item = u64> {
        let pack = |four: &[Figure; 4]| {
            four.iter().rev().fold(0, |word, figure| word << 16 | u64::from(figure.0))
        };
        self.0.as_chunks().0.iter().map(pack).take_while(|&word| word != 0)
    }
}
