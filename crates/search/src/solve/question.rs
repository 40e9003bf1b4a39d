//! The question that a solver asks of a position, and the answers that need no search.

use std::sync::atomic::AtomicBool;

use torneio_rules::{Game, History, Key, Seat};

use super::{Outlook, Theory, Verdict};

/// Does the mover of a position get a value of at least `need`?
#[derive(Clone, Copy, Debug)]
pub(super) struct Question {
    /// The theory's key of the position, combined with that of its history.
    pub key: Key,
    pub need: i32,
    /// `need` less what the mover has [banked](Theory::banked). Positions that share a key may have
    /// banked different amounts, so the table is asked about this.
    pub unbanked: i32,
}

/// A question about a position, and each thread's budget of nodes for it.
#[derive(Clone)]
pub(super) struct Task<P> {
    pub position: P,
    pub history: History,
    pub question: Question,
    pub budget: u64,
}

/// What is known of a question before any search.
pub(super) enum StaticResult {
    Answered(bool),
    Open(Question, Outlook),
}

/// Restates "`seat` gets `need`" for the mover of `position`. It is its own inverse.
#[inline]
pub(super) fn movers_need<G: Game>(game: &G, position: &G::Position, seat: Seat, need: i32) -> i32 {
    if game.mover(position) == seat { need } else { game.stakes().opposed(need) }
}

/// The theory's verdict on an unfinished position. It is open if the solver is stopped while the
/// theory is getting ready.
#[inline(always)]
pub(super) fn judge<G: Game, T: Theory<G>>(
    game: &G,
    theory: &mut T,
    (position, history): (&G::Position, &History),
    need: i32,
    stop: &AtomicBool,
) -> Verdict {
    match theory.get_ready(game, position, stop) {
        true => theory.judge_after(game, position, history, need),
        false => Verdict::Open(Outlook::BLANK),
    }
}

/// Whether `seat` gets `need` from `position`, if the rules or the theory's verdict say so.
/// Otherwise this gives the question for the mover. Either way `position` is simplified in place.
///
/// The history is part of the question's key, so that a result that rests on a repetition is never
/// used on another path.
#[inline(always)]
pub(super) fn evaluate_statically<G: Game, T: Theory<G>>(
    game: &G,
    theory: &mut T,
    (position, history): (&mut G::Position, &History),
    seat: Seat,
    need: i32,
    stop: &AtomicBool,
) -> StaticResult {
    if game.outcome(position).is_none() {
        theory.simplify(game, position);
    }
    if let Some(outcome) = game.outcome(position) {
        return StaticResult::Answered(
            game.stakes().value(outcome, game.score(position), seat) >= need,
        );
    }
    let need = movers_need(game, position, seat, need);
    match judge(game, theory, (position, history), need, stop) {
        Verdict::Decided(ruling) => {
            StaticResult::Answered(ruling.reached == (game.mover(position) == seat))
        }
        Verdict::Open(outlook) => {
            let key = theory.key(game, position).with(game.history_key(position, history));
            let unbanked = need - theory.banked(game, position);
            StaticResult::Open(Question { key, need, unbanked }, outlook)
        }
    }
}
