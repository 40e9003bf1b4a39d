//! The lines that a move completes.

use super::figure::{Figure, Landing};
use super::geometry::{Direction, line, nearest, offset};
use super::pieces::Kind;
use crate::bits::Bits;

/// Calls `found` with each run that qualifies through the moved piece, and its points.
#[inline]
pub(super) fn find(landing: &Landing, found: &mut impl FnMut(Figure, u32)) {
    let points = landing.pieces.of_kind(Kind::Point);
    let drawers = [Kind::Axis, Kind::Cross].map(|kind| landing.pieces.of_kind(kind));
    for direction in 0..4 {
        let drawers = drawers[direction as usize % 2];
        let members = points | drawers;
        let others = members & line(landing.square, direction);
        if members.has(landing.square)
            & others.without_lowest().any()
            & (others & landing.opposing).any()
        {
            Row { landing, direction, members, drawers }.find(found);
        }
    }
}

/// A rank, file or diagonal through the moved piece.
struct Row<'a> {
    landing: &'a Landing<'a>,
    /// The way along it towards higher bits.
    direction: Direction,
    /// The pieces that can be part of a run on it.
    members: u128,
    /// Those of them that are not Points.
    drawers: u128,
}

/// The part of a run on one side of the moved piece.
#[derive(Clone, Copy, Default)]
struct Arm {
    /// The bits from one piece to the next.
    gap: u32,
    pieces: u32,
}

impl Row<'_> {
    #[inline(never)]
    fn find(&self, found: &mut impl FnMut(Figure, u32)) {
        let (below, above) = (self.arm(self.direction + 4), self.arm(self.direction));
        if below.gap == above.gap {
            self.judge(below.pieces, above.pieces, above.gap, found);
        } else {
            self.judge(below.pieces, 0, below.gap, found);
            self.judge(0, above.pieces, above.gap, found);
        }
    }

    #[inline]
    fn arm(&self, direction: Direction) -> Arm {
        let (mut end, mut arm) = (self.landing.square, Arm::default());
        loop {
            let next = nearest(end, direction, self.landing.pieces.occupied());
            let gap = next.abs_diff(end);
            if gap == 0 || !self.members.has(next) || (arm.pieces > 0 && gap != arm.gap) {
                return arm;
            }
            (end, arm) = (next, Arm { gap, pieces: arm.pieces + 1 });
        }
    }

    /// Judges the run with `below` pieces on one side of the moved one and `above` on the other.
    #[inline]
    fn judge(&self, below: u32, above: u32, gap: u32, found: &mut impl FnMut(Figure, u32)) {
        let length = below + 1 + above;
        if length < 3 {
            return;
        }
        let lowest = self.landing.square - below * gap;
        let qualifies = |first: u32, last: u32| {
            let stretch = u128::of((first..=last).map(|place| lowest + place * gap));
            (stretch & self.drawers).any() && self.landing.colours_allow(stretch, last - first + 1)
        };
        let starts_one =
            |first: u32| (below.max(first + 2)..length).any(|last| qualifies(first, last));
        if (0..=below).any(starts_one) {
            // A stretch of three that qualifies still does with a fourth piece of either colour,
            // so the longest is three only when the run is.
            let points = if length == 3 { 1 } else { 2 };
            let spacing = gap / offset(self.direction) as u32;
            found(Figure::line(lowest, self.direction, spacing, length), points);
        }
    }
}
