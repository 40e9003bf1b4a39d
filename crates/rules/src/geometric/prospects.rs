//! The squares on which a piece might score. They are few, so a search that wants only the scoring
//! moves need not try the others.

use super::drawing::TRIANGLES;
use super::geometry::{Direction, line, nearest, offset, path, ray, walk};
use super::pieces::{Kind, Pieces};
use crate::Seat;
use crate::bits::Bits;

/// By kind: every square on which such a piece of one seat would complete a figure, and some more.
pub(super) struct Prospects([u128; 8]);

const EVERY_KIND: u8 = u8::MAX;

#[inline]
fn distance(from: u32, to: u32, direction: Direction) -> u32 {
    from.abs_diff(to) / offset(direction).unsigned_abs()
}

impl Prospects {
    #[inline]
    pub fn of(pieces: &Pieces, seat: Seat) -> Prospects {
        let mut prospects = Prospects([0; 8]);
        prospects.add_lines(pieces);
        prospects.add_circles(pieces);
        prospects.add_polygons(pieces, seat);
        prospects
    }

    #[inline]
    pub fn for_kind(&self, kind: Kind) -> u128 {
        self.0[kind as usize]
    }

    /// `kinds` has a bit for each kind.
    #[inline]
    fn mark(&mut self, kinds: u8, square: Option<u32>) {
        if let Some(square) = square {
            u64::from(kinds).members().for_each(|kind| self.0[kind as usize] |= u128::bit(square));
        }
    }

    /// The moved piece and two others are equally spaced. The centre of a circle is likewise
    /// halfway between two Points.
    #[inline]
    fn add_lines(&mut self, pieces: &Pieces) {
        for direction in 0..4 {
            let drawer = [Kind::Axis, Kind::Cross][direction as usize % 2];
            let members = pieces.of_kind(Kind::Point) | pieces.of_kind(drawer);
            let kinds = 1 << Kind::Point as u8 | 1 << drawer as u8;
            for one in members.members() {
                for other in (ray(one, direction) & members).members() {
                    let apart = distance(one, other, direction);
                    self.mark(kinds, walk(other, direction, apart));
                    self.mark(kinds, walk(one, direction + 4, apart));
                    let halfway = apart.is_multiple_of(2).then_some((one + other) / 2);
                    self.mark(kinds | 1 << Kind::Round as u8, halfway);
                }
            }
        }
    }

    /// A Point joins two others about a Round.
    #[inline]
    fn add_circles(&mut self, pieces: &Pieces) {
        for centre in pieces.of_kind(Kind::Round).members() {
            for direction in 0..2 {
                let spokes = line(centre, direction) | line(centre, direction + 2);
                if (spokes & pieces.of_kind(Kind::Point)).without_lowest().any() {
                    self.0[Kind::Point as usize] |= spokes;
                }
            }
        }
    }

    /// The other corners have both colours, so one side already joins a piece of each. Only the
    /// piece that will move can stand on it.
    #[inline]
    fn add_polygons(&mut self, pieces: &Pieces, seat: Seat) {
        let (own, opposing) = (pieces.of_seat(seat), pieces.of_seat(seat.other()));
        for one in (own & !pieces.of_kind(Kind::Round)).members() {
            for direction in 0..8 {
                if (ray(one, direction) & opposing).any() {
                    let other = nearest(one, direction, opposing);
                    if !(path(one, other, direction) & own).without_lowest().any() {
                        self.add_corners(pieces, [one, other], direction);
                    }
                }
            }
        }
    }

    #[inline]
    fn add_corners(&mut self, pieces: &Pieces, [one, other]: [u32; 2], direction: Direction) {
        let (apart, diagonal) = (distance(one, other, direction), direction as usize % 2);
        let [first, second] = [pieces.kind(one), pieces.kind(other)];
        // As a hypotenuse: diagonal over upright legs of its steps, or else over legs of half.
        let legs = if diagonal == 1 { apart } else { apart / 2 };
        if diagonal == 1 || apart.is_multiple_of(2) {
            let kinds = TRIANGLES[1 - diagonal].right_corners(first, second);
            self.mark(kinds, walk(one, direction + 1, legs));
            self.mark(kinds, walk(one, direction + 7, legs));
        }
        // As a leg, or the side of a square.
        let is_taken = |square: u32| pieces.occupied().has(square);
        for across in [direction + 2, direction + 6] {
            let corners = [walk(one, across, apart), walk(other, across, apart)];
            self.mark(TRIANGLES[diagonal].acute_corners(first, second), corners[0]);
            self.mark(TRIANGLES[diagonal].acute_corners(second, first), corners[1]);
            if let [Some(near), Some(far)] = corners
                && is_taken(near) != is_taken(far)
            {
                self.mark(EVERY_KIND, Some(if is_taken(near) { far } else { near }));
            }
        }
    }
}
