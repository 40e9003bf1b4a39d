//! Looking one step ahead, which both searches do to find the steps worth most.

use torneio_rules::{Game, History, Outcome, Step};

use crate::Knowledge;
use crate::knowledge::MAX_EVALUATION;

/// What a step leads to, for the player who takes it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Glimpse {
    /// The evaluation. A won or lost game lies just outside its range.
    pub score: i32,
    /// The outcome, if the step ends the game.
    pub end: Option<Outcome>,
}

#[inline]
pub(crate) fn glimpse<G: Game>(
    game: &G,
    knowledge: &mut impl Knowledge<G>,
    position: &G::Position,
    step: Step,
    history: &mut History,
) -> Glimpse {
    let (mover, mut next) = (game.mover(position), *position);
    game.play(&mut next, step, history);
    let end = game.outcome(&next);
    let score = match end {
        Some(outcome) => outcome.sign(mover) * (MAX_EVALUATION + 1),
        None => {
            let score = knowledge.evaluate(game, &next).clamp(-MAX_EVALUATION, MAX_EVALUATION);
            if game.mover(&next) == mover { score } else { -score }
        }
    };
    Glimpse { score, end }
}
