//! One thread's search of one question, and what the threads share.

mod expand;
mod methods;

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use torneio_rules::{Game, History, Key};

use super::entry::ProofNumbers;
use super::question::Question;
use super::table::Table;
use super::{Candidate, Method, Style, Theory};
use expand::{Child, OrderingHistory};

/// What ends a search without an answer, besides its budget of nodes.
#[derive(Clone, Copy, Debug)]
pub(super) struct SearchLimits<'a> {
    pub stop: &'a AtomicBool,
    until: Option<Instant>,
    /// Longer lines are left unanswered, which keeps the recursion within its stack.
    longest_line: usize,
}

impl<'a> SearchLimits<'a> {
    /// The limits for a thread with a stack of [`SOLVER_STACK`](crate::threads::SOLVER_STACK).
    pub fn on_deep_stack(stop: &'a AtomicBool) -> SearchLimits<'a> {
        SearchLimits { stop, until: None, longest_line: 20_000 }
    }

    /// The limits for a caller's own thread, whose stack may be small.
    pub fn on_any_stack(stop: &'a AtomicBool, until: Option<Instant>) -> SearchLimits<'a> {
        SearchLimits { stop, until, longest_line: 150 }
    }

    /// Whether the search has been told to stop, or has run out of time.
    pub fn is_reached(&self) -> bool {
        self.stop.load(Relaxed) || self.until.is_some_and(|until| Instant::now() >= until)
    }
}

/// What all the threads of a solver share.
#[derive(Debug)]
pub(super) struct Shared {
    pub table: Table,
    pub style: Style,
    pub parallel: bool,
    pub nodes: AtomicU64,
    /// The look-ups in the table, from which the chance of a collision is estimated.
    pub lookups: AtomicU64,
    /// How many threads have been searching below a position for some time, indexed by 16 bits of
    /// its key. A collision only makes a thread try another child first.
    pub busy: Vec<AtomicU32>,
}

impl Shared {
    #[inline]
    pub fn busy(&self, key: Key) -> &AtomicU32 {
        &self.busy[(key.high() >> 48) as usize]
    }
}

/// Why a search is unwinding without a result.
#[derive(Clone, Copy, Debug)]
enum Halt {
    /// The budget ran out, or the user or another thread said stop.
    Stopped,
    /// Another thread answered the question at this ply of the current line.
    Answered { ply: usize, reached: bool },
}

/// What a thread keeps from question to question.
pub(super) struct ThreadData<T> {
    pub theory: T,
    ordering: OrderingHistory,
    pub history: History,
    candidates: Vec<Candidate>,
    /// The open children of every position on the current line.
    children: Vec<Child>,
}

impl<T> ThreadData<T> {
    pub fn new(theory: T, step_limit: usize) -> Self {
        let (history, candidates, children) = Default::default();
        ThreadData {
            theory,
            ordering: OrderingHistory::new(step_limit),
            history,
            candidates,
            children,
        }
    }
}

/// A thread at work on one question.
pub(super) struct Worker<'a, G, T> {
    game: &'a G,
    shared: &'a Shared,
    data: &'a mut ThreadData<T>,
    /// The questions from the root down to the current node.
    line: Vec<Question>,
    lookups: u64,
    limits: SearchLimits<'a>,
    /// Set once another thread has the answer.
    done: &'a AtomicBool,
    budget: u64,
    nodes: u64,
    /// The part of `nodes` that has been added to the shared count.
    reported: u64,
    /// How much of `line` is marked in [`Shared::busy`].
    marked: usize,
}

impl<'a, G: Game, T: Theory<G>> Worker<'a, G, T> {
    pub fn new(
        game: &'a G,
        shared: &'a Shared,
        data: &'a mut ThreadData<T>,
        limits: SearchLimits<'a>,
        done: &'a AtomicBool,
        budget: u64,
    ) -> Self {
        let (line, lookups, nodes, reported, marked) = Default::default();
        Worker { game, shared, data, line, lookups, limits, done, budget, nodes, reported, marked }
    }

    /// The answer, unless the worker is stopped first.
    pub fn answer(mut self, position: &G::Position, question: Question) -> Option<bool> {
        let found = self.visit(position, question, ProofNumbers::UNLIMITED);
        self.report();
        found.ok()?.answer()
    }

