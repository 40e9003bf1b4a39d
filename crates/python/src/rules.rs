//! What a `Game` and all its states share.

use std::ffi::CString;
use std::sync::Arc;

use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use torneio::rules::{InputError, Shape, State};
use torneio::search::{Loaded, Registry, Ruleset};

pub(crate) struct Rules {
    pub game: Loaded<Ruleset>,
    /// The spec as it was given, in which a position may yet set the size.
    pub given: String,
    pub shape: Shape,
    /// Its copies share its encoding, which is slow to make.
    pub start: Box<dyn State>,
}

impl Rules {
    pub fn load(spec: &str) -> Result<Arc<Rules>, InputError> {
        Ok(Rules::of(Registry::standard().game(spec, None)?, spec))
    }

    pub fn of(game: Loaded<Ruleset>, given: &str) -> Arc<Rules> {
        let start = game.item.start();
        Arc::new(Rules { game, given: given.to_owned(), shape: start.shape(), start })
    }
}

/// Gives warnings that arose in reading a game or a position.
pub(crate) fn warn(py: Python, warnings: &[String]) -> PyResult<()> {
    let warn = |text: &String| {
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(&**text)?, 1)
    };
    warnings.iter().try_for_each(warn)
}
