//! A Python executor, as the libraries see one.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use torneio::arena;
use torneio::arena::remote::{Executor, Reply};

use crate::caller::Caller;

/// It calls an object with the methods `open(kit)` and `exchange(jobs)`.
pub(crate) struct Remote<'a> {
    exchange: Arc<Py<PyAny>>,
    caller: &'a Caller,
    /// The kit that the object was last opened with.
    kit: Option<Vec<u8>>,
}

impl Remote<'_> {
    pub fn new(exchange: Py<PyAny>, caller: &Caller) -> Remote<'_> {
        Remote { exchange: Arc::new(exchange), caller, kit: None }
    }
}

impl Executor for Remote<'_> {
    fn exchange(&mut self, kit: &[u8], jobs: Vec<String>) -> arena::Result<Reply> {
        let is_new = self.kit.as_deref() != Some(kit);
        let kit = is_new.then(|| self.kit.insert(kit.to_vec()).clone());
        let exchange = Arc::clone(&self.exchange);
        let reply = self.caller.call(move |py| {
            if let Some(kit) = kit {
                exchange.call_method1(py, "open", (PyBytes::new(py, &kit),))?;
            }
            Ok(exchange.call_method1(py, "exchange", (jobs,))?.extract(py)?)
        });
        reply.map(|(results, wanted)| Reply { results, wanted }).ok_or(arena::Error::Stopped)
    }
}
