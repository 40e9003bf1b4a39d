//! One thread's search of one question.

mod busy;
mod expand;
mod lookahead;
mod methods;
mod shared;

use std::sync::PoisonError;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use torneio_rules::{Game, History, Key, Seat};

use super::entry::ProofNumbers;
use super::question::{Question, Task, movers_need};
use super::{Candidate, Costly, Method, Theory};
use expand::{Child, OrderingHistory};
pub(super) use shared::{SearchLimits, Shared};

/// Once a position has taken so many ordinary nodes, its children are marked as busy when they are
/// entered. Two threads that reach it together would otherwise do all its work twice.
const MARKED_AFTER: u64 = 32;

/// Why a search is unwinding without a result.
#[derive(Clone, Copy, Debug)]
enum Halt {
    /// The budget ran out, or the user or another thread said stop.
    Stopped,
    /// Another thread answered the question at this ply of the current line.
    Answered { ply: usize, reached: bool },
}

/// When a visit returns although its question is still open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Until {
    /// In proof-number search, once a number reaches its threshold.
    Thresholds(ProofNumbers),
    /// In alpha-beta, once the first child has failed.
    FirstChild,
}

impl Until {
    const ANSWERED: Until = Until::Thresholds(ProofNumbers::UNLIMITED);

    /// The same limit from the view of the next mover.
    #[inline]
    fn swapped_if(self, mover_changes: bool) -> Until {
        match self {
            Until::Thresholds(numbers) => Until::Thresholds(numbers.swapped_if(mover_changes)),
            Until::FirstChild => self,
        }
    }
}

/// What a thread keeps from question to question.
pub(super) struct ThreadData<T> {
    pub theory: T,
    ordering: OrderingHistory,
    history: History,
    /// The first thread tells how far the search has got.
    is_first: bool,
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
            is_first: true,
            candidates,
            children,
        }
    }

    pub fn of_helper(theory: T, step_limit: usize) -> Self {
        ThreadData { is_first: false, ..ThreadData::new(theory, step_limit) }
    }
}

/// A position on a thread's current line.
#[derive(Clone, Copy)]
struct Ply {
    question: Question,
    mover: Seat,
    /// Its children that need search, and those of them that are not refuted yet.
    options: u32,
    open: u32,
    /// The thread's count of nodes when it came here.
    nodes_before: u64,
}

