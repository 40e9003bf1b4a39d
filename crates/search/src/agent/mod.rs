//! What plays moves: the agent trait, with and without the game's type.

mod clock;
mod fault;
mod random;

use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use torneio_rules::{Game, GameState, Move, Outcome, State};

pub use clock::Clock;
pub use fault::{Fault, FaultKind};
pub use random::Random;

/// What an agent is handed with each position.
#[derive(Debug)]
#[non_exhaustive]
pub struct Turn<'a> {
    /// The seat's own stream. An agent that draws on nothing else plays repeatable games.
    pub random: &'a mut Random,
    /// When set, the agent should answer at once. The caller then discards the game.
    pub stop: &'a AtomicBool,
    /// The seat's clock as it stands, if its [recipe](Recipe::clocked) has one.
    pub clock: Option<Clock>,
    /// Whether the caller wants [`Decision::visits`]. The move must not depend on this.
    pub wants_visits: bool,
    /// The other seat's clock, likewise.
    pub other_clock: Option<Clock>,
}

impl<'a> Turn<'a> {
    /// A turn that nothing interrupts.
    pub fn new(random: &'a mut Random) -> Turn<'a> {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Turn { random, stop: &NEVER, clock: None, other_clock: None, wants_visits: false }
    }
}

/// An agent's move, and what its search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// The move to play.
    pub best: Move,
    /// Positions searched, or simulations run.
    pub nodes: u64,
    /// If the turn [wants](Turn::wants_visits) them: the visits of each whole move that has any.
    pub visits: Vec<(Move, u32)>,
    /// The depth that was searched in full, in whole moves.
    pub depth: Option<u32>,
    /// How the position stands for the mover, from -1 (lost) to 1 (won).
    pub value: Option<f64>,
    /// The outcome under best play, if the search proved it.
    pub proven: Option<Outcome>,
    /// The moves expected, from `best` on. It may be empty.
    pub line: Vec<Move>,
}

impl Decision {
    /// A move with nothing known about it.
    pub fn new(best: Move) -> Decision {
        Decision {
            best,
            nodes: 0,
            visits: Vec::new(),
            depth: None,
            value: None,
            proven: None,
            line: Vec::new(),
        }
    }
}

/// A player of the game `G`.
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
pub trait Agent: Send {
    /// Forgets all that earlier games taught it, so that a game never depends on those before.
    fn new_game(&mut self) {}

    /// Chooses a legal move in a game that is not over.
    fn choose(&mut self, state: &dyn State, turn: Turn) -> Decision;

    /// Does the slow work that a game needs, such as starting a program. A referee calls it after
    /// `new_game`, off the clock, and stops the run if it fails. Other callers may leave it out.
    fn prepare(&mut self, _turn: Turn) -> Result<(), Fault> {
        Ok(())
    }

    /// Why the last choice was no legal move. To resign or fail, an agent chooses
    /// `Move::default()`, which is never legal, and explains here.
    fn take_fault(&mut self) -> Option<Fault> {
        None
    }

    /// Gives back what it borrowed for the game. A referee calls it however the game ended.
    fn end_game(&mut self) {}

    /// The bytes that it holds now in trees and tables, which a runner may free by dropping it.
    fn memory(&self) -> u64 {
        0
    }
}

struct Erased<G, P>(P, PhantomData<fn(G)>);

impl<G: Game, P: Player<G>> Agent for Erased<G, P> {
    fn new_game(&mut self) {
        self.0.new_game();
    }

    fn choose(&mut self, state: &dyn State, turn: Turn) -> Decision {
        self.0.choose(state.downcast().expect("an agent plays the game it was made for"), turn)
    }

    fn memory(&self) -> u64 {
        self.0.memory()
    }
}

/// Makes any number of equal agents.
#[derive(Clone)]
pub struct Recipe {
    make: Arc<dyn Fn() -> Box<dyn Agent> + Send + Sync>,
    timed: bool,
    clock: Option<Clock>,
    instances: Option<u32>,
    threads: u32,
}

impl Recipe {
    /// A recipe for agents that need only the [`State`] trait.
    pub fn new<A: Agent + 'static>(make: impl Fn() -> A + Send + Sync + 'static) -> Recipe {
        let make = Arc::new(move || -> Box<dyn Agent> { Box::new(make()) });
        Recipe { make, timed: false, clock: None, instances: None, threads: 1 }
    }

    /// A recipe for players of one game.
    pub fn typed<G: Game, P: Player<G>>(make: impl Fn() -> P + Send + Sync + 'static) -> Recipe {
        Recipe::new(move || Erased(make(), PhantomData))
    }

    /// Says whether the agents' moves depend on the passing of time, and so cannot be repeated.
    #[must_use]
    pub fn timed(self, timed: bool) -> Recipe {
        Recipe { timed, ..self }
    }

    /// Gives the agents a clock for each game. A referee keeps it, and they lose if it runs out.
    #[must_use]
    pub fn clocked(self, clock: Option<Clock>) -> Recipe {
        Recipe { clock, ..self }
    }

    /// Limits the games that a run lets the agent play at once. The least limit is 1.
    #[must_use]
    pub fn limited(self, instances: Option<u32>) -> Recipe {
        Recipe { instances: instances.map(|most| most.max(1)), ..self }
    }

    /// Says how many threads an agent searches with. The moves of more than one cannot be repeated.
    #[must_use]
    pub fn threaded(self, threads: u32) -> Recipe {
        Recipe { threads: threads.max(1), ..self }
    }

    /// The threads that an agent searches with.
    pub fn threads(&self) -> u32 {
        self.threads
    }

    /// The most games that the agent may play at once.
    pub fn instances(&self) -> Option<u32> {
        self.instances
    }

    /// The clock with which an agent starts a game.
    pub fn clock(&self) -> Option<Clock> {
        self.clock
    }

    /// A new agent.
    pub fn make(&self) -> Box<dyn Agent> {
        (self.make)()
    }

    /// Whether the agents' moves depend on the passing of time, or on a race between threads.
    pub fn is_timed(&self) -> bool {
        self.timed || self.clock.is_some() || self.threads > 1
    }
}

/// The agent `random`: uniform over the legal moves.
pub(crate) struct Uniform;

impl Agent for Uniform {
    fn choose(&mut self, state: &dyn State, turn: Turn) -> Decision {
        Decision::new(state.random_move(&mut turn.random.dice()))
    }
}
