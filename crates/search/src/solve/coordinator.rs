//! Finding values, by putting yes-or-no questions to the solver's threads.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use torneio_rules::{Game, History, Move, Outcome, Seat, Stakes, Step};

use super::helpers::Helpers;
use super::question::{StaticResult, Task, evaluate_statically, judge};
use super::worker::{SearchLimits, Shared, ThreadData, Worker};
use super::{Theory, Verdict};

/// A budget of nodes that is never spent, and that can be added to without overflow.
pub(super) const UNLIMITED: u64 = u64::MAX / 2;

/// The least and the most that a position can be worth to one seat.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub least: i32,
    pub most: i32,
}

impl Bounds {
    pub fn value(self) -> Option<i32> {
        (self.least == self.most).then_some(self.least)
    }

    pub fn winner(self, seat: Seat) -> Option<Outcome> {
        (self.least.signum() == self.most.signum()).then(|| Outcome::by_lead(seat, self.least))
    }

    /// The value nearest to `wanted` that is still in doubt.
    pub fn next_need(self, wanted: i32, stakes: Stakes) -> i32 {
        let stride = stakes.stride();
        (wanted + (self.most - wanted).rem_euclid(stride)).clamp(self.least + stride, self.most)
    }
}

/// The threads of a solver, and the history of the position that they are asked about.
pub(super) struct Coordinator<'a, G: Game, T> {
    pub game: &'a G,
    pub shared: &'a Shared,
    pub own: &'a mut ThreadData<T>,
    pub helpers: Helpers<'a, G::Position, T>,
    pub limits: SearchLimits<'a>,
    pub history: History,
}

impl<G: Game, T: Theory<G>> Coordinator<'_, G, T> {
    /// The nodes that take about as long as waking a thread does. One thread tries a question for
    /// this long before the others join in.
    pub const SMALL_BUDGET: u64 = 1024u64.div_ceil(T::COST);

    pub fn stopped(&self) -> bool {
        self.limits.is_reached()
    }

    pub fn nodes(&self) -> u64 {
        self.shared.nodes.load(Relaxed)
    }

    pub fn theory(&mut self) -> &mut T {
        &mut self.own.theory
    }

    pub fn judge(&mut self, position: &G::Position, need: i32) -> Verdict {
        judge(self.game, &mut self.own.theory, (position, &self.history), need, self.limits.stop)
    }

    pub fn after(&mut self, position: &G::Position, step: Step) -> G::Position {
        let mut next = *position;
        self.game.play(&mut next, step, &mut self.history);
        next
    }

    /// Whether `seat` gets at least `need` from `position`: `None` if the solver is stopped, or
    /// if `budget` nodes on each thread do not tell.
    pub fn ask(
        &mut self,
        position: &G::Position,
        seat: Seat,
        need: i32,
        budget: u64,
    ) -> Option<bool> {
        let position = &mut position.clone();
        let question = match self.evaluate_statically(position, seat, need) {
            StaticResult::Answered(reached) => return Some(reached),
            StaticResult::Open(question, _) => question,
        };
        let task = Task { position: *position, history: self.history.clone(), question, budget };
        // Starting the threads copies the theory's caches, so a small solve does without them.
        let alone = Self::SMALL_BUDGET * if self.helpers.are_started() { 1 } else { 16 };
        let reached = match self.helpers.exist() && budget > alone {
            true => self
                .search(&Task { budget: alone, ..task.clone() }, &AtomicBool::new(false))
                .or_else(|| self.search_together(&task)),
            false => self.search(&task, &AtomicBool::new(false)),
        };
        reached.map(|reached| reached == (self.game.mover(position) == seat))
    }

    pub fn evaluate_statically(
        &mut self,
        position: &mut G::Position,
        seat: Seat,
        need: i32,
    ) -> StaticResult {
        let (theory, stop) = (&mut self.own.theory, self.limits.stop);
        evaluate_statically(self.game, theory, (position, &self.history), seat, need, stop)
    }

    fn search(&mut self, task: &Task<G::Position>, done: &AtomicBool) -> Option<bool> {
        Worker::answer((self.game, self.shared, self.limits), self.own, task, done)
    }

    fn search_together(&mut self, task: &Task<G::Position>) -> Option<bool> {
        let done = self.helpers.begin(task, &self.own.theory);
        let own = self.search(task, done);
        own.or(self.helpers.finish())
    }

    /// Whether `seat` gets `need` from `position`, if that is known without search, and the work
    /// that the table has recorded for the position.
    pub fn look_up(
        &mut self,
        position: &G::Position,
        seat: Seat,
        need: i32,
    ) -> (Option<bool>, u32) {
        match self.evaluate_statically(&mut position.clone(), seat, need) {
            StaticResult::Answered(reached) => (Some(reached), 0),
            StaticResult::Open(question, _) => {
                let (entry, same) =
                    (self.shared.look_up(question.key), self.game.mover(position) == seat);
                (entry.answer(question.unbanked).map(|reached| reached == same), entry.work())
            }
        }
    }

    /// Tightens `bounds` by one question: whether `seat` gets the value nearest to `wanted` that is
    /// still in doubt. Returns `None` if that was not answered within `budget`.
    pub fn narrow(
        &mut self,
        position: &G::Position,
        seat: Seat,
        bounds: &mut Bounds,
        wanted: i32,
        budget: u64,
    ) -> Option<()> {
        let need = bounds.next_need(wanted, self.game.stakes());
        match self.ask(position, seat, need, budget)? {
            true => bounds.least = need,
            false => bounds.most = need - self.game.stakes().stride(),
        }
        Some(())
    }

    /// See [`Solver::attempt`](super::Solver::attempt).
    pub fn attempt(&mut self, root: &G::Position, nodes: u64) -> Option<(Outcome, Option<Move>)> {
        let (mover, most) = (self.game.mover(root), self.game.stakes().most());
        let (mut bounds, deadline) = (Bounds { least: -most, most }, self.nodes() + nodes);
        while bounds.winner(mover).is_none() {
            self.narrow(root, mover, &mut bounds, 1, deadline.checked_sub(self.nodes())?)?;
        }
        let best = match bounds.least >= 0 {
            true => Some(self.good_move(root, bounds.least, deadline + nodes)?),
            false => None,
        };
        Some((bounds.winner(mover)?, best))
    }
}
