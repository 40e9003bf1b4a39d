//! Material, passed pawns and moves in hand.

use torneio_rules::bits::{Bits, Grid};
use torneio_rules::pawns::{Pawns, Position, attacks, ends, forward};
use torneio_rules::{Game, Seat, Step};

use crate::Knowledge;

/// Evaluates by material, the nearest passed pawn and safe moves, and tries captures first.
#[derive(Clone, Copy, Debug, Default)]
pub struct PawnsKnowledge;

/// Every square ahead of the `pawns` of `seat`, on their own files.
#[inline]
fn ahead(seat: Seat, pawns: u64) -> u64 {
    let fill = |shift: fn(u64, u32) -> u64| {
        [8, 16, 32].into_iter().fold(shift(pawns, 8), |span, places| span | shift(span, places))
    };
    if seat == Seat::First { fill(|set, n| set << n) } else { fill(|set, n| set >> n) }
}

/// The ranks that the most advanced passed pawn of `seat` has still to go.
#[inline]
fn passer_distance(game: &Pawns, position: &Position, seat: Seat) -> Option<i32> {
    let span = ahead(seat.other(), position.pawns(seat.other()));
    let passers = position.pawns(seat) & !(span | span.east() | span.west());
    let front =
        if seat == Seat::First { passers.checked_ilog2() } else { passers.members().next() };
    Some((front? / 8).abs_diff(game.goal(seat).lowest() / 8) as i32)
}

impl Knowledge<Pawns> for PawnsKnowledge {
    #[inline]
    fn evaluate(&mut self, game: &Pawns, position: &Position) -> i32 {
        let worth = |seat: Seat| {
            let (own, other) = (position.pawns(seat), position.pawns(seat.other()));
            let (guarded, attacked) = (attacks(seat, own), attacks(seat.other(), other));
            let safe_steps = forward(seat, own) & !(own | other) & (guarded | !attacked);
            let passer = passer_distance(game, position, seat).map_or(0, |far| 2000 - 200 * far);
            (400 * own.count() + 40 * safe_steps.count() + 10 * (own & guarded).count()) as i32
                + passer
        };
        let mover = game.mover(position);
        worth(mover) - worth(mover.other()) + 20
    }

    #[inline]
    fn priority(&self, game: &Pawns, position: &Position, step: Step) -> i8 {
        let [from, to] = ends(game.mover(position), step);
        i8::from(from % 8 != to % 8)
    }
}
