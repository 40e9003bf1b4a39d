//! What every command is given.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;
use torneio_arena::files::Guard;
use torneio_arena::{Arena, Control, Error};
use torneio_search::Registry;

use crate::console::interrupt::Interrupts;
use crate::console::meter::Meter;
use crate::console::output;

pub(crate) struct Context {
    pub arena: Arc<Arena>,
    /// Its events go to standard error, and Ctrl-C stops it.
    pub control: Arc<Control>,
    pub json: bool,
    pub force: bool,
    meter: Arc<Meter>,
    interrupts: Interrupts,
}

impl Context {
    pub fn new(registry: Registry, json: bool, force: bool) -> Context {
        let meter = Arc::new(Meter::default());
        let listener = Arc::clone(&meter);
        let control = Arc::new(Control::new(move |event| listener.show(event)));
        let interrupts = Interrupts::install(Arc::clone(&control));
        Context { arena: Arc::new(Arena::new(registry)), control, json, force, meter, interrupts }
    }

    /// Does a job that returns soon after the control is stopped. At any other time, Ctrl-C ends
    /// the process at once.
    pub fn stoppable<T>(&self, job: impl FnOnce(&Control) -> T) -> T {
        let result = self.interrupts.deferred(|| job(&self.control));
        self.meter.clear();
        result
    }

    /// Fails if the user has asked to stop.
    pub fn check_stopped(&self) -> Result<()> {
        if self.control.is_stopped() { Err(Error::Stopped.into()) } else { Ok(()) }
    }

    /// Ends a command that plays games, and that has printed what it has.
    pub fn end_run(&self, is_complete: bool) -> Result<()> {
        if is_complete {
            return Ok(());
        }
        output::note("Interrupted. The same command resumes the run.");
        self.check_stopped()
    }

    /// What a command that reads `inputs` may write over.
    pub fn guard<'a>(&self, inputs: &'a [PathBuf]) -> Guard<'a> {
        Guard { inputs, force: self.force }
    }

    /// Prints a command's result, as JSON or for people. A result's alternate form has colours.
    pub fn print(&self, result: &(impl Serialize + Display)) -> Result<()> {
        Ok(match self.json {
            true => output::print(serde_json::to_string(result)?),
            false if output::wants_colour() => output::print(format_args!("{result:#}")),
            false => output::print(result),
        }?)
    }
}
