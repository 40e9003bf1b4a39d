//! The agents `uct`, `mcts` and `alphabeta`, which are one agent around different searches.
//!
//! A move comes from the game's [`Facts`] if they know a best one, else from the exact solver if
//! that finishes, and else from the search.

mod exact;

use torneio_rules::spec::Options;
use torneio_rules::{Game, GameState, InputError, Seat, State};

use crate::alphabeta::{self, AlphaBeta};
use crate::mcts::{self, Mcts};
use crate::solve::SolverMaker;
use crate::tree_search::TreeSearch;
use crate::tree_search::limits::Timing;
use crate::{Decision, Facts, Family, Footprint, Knowledge, Player, Purpose, Recipe, Turn};
use exact::EndgameSolver;

/// The recipe of `uct`. It uses no knowledge, and takes the type only to share the compiled code of
/// `mcts`.
pub(crate) fn uct<G: Game, K: Knowledge<G>>(
    game: &G,
    options: &mut Options,
) -> Result<Recipe, InputError> {
    let config = mcts::Config::read_uct(options)?;
    let recipe =
        recipe::<G, K, _>(config.timing, None, None, move || Mcts::<G, K>::new(&config, None));
    Ok(recipe.with_footprint(|growth| config.footprint(game, growth)))
}

/// The recipe of `mcts` or `alphabeta`.
pub(crate) fn informed<G: Game, K: Knowledge<G>>(
    game: &G,
    mut knowledge: K,
    make_solver: &SolverMaker,
    family: Family,
    options: &mut Options,
) -> Result<Recipe, InputError> {
    let plain = options.value("plain", false, "Make every technique default to off")?;
    if !plain {
        options.set_defaults(if family == Family::Mcts { mcts::DEFAULTS } else { "" });
        options.set_defaults(knowledge.defaults(game, family));
    }
    // Options are listed in the order in which they are read, and the search's own come first.
    let read_rest = |options: &mut Options, timing, work| -> Result<_, InputError> {
        let exact = exact::Config::read(options, make_solver, timing, work)?;
        knowledge.read_options(game, options, Purpose { family, plain })?;
        Ok((knowledge, exact))
    };
    let (recipe, timing, nodes, has_solver) = match family {
        Family::Mcts => {
            let config = mcts::Config::read(options, plain)?;
            let (known, exact) = read_rest(options, config.timing, config.solver_work())?;
            let has_solver = exact.is_some();
            let recipe = recipe(config.timing, Some(known.clone()), exact, move || {
                Mcts::new(&config, Some(&known))
            });
            let recipe = recipe.with_footprint(|growth| config.footprint(game, growth));
            (recipe, config.timing, config.playouts, has_solver)
        }
        Family::AlphaBeta => {
            let config = alphabeta::Config::read(options, plain)?;
            let alphabeta::Config { timing, nodes, memory, .. } = config;
            let (known, exact) = read_rest(options, timing, nodes)?;
            let has_solver = exact.is_some();
            let recipe =
                recipe(timing, Some(known.clone()), exact, move || AlphaBeta::new(&config, &known));
            (recipe.with_footprint(|_| Footprint::used(memory)), timing, nodes, has_solver)
        }
    };
    Ok(match has_solver {
        true => recipe.with_footprint(|growth| exact::footprint(timing, nodes, growth)),
        false => recipe,
    })
}

fn recipe<G: Game, K: Knowledge<G>, S: TreeSearch<G>>(
    timing: Timing,
    knowledge: Option<K>,
    exact: Option<exact::Config>,
    search: impl Fn() -> S + Send + Sync + 'static,
) -> Recipe {
    timing.declare(Recipe::typed::<G, _>(move || SearchAgent {
        timing,
        search: search(),
        knowledge: knowledge.clone(),
        solver: exact.clone().map(EndgameSolver::new),
    }))
}

struct SearchAgent<K, S> {
    timing: Timing,
    /// `uct` has none.
    knowledge: Option<K>,
    solver: Option<EndgameSolver>,
    search: S,
}

impl<G: Game, K: Knowledge<G>, S: TreeSearch<G>> Player<G> for SearchAgent<K, S> {
    fn new_game(&mut self) {
        self.solver.iter_mut().for_each(EndgameSolver::new_game);
        self.search.new_game();
    }

    fn choose(&mut self, state: &GameState<G>, turn: Turn) -> Decision {
        let (game, root) = (state.game(), state.position());
        let mover = game.mover(root);
        let moves_left = self.knowledge.as_ref().and_then(|known| known.moves_left(game, root));
        let mut deadline = self.timing.deadline(&turn, moves_left);
        let known = self.knowledge.as_mut().and_then(|known| known.facts().best_move(state));
        if let Some((best, outcome)) = known {
            return Decision::new(best).proved(outcome, mover);
        }
        let advice = self.knowledge.as_mut().and_then(|known| checked(known.decide(state)?, state));
        if !G::MULTI_STEP && game.step_count(root) == 1 {
            deadline = deadline.for_forced_move();
        }
        let solver = self.solver.as_mut();
        let found = match solver.and_then(|it| it.attempt(state, moves_left, &deadline, turn.stop))
        {
            Some((outcome, Some(best))) => return Decision::new(best).proved(outcome, mover),
            // In a lost game the search chooses, because its moves leave an opponent room to err.
            Some((lost, None)) => self.search.search(state, turn, deadline).proved(lost, mover),
            None => self.search.search(state, turn, deadline),
        };
        debug_assert!(state.is_legal(found.best));
        with_advice(found, advice, mover)
    }

    fn memory(&self) -> u64 {
        self.search.memory() + self.solver.as_ref().map_or(0, EndgameSolver::memory)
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

/// The advised move replaces the one that the search `found`, unless the search has proved that its
/// own wins or draws.
fn with_advice(found: Decision, advice: Option<Decision>, mover: Seat) -> Decision {
    let Some(Decision { best, line, value, .. }) = advice else { return found };
    match found.proven {
        None => Decision { best, line, value: value.or(found.value), ..found },
        Some(outcome) if outcome.sign(mover) < 0 => Decision { best, line, ..found },
        Some(_) => found,
    }
}
