//! Pawns for the agents.

use torneio_rules::bits::{Bits, Grid};
use torneio_rules::pawns::{Pawns, Position, attacks, ends, forward};
use torneio_rules::spec::Options;
use torneio_rules::{Game, InputError, Outcome, Seat, Step};

use super::board::{Board, fill_up};
use super::network::Evaluator;
use super::rulings::ruling;
use crate::{Facts, Family, Knowledge, Purpose};

/// Evaluates by the solver's network, knows races and spare moves, and tries captures first.
#[derive(Clone, Default)]
pub struct PawnsKnowledge {
    /// One for each mover, because a search's next position for a mover is mostly like its last.
    evaluators: Option<[Evaluator; 2]>,
    rulings: bool,
}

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
    fn defaults(&self, _: &Pawns, family: Family) -> &'static str {
        match family {
            Family::Mcts => {
                "c=0.085,eval=true,lookahead=true,minimax_weight=0.43,eval_scale=430,\
                 exact_moves=45"
            }
            Family::AlphaBeta => "reductions=true,exact_moves=45",
        }
    }

    fn strongest(&self, _: &Pawns) -> Family {
        Family::AlphaBeta
    }

    fn read_options(
        &mut self,
        _: &Pawns,
        options: &mut Options,
        Purpose { plain, .. }: Purpose,
    ) -> Result<(), InputError> {
        let is_on =
            options.value("network", true, "Evaluate by learned weights, even under plain")?;
        self.evaluators = is_on.then(Default::default);
        self.rulings = options.value("races", !plain, "Know who wins races and on spare moves")?;
        Ok(())
    }

    /// The squares ahead of the pawns, short of the last rank.
    fn moves_left(&self, game: &Pawns, position: &Position) -> Option<u32> {
        let board = Board::of(game, position);
        let room = |pawns: u64| (fill_up(pawns << 8) << board.unused_bits << 8).count();
        Some(room(board.own) + room(board.turned().own))
    }

    #[inline]
    fn evaluate(&mut self, game: &Pawns, position: &Position) -> i32 {
        if let Some(evaluators) = &mut self.evaluators {
            return evaluators[game.mover(position)].evaluation(&Board::of(game, position));
        }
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

    #[inline]
    fn facts(&mut self) -> &mut impl Facts<Pawns> {
        self
    }
}

impl Facts<Pawns> for PawnsKnowledge {
    #[inline]
    fn outcome(&mut self, game: &Pawns, position: &Position) -> Option<Outcome> {
        let (wins, _) = self.rulings.then(|| ruling(&Board::of(game, position)))??;
        Some(Outcome::win_if(wins, game.mover(position)))
    }

    #[inline]
    fn vouches_for_step_lists(&self) -> bool {
        true
    }
}
