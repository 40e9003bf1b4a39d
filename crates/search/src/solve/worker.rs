//! One thread's part in a solve, and what the threads share.

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use torneio_rules::{Game, History, Key};

use super::entry::Numbers;
use super::expand::{Child, Experience};
use super::table::Table;
use super::{Candidate, Method, Style, Theory};

/// What ends a search without an answer, besides its budget of nodes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leash<'a> {
    pub stop: &'a AtomicBool,
    until: Option<Instant>,
    /// Longer lines are left unanswered, which keeps the recursion within its stack.
    longest_line: usize,
}

impl<'a> Leash<'a> {
    /// For a thread with a stack of [`SOLVER_STACK`](crate::threads::SOLVER_STACK).
    pub fn long(stop: &'a AtomicBool) -> Leash<'a> {
        Leash { stop, until: None, longest_line: 20_000 }
    }

    /// For any thread.
    pub fn short(stop: &'a AtomicBool, until: Option<Instant>) -> Leash<'a> {
        Leash { stop, until, longest_line: 150 }
    }

    pub fn is_taut(&self) -> bool {
        self.stop.load(Relaxed) || self.until.is_some_and(|until| Instant::now() >= until)
    }
}

/// "Does the mover of the position with `key` get `unbanked` more than he has banked?"
#[derive(Clone, Copy, Debug)]
pub(super) struct Question {
    pub key: Key,
    pub need: i32,
    pub unbanked: i32,
}

#[derive(Debug)]
pub(super) struct Shared {
    pub table: Table,
    pub style: Style,
    pub parallel: bool,
    pub nodes: AtomicU64,
    pub lookups: AtomicU64,
    /// By a few bits of the key: how many threads have long been below a position.
    pub busy: Vec<AtomicU32>,
}

impl Shared {
    #[inline]
    pub fn busy(&self, key: Key) -> &AtomicU32 {
        &self.busy[(key.high() >> 48) as usize]
    }
}

/// The search was abandoned, and is unwinding.
#[derive(Clone, Copy, Debug)]
pub(super) enum Halt {
    /// The budget ran out, or the user or another thread said stop.
    Stopped,
    /// Another thread answered the question at this ply of the current line.
    Answered { ply: usize, reached: bool },
}

/// What a thread keeps from question to question.
pub(super) struct Kit<T> {
    pub theory: T,
    pub experience: Experience,
    pub history: History,
    pub candidates: Vec<Candidate>,
    /// The open children of every position on the current line.
    pub children: Vec<Child>,
}

/// A thread at work on one question.
pub(super) struct Worker<'a, G, T> {
    pub game: &'a G,
    pub shared: &'a Shared,
    pub kit: &'a mut Kit<T>,
    pub line: Vec<Question>,
    pub lookups: u64,
    pub leash: Leash<'a>,
    /// Set once another thread has the answer.
    done: &'a AtomicBool,
    budget: u64,
    nodes: u64,
    reported: u64,
    /// How much of `line` is marked in [`Shared::busy`].
    marked: usize,
}

impl<'a, G: Game, T: Theory<G>> Worker<'a, G, T> {
    pub fn new(
        game: &'a G,
        shared: &'a Shared,
        kit: &'a mut Kit<T>,
        leash: Leash<'a>,
        done: &'a AtomicBool,
        budget: u64,
    ) -> Self {
        let (line, lookups, nodes, reported, marked) = Default::default();
        Worker { game, shared, kit, line, lookups, leash, done, budget, nodes, reported, marked }
    }

    /// The answer, unless the worker is stopped first.
    pub fn answer(mut self, position: &G::Position, question: Question) -> Option<bool> {
        let found = self.visit(position, question, Numbers::UNLIMITED);
        self.report();
        found.ok()?.answer()
    }

    /// Searches a position that the theory's quick look left open, and stores the result. Only
    /// proof-number search heeds `limits`, and returns when a number reaches its limit.
    pub fn visit(
        &mut self,
        position: &G::Position,
        question: Question,
        limits: Numbers,
    ) -> Result<Numbers, Halt> {
        // A sibling's search may have answered it since the parent looked.
        if let Some(reached) = self.shared.table.get(question.key).answer(question.unbanked) {
            return Ok(Numbers::settled(reached));
        }
        if self.nodes >= self.budget || self.line.len() >= self.leash.longest_line {
            return Err(Halt::Stopped);
        }
        if self.nodes - self.reported >= 512u64.div_ceil(T::COST) {
            self.look_around()?;
        }
        let (ply, first_child, nodes_before) =
            (self.line.len(), self.kit.children.len(), self.nodes);
        self.nodes += 1;
        self.line.push(question);
        let found = match (self.expand(position, question.need), self.shared.style.method) {
            (Some(reached), _) => Ok(Numbers::settled(reached)),
            (None, Method::AlphaBeta) => self.depth_first(position, first_child),
            (None, Method::ProofNumber) => self.most_proving_first(position, first_child, limits),
        };
        self.line.pop();
        self.kit.children.truncate(first_child);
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
            Err(Halt::Answered { ply: at, reached }) if at == ply => Ok(Numbers::settled(reached)),
            other => other,
        }
    }

    /// Visits a child of `position`. Limits and result are as the mover of `position` sees them.
    #[inline]
    pub fn visit_child(
        &mut self,
        position: &G::Position,
        child: &Child,
        limits: Numbers,
    ) -> Result<Numbers, Halt> {
        let mut next = *position;
        self.game.play(&mut next, child.step, &mut self.kit.history);
        self.kit.theory.simplify(self.game, &mut next);
        let found = self.visit(&next, child.question, limits.turned_if(child.turns))?;
        let found = found.turned_if(child.turns);
        if let Some(reached) = found.answer() {
            self.kit.experience.learn(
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
    pub fn is_busy(&self, child: &Child) -> bool {
        self.shared.parallel && self.shared.busy(child.question.key).load(Relaxed) > 0
    }

    /// Heeds the stop flags, and keeps in touch with the other threads. Marking the line only now
    /// and then means that short searches, which are most, cost the others nothing.
    #[cold]
    fn look_around(&mut self) -> Result<(), Halt> {
        self.report();
        if self.leash.is_taut() || self.done.load(Relaxed) {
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

    fn report(&mut self) {
        let nodes = self.nodes - std::mem::replace(&mut self.reported, self.nodes);
        self.shared.table.make_room(self.shared.nodes.fetch_add(nodes, Relaxed));
        // Each visit also looks itself up, and finds its own entry again to store.
        self.shared.lookups.fetch_add(std::mem::take(&mut self.lookups) + 3 * nodes, Relaxed);
    }
}
