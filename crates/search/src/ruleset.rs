//! A game with its type erased, and with the searches that were compiled for it.

use std::sync::Arc;

use torneio_rules::spec::Options;
use torneio_rules::{Game, GameState, InputError, State};

use crate::{Knowledge, Recipe, RulesOnly};

/// A game of one size and options, ready to be played and searched.
#[derive(Clone)]
pub struct Ruleset(Arc<dyn Compiled>);

impl Ruleset {
    /// A game that the searches know by its rules alone.
    pub fn new<G: Game>(game: G) -> Ruleset {
        Ruleset::with_knowledge(game, RulesOnly)
    }

    /// A game with an evaluation and move ordering.
    pub fn with_knowledge<G: Game, K: Knowledge<G>>(game: G, knowledge: K) -> Ruleset {
        Ruleset(Arc::new(Typed { game, knowledge }))
    }

    /// A game at its start.
    pub fn start(&self) -> Box<dyn State> {
        self.0.start()
    }

    /// A game that begins at the position written in `text`.
    pub fn start_at(&self, text: &str) -> Result<Box<dyn State>, InputError> {
        self.0.start_at(text)
    }

    pub(crate) fn search(&self, kind: Search, options: &mut Options) -> Result<Recipe, InputError> {
        self.0.search(kind, options)
    }
}

/// The agents that are compiled anew for each game.
#[derive(Clone, Copy)]
pub(crate) enum Search {
    Uct,
    Mcts,
    AlphaBeta,
}

trait Compiled: Send + Sync {
    fn start(&self) -> Box<dyn State>;
    fn start_at(&self, text: &str) -> Result<Box<dyn State>, InputError>;
    fn search(&self, kind: Search, options: &mut Options) -> Result<Recipe, InputError>;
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

    fn search(&self, kind: Search, options: &mut Options) -> Result<Recipe, InputError> {
        match kind {
            Search::Uct => crate::mcts::uct_recipe::<G>(options),
            Search::Mcts => crate::mcts::recipe(self.knowledge.clone(), options),
            Search::AlphaBeta => crate::alphabeta::recipe(self.knowledge.clone(), options),
        }
    }
}
