//! What a solver tells of single questions, so that a caller can split a solve into subproblems.
//!
//! Here every question is put for the first seat: is the position worth at least `least` to it?

use std::cmp::Reverse;

use torneio_rules::{Game, Key, Move, Seat};

use super::coordinator::Coordinator;
use super::entry::ProofNumbers;
use super::question::{StaticResult, movers_need};
use super::{Candidate, Theory};

/// What a solver knows, without search, of whether a position is worth at least some value to the
/// first seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// Whether it is.
    pub holds: Option<bool>,
    /// Questions with one key have one answer. Those that the rules or the theory decide have none.
    pub key: Option<Key>,
    /// The proof and the disproof number, if proof-number search has left any.
    pub numbers: Option<[u64; 2]>,
    /// The nodes that have been spent on the position, rounded down to a power of two.
    pub nodes: u64,
}

impl<G: Game, T: Theory<G>> Coordinator<'_, G, T> {
    pub(super) fn standing(&mut self, position: &G::Position, least: i32) -> Standing {
        let question = match self.evaluate_statically(&mut position.clone(), Seat::First, least) {
            StaticResult::Open(question, _) => question,
            StaticResult::Answered(holds) => {
                return Standing { holds: Some(holds), key: None, numbers: None, nodes: 0 };
            }
        };
        let (entry, is_second) =
            (self.shared.look_up(question.key), self.game.mover(position) == Seat::Second);
        let numbers = entry.numbers(question.unbanked).map(|it| it.swapped_if(is_second));
        let holds = numbers.and_then(ProofNumbers::answer);
        Standing {
            holds,
            key: Some(
                question.key.with(Key::stable(&(question.unbanked as u64, u64::from(is_second)))),
            ),
            numbers: numbers.filter(|_| holds.is_none()).map(|it| [it.proof, it.disproof]),
            nodes: entry.nodes(),
        }
    }

    pub(super) fn learn(&mut self, position: &G::Position, least: i32, holds: bool, nodes: u64) {
        let found = self.evaluate_statically(&mut position.clone(), Seat::First, least);
        if let StaticResult::Open(question, _) = found {
            let reached = holds == (self.game.mover(position) == Seat::First);
            let unknown = nodes.saturating_sub(self.shared.look_up(question.key).nodes());
            self.shared.make_room_for_one();
            self.shared.table.put(
                question.key,
                question.unbanked,
                ProofNumbers::settled(reached),
                unknown,
            );
        }
    }

    /// Lists the whole moves that go on from `begun` and need search, best first. It gives up, and
    /// returns true, as soon as the theory shows that the mover succeeds.
    pub(super) fn list_options(
        &mut self,
        position: &G::Position,
        (begun, least): (Move, i32),
        options: &mut Vec<Move>,
    ) -> bool {
        let (game, mover, mut candidates) = (self.game, self.game.mover(position), Vec::new());
        let need = movers_need(game, position, Seat::First, least);
        if let Some(ruling) = self.theory().candidates(game, position, need, &mut candidates) {
            return ruling.reached;
        }
        let mut open = Vec::new();
        for Candidate { step, priority } in candidates {
            let next = self.after(position, step);
            match self.evaluate_statically(&mut next.clone(), mover, need) {
                StaticResult::Answered(true) => return true,
                StaticResult::Answered(false) => {}
                StaticResult::Open(_, outlook) => {
                    let sign = if game.mover(&next) == mover { 1 } else { -1 };
                    open.push((priority + sign * outlook.promise, step));
                }
            }
        }
        open.sort_by_key(|&(rank, _)| Reverse(rank));
        open.into_iter().any(|(_, step)| {
            let next = self.after(position, step);
            if game.mid_move(&next) {
                return self.list_options(&next, (begun.then(step), least), options);
            }
            options.push(begun.then(step));
            false
        })
    }
}
