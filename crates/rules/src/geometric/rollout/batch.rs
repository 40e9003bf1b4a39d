//! A stretch of a rollout, laid out so that one vector instruction reaches all its moves.

use super::armies::{Armies, MAX_PIECES};
use super::place::Place;
use crate::Step;
use crate::geometric::pieces::{Kind, Pieces};
use crate::geometric::step;

/// The moves in a full batch. A move's time is its index in the batch.
pub(super) const MOVES: usize = 32;

/// A byte for each move of a batch.
pub(super) type Lanes = [u8; MOVES];

/// Some moves, and where every piece stood after each.
#[repr(align(64))]
pub(super) struct Batch {
    /// By piece and time, a [`Place`]. A move writes its place at the next [`MOVES`] times in one
    /// store, and the second half of a track is room for what runs over.
    tracks: [[u8; 2 * MOVES]; MAX_PIECES],
    /// By time, the [`Place`] on which a piece landed.
    landings: Lanes,
    /// By time, the [flag](Kind::flag) of that piece's kind.
    movers: Lanes,
    /// By piece, the flag of its kind.
    flags: [u8; MAX_PIECES],
    /// By time, the place that the piece left.
    departures: [Place; MOVES],
    /// By time, the throws that the rollout had used before that move.
    throws: [usize; MOVES + 1],
}

impl Batch {
    pub const EMPTY: Batch = Batch {
        tracks: [[0; 2 * MOVES]; MAX_PIECES],
        landings: [0; MOVES],
        movers: [0; MOVES],
        flags: [0; MAX_PIECES],
        departures: [Place(0); MOVES],
        throws: [0; MOVES + 1],
    };

    /// Puts the pieces where the rollout begins.
    #[inline(always)]
    pub fn set_up(&mut self, armies: &Armies) {
        for piece in armies.all() {
            self.tracks[piece][..MOVES].fill(armies.start(piece).0);
            self.flags[piece] = armies.kind(piece).flag();
        }
    }

    /// Makes the end of a full batch the beginning of the next.
    #[inline(always)]
    pub fn restart(&mut self, armies: &Armies) {
        for piece in armies.all() {
            let last = self.tracks[piece][MOVES - 1];
            self.tracks[piece][..MOVES].fill(last);
        }
    }

    /// Notes the throws that were used before this batch.
    #[inline(always)]
    pub fn begin(&mut self, thrown: usize) {
        self.throws[0] = thrown;
    }

    /// Adds a move, after which the rollout has used `thrown` throws.
    #[inline(always)]
    pub fn record(&mut self, time: usize, piece: usize, [from, to]: [Place; 2], thrown: usize) {
        let piece = piece % MAX_PIECES;
        self.tracks[piece][time..time + MOVES].fill(to.0);
        self.landings[time] = to.0;
        self.movers[time] = self.flags[piece];
        self.departures[time] = from;
        self.throws[time + 1] = thrown;
    }

    /// The [`Place`] of a piece after each move.
    #[inline(always)]
    pub fn track(&self, piece: usize) -> &Lanes {
        &self.tracks[piece].as_chunks().0[0]
    }

    #[inline(always)]
    pub fn landings(&self) -> &Lanes {
        &self.landings
    }

    #[inline(always)]
    pub fn movers(&self) -> &Lanes {
        &self.movers
    }

    /// The square on which a move ended.
    #[inline(always)]
    pub fn to(&self, time: usize) -> u32 {
        Place(self.landings[time]).square()
    }

    #[inline(always)]
    pub fn step(&self, time: usize) -> Step {
        step(self.departures[time].square(), self.to(time))
    }

    #[inline(always)]
    pub fn throws_before(&self, time: usize) -> usize {
        self.throws[time]
    }

    /// The board after the move at `time`.
    #[inline(always)]
    pub fn pieces(&self, armies: &Armies, time: usize) -> Pieces {
        let (mut by_seat, mut by_kind) = ([0; 2], [0; Kind::ALL.len()]);
        for piece in armies.all() {
            let square = Place(self.track(piece)[time % MOVES]).bit();
            by_seat[armies.seat(piece)] |= square;
            by_kind[armies.kind(piece) as usize] |= square;
        }
        Pieces::new(by_seat, by_kind)
    }
}
