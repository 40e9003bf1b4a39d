//! The calls that take over the process's standard input and output.

use std::ffi::OsString;
use std::io::{self, BufReader, Write};
use std::sync::Arc;

use pyo3::prelude::*;
use torneio::arena::serving::{Protocol, Server};
use torneio::arena::{Arena, DEFAULT_SEED};
use torneio::rules::InputError;
use torneio::search::Registry;

use crate::agents::Entry;
use crate::caller::Caller;
use crate::errors::Result;

/// Runs the `torneio` command, and gives its exit status.
#[pyfunction]
pub(crate) fn command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| torneio::command(Registry::standard(), arguments))
}

/// Serves an agent as an engine, until its controller quits.
#[pyfunction]
pub(crate) fn serve(
    py: Python,
    agent: Entry,
    game: &str,
    protocol: &str,
    listener: Py<PyAny>,
) -> Result<()> {
    let protocol = match protocol.to_lowercase().as_str() {
        "ugi" => Protocol::Ugi,
        "gtp" => Protocol::Gtp,
        _ => return Err(InputError::unknown("protocol", protocol, ["ugi", "gtp"]).into()),
    };
    Caller::new(listener).run_in_place(py, |caller| {
        let (spec, watched) = (agent.spec.clone(), Arc::clone(caller));
        let arena = Arena::new(agent.into_registry(caller));
        let server = Server::new(&arena, game, &spec, DEFAULT_SEED, &caller.control)?;
        // After an exception the engine says no more, and ends with the traceback.
        let reply = move |text: &str| match watched.control.is_stopped() {
            true => Err(io::ErrorKind::Interrupted.into()),
            false => io::stdout().write_all(format!("{text}\n").as_bytes()),
        };
        Ok(server.serve(protocol, BufReader::new(io::stdin()), Arc::new(reply))?)
    })
}
