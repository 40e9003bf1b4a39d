//! What plays moves: the agent trait, with and without the game's type.

mod clock;
mod decision;
mod fault;
mod gathering;
mod random;
mod recipe;

use std::fmt;
use std::sync::atomic::AtomicBool;

use torneio_rules::{Game, GameState, State};

pub use clock::Clock;
pub use decision::{Candidate, Decision, Source};
pub use fault::{Fault, FaultKind};
pub use gathering::{Gathering, Resumable};
pub use random::Random;
pub use recipe::{Footprint, Growth, Recipe};

/// Hears what a search has found so far. It may be called on any of the search's threads.
pub type Report<'a> = dyn Fn(Decision) + Sync + 'a;

/// What an agent is handed with each position.
#[non_exhaustive]
pub struct Turn<'a> {
    /// The seat's own stream. An agent that draws on nothing else plays repeatable games.
    pub random: &'a mut Random,
    /// When set, the agent should answer at once. The caller then discards the game.
    pub stop: &'a AtomicBool,
    /// The seat's clock as it stands, if its [recipe](Recipe::clocked) has one.
    pub clock: Option<Clock>,
    /// Whether the caller wants [`Decision::visits`] and [`Decision::policy`]. The move must not
    /// depend on this.
    pub wants_visits: bool,
    /// The other seat's clock, likewise.
    pub other_clock: Option<Clock>,
    /// How many of the best moves the caller wants in [`Decision::top`]. MCTS has them anyway.
    /// Alpha-beta must search for each, and so gets less deep on the same budget.
    pub top: usize,
    /// Hears what the search has found: a few times a second from MCTS, and after each depth from
    /// alpha-beta. The move must not depend on this.
    pub report: Option<&'a Report<'a>>,
}

impl fmt::Debug for Turn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Turn").field("clock", &self.clock).finish_non_exhaustive()
    }
}

impl<'a> Turn<'a> {
    /// A turn that nothing interrupts.
    pub fn new(random: &'a mut Random) -> Turn<'a> {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Turn {
            random,
            stop: &NEVER,
            clock: None,
            other_clock: None,
            wants_visits: false,
            top: 0,
            report: None,
        }
    }
}

/// A player of the game `G`.
///
/// ```
/// use torneio_rules::ouri::Ouri;
/// use torneio_rules::{Game, GameState, Move, State, moves};
/// use torneio_search::{Decision, Player, Recipe, Turn};
///
/// /// Captures as many seeds as it can.
/// struct Greedy;
///
/// impl Player<Ouri> for Greedy {
///     fn choose(&mut self, state: &GameState<Ouri>, _: Turn) -> Decision {
///         let (game, root) = (state.game(), state.position());
///         let (mover, history) = (game.mover(root), &mut state.history().clone());
///         let store = |&played: &Move| moves::after(game, root, played, history).store(mover);
///         Decision::new(state.legal_moves().into_iter().max_by_key(store).unwrap())
///     }
/// }
///
/// let recipe = Recipe::typed::<Ouri, _>(|| Greedy);
/// ```
pub trait Player<G: Game>: Send + 'static {
    /// Forgets all that earlier games taught it, so that a game never depends on those before.
    fn new_game(&mut self) {}

    /// Chooses a legal move in a game that is not over.
    fn choose(&mut self, state: &GameState<G>, turn: Turn) -> Decision;

    /// The bytes that it holds now in trees and tables, which a runner may free by dropping it.
    fn memory(&self) -> u64 {
        0
    }
}

/// A player of whichever game it was made for. One agent plays one game at a time, and may be
/// kept for the next, which saves its allocations.
///
/// ```
/// use torneio_rules::State;
/// use torneio_search::{Agent, Decision, Recipe, Registry, Turn};
///
/// /// Plays at random, and resigns after so many moves.
/// struct Impatient(usize);
///
/// impl Agent for Impatient {
///     fn choose(&mut self, state: &dyn State, turn: Turn) -> Decision {
///         match state.moves().len() < self.0 {
///             true => Decision::new(state.random_move(&mut turn.random.dice())),
///             false => Decision::resign(state, "the game is too long"),
///         }
///     }
/// }
///
/// let registry = Registry::standard().with_agent("impatient", "Resigns", |options, _game| {
///     let moves: u32 = options.number("moves", 20, 0..=1000, "The moves before it resigns")?;
///     Ok(Recipe::new(move || Impatient(moves as usize)))
/// });
/// ```
pub trait Agent: Send {
    /// Forgets all that earlier games taught it, so that a game never depends on those before.
    fn new_game(&mut self) {}

    /// Chooses a legal move in a game that is not over.
    fn choose(&mut self, state: &dyn State, turn: Turn) -> Decision;

    /// Does the slow work that the game in `state` needs, such as starting a program. A referee
    /// calls it after `new_game`, off the clock, and stops the run if it fails. Other callers may
    /// leave it out.
    fn prepare(&mut self, _state: &dyn State, _turn: Turn) -> Result<(), Fault> {
        Ok(())
    }

    /// What the user should hear of, such as an option that another program does not know. A
    /// referee asks before and after each game, and each warning is given once.
    fn take_warnings(&mut self) -> Vec<String> {
        Vec::new()
    }

    /// Gives back what it borrowed for the game. A referee calls it however the game ended.
    fn end_game(&mut self) {}

    /// Its search, if that can pause for a [`Gathering`].
    fn resumable(&mut self) -> Option<&mut dyn Resumable> {
        None
    }

    /// The bytes that it holds now in trees and tables, which a runner may free by dropping it.
    fn memory(&self) -> u64 {
        0
    }
}

/// The agent `random`: uniform over the legal moves.
pub(crate) struct Uniform;

impl Agent for Uniform {
    fn choose(&mut self, state: &dyn State, turn: Turn) -> Decision {
        Decision::new(state.random_move(&mut turn.random.dice()))
    }
}
