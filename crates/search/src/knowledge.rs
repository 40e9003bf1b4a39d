//! What a search may know about a game beyond its rules.

use torneio_rules::spec::Options;
use torneio_rules::{Game, GameState, InputError, Outcome, Step};

use crate::Decision;
use crate::mcts::Tuning;

/// A game's evaluation, move ordering and endgames.
///
/// Knowledge is a value: it holds its parameters and caches, and each agent gets a clone. Every
/// method has a default, so an implementation gives only what it has.
pub trait Knowledge<G: Game>: Clone + Send + Sync + 'static {
    /// Reads this knowledge's own options from an `alphabeta` or `mcts` spec. Under `plain`, its
    /// switches default to off.
    fn read_options(
        &mut self,
        _game: &G,
        _options: &mut Options,
        _plain: bool,
    ) -> Result<(), InputError> {
        Ok(())
    }

    /// How an unfinished position stands for its mover. About 1000 is a clear advantage, and the
    /// search clamps the value to ±20,000. It is never asked in the middle of a move.
    ///
    /// The default is the mover's lead in a game that keeps a score, and otherwise zero.
    #[inline]
    fn evaluate(&mut self, game: &G, position: &G::Position) -> i32 {
        let mover = game.mover(position);
        game.score(position)
            .map_or(0, |score| 100 * (score[mover] as i32 - score[mover.other()] as i32))
    }

    /// How early to try a step. Steps above zero go before those that the search has learned to
    /// like, steps below zero after all others.
    #[inline]
    fn priority(&self, _game: &G, _position: &G::Position, _step: Step) -> i8 {
        0
    }

    /// The outcome of an unfinished position under best play, if it is certain and quick to find.
    /// Both searches treat it as the end of the game, and report what follows from it as proven.
    /// It must depend on the position alone, never on what a cache happens to hold.
    #[inline]
    fn outcome(&mut self, _game: &G, _position: &G::Position) -> Option<Outcome> {
        None
    }

    /// A move that needs no search. A search that stops at known [outcomes](Knowledge::outcome)
    /// cannot tell one winning move from another, so this is where an endgame is played out.
    /// If the decision is not proven, the agent still searches, and plays a move that it proves.
    fn decide(&mut self, _state: &GameState<G>) -> Option<Decision> {
        None
    }

    /// The defaults of `mcts` in this game.
    fn mcts_tuning(&self) -> Tuning {
        Tuning::default()
    }
}

/// The defaults of [`Knowledge`] and of [`Theory`](crate::solve::Theory), for a game that has none of its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct RulesOnly;

impl<G: Game> Knowledge<G> for RulesOnly {}
