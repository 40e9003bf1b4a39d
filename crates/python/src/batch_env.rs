//! `BatchEnv` and its `Step`.

use std::sync::Arc;

use numpy::prelude::*;
use numpy::{PyArray1, PyArray2, PyArray4, PyReadonlyArrayDyn, PyUntypedArray};
use pyo3::prelude::*;
use torneio::rules::{self, Dice, Transition};
use torneio::search::Random;

use crate::arrays;
use crate::errors::{Result, refuse};
use crate::game::{Game, State};
use crate::keywords::whole;
use crate::rules::Rules;

/// Many games that are stepped in one call. A game that ends begins again at once.
///
/// `game` is a spec, a `Game`, or the `State` at which every game begins. The games have no chance in
/// them, so `seed` serves only `random_actions`.
///
/// >>> env = torneio.BatchEnv("hex:size=3", 1000, seed=1)
/// >>> step = env.reset()
/// >>> step.observation.shape, step.legal_mask.shape
/// ((1000, 5, 3, 3), (1000, 10))
/// >>> finished = sum(int(env.step(env.random_actions()).done.sum()) for _ in range(10))
/// >>> finished >= 1000
/// True
#[pyclass(module = "torneio")]
pub(crate) struct BatchEnv {
    rules: Arc<Rules>,
    games: rules::BatchEnv,
    dice: Dice,
    /// The last arrays of observations, of which any that Python has let go of is used again.
    spare: Vec<Py<PyArray4<f32>>>,
}

/// Where each game of a `BatchEnv` stands. No later step changes these arrays.
#[pyclass(module = "torneio", frozen, get_all)]
pub(crate) struct Step {
    /// Float32, [games, C, H, W]: each game from its mover's side.
    observation: Py<PyArray4<f32>>,
    /// Bool, [games, A].
    legal_mask: Py<PyArray2<bool>>,
    /// Int8: 0 where the first seat takes the next action, and 1 where the second does.
    to_move: Py<PyArray1<i8>>,
    /// Float32, for the seat that just acted: 1 if it has won, -1 if it has lost, and otherwise 0.
    reward: Py<PyArray1<f32>>,
    /// Bool: whether the action ended the game. The arrays above then show the next game's start.
    done: Py<PyArray1<bool>>,
}

#[derive(FromPyObject)]
enum Start<'py> {
    #[pyo3(annotation = "str")]
    Spec(String),
    Game(PyRef<'py, Game>),
    State(PyRef<'py, State>),
}

#[pymethods]
impl BatchEnv {
    #[new]
    #[pyo3(signature = (game, count, seed = None))]
    fn new(game: Start, count: &Bound<PyAny>, seed: Option<&Bound<PyAny>>) -> Result<BatchEnv> {
        let start = match &game {
            Start::Spec(spec) => Rules::load(spec).map(|it| State::new(&it, &*it.start))?,
            Start::Game(game) => State::new(&game.0, &*game.0.start),
            Start::State(state) => State::new(&state.rules, state.settled()?),
        };
        let games = rules::BatchEnv::new(start.settled()?, whole("count", count, 0..=usize::MAX)?)?;
        let seed = seed.map(|seed| whole("seed", seed, 0..=u64::MAX)).transpose()?;
        let dice = Random::seeded(seed.unwrap_or(torneio::arena::DEFAULT_SEED)).dice();
        Ok(BatchEnv { rules: start.rules, games, dice, spare: Vec::new() })
    }

    /// Its `Game`.
    #[getter]
    fn game(&self) -> Game {
        Game(Arc::clone(&self.rules))
    }

    /// Begins every game again.
    fn reset(&mut self, py: Python) -> Result<Step> {
        self.games.reset();
        self.report(py, &vec![Transition { reward: 0, is_done: false }; self.__len__()])
    }

    /// Takes one action in each game. If any is illegal it is a `ValueError`, and no game changes.
    fn step(&mut self, py: Python, actions: &Bound<PyAny>) -> Result<Step> {
        let actions = read_actions(actions)?;
        let transitions = py.detach(|| self.games.step(&actions))?;
        self.report(py, &transitions)
    }

    /// For each game, one of its legal actions with equal chances.
    fn random_actions<'py>(&mut self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        let actions = self.games.random_actions(&mut self.dice);
        PyArray1::from_iter(py, actions.into_iter().map(|action| action as i64))
    }

    /// A copy of one game as it stands.
    fn state(&self, index: &Bound<PyAny>) -> Result<State> {
        let index = whole("index", index, 0..=self.__len__() - 1)?;
        Ok(State::of_episode(&self.rules, &*self.games.episodes()[index]))
    }

    fn __len__(&self) -> usize {
        self.games.episodes().len()
    }

    fn __repr__(&self) -> String {
        format!("<BatchEnv of {} games of {}>", self.__len__(), self.rules.game.spec.short)
    }
}

