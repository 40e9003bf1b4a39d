//! The moves of a batch that might have made a figure.
//!
//! Each figure has two other pieces in a simple relation to the moved one. The sieve tries every
//! pair of pieces, and each loop over times compiles to a few vector instructions. It overlooks
//! pieces in the way, so it passes some moves that score nothing, but never misses one that scores.
//!
//! The way from one square to another is the byte `16 * dy + dx`, modulo 256. Sums and differences
//! of ways carry over to the bytes. A few long ways share a byte, which only passes more moves.

use super::armies::{Armies, MAX_PIECES, Squad};
use super::batch::{Batch, Lanes, MOVES};
use crate::Seat;
use crate::bits::Bits;
use crate::geometric::drawing::{SQUARES, TRIANGLES};
use crate::geometric::figure::Figures;
use crate::geometric::pieces::Kind;

/// By time, a byte that is not zero if the move might have made such a figure.
pub(super) struct Suspects {
    lines: Lanes,
    circles: Lanes,
    polygons: Lanes,
}

impl Suspects {
    /// The times below `end` of the moves that might have made any figure, in order.
    #[inline(always)]
    pub fn before(&self, end: usize) -> impl Iterator<Item = usize> {
        let mut flags = [0; MOVES];
        for (time, flag) in flags.iter_mut().enumerate() {
            *flag = (self.lines[time] | self.circles[time] | self.polygons[time]).min(1);
        }
        // The multiplication gathers the lowest bit of each byte in the highest byte.
        let gather = |eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let times =
            flags.as_chunks().0.iter().rev().fold(0, |all, &eight| all << 8 | gather(eight));
        (times & ((1 << end) - 1)).members().map(|time| time as usize)
    }

    #[inline(always)]
    pub fn figures(&self, time: usize) -> Figures {
        let [lines, circles, polygons] =
            [&self.lines, &self.circles, &self.polygons].map(|lanes| lanes[time] != 0);
        Figures { lines, circles, polygons }
    }
}

/// Where one piece lies from the moved piece, at each time.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Bearing {
    way: Lanes,
    /// The way after a quarter turn anticlockwise.
    turned: Lanes,
    /// The flag of the moved piece's kind if the two share a rank or file, and otherwise zero.
    upright: Lanes,
    /// The same for a diagonal.
    diagonal: Lanes,
}

/// All ones if `condition` holds, as a vector comparison gives.
#[inline(always)]
fn mask(condition: bool) -> u8 {
    u8::from(condition).wrapping_neg()
}

/// A byte that is the same for a way and its opposite, and for no other.
#[inline(always)]
fn unsigned(way: u8) -> u8 {
    (way as i8).unsigned_abs()
}

/// The kinds that make lines on ranks and files, and those that make them on diagonals.
const IN_LINES: [u8; 2] =
    [Kind::Point.flag() | Kind::Axis.flag(), Kind::Point.flag() | Kind::Cross.flag()];

/// The working memory for sifting the batches of one rollout.
pub(super) struct Sieve {
    bearings: [Bearing; MAX_PIECES],
    /// By piece, what a step of the sieve has worked out and needs again.
    notes: [Lanes; MAX_PIECES],
    /// By kind, the second seat's pieces that can share a polygon with it.
    partners: [Squad; Kind::ALL.len()],
}

impl Sieve {
    #[inline(always)]
    pub fn new(armies: &Armies) -> Sieve {
        let mut partners = [armies.of_seat(Seat::Second); Kind::ALL.len()];
        for (partners, kinds) in partners.iter_mut().zip(PARTNERS) {
            *partners = partners.and(armies.of_kinds(kinds));
        }
        Sieve {
            bearings: [Bearing::default(); MAX_PIECES],
            notes: [[0; MOVES]; MAX_PIECES],
            partners,
        }
    }

    #[inline(always)]
    pub fn suspects(&mut self, armies: &Armies, batch: &Batch) -> Suspects {
        self.take_bearings(armies, batch);
        Suspects {
            lines: self.lines(armies),
            circles: self.circles(armies, batch.movers()),
            polygons: self.polygons(armies, batch.movers()),
        }
    }

