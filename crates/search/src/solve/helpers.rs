//! The threads that search beside a solver's first one. They start when a question first needs
//! them, and then wait for the next until the solver's call returns.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{Builder, Scope};

use torneio_rules::Game;

use super::Theory;
use super::question::Task;
use super::worker::{SearchLimits, Shared, ThreadData, Worker};
use crate::threads::SOLVER_STACK;

/// The way to one thread, and back.
type Channel<P> = (Sender<Task<P>>, Receiver<Option<bool>>);

/// Starts the threads, with copies of a theory.
type Starter<'a, P, T> = Box<dyn FnOnce(&T) -> Vec<Channel<P>> + 'a>;

pub(super) struct Helpers<'a, P, T> {
    start: Option<Starter<'a, P, T>>,
    channels: Vec<Channel<P>>,
    /// The first thread to finish a task sets this, which stops the others.
    done: &'a AtomicBool,
}

impl<'a, P: Clone + Send + 'static, T> Helpers<'a, P, T> {
    /// `count` threads in `scope`. `kept` has their data from call to call.
    pub fn new<G: Game<Position = P>>(
        (scope, done): (&'a Scope<'a, '_>, &'a AtomicBool),
        (game, shared, limits): (&'a G, &'a Shared, SearchLimits<'a>),
        (count, kept): (usize, &'a mut Vec<ThreadData<T>>),
    ) -> Self
    where
        T: Theory<G>,
    {
        let spawn = move |data: &'a mut ThreadData<T>| {
            let ((give, tasks), (answer, answers)) = (mpsc::channel(), mpsc::channel());
            let serve = move || {
                for task in tasks {
                    let found = Worker::answer((game, shared, limits), data, &task, done);
                    done.store(true, Relaxed);
                    _ = answer.send(found);
                }
            };
            // If the system refuses a thread, the others do its share.
            Builder::new().stack_size(SOLVER_STACK).spawn_scoped(scope, serve).ok()?;
            Some((give, answers))
        };
        let start = move |theory: &T| {
            let kept = kept;
            kept.resize_with(count, || ThreadData::of_helper(theory.clone(), game.step_limit()));
            kept.iter_mut().filter_map(spawn).collect()
        };
        Helpers { start: (count > 0).then(|| Box::new(start) as _), channels: Vec::new(), done }
    }

    pub fn exist(&self) -> bool {
        self.start.is_some() || self.are_started()
    }

    pub fn are_started(&self) -> bool {
        !self.channels.is_empty()
    }

    /// Sets them all to work. The caller searches too, until the flag that it gets is set.
    pub fn begin(&mut self, task: &Task<P>, theory: &T) -> &'a AtomicBool {
        self.channels.extend(self.start.take().into_iter().flat_map(|start| start(theory)));
        self.done.store(false, Relaxed);
        self.channels.iter().for_each(|(give, _)| _ = give.send(task.clone()));
        self.done
    }

    /// Stops them and waits for them all. Gives the answer, if one has it.
    pub fn finish(&mut self) -> Option<bool> {
        self.done.store(true, Relaxed);
        self.channels
            .iter()
            .fold(None, |found, (_, answers)| answers.recv().ok().flatten().or(found))
    }
}

/// If the first thread panics, the others must not search on.
impl<P, T> Drop for Helpers<'_, P, T> {
    fn drop(&mut self) {
        self.done.store(true, Relaxed);
    }
}
