//! `solve`.

use std::sync::Arc;
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use torneio::arena::files::Guard;
use torneio::arena::solving::{self, SolveOptions};
use torneio::arena::{Arena, Control};
use torneio::board::drawing;
use torneio::board::solution::Medium;
use torneio::rules::spec::OptionValue;
use torneio::rules::{InputError, excerpt};
use torneio::search::Registry;
use torneio::search::solve::Method;

use crate::caller::{Caller, Ending};
use crate::errors::Result;
use crate::executor::Remote;
use crate::game::State;
use crate::keywords::Keywords;
use crate::printed::{Printed, printed};

/// Solves a state. If all its moves are asked for, it also gives their map as SVG.
#[pyfunction]
pub(crate) fn solve(
    py: Python,
    state: &Bound<State>,
    options: Keywords,
    exchange: Option<Py<PyAny>>,
    listener: Py<PyAny>,
) -> Result<(Printed, Option<String>)> {
    let position = state.try_borrow().map_err(PyErr::from)?.to_position()?;
    let settings = SolveOptions {
        all: options.flag("all")?,
        time: parsed(&options, "time", |text| {
            Duration::parse(text).ok_or_else(|| format!("it must be {}", Duration::FORM))
        })?,
        memory: parsed(&options, "memory", SolveOptions::read_memory)?,
        threads: options.threads()?,
        method: options.get::<String>("method")?.as_deref().map(method).transpose()?,
        plain: options.flag("plain")?,
        seed: options.seed()?.unwrap_or(0),
        tables: options.get("tables")?,
        svg: options.get("svg")?,
        checkpoint: options.get("checkpoint")?,
        proof: options.get("proof")?,
        top_tree: options.get("top_tree")?,
    };
    let guard = Guard { force: options.flag("force")?, ..Guard::default() };
    Caller::new(listener).attend(py, Ending::Awaited, move |caller| {
        let (arena, control) = (Arena::new(Registry::standard()), &caller.control);
        let mut summary = match exchange.map(|exchange| Remote::new(exchange, caller)) {
            Some(mut remote) => {
                solving::solve_on(&mut remote, &arena, &position, &settings, guard, control)
            }
            None => solving::solve(&arena, &position, &settings, guard, control),
        }?;
        // The answer may have taken hours, so a file that could not be written does not discard it.
        let is_answered = summary.answer.is_complete();
        if let Some(failure) = summary.failures.pop_if(|_| !is_answered) {
            return Err(failure.into());
        }
        control.warn(&summary.failures);
        let map =
            summary.answer.moves.is_some().then(|| drawing::svg(&summary.maps(Medium::Paper)));
        Ok((printed(&summary), map))
    })
}

/// Does the jobs of one solve on a worker, and keeps its table between them.
#[pyclass(frozen, module = "torneio._native")]
pub(crate) struct SolveWorker(Arc<solving::SolveWorker>);

#[pymethods]
impl SolveWorker {
    #[new]
    fn new(py: Python, kit: PyBackedBytes) -> Result<SolveWorker> {
        let make = || {
            solving::SolveWorker::new(&Arena::new(Registry::standard()), &kit, &Control::silent())
        };
        Ok(SolveWorker(Arc::new(py.detach(make)?)))
    }

    fn solve(&self, py: Python, job: String, listener: Py<PyAny>) -> Result<String> {
        let worker = Arc::clone(&self.0);
        Caller::new(listener)
            .attend(py, Ending::Awaited, move |caller| Ok(worker.solve(&job, &caller.control)?))
    }
}

fn parsed<T>(
    options: &Keywords,
    name: &str,
    parse: fn(&str) -> std::result::Result<T, String>,
) -> Result<Option<T>> {
    let Some(text) = options.get::<String>(name)? else { return Ok(None) };
    let refusal = |cause| InputError::new(cause).at(format!("`{name}` is `{}`", excerpt(&text)));
    Ok(Some(parse(&text).map_err(refusal)?))
}

fn method(name: &str) -> std::result::Result<Method, InputError> {
    match name.to_lowercase().as_str() {
        "dfpn" => Ok(Method::ProofNumber),
        "alphabeta" => Ok(Method::AlphaBeta),
        _ => Err(InputError::unknown("method", name, ["dfpn", "alphabeta"])),
    }
}
