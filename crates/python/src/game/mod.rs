//! `Game`, with its states and its symmetries.

mod state;
mod symmetry;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyType;
use torneio::board::Position;
use torneio::search::Registry;

pub(crate) use self::state::{State, read_record, restore_state};
pub(crate) use self::symmetry::Symmetry;
use crate::errors::Result;
use crate::rules::{Rules, warn};

/// The rules of a game at one size, from a spec such as `"hex:size=7"`.
///
/// >>> game = torneio.Game("hex:size=7")
/// >>> game.spec, game.observation_shape, game.num_actions
/// ('hex:size=7,swap=sides', (5, 7, 7), 50)
#[pyclass(module = "torneio", frozen, eq, hash)]
pub(crate) struct Game(pub Arc<Rules>);

impl PartialEq for Game {
    fn eq(&self, other: &Game) -> bool {
        self.spec() == other.spec()
    }
}

impl Hash for Game {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.spec().hash(hasher);
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(py: Python, spec: &str) -> Result<Game> {
        let rules = Rules::load(spec)?;
        warn(py, &rules.game.spec.warnings)?;
        Ok(Game(rules))
    }

    /// The spec, with every option written out.
    #[getter]
    fn spec(&self) -> &str {
        &self.0.game.spec.full
    }

    /// How to move and how to win, in a few sentences.
    #[getter]
    fn rules(&self) -> &'static str {
        self.0.start.rules_in_brief()
    }

    /// The planes, height and width of an observation.
    #[getter]
    fn observation_shape(&self) -> (usize, usize, usize) {
        (self.0.shape.planes, self.0.shape.height, self.0.shape.width)
    }

    /// A number above every action.
    #[getter]
    fn num_actions(&self) -> usize {
        self.0.shape.actions
    }

    /// The symmetries of the observations and actions, with the identity first.
    #[getter]
    fn symmetries(&self, py: Python) -> Vec<Symmetry> {
        let all = self.0.start.symmetries().into_iter();
        all.map(|tables| Symmetry::new(py, tables, self.0.shape)).collect()
    }

    /// A state after `moves`, which are played from `position` or else from the start. As on the
    /// command line, a position sets the size of its board.
    ///
    /// >>> torneio.Game("hex:size=3").new_state(moves="b2 a1").position
    /// '.../.B./W.. b first'
    #[pyo3(signature = (moves = None, position = None))]
    pub fn new_state(
        &self,
        py: Python,
        moves: Option<Moves>,
        position: Option<&str>,
    ) -> Result<State> {
        let (rules, moves) = (&self.0, moves.map(Moves::joined).unwrap_or_default());
        if position.is_some() {
            let found = Position::new(&Registry::standard(), &rules.given, position, &moves)?;
            warn(py, &found.warnings)?;
            return Ok(State::at(found));
        } else if moves.is_empty() {
            return Ok(State::new(rules, &*rules.start));
        }
        Ok(State::new(
            rules,
            &*Position::after(rules.game.clone(), rules.start.fork(), &moves)?.state,
        ))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (&str,)) {
        (py.get_type::<Game>(), (&self.0.given,))
    }

    fn __str__(&self) -> &str {
        &self.0.given
    }

    fn __repr__(&self) -> String {
        format!("Game('{}')", self.0.game.spec.short)
    }
}

/// Moves in one text, or in a list.
#[derive(FromPyObject)]
pub(crate) enum Moves {
    #[pyo3(annotation = "str")]
    Text(String),
    #[pyo3(annotation = "list[str]")]
    List(Vec<String>),
}

impl Moves {
    fn joined(self) -> String {
        match self {
            Moves::Text(text) => text,
            Moves::List(moves) => moves.join(" "),
        }
    }
}

/// The name of each game.
///
/// >>> "ouri" in torneio.game_names()
/// True
#[pyfunction]
pub(crate) fn game_names() -> Vec<&'static str> {
    Registry::standard().games().map(|(name, _)| name).collect()
}
