//! The state of a game, and how a move changes the scores and the rounds.

use std::hash::{Hash, Hasher};

use super::figure::{Figure, Figures, Landing, Scored};
use super::geometry::BOARD;
use super::pieces::{Kind, Pieces};
use super::prospects::Prospects;
use super::{circles, lines, polygons};
use crate::{Seat, Words};

const ROUNDS: u8 = 3;
const POINTS_PER_ROUND: u8 = 5;

/// The pieces, scores and rounds of Geometric Chess, and the figures that cannot score again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pieces: Pieces,
    scored: Scored,
    moves_left: u16,
    /// A piece is in at most 8 lines, 24 triangles, 8 squares and 32 circles, so one move scores
    /// at most 120, on top of at most 14.
    points: [u8; 2],
    rounds: [u8; 2],
    mover: Seat,
}

impl Position {
    /// A position in which nothing has scored.
    pub(super) fn new(pieces: Pieces, mover: Seat, moves_left: u16) -> Position {
        let (scored, points, rounds) = Default::default();
        Position { pieces, scored, moves_left, points, rounds, mover }
    }

    /// The points that `seat` has scored.
    #[inline]
    pub fn points(&self, seat: Seat) -> u32 {
        self.points[seat].into()
    }

    /// The rounds that `seat` has taken. Two win the game.
    #[inline]
    pub fn rounds(&self, seat: Seat) -> u32 {
        self.rounds[seat].into()
    }

    /// The squares of `seat`'s pieces, as a [`Grid`](crate::bits::Grid).
    #[inline]
    pub fn pieces(&self, seat: Seat) -> u128 {
        self.pieces.of_seat(seat)
    }

    /// The squares without a piece, as a [`Grid`](crate::bits::Grid).
    #[inline]
    pub fn empty(&self) -> u128 {
        BOARD ^ self.pieces.occupied()
    }

    /// The moves, counting both players', until the limit ends the game.
    #[inline]
    pub fn moves_left(&self) -> u32 {
        self.moves_left.into()
    }

    #[inline]
    pub(super) fn mover(&self) -> Seat {
        self.mover
    }

    #[inline]
    pub(super) fn score(&self) -> [u32; 2] {
        self.points.map(u32::from)
    }

    /// Whether `seat` has taken two rounds.
    #[inline]
    pub(super) fn has_won(&self, seat: Seat) -> bool {
        self.rounds[seat] >= 2
    }

    #[inline]
    pub(super) fn of_kind(&self, kind: Kind) -> u128 {
        self.pieces.of_kind(kind)
    }

    pub(super) fn kind(&self, square: u32) -> Kind {
        self.pieces.kind(square)
    }

    #[inline]
    pub(super) fn prospects(&self, seat: Seat) -> Prospects {
        Prospects::of(&self.pieces, seat)
    }

    #[inline]
    pub(super) fn gain(&self, seat: Seat, from: u32, to: u32, wanted: Figures) -> u32 {
        let (mut pieces, mut gain) = (self.pieces, 0);
        let kind = pieces.shift(seat, from, to);
        find_figures(&pieces, (seat, kind), to, wanted, |figure, points| {
            gain += if self.scored.contains(figure) { 0 } else { points };
        });
        gain
    }

    #[inline]
    pub(super) fn play(&mut self, from: u32, to: u32) {
        let kind = self.pieces.shift(self.mover, from, to);
        self.award((self.mover, kind), to, Figures::ALL);
        self.moves_left -= 1;
        self.mover = self.mover.other();
    }

    /// Skips to a later board, on which a piece of `mover` has just landed on `to`, and scores its
    /// `wanted` figures. The turn and the moves left stay as they were.
    #[inline(always)]
    pub(super) fn land(&mut self, pieces: Pieces, mover: Seat, to: u32, wanted: Figures) {
        self.pieces = pieces;
        self.award((mover, pieces.kind(to)), to, wanted);
    }

    /// Scores the `wanted` figures of the piece that has landed on `to`.
    #[inline(always)]
    fn award(&mut self, (mover, kind): (Seat, Kind), to: u32, wanted: Figures) {
        find_figures(&self.pieces, (mover, kind), to, wanted, |figure, points| {
            if !self.scored.contains(figure) {
                self.points[mover] += points as u8;
                // Rounds go in order: the mover takes those reached that nobody holds yet.
                let reached = (self.points[mover] / POINTS_PER_ROUND).min(ROUNDS);
                self.rounds[mover] += reached.saturating_sub(self.rounds[0] + self.rounds[1]);
                // The last round ends the game, and its figures might not fit.
                if reached < ROUNDS {
                    self.scored.insert(figure);
                }
            }
        });
    }
}

/// Calls `found` once with each `wanted` figure through the piece that has landed on `to` that the
/// mover's colours allow, and its points, whether or not it has scored before.
#[inline(always)]
fn find_figures(
    pieces: &Pieces,
    (mover, kind): (Seat, Kind),
    to: u32,
    wanted: Figures,
    mut found: impl FnMut(Figure, u32),
) {
    let landing = Landing { pieces, square: to, opposing: pieces.of_seat(mover.other()) };
    if wanted.lines && matches!(kind, Kind::Point | Kind::Axis | Kind::Cross) {
        lines::find(&landing, &mut found);
    }
    if wanted.circles && matches!(kind, Kind::Point | Kind::Round) {
        circles::find(&landing, &mut found);
    }
    if wanted.polygons && kind != Kind::Round {
        polygons::find(&landing, kind, &mut found);
    }
}

/// Whole words, which hash fastest and alike on every machine.
impl Words for Position {
    #[inline]
    fn words(&self, take: &mut impl FnMut(u64)) {
        self.pieces.bitboards().into_iter().for_each(|board| board.words(take));
        let [low, high] = self.moves_left.to_le_bytes();
        let ([a, b], [c, d]) = (self.points, self.rounds);
        take(u64::from_le_bytes([low, high, a, b, c, d, self.mover as u8, 0]));
        self.scored.words().for_each(take);
    }
}

impl Hash for Position {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.words(&mut |word| state.write_u64(word));
    }
}
