//! A game with its type erased, and with the searches that were compiled for it.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use torneio_rules::spec::{Options, Spec};
use torneio_rules::{Game, GameState, InputError, State, excerpt};

use crate::feature_planes::WithFeatures;
use crate::mcts::{Driver, Mcts, Parts};
use crate::search_agent::{BatchedSearch, Blueprint};
use crate::solve::{self, Settings, Solver, SolverMaker, Theory};
use crate::{BuiltInNetwork, Family, Knowledge, Recipe, RulesOnly, search_agent};

/// A game of one size and options, ready to be played and searched.
///
/// This is where a game's type is erased. The searches are compiled for it when the ruleset is
/// made, so they cost a few dynamic calls for each move and none for each node.
///
/// ```
/// use torneio_rules::Size;
/// use torneio_rules::pawns::Pawns;
/// use torneio_search::{Registry, Ruleset};
///
/// let pawns = Ruleset::new(Pawns::new(Size::new(3, 5))?);
/// assert_eq!(pawns.start().legal_moves().len(), 3);
/// let agent = Registry::standard().agent("mcts:playouts=100", &pawns)?.item.make();
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
#[derive(Clone)]
pub struct Ruleset {
    compiled: Arc<dyn Compiled>,
    make_solver: SolverMaker,
    uses_tables: bool,
    spec: Option<Arc<Spec>>,
}

impl Ruleset {
    /// A game that the searches know by its rules alone.
    pub fn new<G: Game>(game: G) -> Ruleset {
        Ruleset::with_knowledge(game, RulesOnly)
    }

    /// A game with an evaluation and move ordering.
    pub fn with_knowledge<G: Game, K: Knowledge<G>>(game: G, knowledge: K) -> Ruleset {
        Ruleset::with_theory(game, knowledge, RulesOnly)
    }

    /// A game with an evaluation, and with a theory for its solver.
    pub fn with_theory<G: Game>(
        game: G,
        knowledge: impl Knowledge<G>,
        theory: impl Theory<G>,
    ) -> Ruleset {
        let compiled = Arc::new(Typed { game: game.clone(), knowledge });
        let uses_tables = theory.uses_tables();
        let make_solver = Arc::new(move |settings: &Settings| match settings.plain {
            true => solve::solver(&game, RulesOnly, settings),
            false => solve::solver(&game, theory.clone(), settings),
        });
        Ruleset { compiled, make_solver, uses_tables, spec: None }
    }

    /// A solver for this game, with an empty table.
    pub fn solver(&self, settings: &Settings) -> Result<Box<dyn Solver>, InputError> {
        (self.make_solver)(settings)
    }

    /// Whether this game's solver reads endgame tables from [`Settings::tables`].
    pub fn uses_tables(&self) -> bool {
        self.uses_tables
    }

    /// The game's spec with every option written out, if a registry loaded it.
    pub fn spec(&self) -> Option<&Spec> {
        self.spec.as_deref()
    }

    /// The spec of the [variant](torneio_rules::Help::companion) whose first moves are worth
    /// solving beside this game's, if it has one and a registry loaded it.
    pub fn companion(&self) -> Option<Spec> {
        let ((option, value), mut spec) = (self.compiled.companion()?, self.spec()?.clone());
        spec.get(option)?;
        spec.set(option, value);
        Some(spec)
    }

    pub(crate) fn named(self, spec: Option<Spec>) -> Ruleset {
        Ruleset { spec: spec.map(Arc::new), ..self }
    }

    /// The rules, if their type is `G`. [`Ruleset::visit`] finds the type of a built-in game.
    pub fn game<G: Game>(&self) -> Option<&G> {
        self.compiled.game().downcast_ref()
    }

    /// A game at its start.
    pub fn start(&self) -> Box<dyn State> {
        self.compiled.start()
    }

    /// A game that begins at the position written in `text`.
    pub fn start_at(&self, text: &str) -> Result<Box<dyn State>, InputError> {
        self.compiled.start_at(text)
    }

    /// A game at its start whose observations have the [feature planes](crate::FeaturePlanes) too, if
    /// the game has any.
    pub fn start_with_features(&self) -> Option<Box<dyn State>> {
        self.compiled.start_with_features()
    }

    /// The network that comes with this game and size.
    pub fn network(&self) -> Option<BuiltInNetwork> {
        let network = self.compiled.network()?;
        let is_strongest = network.is_strongest && self.strongest() == Family::Mcts;
        Some(BuiltInNetwork { is_strongest, ..network })
    }

    /// The recipe of `mcts` with some of its `parts` replaced, for [`Registry::with_agent`]. It reads
    /// all the options of `mcts` that still apply. The [module `mcts`](crate::mcts) has an example.
    ///
    /// [`Registry::with_agent`]: crate::Registry::with_agent
    pub fn mcts(&self, parts: &Parts, options: &mut Options) -> Result<Recipe, InputError> {
        let blueprint = self.compiled.mcts((parts, Driver::Agent), &self.make_solver, options)?;
        Ok(blueprint.into_gathered_recipe())
    }

