//! The agents `uct`, `mcts` and `alphabeta`, which are one agent around different searches.
//!
//! A move comes from the game's [`Facts`](crate::Facts) if they know a best one, else from the exact
//! solver if that finishes, and else from the search.

mod batched;
mod exact;
mod foresight;

use std::marker::PhantomData;
use std::sync::Arc;

use torneio_rules::spec::Options;
use torneio_rules::{Game, GameState, InputError, Shape, State};

use crate::alphabeta::{self, AlphaBeta};
use crate::knowledge::encoding;
use crate::mcts::{self, Driver, Evaluator, Mcts, Net, Parts};
use crate::solve::SolverMaker;
use crate::tree_search::TreeSearch;
use crate::tree_search::limits::Timing;
use crate::{Agent, Decision, Family, Footprint, Growth, Knowledge, Purpose, Recipe, Turn};
pub use batched::BatchedSearch;
use batched::Gathered;
use exact::EndgameSolver;
use foresight::{Foresight, Outlook};

/// How to make the agents of one spec.
pub(crate) struct Blueprint<S> {
    make: Box<dyn Fn() -> SearchAgent<S> + Send + Sync>,
    timing: Timing,
    /// By [`Growth`], the memory of the search and of the solver.
    footprints: [[Footprint; 2]; 2],
    network: Option<(Arc<dyn Evaluator>, Shape)>,
}

impl<S: TreeSearch> Blueprint<S> {
    /// `nodes` is the search's budget besides time.
    fn new<G: Game, K: Knowledge<G>>(
        (timing, nodes): (Timing, Option<u64>),
        (knowledge, exact): (Option<K>, Option<exact::Config>),
        footprint: impl Fn(Growth) -> Footprint,
        search: impl Fn() -> S + Send + Sync + 'static,
    ) -> Blueprint<S> {
        let footprints = [Growth::Usual, Growth::Fastest].map(|growth| {
            let solver = exact.as_ref().map(|_| exact::footprint(timing, nodes, growth));
            [footprint(growth), solver.unwrap_or_default()]
        });
        let make = move || {
            let (knowledge, solver) = (knowledge.clone(), exact.clone().map(EndgameSolver::new));
            let foresight =
                foresight::Typed::<G, K> { timing, knowledge, solver, game: PhantomData };
            SearchAgent { foresight: Box::new(foresight), search: search() }
        };
        Blueprint { make: Box::new(make), timing, footprints, network: None }
    }

    pub fn make(&self) -> SearchAgent<S> {
        (self.make)()
    }

    pub fn into_recipe(self) -> Recipe {
        self.into_recipe_of(|agent| agent)
    }

    fn into_recipe_of<A: Agent + 'static>(self, wrap: fn(SearchAgent<S>) -> A) -> Recipe {
        let Blueprint { make, timing, footprints, .. } = self;
        let recipe = timing.declare(Recipe::new(move || wrap(make())));
        let with_search = recipe.with_footprint(|growth| footprints[growth as usize][0]);
        with_search.with_footprint(|growth| footprints[growth as usize][1])
    }
}

impl Blueprint<Mcts> {
    /// The recipe of agents whose leaves can be gathered, if they have a network. A search that runs
    /// against the clock cannot wait for other games, and neither can one with threads.
    pub fn into_gathered_recipe(mut self) -> Recipe {
        let Some((evaluator, shape)) = self.network.take() else { return self.into_recipe() };
        let recipe = self.into_recipe_of(Gathered::of);
        if recipe.is_timed() { recipe } else { recipe.gathered_for(evaluator, shape) }
    }
}

/// `uct`. It uses no knowledge, and takes the type only to share the compiled code of `mcts`.
pub(crate) fn uct<G: Game, K: Knowledge<G>>(
    game: &G,
    options: &mut Options,
) -> Result<Blueprint<Mcts>, InputError> {
    let config = mcts::Config::read_uct(options)?;
    Ok(of_mcts::<G, K>(game, &config, (None, None)))
}

