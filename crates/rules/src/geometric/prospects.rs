//! The squares on which a piece might score, and with which figures. They are few, so a search
//! that wants only the scoring moves need not try the others.

use super::circles::rim;
use super::drawing::TRIANGLES;
use super::figure::Figures;
use super::geometry::{Direction, OFF_BOARD, SQUARES, distance, line, nearest, path, ray, walk};
use super::pieces::{Kind, Pieces};
use crate::Seat;
use crate::bits::Bits;

/// By square: a bit for each kind of piece.
type Marks = [u8; 128];

/// Wherever a piece of one seat would complete a figure, and some more places.
pub(super) struct Prospects {
    lines: Marks,
    circles: Marks,
    polygons: Marks,
}

const EVERY_KIND: u8 = u8::MAX;

#[inline]
fn mark(marks: &mut Marks, kinds: u8, square: u32) {
    marks[square as usize % 128] |= kinds;
}

impl Prospects {
    #[inline]
    pub fn of(pieces: &Pieces, seat: Seat) -> Prospects {
        let mut prospects = Prospects { lines: [0; 128], circles: [0; 128], polygons: [0; 128] };
        prospects.add_rows(pieces, seat);
        prospects.add_circles(pieces);
        prospects.add_polygons(pieces, seat);
        prospects
    }

    /// The squares with any prospect for a piece of `kind`. Some may be off the board.
    #[inline]
    pub fn squares(&self, kind: Kind) -> u128 {
        let mut bytes = [0; 16];
        for (index, byte) in bytes.iter_mut().enumerate().take(SQUARES.div_ceil(8)) {
            let word = |marks: &Marks| u64::from_le_bytes(marks.as_chunks().0[index]);
            let any = word(&self.lines) | word(&self.circles) | word(&self.polygons);
            // The multiplication gathers the lowest bit of each byte in the highest byte.
            let flags = any >> kind as u32 & 0x0101_0101_0101_0101;
            *byte = (flags.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
        }
        u128::from_le_bytes(bytes)
    }

    #[inline]
    pub fn figures(&self, kind: Kind, square: u32) -> Figures {
        let has = |marks: &Marks| marks[square as usize % 128] >> kind as u8 & 1 == 1;
        Figures {
            lines: has(&self.lines),
            circles: has(&self.circles),
            polygons: has(&self.polygons),
        }
    }

    /// In a line the moved piece and two others are equally spaced, and only the piece that will
    /// move can now stand between those two. The centre of a circle is halfway between two Points.
    #[inline]
    fn add_rows(&mut self, pieces: &Pieces, seat: Seat) {
        let (points, opposing) = (pieces.of_kind(Kind::Point), pieces.of_seat(seat.other()));
        for direction in 0..4 {
            let drawer = [Kind::Axis, Kind::Cross][direction as usize % 2];
            let members = points | pieces.of_kind(drawer);
            for one in members.members() {
                for other in (ray(one, direction) & members).members() {
                    let apart = distance(one, other, direction);
                    let halfway =
                        if apart.is_multiple_of(2) { (one + other) / 2 } else { OFF_BOARD };
                    let between =
                        ray(one, direction) & ray(other, direction + 4) & pieces.occupied();
                    let is_clear = !(between & opposing | between.without_lowest()).any();
                    let kinds = u8::from(is_clear) * (1 << Kind::Point as u8 | 1 << drawer as u8);
                    for square in
                        [walk(other, direction, apart), walk(one, direction + 4, apart), halfway]
                    {
                        mark(&mut self.lines, kinds, square);
                    }
                    let are_points = points.has(one) & points.has(other);
                    mark(&mut self.circles, u8::from(are_points) << Kind::Round as u8, halfway);
                }
            }
        }
    }

    /// A Point joins two others that are equally far from a Round.
    #[inline]
    fn add_circles(&mut self, pieces: &Pieces) {
        let points = pieces.of_kind(Kind::Point);
        for centre in pieces.of_kind(Kind::Round).members() {
            for direction in 0..2 {
                let spokes = line(centre, direction) | line(centre, direction + 2);
                if (spokes & points).without_lowest().any() {
                    for rim in (1..=4).map(|steps| rim(centre, direction == 1, steps)) {
                        let has_two = (u128::of(rim) & points).without_lowest().any();
                        let kinds = u8::from(has_two) << Kind::Point as u8;
                        rim.into_iter().for_each(|square| mark(&mut self.circles, kinds, square));
                    }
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
            let facing = |direction| u64::from((ray(one, direction) & opposing).any()) << direction;
            for direction in (0..8).map(facing).sum::<u64>().members() {
                let other = nearest(one, direction, opposing);
                if !(path(one, other, direction) & own).without_lowest().any() {
                    self.add_corners(pieces, [one, other], direction);
                }
            }
        }
    }

    #[inline]
    fn add_corners(&mut self, pieces: &Pieces, [one, other]: [u32; 2], direction: Direction) {
        let (apart, diagonal) = (distance(one, other, direction), direction as usize % 2);
        let ([first, second], marks) = ([pieces.kind(one), pieces.kind(other)], &mut self.polygons);
        // As a hypotenuse: diagonal over upright legs of its steps, or else over legs of half.
        let (legs, fits) = (apart >> (1 - diagonal), (diagonal == 1) | apart.is_multiple_of(2));
        let kinds = u8::from(fits) * TRIANGLES[1 - diagonal].right_corners(first, second);
        mark(marks, kinds, walk(one, direction + 1, legs));
        mark(marks, kinds, walk(one, direction + 7, legs));
        // As a leg, or the side of a square. A square has one more corner already.
        let triangle = &TRIANGLES[diagonal];
        let square = |opposite: u32| u8::from(pieces.occupied().has(opposite)) * EVERY_KIND;
        for across in [direction + 2, direction + 6] {
            let [near, far] = [walk(one, across, apart), walk(other, across, apart)];
            mark(marks, triangle.acute_corners(first, second) | square(far), near);
            mark(marks, triangle.acute_corners(second, first) | square(near), far);
        }
    }
}
