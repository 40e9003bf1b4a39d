//! Fanning work out over threads.
//!
//! [`Threads`] is only a count and a stack size. Each call starts its threads and joins them before
//! it returns, so jobs may borrow from the caller, and a job may fan out in its turn.
//!
//! ```
//! use torneio_search::threads::Threads;
//!
//! let squares = Threads::new(4).map(1..=5, |number| number * number);
//! assert_eq!(squares, [1, 4, 9, 16, 25]);
//! ```

use std::io;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::Duration;

/// The bytes of a thread's stack, unless [`Threads::with_stack`] says otherwise.
pub const DEFAULT_STACK: usize = 2 << 20;

/// The bytes of the stack of each further thread that an agent with `threads` searches on.
pub const SEARCH_STACK: usize = 16 << 20;

/// The bytes of the stack of each thread of a [`Solver`](crate::solve::Solver).
pub const SOLVER_STACK: usize = 64 << 20;

/// How many threads share a list of jobs.
///
/// Jobs begin in order, each on the first thread that is free. If the system refuses to start a
/// thread, the others do its share. If a job panics, the panic reaches the caller once all the
/// threads have ended. There is no cancelling here: jobs that should end early watch a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threads {
    count: usize,
    stack: usize,
}

impl Threads {
    /// So many threads, and at least one.
    pub const fn new(count: usize) -> Threads {
        Threads { count: if count == 0 { 1 } else { count }, stack: DEFAULT_STACK }
    }

    /// Sets the bytes of the stack of each thread that is started.
    #[must_use]
    pub const fn with_stack(self, bytes: usize) -> Threads {
        Threads { stack: bytes, ..self }
    }

    /// The most jobs that run at once.
    pub const fn count(self) -> usize {
        self.count
    }

    /// The result of `work` on each job, in the order of the jobs. The calling thread is one of
    /// those that work, so a count of one, or a single job, starts no thread.
    pub fn map<J: Send, R: Send>(
        self,
        jobs: impl IntoIterator<Item = J>,
        work: impl Fn(J) -> R + Sync,
    ) -> Vec<R> {
        if self.count == 1 {
            return jobs.into_iter().map(work).collect();
        }
        let jobs: Vec<(usize, J)> = jobs.into_iter().enumerate().collect();
        let helpers = self.count.min(jobs.len()).saturating_sub(1);
        let queue = Mutex::new(jobs.into_iter());
        let serve = || take_from(&queue).map(|(index, job)| (index, work(job))).collect::<Vec<_>>();
        let mut results = thread::scope(|scope| {
            let helpers: Vec<_> = (0..helpers).flat_map(|_| self.spawn(scope, serve)).collect();
            let mut results = serve();
            results.extend(helpers.into_iter().flat_map(join));
            results
        });
        results.sort_unstable_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// Runs the jobs on new threads while the calling thread watches. It calls `attend` with each
    /// result as that comes, and with `None` whenever `tick` passes without one. This fails, with
    /// no job done, only if no thread can be started.
    ///
    /// ```
    /// use std::time::Duration;
    /// use torneio_search::threads::Threads;
    ///
    /// let (tick, mut total) = (Duration::from_millis(100), 0);
    /// Threads::new(2).supervise(1..=4, |number| 10 * number, tick, |news| match news {
    ///     Some(result) => total += result,
    ///     None => println!("{total} so far"),
    /// })?;
    /// assert_eq!(total, 100);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn supervise<J: Send, R: Send>(
        self,
        jobs: impl IntoIterator<Item = J>,
        work: impl Fn(J) -> R + Sync,
        tick: Duration,
        mut attend: impl FnMut(Option<R>),
    ) -> io::Result<()> {
        let jobs: Vec<J> = jobs.into_iter().collect();
        let count = self.count.min(jobs.len());
        let (queue, work) = (&Mutex::new(jobs.into_iter()), &work);
        thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            let mut workers = Vec::new();
            for sender in std::iter::repeat_n(sender, count) {
                // A send fails only if `attend` has panicked, and then no more jobs are begun.
                let serve = move || take_from(queue).all(|job| sender.send(work(job)).is_ok());
                match self.spawn(scope, serve) {
                    Ok(worker) => workers.push(worker),
                    Err(error) if workers.is_empty() => return Err(error),
                    Err(_) => break,
                }
            }
            loop {
                match results.recv_timeout(tick) {
                    Ok(result) => attend(Some(result)),
                    Err(RecvTimeoutError::Timeout) => attend(None),
                    Err(RecvTimeoutError::Disconnected) => break,
                }
            }
            workers.into_iter().for_each(|worker| _ = join(worker));
            Ok(())
        })
    }

    /// Runs one job on a new thread and waits for it, for a job that needs the stack.
    pub(crate) fn run_on_new_stack<R: Send>(self, job: impl FnOnce() -> R + Send) -> io::Result<R> {
        thread::scope(|scope| self.spawn(scope, job).map(join))
    }

    fn spawn<'scope, R: Send + 'scope>(
        self,
        scope: &'scope Scope<'scope, '_>,
        job: impl FnOnce() -> R + Send + 'scope,
    ) -> io::Result<ScopedJoinHandle<'scope, R>> {
        thread::Builder::new().stack_size(self.stack).spawn_scoped(scope, job)
    }
}

/// The jobs that this thread gets. The lock is held only while one is taken.
fn take_from<I: Iterator>(queue: &Mutex<I>) -> impl Iterator<Item = I::Item> {
    std::iter::from_fn(|| queue.lock().unwrap_or_else(PoisonError::into_inner).next())
}

fn join<R>(thread: ScopedJoinHandle<R>) -> R {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[cfg(test)]
mod tests {
    use std::panic::catch_unwind;
    use std::sync::Barrier;

    use super::*;

    const TICK: Duration = Duration::from_millis(1);

    #[test]
    fn as_many_jobs_as_threads_run_at_once_and_keep_their_order() {
        let barrier = Barrier::new(3);
        let meet = |job| {
            barrier.wait();
            job
        };
        assert!(Threads::new(3).map(0..9, meet).into_iter().eq(0..9));
        let mut done = Vec::new();
        Threads::new(3).supervise(0..9, meet, TICK, |news| done.extend(news)).unwrap();
        done.sort_unstable();
        assert!(done.into_iter().eq(0..9));
    }

    #[test]
    fn the_supervisor_is_called_while_a_job_runs() {
        let (barrier, mut news) = (Barrier::new(2), Vec::new());
        let attend = |result| {
            if news.is_empty() {
                barrier.wait();
            }
            news.push(result);
        };
        Threads::new(1).supervise([()], |()| _ = barrier.wait(), TICK, attend).unwrap();
        assert_eq!((news[0], news.iter().flatten().count()), (None, 1));
        Threads::new(2).supervise([(); 0], |()| (), TICK, |_| unreachable!()).unwrap();
    }

    #[test]
    fn a_panic_reaches_the_caller() {
        let fail = |job| assert_ne!(job, 5);
        assert!(catch_unwind(|| Threads::new(3).map(0..9, fail)).is_err());
        assert!(catch_unwind(|| Threads::new(3).supervise(0..9, fail, TICK, |_| {})).is_err());
    }

    #[test]
    fn the_caller_does_the_jobs_of_threads_that_cannot_start() {
        let refused = Threads::new(3).with_stack(usize::MAX / 4);
        assert_eq!(refused.map(0..4, |job| job), [0, 1, 2, 3]);
        assert!(refused.supervise(0..4, |job| job, TICK, |_| {}).is_err());
    }
}
