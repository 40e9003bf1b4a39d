//! What an agent finds out about a move before it searches.

use std::marker::PhantomData;
use std::sync::atomic::AtomicBool;

use torneio_rules::{Game, GameState, Move, Outcome, Seat, State};

use super::exact::EndgameSolver;
use crate::tree_search::limits::{Deadline, Timing};
use crate::{Clock, Decision, Facts, Knowledge, Source};

/// A game's knowledge and solver, with their types erased.
pub(crate) trait Foresight: Send {
    fn new_game(&mut self);

    /// Starts the time for a move, and tries the game's facts and then the solver. Those find one
    /// move, so the search is still needed if several of the `top` moves are wanted.
    fn look<'a>(
        &mut self,
        state: &dyn State,
        top: usize,
        clock: Option<Clock>,
        stop: &'a AtomicBool,
    ) -> Outlook<'a>;

    fn memory(&self) -> u64;
}

pub(crate) enum Outlook<'a> {
    /// A best move is known, so no search is needed.
    Decided(Decision),
    Open(Deadline<'a>, Foreknown),
}

/// What is known of a move that must still be searched.
pub(crate) struct Foreknown {
    mover: Seat,
    advice: Option<Decision>,
    /// The outcome under best play, and a move that reaches it. In a lost game the solver gives no
    /// move, and the search chooses, because its moves leave an opponent room to err.
    proof: Option<(Outcome, Option<Move>)>,
}

impl Foreknown {
    /// The agent's decision, given what its search `found`.
    pub fn complete(&self, found: Decision) -> Decision {
        let Some((outcome, best)) = self.proof else {
            return with_advice(found, self.advice.clone(), self.mover);
        };
        let mut found = found.proved(outcome, self.mover);
        // The proof covers its own move, and in a lost game all the others too.
        let is_lost = outcome.sign(self.mover) < 0;
        for candidate in found.top.iter_mut().filter(|it| is_lost || Some(it.line[0]) == best) {
            (candidate.value, candidate.proven) = (found.value, found.proven);
        }
        if let Some(best) = best {
            let Decision { top, nodes, depth, .. } = found;
            let listed = top.iter().find(|it| it.line[0] == best);
            let line = listed.map_or_else(|| vec![best], |it| it.line.clone());
            return Decision { top, nodes, depth, line, ..solved(best, outcome, self.mover) };
        }
        with_advice(found, self.advice.clone(), self.mover)
    }
}

pub(super) struct Typed<G, K> {
    pub timing: Timing,
    /// `uct` has none.
    pub knowledge: Option<K>,
    pub solver: Option<EndgameSolver>,
    pub game: PhantomData<fn(G)>,
}

impl<G: Game, K: Knowledge<G>> Foresight for Typed<G, K> {
    fn new_game(&mut self) {
        self.solver.iter_mut().for_each(EndgameSolver::new_game);
    }

    fn look<'a>(
        &mut self,
        state: &dyn State,
        top: usize,
        clock: Option<Clock>,
        stop: &'a AtomicBool,
    ) -> Outlook<'a> {
        let state: &GameState<G> =
            state.downcast().expect("an agent plays the game it was made for");
        let (game, root) = (state.game(), state.position());
        let mover = game.mover(root);
        let moves_left = self.knowledge.as_ref().and_then(|known| known.moves_left(game, root));
        let mut deadline = self.timing.deadline(clock, stop, moves_left);
        let known = self.knowledge.as_mut().and_then(|known| known.facts().best_move(state));
        let knowledge = self.knowledge.as_mut().filter(|_| known.is_none());
        let advice = knowledge.and_then(|known| checked(known.decide(state)?, state));
        if !G::MULTI_STEP && game.step_count(root) == 1 {
            deadline = deadline.for_forced_move();
        }
        let by_solver = || self.solver.as_mut()?.attempt(state, moves_left, &deadline, stop);
        match known.map(|(best, outcome)| (outcome, Some(best))).or_else(by_solver) {
            Some((outcome, Some(best))) if top <= 1 => {
                Outlook::Decided(solved(best, outcome, mover))
            }
            proof => Outlook::Open(deadline, Foreknown { mover, advice, proof }),
        }
    }

    fn memory(&self) -> u64 {
        self.solver.as_ref().map_or(0, EndgameSolver::memory)
    }
}

/// What can be used of a decision that is only advice: its move if that is legal, its line as far
/// as that is legal, and its value if that is in range.
fn checked(advice: Decision, state: &dyn State) -> Option<Decision> {
    let Decision { best, mut line, value, .. } = advice;
    let mut ahead = state.fork();
    let is_playable = |&&played: &&_| ahead.is_legal(played).then(|| ahead.play(played)).is_some();
    let playable = line.iter().take_while(is_playable).count();
    line.truncate(if line.first() == Some(&best) { playable } else { 0 });
    let value = value.filter(|value| value.abs() <= 1.0);
    state.is_legal(best).then(|| Decision { line, value, ..Decision::new(best) })
}

/// The decision of the game's facts or of the solver.
fn solved(best: Move, outcome: Outcome, mover: Seat) -> Decision {
    Decision { source: Source::Proof, ..Decision::new(best) }.proved(outcome, mover)
}

/// The advised move replaces the one that the search `found`, unless the search has proved that its
/// own wins or draws, or has been asked to draw one by chance.
fn with_advice(found: Decision, advice: Option<Decision>, mover: Seat) -> Decision {
    if found.proven.is_some_and(|outcome| outcome.sign(mover) >= 0) {
        return Decision { source: Source::Proof, visits: Vec::new(), ..found };
    }
    let Some(Decision { best, line, value, .. }) =
        advice.filter(|_| found.source != Source::Temperature)
    else {
        return found;
    };
    let value = if found.proven.is_some() { found.value } else { value.or(found.value) };
    let (source, visits, policy) = (Source::Rule, Vec::new(), Vec::new());
    Decision { best, line, value, source, visits, policy, ..found }
}
