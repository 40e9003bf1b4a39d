//! What `uct`, `mcts` and `alphabeta` share: a move comes from the game's knowledge if that is
//! sure, else from the exact solver if that finishes, else from the search.

pub(crate) mod budget;
mod finisher;
pub(crate) mod lookahead;

use torneio_rules::spec::Options;
use torneio_rules::{Game, GameState, InputError, Outcome, Seat, State};

use crate::alphabeta::{self, AlphaBeta};
use crate::mcts::{self, Mcts};
use crate::{Decision, Family, Knowledge, Player, Purpose, Recipe, Ruleset, Turn};
use budget::{Deadline, Timing};
use finisher::Finisher;

/// A search that a [`Thinker`] falls back on.
pub(crate) trait TreeSearch<G: Game>: Send + 'static {
    fn new_game(&mut self);
    fn search(&mut self, state: &GameState<G>, turn: Turn, deadline: Deadline) -> Decision;
    fn memory(&self) -> u64;
}

pub(crate) fn uct<G: Game, K: Knowledge<G>>(options: &mut Options) -> Result<Recipe, InputError> {
    let config = mcts::Config::read_uct(options)?;
    Ok(recipe::<G, K, _>(config.timing, None, None, move || Mcts::<G, K>::new(&config, None)))
}

/// The recipe of `mcts` or `alphabeta`.
pub(crate) fn informed<G: Game, K: Knowledge<G>>(
    game: &G,
    ruleset: &Ruleset,
    mut knowledge: K,
    family: Family,
    options: &mut Options,
) -> Result<Recipe, InputError> {
    let plain = options.value("plain", false, "Make every technique default to off")?;
    if !plain {
        options.set_defaults(if family == Family::Mcts { mcts::DEFAULTS } else { "" });
        options.set_defaults(knowledge.defaults(game, family));
    }
    // These follow the search's own options, as `torneio list` shows them.
    let read_rest = |options: &mut Options, timing, work| -> Result<_, InputError> {
        let exact = finisher::Config::read(options, ruleset, timing, work)?;
        knowledge.read_options(game, options, Purpose { family, plain })?;
        Ok((knowledge, exact))
    };
    Ok(match family {
        Family::Mcts => {
            let config = mcts::Config::read(options, plain)?;
            let (known, exact) = read_rest(options, config.timing, config.work())?;
            recipe(config.timing, Some(known.clone()), exact, move || {
                Mcts::new(&config, Some(&known))
            })
        }
        Family::AlphaBeta => {
            let config = alphabeta::Config::read(options, plain)?;
            let (known, exact) = read_rest(options, config.timing, config.nodes)?;
            recipe(config.timing, Some(known.clone()), exact, move || {
                AlphaBeta::new(&config, &known)
            })
        }
    })
}

fn recipe<G: Game, K: Knowledge<G>, S: TreeSearch<G>>(
    timing: Timing,
    knowledge: Option<K>,
    exact: Option<finisher::Config>,
    search: impl Fn() -> S + Send + Sync + 'static,
) -> Recipe {
    timing.declare(Recipe::typed::<G, _>(move || Thinker {
        timing,
        search: search(),
        knowledge: knowledge.clone(),
        finisher: exact.clone().map(Finisher::new),
    }))
}

struct Thinker<K, S> {
    timing: Timing,
    /// `uct` has none.
    knowledge: Option<K>,
    finisher: Option<Finisher>,
    search: S,
}

impl<G: Game, K: Knowledge<G>, S: TreeSearch<G>> Player<G> for Thinker<K, S> {
    fn new_game(&mut self) {
        self.finisher.iter_mut().for_each(Finisher::new_game);
        self.search.new_game();
    }

    fn choose(&mut self, state: &GameState<G>, turn: Turn) -> Decision {
        let (game, root) = (state.game(), state.position());
        let moves_left = self.knowledge.as_ref().and_then(|known| known.moves_left(game, root));
        let mut deadline = self.timing.deadline(&turn, moves_left);
        let mut advice = self.knowledge.as_mut().and_then(|known| known.decide(state));
        if let Some(proven) = advice.take_if(|advice| advice.proven.is_some()) {
            return proven;
        }
        if !G::MULTI_STEP && game.step_count(root) == 1 {
            deadline = deadline.hurried();
        }
        let mover = game.mover(root);
        let finisher = self.finisher.as_mut();
        let solved =
            finisher.and_then(|exact| exact.solve(state, moves_left, &deadline, turn.stop));
        let decision = match solved {
            Some((outcome, Some(best))) => return proven(Decision::new(best), outcome, mover),
            // A lost game is played on by the search, whose moves leave an opponent room to err.
            Some((lost, None)) => proven(self.search.search(state, turn, deadline), lost, mover),
            None => self.search.search(state, turn, deadline),
        };
        debug_assert!(state.is_legal(decision.best));
        weigh(decision, advice, mover)
    }

    fn memory(&self) -> u64 {
        self.search.memory() + self.finisher.as_ref().map_or(0, Finisher::memory)
    }
}

/// `decision`, now known to lead to `outcome`.
pub(crate) fn proven(mut decision: Decision, outcome: Outcome, mover: Seat) -> Decision {
    if decision.line.is_empty() {
        decision.line.push(decision.best);
    }
    Decision { value: Some(outcome.sign(mover).into()), proven: Some(outcome), ..decision }
}

/// Unproven `advice` from the game's knowledge stands unless the search has proved a win or a draw.
fn weigh(found: Decision, advice: Option<Decision>, mover: Seat) -> Decision {
    match (advice, found.proven) {
        (Some(advice), None) => {
            let Decision { nodes, visits, depth, value, .. } = found;
            Decision { nodes, visits, depth, value: advice.value.or(value), ..advice }
        }
        (Some(advice), Some(outcome)) if outcome.sign(mover) < 0 => {
            Decision { best: advice.best, line: advice.line, ..found }
        }
        _ => found,
    }
}
