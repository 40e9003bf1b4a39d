//! Running a job while the thread that asked for it stays at Python's service.
//!
//! The job has a thread of its own, and never takes the GIL. Whatever it needs of Python (a move, an
//! evaluation, a line of progress) it asks of the calling thread. So Python code runs one call at a
//! time, under the caller's own thread-local settings, and Ctrl-C can interrupt it. The first
//! exception stops the job, and is raised once the job has stored what it has.

use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use torneio::arena::{Control, Event};

use crate::errors::Result;
use crate::evaluation::{self, Network, Request};

/// How often the calling thread looks for Ctrl-C.
const TICK: Duration = Duration::from_millis(50);
/// As much as a main thread has, on which the command line runs the same jobs.
const STACK: usize = 8 << 20;

type Call = Box<dyn FnOnce(Python) -> Result<()> + Send>;

enum Message {
    Call(Call),
    Evaluate(Request),
    Event(Event),
    Finished,
}

/// A job's way to Python.
pub(crate) struct Caller {
    pub control: Control,
    /// Whether some agent's budget is a time, in which it needs the calling thread to itself.
    pub has_timed_agent: AtomicBool,
    /// It has the methods `note`, `warning`, `progress` and `tick`.
    listener: Py<PyAny>,
    /// Without a queue, each thread of the job takes the GIL itself.
    queue: OnceLock<Sender<Message>>,
    exception: Mutex<Option<PyErr>>,
}

/// What becomes of a job after an exception.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    /// It is waited for, unless Ctrl-C comes again.
    Awaited,
    /// It has nothing to store, and is left to end by itself.
    Abandoned,
}

impl Caller {
    pub fn new(listener: Py<PyAny>) -> Arc<Caller> {
        Arc::new_cyclic(|caller: &Weak<Caller>| {
            let caller = caller.clone();
            let tell = move |event| {
                if let Some(caller) = caller.upgrade() {
                    caller.send(Message::Event(event));
                }
            };
            let (has_timed_agent, queue, exception) = Default::default();
            Caller { control: Control::new(tell), has_timed_agent, listener, queue, exception }
        })
    }

    /// Runs `job` on a new thread, and serves it.
    pub fn attend<T: Send + 'static>(
        self: &Arc<Caller>,
        py: Python,
        ending: Ending,
        job: impl FnOnce(&Arc<Caller>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        /// It also tells of a job that has panicked.
        struct Farewell(Arc<Caller>);
        impl Drop for Farewell {
            fn drop(&mut self) {
                self.0.send(Message::Finished);
            }
        }
        let (sender, mut messages) = mpsc::channel();
        self.queue.get_or_init(|| sender);
        let farewell = Farewell(Arc::clone(self));
        let work = move || job(&{ farewell }.0);
        let thread = thread::Builder::new().stack_size(STACK).spawn(work).map_err(PyErr::from)?;
        loop {
            let queue = &mut messages;
            let news = py.detach(move || receive(queue));
            let is_finished = news.iter().any(|message| matches!(message, Message::Finished));
            let was_stopped = self.control.is_stopped();
            if let Err(interrupt) = py.check_signals() {
                self.fail(interrupt);
                if was_stopped {
                    return Err(self.take_exception().expect("one was just kept").into());
                }
            }
            self.serve(py, news);
            if is_finished {
                let panicked = |_| Err(PyRuntimeError::new_err("the job panicked").into());
                return self.conclude(py.detach(|| thread.join()).unwrap_or_else(panicked));
            } else if ending == Ending::Abandoned
                && let Some(exception) = self.take_exception()
            {
                return Err(exception.into());
            }
        }
    }

    /// Runs `job` on the calling thread, without the GIL. This spares a search that calls Python all
    /// the time two changes of thread for each call. Only those calls notice Ctrl-C.
    pub fn run_in_place<T: Send>(
        self: &Arc<Caller>,
        py: Python,
        job: impl FnOnce(&Arc<Caller>) -> Result<T> + Send,
    ) -> Result<T> {
        self.conclude(py.detach(|| job(self)))
    }

    /// Has Python run `call`. It gives `None` if that raises, or if the job has been stopped.
    pub fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(Python) -> Result<T> + Send + 'static,
    ) -> Option<T> {
        self.ask(|reply| {
            Message::Call(Box::new(move |py| call(py).map(|found| _ = reply.send(found))))
        })
    }

    /// The logits and the values of some positions, or `None` likewise.
    pub fn evaluate(&self, network: Arc<Network>, planes: Vec<f32>) -> Option<[Vec<f32>; 2]> {
        self.ask(|reply| Message::Evaluate(Request { network, planes, reply }))
    }

    fn ask<T>(&self, message: impl FnOnce(SyncSender<T>) -> Message) -> Option<T> {
        let (reply, answer) = mpsc::sync_channel(1);
        self.send(message(reply));
        // The reply is dropped a moment before the exception stops the job, and the asker must find
        // it stopped.
        answer.recv().inspect_err(|_| self.control.stop()).ok()
    }

    fn send(&self, message: Message) {
        match self.queue.get() {
            Some(queue) => _ = queue.send(message),
            None => Python::attach(|py| {
                py.check_signals().unwrap_or_else(|interrupt| self.fail(interrupt));
                self.serve(py, vec![message]);
            }),
        }
    }

    /// No messages mean that a tick has passed.
    fn serve(&self, py: Python, messages: Vec<Message>) {
        let (mut requests, listener) = (Vec::new(), self.listener.bind(py));
        let keep = |outcome: Result<()>| outcome.unwrap_or_else(|raised| self.fail(raised.0));
        if messages.is_empty() {
            keep(listener.call_method0("tick").map(drop).map_err(Into::into));
        }
        for message in messages {
            match message {
                Message::Event(event) => keep(tell(listener, event).map_err(Into::into)),
                _ if self.control.is_stopped() => {}
                Message::Call(call) => keep(call(py)),
                Message::Evaluate(request) => requests.push(request),
                Message::Finished => {}
            }
        }
        keep(evaluation::answer(py, requests));
    }

    fn fail(&self, exception: PyErr) {
        self.exception.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(exception);
        self.control.stop();
    }

    fn take_exception(&self) -> Option<PyErr> {
        self.exception.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    /// An exception is the cause of whatever the job then reports.
    fn conclude<T>(&self, result: Result<T>) -> Result<T> {
        self.take_exception().map_or(result, |exception| Err(exception.into()))
    }
}

/// All the messages that wait, or else the first to come within a tick.
fn receive(messages: &Receiver<Message>) -> Vec<Message> {
    messages.recv_timeout(TICK).into_iter().chain(messages.try_iter()).collect()
}

fn tell(listener: &Bound<PyAny>, event: Event) -> PyResult<()> {
    match event {
        Event::Note(note) => listener.call_method1("note", (note,)),
        Event::Warning(warning) => listener.call_method1("warning", (warning,)),
        Event::Progress(progress) => {
            listener.call_method1("progress", (progress.steps, progress.summary))
        }
        _ => return Ok(()),
    }
    .map(drop)
}