    /// The recipe of `uct`.
    pub(crate) fn uct(&self, options: &mut Options) -> Result<Recipe, InputError> {
        self.compiled.uct(options).map(Blueprint::into_recipe)
    }

    /// The recipe of `mcts` or `alphabeta`.
    pub(crate) fn search(
        &self,
        family: Family,
        options: &mut Options,
    ) -> Result<Recipe, InputError> {
        match family {
            Family::Mcts => self.mcts(&Parts::default(), options),
            Family::AlphaBeta => self.compiled.alphabeta(&self.make_solver, options),
        }
    }

    /// What [`Knowledge::strongest`] says.
    pub(crate) fn strongest(&self) -> Family {
        self.compiled.strongest()
    }

    /// What [`Knowledge::alphabeta_from`] says.
    pub(crate) fn alphabeta_from(&self) -> Option<Duration> {
        self.compiled.alphabeta_from()
    }
}

impl BatchedSearch {
    /// A search with the options of `spec`, which are those of `mcts` with a network. Any evaluator
    /// among the `parts` goes unused.
    pub fn new(game: &Ruleset, spec: &str, parts: &Parts) -> Result<BatchedSearch, InputError> {
        let parsed: Spec = spec.parse()?;
        let read = || {
            if parsed.name() != "mcts" {
                return Err(InputError::new("only `mcts` can take its evaluations from outside"));
            }
            let (mut options, parts) = (Options::new(&parsed), (parts, Driver::Caller));
            let blueprint = game.compiled.mcts(parts, &game.make_solver, &mut options)?;
            options.finish().map(|_| BatchedSearch::of(blueprint.make()))
        };
        read().map_err(|error| error.at(format!("agent `{}`", excerpt(spec))))
    }
}

type MctsBlueprint = Result<Blueprint<Mcts>, InputError>;

/// All that a ruleset does with the types of its game and its knowledge.
trait Compiled: Send + Sync {
    fn game(&self) -> &dyn Any;
    fn companion(&self) -> Option<(&'static str, &'static str)>;
    fn start(&self) -> Box<dyn State>;
    fn start_with_features(&self) -> Option<Box<dyn State>>;
    fn start_at(&self, text: &str) -> Result<Box<dyn State>, InputError>;
    fn strongest(&self) -> Family;
    fn alphabeta_from(&self) -> Option<Duration>;
    fn network(&self) -> Option<BuiltInNetwork>;
    fn uct(&self, options: &mut Options) -> MctsBlueprint;
    fn mcts(&self, _: (&Parts, Driver), _: &SolverMaker, _: &mut Options) -> MctsBlueprint;
    fn alphabeta(&self, _: &SolverMaker, _: &mut Options) -> Result<Recipe, InputError>;
}

struct Typed<G, K> {
    game: G,
    knowledge: K,
}

impl<G: Game, K: Knowledge<G>> Compiled for Typed<G, K> {
    fn game(&self) -> &dyn Any {
        &self.game
    }

    fn companion(&self) -> Option<(&'static str, &'static str)> {
        self.game.help().companion()
    }

    fn start(&self) -> Box<dyn State> {
        Box::new(GameState::new(self.game.clone()))
    }

    fn start_with_features(&self) -> Option<Box<dyn State>> {
        let features = self.knowledge.feature_planes(&self.game)?;
        let encoding = Arc::new(WithFeatures::new(self.game.encoding(), features));
        Some(Box::new(GameState::new(self.game.clone()).with_encoding(encoding)))
    }

    fn start_at(&self, text: &str) -> Result<Box<dyn State>, InputError> {
        Ok(Box::new(GameState::from_text(self.game.clone(), text)?))
    }

    fn strongest(&self) -> Family {
        self.knowledge.strongest(&self.game)
    }

    fn alphabeta_from(&self) -> Option<Duration> {
        self.knowledge.alphabeta_from(&self.game)
    }

    fn network(&self) -> Option<BuiltInNetwork> {
        self.knowledge.network(&self.game)
    }

    fn uct(&self, options: &mut Options) -> MctsBlueprint {
        search_agent::uct::<G, K>(&self.game, options)
    }

    fn mcts(
        &self,
        parts: (&Parts, Driver),
        make_solver: &SolverMaker,
        options: &mut Options,
    ) -> MctsBlueprint {
        search_agent::mcts(&self.game, self.knowledge.clone(), make_solver, parts, options)
    }

    fn alphabeta(
        &self,
        make_solver: &SolverMaker,
        options: &mut Options,
    ) -> Result<Recipe, InputError> {
        search_agent::alphabeta(&self.game, self.knowledge.clone(), make_solver, options)
    }
}
