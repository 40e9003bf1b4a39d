//! Python's functions and evaluators as agents.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use pyo3::prelude::*;
use torneio::arena::Guest;
use torneio::rules::spec::Options;
use torneio::rules::{self, InputError, Move};
use torneio::search::mcts::{Evaluator, Parts};
use torneio::search::{Agent, Decision, Fault, FaultKind, Recipe, Registry, Ruleset, Turn};

use crate::caller::Caller;
use crate::evaluation::Network;
use crate::game::State;
use crate::rules::Rules;

const STOPPED: &str = "it was stopped";

/// An agent as `torneio._agent.Entry` has it.
#[derive(FromPyObject)]
pub(crate) struct Entry {
    pub name: Option<String>,
    pub spec: String,
    /// From a state and a seed to a move's text, or to its actions.
    choose: Option<Py<PyAny>>,
    evaluate: Option<Py<PyAny>>,
    digests: Vec<(String, String)>,
    files: Vec<String>,
}

impl Entry {
    pub fn is_in_python(&self) -> bool {
        self.choose.is_some() || self.evaluate.is_some()
    }

    /// The registry in which its spec is read.
    pub fn into_registry(self, caller: &Arc<Caller>) -> Registry {
        let (registry, caller) = (Registry::standard(), Arc::clone(caller));
        match (self.choose.map(Arc::new), self.evaluate.map(Arc::new)) {
            (Some(choose), _) => registry.with_agent("python", "A function", move |_, game| {
                function_recipe(&choose, game, &caller)
            }),
            (_, Some(evaluate)) => registry.with_agent("mcts", "MCTS", move |options, game| {
                search_recipe(&evaluate, options, game, &caller)
            }),
            (None, None) => registry,
        }
    }

    /// What a tournament needs besides the spec, if the agent is in Python.
    pub fn into_guest(self, caller: &Arc<Caller>) -> Option<Guest> {
        let (digests, files) = (self.digests.clone(), self.files.clone());
        self.is_in_python().then(|| Guest { registry: self.into_registry(caller), digests, files })
    }
}

fn function_recipe(
    choose: &Arc<Py<PyAny>>,
    game: &Ruleset,
    caller: &Arc<Caller>,
) -> Result<Recipe, InputError> {
    let rules = Rules::load(&game.spec().map(ToString::to_string).unwrap_or_default())?;
    let function = Function { choose: Arc::clone(choose), rules, caller: Arc::clone(caller) };
    Ok(Recipe::new(move || function.clone()))
}

fn search_recipe(
    evaluate: &Arc<Py<PyAny>>,
    options: &mut Options,
    game: &Ruleset,
    caller: &Arc<Caller>,
) -> Result<Recipe, InputError> {
    // The stored spec then tells this agent from a plain `mcts`.
    options.choice("evaluator", &[("python", ())], "Where its policy and value come from")?;
    let network = Arc::new(Network { function: Arc::clone(evaluate), shape: game.start().shape() });
    let evaluator = PythonEvaluator { network, caller: Arc::clone(caller) };
    let recipe = game.mcts(&Parts::default().with_evaluator(evaluator), options)?;
    caller.has_timed_agent.fetch_or(recipe.has_time_budget(), Relaxed);
    Ok(recipe)
}

#[derive(Clone)]
struct Function {
    choose: Arc<Py<PyAny>>,
    rules: Arc<Rules>,
    caller: Arc<Caller>,
}

#[derive(FromPyObject)]
enum Choice {
    Text(String),
    Actions(Vec<usize>),
}

impl Agent for Function {
    fn choose(&mut self, state: &dyn rules::State, turn: Turn) -> Decision {
        let (choose, asked) = (Arc::clone(&self.choose), Instant::now());
        let arguments = (State::new(&self.rules, state), turn.random.dice().word());
        let answer = self.caller.call(move |py| {
            let began = Instant::now();
            Ok((choose.call1(py, arguments)?.extract::<Choice>(py)?, began.elapsed()))
        });
        let Some((choice, spent)) = answer else {
            return Decision::forfeit(state, Fault::fatal(STOPPED));
        };
        let mut decision = match choice.read(state) {
            Ok(best) => Decision::new(best),
            Err(error) => {
                Decision::forfeit(state, Fault::new(FaultKind::Illegal, format!("its {error}")))
            }
        };
        decision.waited = asked.elapsed().saturating_sub(spent);
        decision
    }
}

impl Choice {
    /// An error goes on from the word "its".
    fn read(self, state: &dyn rules::State) -> Result<Move, InputError> {
        let actions = match self {
            Choice::Text(text) => {
                return state
                    .read_move(text.trim())
                    .map_err(|it| InputError::new(format!("move {it}")));
            }
            Choice::Actions(actions) => actions,
        };
        let mut episode = state.episode();
        actions.iter().try_for_each(|&action| episode.apply(action))?;
        match episode.state().moves()[state.moves().len()..] {
            [only] if !episode.mid_move() => Ok(only),
            _ => Err(InputError::new(format!("actions {actions:?} are not one whole move"))),
        }
    }
}

struct PythonEvaluator {
    network: Arc<Network>,
    caller: Arc<Caller>,
}

impl Evaluator for PythonEvaluator {
    fn evaluate(
        &self,
        planes: &[f32],
        logits: &mut [f32],
        values: &mut [f32],
    ) -> Result<(), InputError> {
        let answer = self.caller.evaluate(Arc::clone(&self.network), planes.to_vec());
        let [own_logits, own_values] = answer.ok_or(InputError::new(STOPPED))?;
        logits.copy_from_slice(&own_logits);
        values.copy_from_slice(&own_values);
        Ok(())
    }

    fn wants_many_games(&self) -> bool {
        true
    }
}
