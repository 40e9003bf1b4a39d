//! What the playing searches may take as true about a game.

use torneio_rules::{Game, GameState, Move, Outcome, Step};

/// What [`Facts::analyse`] finds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Analysis {
    /// Nothing.
    Open,
    /// At least one of these steps is a best one.
    Narrowed(Vec<Step>),
    /// The outcome under best play.
    Decided(Outcome),
}

/// What is certain in a game. The proofs of `mcts` and `alphabeta` rest on these answers and on
/// the rules, and on nothing else, so every answer must be **true**. Every method has a default.
///
/// A [`Knowledge`](crate::Knowledge) hands its facts to the searches. Usually one type implements
/// both, so that they share options and caches:
///
/// ```
/// use torneio_rules::dots::{Dots, Position};
/// use torneio_rules::{Game, Outcome, Seat};
/// use torneio_search::{Facts, Knowledge};
///
/// #[derive(Clone)]
/// struct Majority;
///
/// impl Knowledge<Dots> for Majority {
///     fn facts(&mut self) -> &mut impl Facts<Dots> {
///         self
///     }
/// }
///
/// impl Facts<Dots> for Majority {
///     /// Whoever has more than half of the boxes has won.
///     fn outcome(&mut self, game: &Dots, position: &Position) -> Option<Outcome> {
///         let (score, boxes) = (game.score(position)?, game.lattice().boxes());
///         Seat::BOTH.into_iter().find(|&seat| 2 * score[seat] > boxes).map(Outcome::Win)
///     }
/// }
/// ```
pub trait Facts<G: Game> {
    /// The outcome of an unfinished position under best play, if it is quick to find. Both searches
    /// treat such a position as the end of the game. It is never asked in the middle of a move.
    #[inline]
    fn outcome(&mut self, _game: &G, _position: &G::Position) -> Option<Outcome> {
        None
    }

    /// A slow analysis, which the switch `analysis` of `mcts` asks for at its most visited nodes.
    fn analyse(&mut self, _game: &G, _position: &G::Position) -> Analysis {
        Analysis::Open
    }

    /// A best move and the outcome under best play, if they are known without search. The agent
    /// then plays that move at once.
    ///
    /// A search that stops at known [outcomes](Facts::outcome) cannot tell a winning move that
    /// makes progress from one that does not, so this is where an endgame is played out.
    fn best_move(&mut self, _state: &GameState<G>) -> Option<(Move, Outcome)> {
        None
    }

    /// Calls `visit` with enough legal steps that at least one of them is a best one. Under the
    /// switch `priors`, the searches try these even if the [policy](crate::Knowledge::policy)
    /// leaves them out. The default is every legal step.
    #[inline]
    fn sufficient_steps(&mut self, game: &G, position: &G::Position, visit: impl FnMut(Step)) {
        game.steps(position, visit);
    }

    /// Whether the searches may skip checking the knowledge's lists of steps, which saves
    /// generating each node's steps a second time. To say so is to promise that:
    ///
    /// - no list has an illegal step, or any step twice;
    /// - [`priorities`](crate::Knowledge::priorities) lists every legal step;
    /// - both policies list all the [sufficient steps](Facts::sufficient_steps).
    #[inline]
    fn vouches_for_step_lists(&self) -> bool {
        false
    }
}

/// The facts of a [`Knowledge`](crate::Knowledge) that gives only advice.
pub(crate) struct NoFacts;

impl<G: Game> Facts<G> for NoFacts {}