/// `mcts`, with any parts that a program has replaced.
pub(crate) fn mcts<G: Game, K: Knowledge<G>>(
    game: &G,
    mut knowledge: K,
    make_solver: &SolverMaker,
    (parts, driver): (&Parts, Driver),
    options: &mut Options,
) -> Result<Blueprint<Mcts>, InputError> {
    let (family, plain) = (Family::Mcts, read_plain(options)?);
    let shape = |features| encoding(game, &knowledge, features).shape();
    let net = match driver == Driver::Agent && !parts.has_evaluator() {
        true => Net::read(options, knowledge.network(game), shape)?,
        false => None,
    };
    // A network is measured on its own, so it gets none of the game's knowledge unasked.
    let purpose =
        Purpose { family, plain: plain || mcts::Config::has_network((parts, driver), &net) };
    if !plain {
        options.set_defaults(mcts::DEFAULTS);
    }
    if !purpose.plain {
        options.set_defaults(knowledge.defaults(game, family));
    }
    let is_users = net.as_ref().is_some_and(|net| !net.is_built_in());
    let config = mcts::Config::read(options, plain, (parts, driver), net)?;
    let exact = exact::Config::read(options, make_solver, config.timing, config.solver_work())?;
    knowledge.read_options(game, options, purpose)?;
    let blueprint = of_mcts(game, &config, (Some(knowledge), exact));
    if is_users {
        blueprint.make().search.check_network(&GameState::new(game.clone()))?;
    }
    Ok(blueprint)
}

fn of_mcts<G: Game, K: Knowledge<G>>(
    game: &G,
    config: &mcts::Config,
    known: (Option<K>, Option<exact::Config>),
) -> Blueprint<Mcts> {
    let knowledge = known.0.as_ref().filter(|_| config.wants_planes());
    let encoding = knowledge.map(|knowledge| encoding(game, knowledge, config.has_features()));
    let network = config.evaluator().zip(encoding.as_ref().map(|it| it.shape()));
    let search = Mcts::maker(config.clone(), game, known.0.clone(), encoding);
    let limits = (config.timing, config.playouts);
    Blueprint {
        network,
        ..Blueprint::new(limits, known, |growth| config.footprint(game, growth), search)
    }
}

/// `alphabeta`.
pub(crate) fn alphabeta<G: Game, K: Knowledge<G>>(
    game: &G,
    mut knowledge: K,
    make_solver: &SolverMaker,
    options: &mut Options,
) -> Result<Recipe, InputError> {
    let (family, plain) = (Family::AlphaBeta, read_plain(options)?);
    if !plain {
        options.set_defaults(knowledge.defaults(game, family));
    }
    let config = alphabeta::Config::read(options, plain)?;
    let alphabeta::Config { timing, nodes, memory, .. } = config;
    let exact = exact::Config::read(options, make_solver, timing, nodes)?;
    knowledge.read_options(game, options, Purpose { family, plain })?;
    let known = (Some(knowledge.clone()), exact);
    let search = move || AlphaBeta::<G, K>::new(&config, &knowledge);
    Ok(Blueprint::new((timing, nodes), known, |_| Footprint::used(memory), search).into_recipe())
}

fn read_plain(options: &mut Options) -> Result<bool, InputError> {
    options.value("plain", false, "Make every technique default to off")
}

pub(crate) struct SearchAgent<S> {
    foresight: Box<dyn Foresight>,
    search: S,
}

impl<S: TreeSearch> Agent for SearchAgent<S> {
    fn new_game(&mut self) {
        self.foresight.new_game();
        self.search.new_game();
    }

    fn choose(&mut self, state: &dyn State, turn: Turn) -> Decision {
        let (deadline, known) = match self.foresight.look(state, turn.top, turn.clock, turn.stop) {
            Outlook::Decided(decision) => return decision,
            Outlook::Open(deadline, known) => (deadline, known),
        };
        let report = turn.report.map(|report| |found| report(known.complete(found)));
        let turn = Turn { report: report.as_ref().map(|report| report as _), ..turn };
        let found = self.search.search(state, turn, deadline);
        debug_assert!(state.is_legal(found.best));
        known.complete(found)
    }

    fn memory(&self) -> u64 {
        self.search.memory() + self.foresight.memory()
    }
}
