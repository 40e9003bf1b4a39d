//! Random moves that take no notice of figures.

use std::hint::select_unpredictable;

use super::armies::Armies;
use super::batch::{Batch, MOVES};
use super::obstacles::{Obstacles, Slide};
use super::place::PLACES;
use super::roster::Roster;
use super::throws::{AT_ONCE, Throw, Throws};
use crate::Dice;
use crate::bits::{Bits, Grid};
use crate::geometric::Position;
use crate::geometric::geometry::BOARD;

/// The least that choosing moves needs to know.
pub(super) struct Walk {
    obstacles: Obstacles,
    /// First the roster of the seat that begins the rollout.
    rosters: [Roster; 2],
    /// By place, the number of the piece on it. An empty place keeps a stale number.
    numbers: [u8; PLACES],
    throws: Throws,
    /// The throws used so far.
    thrown: usize,
}

impl Walk {
    #[inline(always)]
    pub fn new(position: &Position, armies: &Armies, dice: &Dice) -> Walk {
        let [own, other] =
            [position.mover(), position.mover().other()].map(|seat| position.pieces(seat));
        let (mut obstacles, mut numbers) = (Obstacles::NONE, [0; PLACES]);
        for piece in armies.all() {
            obstacles.flip([armies.start(piece)]);
            numbers[armies.start(piece).index()] = piece as u8;
        }
        Walk {
            obstacles,
            rosters: [Roster::of(own), Roster::of(other)],
            numbers,
            throws: Throws::new(dice, own.count()),
            thrown: 0,
        }
    }

    /// Plays until `batch` is full, `moves` are played or the mover has none. Returns how many.
    #[inline(always)]
    pub fn fill(&mut self, batch: &mut Batch, moves: usize) -> usize {
        let (moves, mut time) = (moves.min(MOVES), 0);
        batch.begin(self.thrown);
        loop {
            let all = self.throws.starting_at(self.thrown, moves - time);
            let (mut throws, end) = (all, self.thrown + all.len());
            while time < moves
                && let Some(next) = throws.first_chunk()
            {
                let roster = &mut self.rosters[time % 2];
                let Some((slide, used)) = first_legal(next, roster, &self.obstacles) else {
                    throws = &throws[AT_ONCE..];
                    continue;
                };
                let (from, to) = (slide.from(), slide.to());
                throws = &throws[used..];
                self.obstacles.flip([from, to]);
                roster.shift(from, to);
                let piece = self.numbers[from.index()];
                self.numbers[to.index()] = piece;
                batch.record(time, piece.into(), [from, to], end - throws.len());
                time += 1;
            }
            self.thrown = end - throws.len();
            // The throws run out only by bad luck, or because none can be legal.
            if time == moves || self.is_stuck(time % 2) {
                return time;
            }
        }
    }

    /// Whether the seat with roster `side` has no move.
    #[inline(never)]
    fn is_stuck(&self, side: usize) -> bool {
        let squares = self.rosters.map(|roster| roster.squares());
        !(squares[side].dilated() & BOARD & !(squares[0] | squares[1])).any()
    }
}

/// The first legal slide that `throws` give, and the throws that it uses up.
///
/// Whether a throw is legal is a toss-up that no processor predicts. So all are tried without a
/// branch, from last to first.
#[inline(always)]
fn first_legal(
    throws: &[Throw; AT_ONCE],
    roster: &Roster,
    obstacles: &Obstacles,
) -> Option<(Slide, usize)> {
    // One number holds both answers, so that one conditional move chooses them.
    let mut chosen = 0;
    for (index, throw) in throws.iter().enumerate().rev() {
        let slide = Slide::numbered(roster.nth(throw.piece), throw.slide);
        let both = slide.0 * 8 + index as u32 + 1;
        chosen = select_unpredictable(obstacles.allow(slide), both, chosen);
    }
    (chosen != 0).then_some((Slide(chosen / 8), chosen as usize % 8))
}