    #[inline(always)]
    fn take_bearings(&mut self, armies: &Armies, batch: &Batch) {
        let (landings, movers) = (*batch.landings(), *batch.movers());
        for piece in armies.all() {
            let (track, mut bearing) = (*batch.track(piece), Bearing::default());
            for time in 0..MOVES {
                let dx = (track[time] % 16).wrapping_sub(landings[time] % 16);
                let dy = (track[time] / 16).wrapping_sub(landings[time] / 16);
                bearing.way[time] = track[time].wrapping_sub(landings[time]);
                bearing.turned[time] = (dx << 4).wrapping_sub(dy);
                // The moved piece itself meets both conditions of each pair, and so is left out.
                bearing.upright[time] = movers[time] & mask((dx == 0) != (dy == 0));
                bearing.diagonal[time] =
                    movers[time] & mask((dx == dy) != (dx == dy.wrapping_neg()));
            }
            self.bearings[piece] = bearing;
        }
    }

    /// In a line the moved piece and two others are equally spaced.
    #[inline(always)]
    fn lines(&mut self, armies: &Armies) -> Lanes {
        let (mut members, mut found) = (armies.of_kinds(IN_LINES[0] | IN_LINES[1]), [0; MOVES]);
        self.note_lines(armies, Kind::Point, IN_LINES);
        self.note_lines(armies, Kind::Axis, [IN_LINES[0], 0]);
        self.note_lines(armies, Kind::Cross, [0, IN_LINES[1]]);
        while let Some(one) = members.next() {
            for other in members {
                found = lanes(|time| {
                    let (a, b) = (self.bearings[one].way[time], self.bearings[other].way[time]);
                    let is_spaced = (a.wrapping_neg() == b) | (a == b << 1) | (b == a << 1);
                    found[time] | mask(is_spaced) & self.notes[one][time] & self.notes[other][time]
                });
            }
        }
        found
    }

    /// Notes the moved piece's flag for each piece of `kind` that can be in one line with it.
    #[inline(always)]
    fn note_lines(&mut self, armies: &Armies, kind: Kind, [upright, diagonal]: [u8; 2]) {
        for piece in armies.of_kinds(kind.flag()) {
            let bearing = &self.bearings[piece];
            self.notes[piece] =
                lanes(|time| bearing.upright[time] & upright | bearing.diagonal[time] & diagonal);
        }
    }

    /// In a circle three Points lie quarter turns from each other about a Round.
    #[inline(always)]
    fn circles(&mut self, armies: &Armies, movers: &Lanes) -> Lanes {
        let mut found = [0; MOVES];
        for centre in armies.of_kinds(Kind::Round.flag()) {
            let (centre, mut points) =
                (&self.bearings[centre], armies.of_kinds(Kind::Point.flag()));
            // A Point's note is a byte that quarter turns about the centre leave as it is.
            for point in points {
                let bearing = &self.bearings[point];
                self.notes[point] = lanes(|time| {
                    let way = bearing.way[time].wrapping_sub(centre.way[time]);
                    let turned = bearing.turned[time].wrapping_sub(centre.turned[time]);
                    unsigned(way).min(unsigned(turned))
                });
            }
            while let Some(one) = points.next() {
                let mut once = [0; MOVES];
                for other in points {
                    let alike =
                        lanes(|time| mask(self.notes[one][time] == self.notes[other][time]));
                    found = lanes(|time| found[time] | once[time] & alike[time]);
                    once = lanes(|time| once[time] | alike[time]);
                }
            }
        }
        lanes(|time| found[time] & movers[time] & (Kind::Point.flag() | Kind::Round.flag()))
    }

