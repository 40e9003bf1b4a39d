//! Whole moves of any game, built from its steps.

use crate::{Dice, Game, History, Move, Outcome, Trace};

/// Calls `visit` with each legal whole move. A finished game has none.
#[inline]
pub fn for_each<G: Game>(game: &G, position: &G::Position, mut visit: impl FnMut(Move)) {
    if game.outcome(position).is_some() {
        return;
    }
    match G::MULTI_STEP {
        true => complete(game, position, Move::default(), &mut visit),
        false => game.steps(position, |step| visit(step.into())),
    }
}

fn complete<G: Game>(game: &G, position: &G::Position, begun: Move, visit: &mut impl FnMut(Move)) {
    game.steps(position, |step| {
        let mut next = *position;
        game.play(&mut next, step, &mut History::default());
        match game.mid_move(&next) {
            true => complete(game, &next, begun.then(step), visit),
            false => visit(begun.then(step)),
        }
    });
}

/// The legal whole moves, in the game's order.
pub fn legal<G: Game>(game: &G, position: &G::Position) -> Vec<Move> {
    let mut moves = Vec::new();
    for_each(game, position, |found| moves.push(found));
    moves
}

/// Whether `candidate` is a legal whole move.
pub fn is_legal<G: Game>(game: &G, position: &G::Position, candidate: Move) -> bool {
    let mut position = *position;
    for (index, &wanted) in candidate.steps().iter().enumerate() {
        let goes_on = game.outcome(&position).is_none() && (index == 0 || game.mid_move(&position));
        if !(goes_on && game.has_step(&position, wanted)) {
            return false;
        }
        if G::MULTI_STEP {
            game.play(&mut position, wanted, &mut History::default());
        }
    }
    !candidate.steps().is_empty() && !game.mid_move(&position)
}

/// The position after a legal whole move.
#[inline]
pub fn after<G: Game>(
    game: &G,
    position: &G::Position,
    played: Move,
    history: &mut History,
) -> G::Position {
    let mut next = *position;
    played.steps().iter().for_each(|&step| game.play(&mut next, step, history));
    next
}

/// The number of sequences of exactly `depth` whole moves.
pub fn perft<G: Game>(game: &G, position: &G::Position, history: &mut History, depth: u32) -> u64 {
    let mut nodes = u64::from(depth == 0);
    match depth {
        0 => {}
        1 => for_each(game, position, |_| nodes += 1),
        _ => for_each(game, position, |played| {
            let next = after(game, position, played, history);
            nodes += perft(game, &next, history, depth - 1);
        }),
    }
    nodes
}

/// Plays rollout steps to the end, one by one: the default of [`Game::rollout`], and the reference
/// that a game's faster rollout is tested against.
#[inline(always)]
pub fn plain_rollout<G: Game>(
    game: &G,
    mut position: G::Position,
    history: &mut History,
    dice: &mut Dice,
    mut trace: Option<&mut Trace>,
) -> Outcome {
    loop {
        if let Some(outcome) = game.outcome(&position) {
            return outcome;
        }
        let step = game.rollout_step(&position, dice);
        if let Some(trace) = &mut trace {
            trace.mark(game.mover(&position), step);
        }
        game.play(&mut position, step, history);
    }
}
