//! How agents are made, and what they declare about themselves before they play.

use std::marker::PhantomData;
use std::sync::Arc;

use torneio_rules::{Game, Shape, State};

use super::{Agent, Clock, Decision, Gathering, Player, Turn};
use crate::evaluator::Evaluator;

/// The memory that an agent is expected to need, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// The memory that it touches.
    pub used: u64,
    /// Its address space, which `ulimit -v` counts whether it is touched or not. It includes
    /// `used`.
    pub mapped: u64,
}

impl Footprint {
    /// Memory that is all touched.
    pub const fn used(bytes: u64) -> Footprint {
        Footprint { used: bytes, mapped: bytes }
    }
}

/// Which estimate of an agent's memory is wanted. How fast a tree grows depends on the game, the
/// position and the processor, so there are two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// What is typical. A run is refused if this does not fit.
    Usual,
    /// The worst case. A run plays more games at once only while this fits.
    Fastest,
}

/// Makes any number of equal agents, and says what a referee must know of them.
///
/// ```
/// use torneio_rules::State;
/// use torneio_search::{Agent, Decision, Footprint, Growth, Recipe, Turn};
///
/// struct Hasty(Vec<u8>);
///
/// impl Agent for Hasty {
///     fn choose(&mut self, state: &dyn State, _: Turn) -> Decision {
///         Decision::new(state.legal_moves()[0])
///     }
/// }
///
/// let recipe = Recipe::new(|| Hasty(vec![0; 1000])).with_footprint(|_| Footprint::used(1000));
/// assert_eq!(recipe.footprint(Growth::Usual).used, 1000);
/// let agents = [recipe.make(), recipe.make()];
/// ```
#[derive(Clone)]
pub struct Recipe {
    make: Arc<dyn Fn() -> Box<dyn Agent> + Send + Sync>,
    timed: bool,
    clock: Option<Clock>,
    instances: Option<u32>,
    threads: u32,
    is_trivial: bool,
    /// By [`Growth`].
    footprints: [Footprint; 2],
    network: Option<(Arc<dyn Evaluator>, Shape)>,
}

impl Recipe {
    /// A recipe for agents that need only the [`State`] trait.
    pub fn new<A: Agent + 'static>(make: impl Fn() -> A + Send + Sync + 'static) -> Recipe {
        let make = Arc::new(move || -> Box<dyn Agent> { Box::new(make()) });
        Recipe {
            make,
            timed: false,
            clock: None,
            instances: None,
            threads: 1,
            is_trivial: false,
            footprints: Default::default(),
            network: None,
        }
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

    /// Says that the agents do not think at all, as `random` does not. Reading the time would cost
    /// as much as one of their moves, so a referee times a game between two of them as a whole.
    /// Ratings take them as a baseline, which is expected to lose every game.
    #[must_use]
    pub fn trivial(self) -> Recipe {
        Recipe { is_trivial: true, ..self }
    }

    /// Adds to the memory that each agent is declared to need, which starts at zero. The stacks of
    /// its [threads](Recipe::threaded) need not be declared.
    #[must_use]
    pub fn with_footprint(mut self, estimate: impl Fn(Growth) -> Footprint) -> Recipe {
        for growth in [Growth::Usual, Growth::Fastest] {
            let (total, more) = (&mut self.footprints[growth as usize], estimate(growth));
            total.used = total.used.saturating_add(more.used);
            total.mapped = total.mapped.saturating_add(more.mapped.max(more.used));
        }
        self
    }

    /// The memory that one agent is expected to need, apart from its threads' stacks. What an agent
    /// [holds](Agent::memory) is known only once it has searched.
    pub fn footprint(&self, growth: Growth) -> Footprint {
        self.footprints[growth as usize]
    }

    /// Says that the agents are [resumable](Agent::resumable), and share this network.
    pub(crate) fn gathered_for(self, evaluator: Arc<dyn Evaluator>, shape: Shape) -> Recipe {
        Recipe { network: Some((evaluator, shape)), ..self }
    }

    /// Whether the agents can be gathered, and their network [wants that](Evaluator::wants_many_games).
    pub fn wants_many_games(&self) -> bool {
        self.network.as_ref().is_some_and(|(evaluator, _)| evaluator.wants_many_games())
    }

    /// An empty gathering, if the agents have a network and can wait for it.
    pub fn gathering(&self) -> Option<Gathering> {
        self.network.clone().map(|(evaluator, shape)| Gathering::new(evaluator, shape))
    }

    /// Whether the agents are [trivial](Recipe::trivial).
    pub fn is_trivial(&self) -> bool {
        self.is_trivial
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
        self.has_time_budget() || self.threads > 1
    }

    /// Whether the agents search for a time, and so get less done on a crowded machine.
    pub fn has_time_budget(&self) -> bool {
        self.timed || self.clock.is_some()
    }
}

/// A [`Player`] as an [`Agent`].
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