    /// A triangle's other two corners have different colours. So have two of the three pairs among
    /// a square's other corners, and each pair makes half a square with the moved piece.
    #[inline(always)]
    fn polygons(&self, armies: &Armies, movers: &Lanes) -> Lanes {
        let (mut found, mut halves) = ([0; MOVES], [0u8; MOVES]);
        for red in armies.of_seat(Seat::First) {
            let (kind, red) = (armies.kind(red) as usize, &self.bearings[red]);
            // The kinds that would draw a triangle if `red` lay on a rank or file, or a diagonal.
            let (mut if_upright, mut if_diagonal) = ([0; MOVES], [0; MOVES]);
            for black in self.partners[kind] {
                let thirds = &THIRDS[kind][armies.kind(black) as usize];
                let black = &self.bearings[black];
                for time in 0..MOVES {
                    // At the right angle, one side is the other after a quarter turn either way.
                    let across = unsigned(red.way[time].wrapping_sub(black.way[time]));
                    let at_mover = mask(unsigned(red.way[time]) == unsigned(black.turned[time]));
                    let at_red = mask(across == unsigned(red.turned[time]));
                    let at_black = mask(across == unsigned(black.turned[time]));
                    let kinds = |[mover, red, black]: &[Lanes; 3]| {
                        at_mover & mover[time] | at_red & red[time] | at_black & black[time]
                    };
                    if_upright[time] |= kinds(&thirds.upright);
                    if_diagonal[time] |= kinds(&thirds.diagonal);
                    let half = (at_mover | at_red | at_black) & thirds.squares[time];
                    let flag = red.upright[time] | red.diagonal[time];
                    halves[time] = halves[time].saturating_add(half & flag);
                }
            }
            for time in 0..MOVES {
                found[time] |= if_upright[time] & red.upright[time];
                found[time] |= if_diagonal[time] & red.diagonal[time];
            }
        }
        // Each half of a square has added the moved piece's flag, so only two exceed that flag.
        lanes(|time| found[time] | halves[time].saturating_sub(movers[time]))
    }
}

/// The byte that `at` gives for each time.
#[inline(always)]
fn lanes(at: impl Fn(usize) -> u8) -> Lanes {
    let mut lanes = [0; MOVES];
    for (time, lane) in lanes.iter_mut().enumerate() {
        *lane = at(time);
    }
    lanes
}

/// The flags of the kinds that can be a third corner beside two pieces. Each set is repeated for
/// every time, ready for a vector instruction.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Thirds {
    /// For a triangle whose side from the third corner to the first piece is on a rank or file:
    /// with the right angle at the third corner, at the first piece, and at the second.
    upright: [Lanes; 3],
    /// The same if that side is diagonal.
    diagonal: [Lanes; 3],
    /// For any square, with the three in any order.
    squares: Lanes,
}

impl Thirds {
    const fn beside(one: Kind, other: Kind) -> Thirds {
        const fn triangles(diagonal: usize, one: Kind, other: Kind) -> [Lanes; 3] {
            [
                [TRIANGLES[diagonal].right_corners(one, other); MOVES],
                [TRIANGLES[diagonal].acute_corners(one, other); MOVES],
                // The side is then the hypotenuse, so the legs run the other way.
                [TRIANGLES[1 - diagonal].acute_corners(other, one); MOVES],
            ]
        }
        let squares = SQUARES[0].square_corners(one, other) | SQUARES[1].square_corners(one, other);
        Thirds {
            upright: triangles(0, one, other),
            diagonal: triangles(1, one, other),
            squares: [squares; MOVES],
        }
    }

    const fn any(&self) -> bool {
        let ([a, b, c], [d, e, f]) = (&self.upright, &self.diagonal);
        a[0] | b[0] | c[0] | d[0] | e[0] | f[0] | self.squares[0] != 0
    }
}

/// By the kinds of the two pieces.
static THIRDS: [[Thirds; 8]; 8] = {
    let (mut table, mut index) = ([[Thirds::beside(Kind::Round, Kind::Round); 8]; 8], 0);
    while index < 8 * 8 {
        table[index / 8][index % 8] = Thirds::beside(Kind::ALL[index / 8], Kind::ALL[index % 8]);
        index += 1;
    }
    table
};

/// By kind, the flags of the kinds that can share a polygon with it.
const PARTNERS: [u8; 8] = {
    let (mut partners, mut index) = ([0; 8], 0);
    while index < 8 * 8 {
        partners[index / 8] |= (THIRDS[index / 8][index % 8].any() as u8) << (index % 8);
        index += 1;
    }
    partners
};
