//! Finding values and best moves, by putting yes-or-no questions to the solver's threads.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use torneio_rules::{Game, History, Move, Outcome, Seat, Step, moves};

use super::question::{Question, StaticResult, evaluate_statically, judge};
use super::worker::{SearchLimits, Shared, ThreadData, Worker};
use super::{Candidate, Theory, Verdict};
use crate::threads::{SOLVER_STACK, Threads};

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
}

/// The threads of a solver, and the history of the position that they are asked about.
pub(super) struct Coordinator<'a, G, T> {
    pub game: &'a G,
    pub shared: &'a Shared,
    pub threads: &'a mut [ThreadData<T>],
    pub limits: SearchLimits<'a>,
    pub history: History,
}

impl<G: Game, T: Theory<G>> Coordinator<'_, G, T> {
    /// The nodes that take about as long as starting a thread does. One thread tries a question for
    /// this long before the others join in.
    pub const SMALL_BUDGET: u64 = 1024u64.div_ceil(T::COST);

    pub fn stopped(&self) -> bool {
        self.limits.is_reached()
    }

    fn nodes(&self) -> u64 {
        self.shared.nodes.load(Relaxed)
    }

    pub fn theory(&mut self) -> &mut T {
        &mut self.threads[0].theory
    }

    pub fn judge(&mut self, position: &G::Position, need: i32) -> Verdict {
        judge(
            self.game,
            &mut self.threads[0].theory,
            (position, &self.history),
            need,
            self.limits.stop,
        )
    }

    pub fn after(&mut self, position: &G::Position, step: Step) -> G::Position {
        let mut next = *position;
        self.game.play(&mut next, step, &mut self.history);
        next
    }

    /// Whether `seat` gets at least `need` from `position`: `None` if the solver is stopped, or
    /// if `budget` nodes on each thread do not tell.
    fn ask(&mut self, position: &G::Position, seat: Seat, need: i32, budget: u64) -> Option<bool> {
        let position = &mut position.clone();
        let question = match self.evaluate_statically(position, seat, need) {
            StaticResult::Answered(reached) => return Some(reached),
            StaticResult::Open(question, _) => question,
        };
        let reached = match self.threads.len() > 1 && budget > Self::SMALL_BUDGET {
            true => self
                .search(position, question, 1, Self::SMALL_BUDGET)
                .or_else(|| self.search(position, question, self.threads.len(), budget)),
            false => self.search(position, question, 1, budget),
        };
        reached.map(|reached| reached == (self.game.mover(position) == seat))
    }

    fn evaluate_statically(
        &mut self,
        position: &mut G::Position,
        seat: Seat,
        need: i32,
    ) -> StaticResult {
        let (theory, stop) = (&mut self.threads[0].theory, self.limits.stop);
        evaluate_statically(self.game, theory, (position, &self.history), seat, need, stop)
    }

    /// Searches `question` on `count` threads, with `budget` nodes for each. The first thread to
    /// finish stops the others.
    fn search(
        &mut self,
        position: &G::Position,
        question: Question,
        count: usize,
        budget: u64,
    ) -> Option<bool> {
        let done = &AtomicBool::new(false);
        let work = |data: &mut ThreadData<T>| {
            data.history.clone_from(&self.history);
            let worker = Worker::new(self.game, self.shared, data, self.limits, done, budget);
            let answer = worker.answer(position, question);
            done.store(true, Relaxed);
            answer
        };
        if count == 1 {
            return work(&mut self.threads[0]);
        }
        let answers =
            Threads::new(count).with_stack(SOLVER_STACK).map(&mut self.threads[..count], work);
        answers.into_iter().flatten().next()
    }

    /// Whether `seat` gets `need` from `position`, if that is known without search, and the work
    /// that the table has recorded for the position.
    fn look_up(&mut self, position: &G::Position, seat: Seat, need: i32) -> (Option<bool>, u32) {
        match self.evaluate_statically(&mut position.clone(), seat, need) {
            StaticResult::Answered(reached) => (Some(reached), 0),
            StaticResult::Open(question, _) => {
                self.shared.lookups.fetch_add(1, Relaxed);
                let (entry, same) =
                    (self.shared.table.get(question.key), self.game.mover(position) == seat);
                (entry.answer(question.unbanked).map(|reached| reached == same), entry.work())
            }
        }
    }

    /// A whole move that gets the mover `need`, which must be known to be possible. Of several such
    /// moves, it is the one that was cheapest to prove. It gives up when the solver's count of
    /// nodes passes `deadline`.
    pub fn good_move(&mut self, position: &G::Position, need: i32, deadline: u64) -> Option<Move> {
        self.whole_move(position, |coordinator, position| {
            coordinator.good_step(position, need, deadline)
        })
    }

    /// In a position where every move loses, the one that took the most work to refute.
    fn longest_defence(&mut self, position: &G::Position) -> Option<Move> {
        self.whole_move(position, |coordinator, position| {
            let (mover, stakes) = (coordinator.game.mover(position), coordinator.game.stakes());
            let need = stakes.stride() - stakes.most();
            let steps = coordinator.ranked_steps(position, need).0.into_iter().rev();
            steps.max_by_key(|&step| {
                let next = coordinator.after(position, step);
                coordinator.look_up(&next, mover, need).1
            })
        })
    }

    fn whole_move(
        &mut self,
        position: &G::Position,
        mut choose: impl FnMut(&mut Self, &G::Position) -> Option<Step>,
    ) -> Option<Move> {
        let (mut position, mut begun) = (*position, Move::default());
        while begun.steps().is_empty() || self.game.mid_move(&position) {
            let step = choose(self, &position)?;
            (position, begun) = (self.after(&position, step), begun.then(step));
        }
        Some(begun)
    }

    /// Every legal step, with the theory's candidates in front and best first, and the number of
    /// those candidates.
    fn ranked_steps(&mut self, position: &G::Position, need: i32) -> (Vec<Step>, usize) {
        let (game, mut candidates) = (self.game, Vec::<Candidate>::new());
        self.theory().candidates(game, position, need, &mut candidates);
        candidates.sort_by_key(|candidate| -candidate.priority);
        let mut steps: Vec<Step> = candidates.iter().map(|candidate| candidate.step).collect();
        if steps.len() < game.step_count(position) as usize {
            game.steps(position, |step| {
                if candidates.iter().all(|candidate| candidate.step != step) {
                    steps.push(step);
                }
            });
        }
        (steps, candidates.len())
    }

    fn good_step(&mut self, position: &G::Position, need: i32, deadline: u64) -> Option<Step> {
        let mover = self.game.mover(position);
        let (steps, advised) = self.ranked_steps(position, need);
        let (mut open, mut cheapest) = (Vec::new(), None);
        for (index, step) in steps.into_iter().enumerate() {
            let next = self.after(position, step);
            match self.look_up(&next, mover, need) {
                (Some(true), 0) => return Some(step),
                (Some(true), work) if cheapest.is_none_or(|(least, _)| work < least) => {
                    cheapest = Some((work, step));
                }
                (None, _) => open.push((step, index < advised)),
                _ => {}
            }
        }
        // If no step is known to succeed, then the table has lost it, or a rule answered without
        // naming one. The open steps take turns with growing budgets, so that one that is hard to
        // refute does not hold up one that is easy to prove.
        let mut budget = Self::SMALL_BUDGET;
        while cheapest.is_none() && !open.is_empty() {
            for (step, advised) in std::mem::take(&mut open) {
                let left = deadline.checked_sub(self.nodes()).filter(|_| !self.stopped())?;
                let next = self.after(position, step);
                let share = if advised { budget } else { budget.div_ceil(8) };
                match self.ask(&next, mover, need, share.min(left + 1)) {
                    Some(true) => return Some(step),
                    Some(false) => {}
                    None => open.push((step, advised)),
                }
            }
            budget = budget.checked_mul(4)?;
        }
        cheapest.map(|(_, step)| step)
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
        let stride = self.game.stakes().stride();
        let need = (wanted + (bounds.most - wanted).rem_euclid(stride))
            .clamp(bounds.least + stride, bounds.most);
        match self.ask(position, seat, need, budget)? {
            true => bounds.least = need,
            false => bounds.most = need - stride,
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

    /// Best play from a position that is worth `value` to its mover. The first move may take any
    /// amount of work. The rest of the line may take only a small share of the work so far, and
    /// ends where that runs out.
    pub fn best_line(&mut self, position: &G::Position, value: i32) -> Vec<Move> {
        let (game, seat) = (self.game, self.game.mover(position));
        let (mut position, mut line, mut deadline) = (*position, Vec::new(), UNLIMITED);
        while game.outcome(&position).is_none() {
            let need = if game.mover(&position) == seat { value } else { -value };
            let found = match need == -game.stakes().most() {
                true => self.longest_defence(&position),
                false => self.good_move(&position, need, deadline),
            };
            let Some(found) = found else { break };
            position = moves::after(game, &position, found, &mut self.history);
            line.push(found);
            deadline = deadline.min(self.nodes() + self.nodes() / 32 + 64 * Self::SMALL_BUDGET);
        }
        line
    }
}