    /// Searches a position that the theory's verdict left open, and stores the result. Proof-number
    /// search returns as soon as a number reaches its threshold. Alpha-beta ignores `thresholds`,
    /// and returns only with an answer.
    fn visit(
        &mut self,
        position: &G::Position,
        question: Question,
        thresholds: ProofNumbers,
    ) -> Result<ProofNumbers, Halt> {
        // A sibling's search may have answered it since the parent looked.
        if let Some(reached) = self.shared.table.get(question.key).answer(question.unbanked) {
            return Ok(ProofNumbers::settled(reached));
        }
        if self.nodes >= self.budget || self.line.len() >= self.limits.longest_line {
            return Err(Halt::Stopped);
        }
        if self.nodes - self.reported >= 512u64.div_ceil(T::COST) {
            self.poll()?;
        }
        let (ply, first_child, nodes_before) =
            (self.line.len(), self.data.children.len(), self.nodes);
        self.nodes += 1;
        self.line.push(question);
        let found = match (self.expand(position, question.need), self.shared.style.method) {
            (Some(reached), _) => Ok(ProofNumbers::settled(reached)),
            (None, Method::AlphaBeta) => self.depth_first(position, first_child),
            (None, Method::ProofNumber) => {
                self.most_proving_first(position, first_child, thresholds)
            }
        };
        self.line.pop();
        self.data.children.truncate(first_child);
        if let Ok(numbers) = found {
            self.shared.table.put(
                question.key,
                question.unbanked,
                numbers,
                self.nodes - nodes_before,
            );
        }
        if self.marked > ply {
            self.marked = ply;
            self.shared.busy(question.key).fetch_sub(1, Relaxed);
        }
        match found {
            Err(Halt::Answered { ply: at, reached }) if at == ply => {
                Ok(ProofNumbers::settled(reached))
            }
            other => other,
        }
    }

    /// Visits a child of `position`. The thresholds and the result are from the view of the mover
    /// of `position`.
    #[inline]
    fn visit_child(
        &mut self,
        position: &G::Position,
        child: &Child,
        thresholds: ProofNumbers,
    ) -> Result<ProofNumbers, Halt> {
        let mut next = *position;
        self.game.play(&mut next, child.step, &mut self.data.history);
        self.data.theory.simplify(self.game, &mut next);
        let found =
            self.visit(&next, child.question, thresholds.swapped_if(child.mover_changes))?;
        let found = found.swapped_if(child.mover_changes);
        if let Some(reached) = found.answer() {
            self.data.ordering.learn(
                self.line.len(),
                self.game.mover(position),
                child.step,
                reached,
            );
        }
        Ok(found)
    }

    /// Whether another thread has been below a child for some time.
    #[inline]
    fn is_busy(&self, child: &Child) -> bool {
        self.shared.parallel && self.shared.busy(child.question.key).load(Relaxed) > 0
    }

    /// Runs every few hundred nodes. It checks the limits, marks the current line as busy, and
    /// looks for a question on that line which another thread has answered. Since lines are marked
    /// only here, short searches, which are most, cost the other threads nothing.
    #[cold]
    fn poll(&mut self) -> Result<(), Halt> {
        self.report();
        if self.limits.is_reached() || self.done.load(Relaxed) {
            return Err(Halt::Stopped);
        }
        if self.shared.parallel {
            for question in &self.line[self.marked..] {
                self.shared.busy(question.key).fetch_add(1, Relaxed);
            }
            self.marked = self.line.len();
            self.lookups += self.line.len() as u64;
            for (ply, question) in self.line.iter().enumerate() {
                if let Some(reached) = self.shared.table.get(question.key).answer(question.unbanked)
                {
                    return Err(Halt::Answered { ply, reached });
                }
            }
        }
        Ok(())
    }

    /// Adds this thread's counts to the shared ones, and lets the table grow.
    fn report(&mut self) {
        let nodes = self.nodes - std::mem::replace(&mut self.reported, self.nodes);
        self.shared.table.make_room(self.shared.nodes.fetch_add(nodes, Relaxed));
        // Each visit also looks itself up, and finds its own entry again to store.
        self.shared.lookups.fetch_add(std::mem::take(&mut self.lookups) + 3 * nodes, Relaxed);
    }
}
