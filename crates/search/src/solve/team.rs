//! Putting questions to all the threads.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use torneio_rules::{Game, History, Move, Seat, Step};

use super::expand::{Glance, glance, judge};
use super::worker::{Kit, Leash, Question, Shared, Worker};
use super::{Candidate, Theory, Verdict};
use crate::threads::{SOLVER_STACK, Threads};

/// The threads of a solver, and the history of the position that they are asked about.
pub(super) struct Team<'a, G, T> {
    pub game: &'a G,
    pub shared: &'a Shared,
    pub kits: &'a mut [Kit<T>],
    pub leash: Leash<'a>,
    pub history: History,
}

impl<G: Game, T: Theory<G>> Team<'_, G, T> {
    /// The nodes that take about as long as starting a thread does.
    pub const SHORT: u64 = 1024u64.div_ceil(T::COST);

    pub fn stopped(&self) -> bool {
        self.leash.is_taut()
    }

    pub fn nodes(&self) -> u64 {
        self.shared.nodes.load(Relaxed)
    }

    pub fn theory(&mut self) -> &mut T {
        &mut self.kits[0].theory
    }

    pub fn judge(&mut self, position: &G::Position, need: i32) -> Verdict {
        judge(self.game, &mut self.kits[0].theory, (position, &self.history), need, self.leash.stop)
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
        let question = match self.glance(position, seat, need) {
            Glance::Answered(reached) => return Some(reached),
            Glance::Open(question, _) => question,
        };
        let reached = match self.kits.len() > 1 && budget > Self::SHORT {
            true => self
                .search(position, question, 1, Self::SHORT)
                .or_else(|| self.search(position, question, self.kits.len(), budget)),
            false => self.search(position, question, 1, budget),
        };
        reached.map(|reached| reached == (self.game.mover(position) == seat))
    }

    fn glance(&mut self, position: &mut G::Position, seat: Seat, need: i32) -> Glance {
        let (theory, stop) = (&mut self.kits[0].theory, self.leash.stop);
        glance(self.game, theory, (position, &self.history), seat, need, stop)
    }

    fn search(
        &mut self,
        position: &G::Position,
        question: Question,
        threads: usize,
        budget: u64,
    ) -> Option<bool> {
        let done = &AtomicBool::new(false);
        let work = |kit: &mut Kit<T>| {
            kit.history.clone_from(&self.history);
            let worker = Worker::new(self.game, self.shared, kit, self.leash, done, budget);
            let answer = worker.answer(position, question);
            done.store(true, Relaxed);
            answer
        };
        if threads == 1 {
            return work(&mut self.kits[0]);
        }
        let answers =
            Threads::new(threads).with_stack(SOLVER_STACK).map(&mut self.kits[..threads], work);
        answers.into_iter().flatten().next()
    }

    /// What is known of `seat` getting `need` from `position`, and the work that went into it.
    fn recall(&mut self, position: &G::Position, seat: Seat, need: i32) -> (Option<bool>, u32) {
        match self.glance(&mut position.clone(), seat, need) {
            Glance::Answered(reached) => (Some(reached), 0),
            Glance::Open(question, _) => {
                self.shared.lookups.fetch_add(1, Relaxed);
                let (entry, same) =
                    (self.shared.table.get(question.key), self.game.mover(position) == seat);
                (entry.answer(question.unbanked).map(|reached| reached == same), entry.work())
            }
        }
    }

    /// A whole move that gets the mover `need`, which he is known to get; of several, the one
    /// that was cheapest to prove. It gives up when the solver's node count passes `deadline`.
    pub fn good_move(&mut self, position: &G::Position, need: i32, deadline: u64) -> Option<Move> {
        self.whole_move(position, |team, position| team.good_step(position, need, deadline))
    }

    /// The whole move that was hardest to refute, in a position where all fail.
    pub fn stubborn_move(&mut self, position: &G::Position) -> Option<Move> {
        self.whole_move(position, |team, position| {
            let (mover, stakes) = (team.game.mover(position), team.game.stakes());
            let need = stakes.stride() - stakes.most();
            let steps = team.ranked_steps(position, need).0.into_iter().rev();
            steps.max_by_key(|&step| {
                let next = team.after(position, step);
                team.recall(&next, mover, need).1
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

    /// Every legal step, and how many at the front are the theory's candidates, best first.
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
            match self.recall(&next, mover, need) {
                (Some(true), 0) => return Some(step),
                (Some(true), work) if cheapest.is_none_or(|(least, _)| work < least) => {
                    cheapest = Some((work, step));
                }
                (None, _) => open.push((step, index < advised)),
                _ => {}
            }
        }
        // The table has lost the step, or a rule answered without one. All get growing budgets,
        // so that no hard failure holds up an easy success.
        let mut budget = Self::SHORT;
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
}
