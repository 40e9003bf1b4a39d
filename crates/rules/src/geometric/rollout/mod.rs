//! A rollout that plays the same game as the plain one, several times as fast.
//!
//! Where a piece can go does not depend on the score. So a batch of moves is played first, without
//! looking for figures. A sieve then examines all its moves side by side, and only the few that
//! might have scored are judged in full. If one of those ends the game, the rest are forgotten.

mod armies;
mod batch;
mod obstacles;
mod place;
mod roster;
mod sieve;
mod throws;
mod walk;

use super::Position;
use crate::bits::with_best_instructions;
use crate::{Dice, Outcome, Trace};
use armies::Armies;
use batch::{Batch, MOVES};
use sieve::Sieve;
use walk::Walk;

/// Whether [`play`] takes this position, as it does any that arises from the start. The sieve's
/// work grows with the square of the pieces, and a throw must mean the same to both seats.
#[inline]
pub(super) fn suits(position: &Position) -> bool {
    Armies::fit(position)
}

/// Plays random steps to the end from a position that [`suits`] and is not over. Afterwards only
/// the points and rounds of `position` are those of the end.
pub(super) fn play(position: &mut Position, dice: &mut Dice, trace: Option<&mut Trace>) -> Outcome {
    with_best_instructions(
        #[inline(always)]
        |_| play_batches(position, dice, trace),
    )
}

#[inline(always)]
fn play_batches(
    position: &mut Position,
    dice: &mut Dice,
    mut trace: Option<&mut Trace>,
) -> Outcome {
    let armies = Armies::of(position);
    let mut walk = Walk::new(position, &armies, dice);
    let mut sieve = Sieve::new(&armies);
    let mut batch = Batch::EMPTY;
    batch.set_up(&armies);
    // Every batch but the last has an even number of moves, so the same seat begins them all.
    let seats = [position.mover(), position.mover().other()];
    let mut moves_left = position.moves_left() as usize;
    loop {
        // Each of the two hot loops is a kernel of its own, and so has all the registers.
        let mut played = with_best_instructions(
            #[inline(always)]
            |_| walk.fill(&mut batch, moves_left),
        );
        let suspects = with_best_instructions(
            #[inline(always)]
            |_| sieve.suspects(&armies, &batch),
        );
        let mut outcome = None;
        for time in suspects.before(played) {
            let (mover, pieces) = (seats[time % 2], batch.pieces(&armies, time));
            position.land(pieces, mover, batch.to(time), suspects.figures(time));
            if position.has_won(mover) {
                (played, outcome) = (time + 1, Some(Outcome::Win(mover)));
                break;
            }
        }
        if let Some(trace) = &mut trace {
            (0..played).for_each(|time| trace.mark(seats[time % 2], batch.step(time)));
        }
        moves_left -= played;
        if outcome.is_some() || played < MOVES || moves_left == 0 {
            throws::skip(dice, batch.throws_before(played));
            return outcome.unwrap_or(Outcome::by_score(position.score()));
        }
        batch.restart(&armies);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bits::Bits;
    use crate::geometric::Geometric;
    use crate::geometric::geometry::BOARD;
    use crate::geometric::pieces::{Kind, Kind::*, Pieces};
    use crate::{Game, History, Seat};

    /// A figure that the sieve missed would seldom change the outcome, but always the points.
    #[test]
    fn no_point_is_missed() {
        let (game, mut dice, mut history) = (Geometric::new(200), Dice::new(1), History::default());
        // Each mix makes one sort of figure common.
        let mixes: [&[Kind]; _] = [
            &[Point, Point, Axis, Cross, RightAngle, AcuteAngle, Triangle, Quadrilateral, Round],
            &[Point, Point, Point, Round],
            &[Point, Point, Point, Quadrilateral],
            &[Point, Point, Triangle],
            &[Point, RightAngle],
            &[Point, Axis, Axis, RightAngle],
            &[Point, Cross, Cross, RightAngle],
            &[Point, Axis, Cross, AcuteAngle],
            &[Axis, Cross],
            &[Axis],
            &[Cross],
        ];
        for (kinds, round) in mixes.into_iter().flat_map(|mix| (0..320).map(move |n| (mix, n))) {
            let mut pieces = Pieces::default();
            for seat in Seat::BOTH.repeat(1 + round % armies::MAX_ARMY) {
                let kind = kinds[dice.below(kinds.len() as u32) as usize];
                pieces.put((BOARD ^ pieces.occupied()).pick(&mut dice), seat, kind);
            }
            let start = Position::new(pieces, Seat::BOTH[dice.below(2) as usize], 200);
            let (mut fast, mut plain) = (start, start);
            play(&mut fast, &mut dice.clone(), None);
            while game.outcome(&plain).is_none() {
                let step = game.random_step(&plain, &mut dice);
                game.play(&mut plain, step, &mut history);
            }
            assert_eq!(fast.score(), plain.score(), "{}", game.write_position(&start));
        }
    }
}
