//! `torneio._native`: the libraries, as Python objects and calls.
//!
//! Games, states and batches are classes here, and are what users hold. A job such as a tournament
//! is one function, which gives its result as JSON and as text. The Python package around this
//! module adds the signatures and the result types, and `_native.pyi` has its stubs.

mod agents;
mod analysis;
mod arrays;
mod batch_env;
mod caller;
mod errors;
mod evaluation;
mod executor;
mod game;
mod keywords;
mod printed;
mod programs;
mod rules;
mod solving;
mod statistics;
mod tournaments;

/// The compiled part of the package `torneio`.
#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::analysis::analyze;
    #[pymodule_export]
    use crate::batch_env::{BatchEnv, Step};
    #[pymodule_export]
    use crate::game::{Game, State, Symmetry, game_names, read_record, restore_state};
    #[pymodule_export]
    use crate::programs::{command, serve};
    #[pymodule_export]
    use crate::solving::{SolveWorker, solve};
    #[pymodule_export]
    use crate::statistics::{rate, sprt};
    #[pymodule_export]
    use crate::tournaments::{play_job, tournament};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
