//! A game with its type erased, and with the searches that were compiled for it.

use std::sync::Arc;

use torneio_rules::spec::{Options, Spec};
use torneio_rules::{Game, GameState, InputError, State};

use crate::solve::{self, Settings, Solver, Theory};
use crate::{Family, Knowledge, Recipe, RulesOnly, thinker};

/// A game of one size and options, ready to be played and searched.
#[derive(Clone)]
pub struct Ruleset {
    compiled: Arc<dyn Compiled>,
    /// Makes the solver that has the game's theory, if it has one.
    informed: Option<Arc<SolverMaker>>,
    spec: Option<Arc<Spec>>,
}

type SolverMaker = dyn Fn(&Settings) -> Result<Box<dyn Solver>, InputError> + Send + Sync;

impl Ruleset {
    /// A game that the searches know by its rules alone.
    pub fn new<G: Game>(game: G) -> Ruleset {
        Ruleset::with_knowledge(game, RulesOnly)
    }

    /// A game with an evaluation and move ordering.
    pub fn with_knowledge<G: Game, K: Knowledge<G>>(game: G, knowledge: K) -> Ruleset {
        Ruleset { compiled: Arc::new(Typed { game, knowledge }), informed: None, spec: None }
    }

    /// A game with an evaluation, and with a theory for its solver.
    pub fn with_theory<G: Game>(
        game: G,
        knowledge: impl Knowledge<G>,
        theory: impl Theory<G>,
    ) -> Ruleset {
        let ruleset = Ruleset::with_knowledge(game.clone(), knowledge);
        let informed = move |settings: &Settings| solve::solver(&game, theory.clone(), settings);
        Ruleset { informed: Some(Arc::new(informed)), ..ruleset }
    }

    /// A solver for this game, with an empty table.
    pub fn solver(&self, settings: &Settings) -> Result<Box<dyn Solver>, InputError> {
        match &self.informed {
            Some(informed) if !settings.plain => informed(settings),
            _ => self.compiled.plain_solver(settings),
        }
    }

    /// The game's spec with every option written out, if a registry loaded it.
    pub fn spec(&self) -> Option<&Spec> {
        self.spec.as_deref()
    }

    pub(crate) fn named(self, spec: Option<Spec>) -> Ruleset {
        Ruleset { spec: spec.map(Arc::new), ..self }
    }

    /// A game at its start.
    pub fn start(&self) -> Box<dyn State> {
        self.compiled.start()
    }

    /// A game that begins at the position written in `text`.
    pub fn start_at(&self, text: &str) -> Result<Box<dyn State>, InputError> {
        self.compiled.start_at(text)
    }

    pub(crate) fn search(&self, kind: Search, options: &mut Options) -> Result<Recipe, InputError> {
        self.compiled.search(kind, self, options)
    }
}

/// The agents that are compiled anew for each game.
#[derive(Clone, Copy)]
pub(crate) enum Search {
    Uct,
    Mcts,
    AlphaBeta,
    Best,
}

trait Compiled: Send + Sync {
    fn start(&self) -> Box<dyn State>;
    fn start_at(&self, text: &str) -> Result<Box<dyn State>, InputError>;
    fn search(
        &self,
        kind: Search,
        whole: &Ruleset,
        options: &mut Options,
    ) -> Result<Recipe, InputError>;
    fn plain_solver(&self, settings: &Settings) -> Result<Box<dyn Solver>, InputError>;
}

struct Typed<G, K> {
    game: G,
    knowledge: K,
}

impl<G: Game, K: Knowledge<G>> Compiled for Typed<G, K> {
    fn start(&self) -> Box<dyn State> {
        Box::new(GameState::new(self.game.clone()))
    }

    fn start_at(&self, text: &str) -> Result<Box<dyn State>, InputError> {
        Ok(Box::new(GameState::from_text(self.game.clone(), text)?))
    }

    fn search(
        &self,
        kind: Search,
        whole: &Ruleset,
        options: &mut Options,
    ) -> Result<Recipe, InputError> {
        let family = match kind {
            Search::Uct => return thinker::uct::<G, K>(options),
            Search::Mcts => Family::Mcts,
            Search::AlphaBeta => Family::AlphaBeta,
            Search::Best => self.knowledge.strongest(&self.game),
        };
        thinker::informed(&self.game, whole, self.knowledge.clone(), family, options)
    }

    fn plain_solver(&self, settings: &Settings) -> Result<Box<dyn Solver>, InputError> {
        solve::solver(&self.game, RulesOnly, settings)
    }
}
