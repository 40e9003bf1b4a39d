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
}

impl Remote<'_> {
    pub fn new(exchange: Py<PyAny>, caller: &Caller) -> Remote<'_> {
        Remote { exchange: Arc::new(exchange), caller }
    }
}

impl Executor for Remote<'_> {
    fn open(&mut self, kit: Vec<u8>) -> arena::Result<()> {
        let exchange = Arc::clone(&self.exchange);
        let opened = self.caller.call(move |py| {
            exchange.call_method1(py, "open", (PyBytes::new(py, &kit),))?;
            Ok(())
        });
        opened.ok_or(arena::Error::Stopped)
    }

    fn exchange(&mut self, jobs: Vec<String>) -> arena::Result<Reply> {
        let exchange = Arc::clone(&self.exchange);
        let reply = self
            .caller
            .call(move |py| Ok(exchange.call_method1(py, "exchange", (jobs,))?.extract(py)?));
        reply.map(|(results, wanted)| Reply { results, wanted }).ok_or(arena::Error::Stopped)
    }
}