/// A thread at work on one question.
pub(super) struct Worker<'a, G, T> {
    game: &'a G,
    shared: &'a Shared,
    data: &'a mut ThreadData<T>,
    /// From the root down to the current node.
    line: Vec<Ply>,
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
    /// The answer, unless the thread is stopped first.
    pub fn answer(
        (game, shared, limits): (&'a G, &'a Shared, SearchLimits<'a>),
        data: &'a mut ThreadData<T>,
        task: &Task<G::Position>,
        done: &'a AtomicBool,
    ) -> Option<bool> {
        data.history.clone_from(&task.history);
        if data.is_first {
            shared.settled.store(0, Relaxed);
        }
        let (budget, (line, lookups, nodes, reported, marked)) = (task.budget, Default::default());
        let mut worker = Worker {
            game,
            shared,
            data,
            line,
            lookups,
            limits,
            done,
            budget,
            nodes,
            reported,
            marked,
        };
        let found = worker.visit(&task.position, task.question, Until::ANSWERED);
        worker.report();
        found.ok()?.answer()
    }

    /// Searches a position that the theory's verdict left open, and stores the result.
    fn visit(
        &mut self,
        position: &G::Position,
        question: Question,
        until: Until,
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
        let parent_is_large = self.line.last().is_some_and(|parent| {
            nodes_before - parent.nodes_before >= MARKED_AFTER.div_ceil(T::COST)
        });
        self.line.push(Ply {
            question,
            mover: self.game.mover(position),
            options: 0,
            open: 0,
            nodes_before,
        });
        if parent_is_large {
            self.mark_line();
        }
        let found = match (self.expand(position, question.need), self.shared.style.method, until) {
            (Some(reached), ..) => Ok(ProofNumbers::settled(reached)),
            (None, Method::ProofNumber, Until::Thresholds(thresholds)) => {
                self.most_proving_first(position, first_child, thresholds)
            }
            (None, _, Until::ANSWERED)
                if T::LOOKS_AHEAD_FROM
                    .is_some_and(|least| self.data.children.len() - first_child >= least) =>
            {
                self.fewest_replies_first(position, first_child)
            }
            (None, ..) => self.depth_first(position, first_child, until),
        };
        self.line.pop();
        self.data.children.truncate(first_child);
        if let Ok(numbers) = found {
            let nodes = self.nodes - nodes_before;
            let nodes =
                self.shared.table.put(question.key, question.unbanked, numbers, nodes).nodes();
            if nodes >= self.shared.costly_nodes
                && let Some(reached) = numbers.answer()
            {
                self.keep_costly(position, question.need, reached, nodes);
            }
        }
        if self.marked > ply {
            self.marked = ply;
            self.shared.busy.leave(question.key);
        }
        match found {
            Err(Halt::Answered { ply: at, reached }) if at == ply => {
                Ok(ProofNumbers::settled(reached))
            }
            other => other,
        }
    }

    /// Only a position that its text gives back exactly is kept.
    #[cold]
    fn keep_costly(&self, position: &G::Position, need: i32, reached: bool, nodes: u64) {
        let game = self.game;
        if game.mid_move(position) || game.history_key(position, &self.data.history) != Key(0) {
            return;
        }
        let text = game.write_position(position);
        if game.read_position(&text).is_ok_and(|read| game.key(&read) == game.key(position)) {
            let least = movers_need(game, position, Seat::First, need);
            let holds = reached == (game.mover(position) == Seat::First);
            let found = Costly { position: text, least, holds, nodes };
            self.shared.costly.lock().unwrap_or_else(PoisonError::into_inner).push(found);
        }
    }

    /// Visits a child of `position`. The limit and the result are from the view of the mover
    /// of `position`.
    #[inline]
    fn visit_child(
        &mut self,
        position: &G::Position,
        child: &Child,
        until: Until,
    ) -> Result<ProofNumbers, Halt> {
        let next = self.position_after(position, child);
        let found = self.visit(&next, child.question, until.swapped_if(child.mover_changes))?;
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

    #[inline]
    fn position_after(&mut self, position: &G::Position, child: &Child) -> G::Position {
        let mut next = *position;
        self.game.play(&mut next, child.step, &mut self.data.history);
        self.data.theory.simplify(self.game, &mut next);
        next
    }

    /// Whether another thread has been below a child for some time.
    #[inline]
    fn is_busy(&self, child: &Child) -> bool {
        self.shared.is_parallel() && self.shared.busy.has(child.question.key)
    }

    /// Short searches, which are most, are never marked, and so cost the other threads nothing.
    #[inline]
    fn mark_line(&mut self) {
        if !self.shared.is_parallel() {
            return;
        }
        for Ply { question, .. } in &self.line[self.marked..] {
            self.shared.busy.enter(question.key);
        }
        self.marked = self.line.len();
    }

    /// Runs every few hundred nodes. It checks the limits, marks the current line as busy, and
    /// looks for a question on that line which another thread has answered.
    #[cold]
    fn poll(&mut self) -> Result<(), Halt> {
        self.report();
        if self.limits.is_reached() || self.done.load(Relaxed) {
            return Err(Halt::Stopped);
        }
        if self.data.is_first {
            self.tell_share_settled();
        }
        if self.shared.is_parallel() {
            self.mark_line();
            self.lookups += self.line.len() as u64;
            for (ply, Ply { question, .. }) in self.line.iter().enumerate() {
                if let Some(reached) = self.shared.table.get(question.key).answer(question.unbanked)
                {
                    return Err(Halt::Answered { ply, reached });
                }
            }
        }
        Ok(())
    }

    /// The winner needs one move, and the loser's must all be refuted. It is not known who wins, so
    /// this takes the larger of the two shares.
    fn tell_share_settled(&self) {
        const TOP_PLIES: usize = 8;
        let [first, second] = Seat::BOTH.map(|winner| {
            let losers = self.line.iter().take(TOP_PLIES).filter(|ply| ply.mover != winner);
            losers.rfold(0.0, |below, ply| {
                ((ply.options - ply.open) as f32 + below) / ply.options as f32
            })
        });
        let share = first.max(second).to_bits();
        match self.shared.style.method {
            Method::AlphaBeta => self.shared.settled.store(share, Relaxed),
            // It moves from line to line. Positive floats are ordered as their bits are.
            Method::ProofNumber => _ = self.shared.settled.fetch_max(share, Relaxed),
        }
    }

    /// Notes how many children of the last position of the line are not refuted yet.
    #[inline]
    fn set_open(&mut self, open: usize) {
        if let Some(ply) = self.line.last_mut() {
            (ply.options, ply.open) = (ply.options.max(open as u32), open as u32);
        }
    }

    /// Adds this thread's counts to the shared ones, and lets the table grow.
    fn report(&mut self) {
        let nodes = self.nodes - std::mem::replace(&mut self.reported, self.nodes);
        self.shared.add_nodes(nodes);
        // Each visit also looks itself up, and finds its own entry again to store.
        self.shared.lookups.fetch_add(std::mem::take(&mut self.lookups) + 3 * nodes, Relaxed);
    }
}