impl BatchEnv {
    fn report(&mut self, py: Python, transitions: &[Transition]) -> Result<Step> {
        let (observation, games) = (self.free_observation(py)?, &self.games);
        let mut planes = observation.readwrite();
        let slice = planes.as_slice_mut().map_err(PyErr::from)?;
        py.detach(|| games.observe(slice));
        drop(planes);
        let masks = PyArray1::from_slice(py, games.legal_masks());
        Ok(Step {
            observation: observation.unbind(),
            legal_mask: masks.reshape([transitions.len(), games.shape().actions])?.unbind(),
            to_move: PyArray1::from_iter(py, games.movers().iter().map(|&seat| seat as i8))
                .unbind(),
            reward: PyArray1::from_iter(py, transitions.iter().map(|it| it.reward.into())).unbind(),
            done: PyArray1::from_iter(py, transitions.iter().map(|it| it.is_done)).unbind(),
        })
    }

    /// An array that nobody else can see. Clearing a new one costs as much as the rest of a step.
    fn free_observation<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArray4<f32>>> {
        /// In the usual loop, the last step is alive while the next is made.
        const SPARES: usize = 2;
        let rules::Shape { planes, height, width, .. } = self.games.shape();
        let (shape, count) =
            ([self.__len__(), planes, height, width], py.import("sys")?.getattr("getrefcount")?);
        for spare in &self.spare {
            // The references are ours and the call's. A view or a tensor of the array adds its own.
            let is_free = count.call1((spare,))?.extract::<usize>()? == 2;
            // Its last holder may have changed its type, its shape or its flags.
            let intact = spare.bind(py).as_any().cast::<PyArray4<f32>>().ok().filter(|array| {
                array.shape() == shape && array.is_c_contiguous() && array.try_readwrite().is_ok()
            });
            if let Some(array) = intact.filter(|_| is_free) {
                return Ok(array.clone());
            }
        }
        let array = py.import("numpy")?.call_method1("zeros", (shape, "float32"))?.cast_into()?;
        self.spare.insert(0, array.clone().unbind());
        self.spare.truncate(SPARES);
        Ok(array)
    }
}

fn read_actions(actions: &Bound<PyAny>) -> Result<Vec<usize>> {
    let actions: PyReadonlyArrayDyn<i64> = match arrays::as_is(actions) {
        Some(actions) => actions,
        None => {
            let array =
                arrays::array(actions)?.cast_into::<PyUntypedArray>().map_err(PyErr::from)?;
            if !array.is_empty() && !b"iu".contains(&array.dtype().kind()) {
                return refuse(format!("actions are whole numbers, not {}", array.dtype()));
            }
            arrays::converted(&array)?
        }
    };
    if actions.ndim() != 1 {
        return refuse(format!("the actions must be in one row, not {:?}", actions.shape()));
    }
    let actions = actions.as_slice().map_err(PyErr::from)?;
    match actions.iter().position(|&action| action < 0) {
        Some(game) => refuse(format!("game {game}: action {} is below 0", actions[game])),
        None => Ok(actions.iter().map(|&action| action as usize).collect()),
    }
}
