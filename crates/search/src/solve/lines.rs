//! Finding the moves that show a value: a best move, a line of best play, and a refutation.

use std::cmp::Reverse;

use torneio_rules::{Game, Move, Seat, Stakes, Step, moves};

use super::coordinator::{Coordinator, UNLIMITED};
use super::distance::DistanceSearch;
use super::{Candidate, Theory, Verdict};

impl<G: Game, T: Theory<G>> Coordinator<'_, G, T> {
    /// Best play from a position that is worth `value` to its mover. The first move may take any
    /// amount of work. The rest of the line may take only a small share of the work so far, and
    /// ends where that runs out.
    pub fn best_line(&mut self, position: &G::Position, value: i32) -> Vec<Move> {
        let (game, seat, stakes) = (self.game, self.game.mover(position), self.game.stakes());
        let (mut position, mut line, mut deadline) = (*position, Vec::new(), UNLIMITED);
        while game.outcome(&position).is_none() {
            let mover = game.mover(&position);
            let need = if mover == seat { value } else { -value };
            let is_win = need == stakes.most() && !matches!(stakes, Stakes::Margin(_));
            let found = match need == -stakes.most() {
                true => self.longest_defence(&position, need + stakes.stride()),
                false => is_win
                    .then(|| {
                        DistanceSearch::new(game, &mut self.history, mover).quickest_win(&position)
                    })
                    .flatten()
                    .or_else(|| self.good_move(&position, need, deadline)),
            };
            let Some(found) = found else { break };
            position = moves::after(game, &position, found, &mut self.history);
            line.push(found);
            deadline = deadline.min(self.deadline_for_extras());
        }
        line
    }

    /// The count of nodes by which work that was not asked for must end.
    pub fn deadline_for_extras(&self) -> u64 {
        self.nodes() + self.nodes() / 32 + 64 * Self::SMALL_BUDGET
    }

    /// The reply that holds the player of `played` to `most`, through the end of the opponent's turn.
    /// If that player moves again first, those moves come before it.
    ///
    /// A rule may refute a move without naming a reply, and finding one can then be a whole solve. So
    /// that search gives up at `deadline`.
    pub fn refutation(
        &mut self,
        root: &G::Position,
        (played, most): (Move, i32),
        deadline: u64,
    ) -> Option<Vec<Move>> {
        let (game, loser, mut line) = (self.game, self.game.mover(root), Vec::new());
        let mut position = moves::after(game, root, played, &mut self.history);
        for is_reply in [false, true] {
            while game.outcome(&position).is_none() && (game.mover(&position) != loser) == is_reply
            {
                let found = if is_reply {
                    let is_ruled = matches!(self.judge(&position, -most), Verdict::Decided(_));
                    let own = deadline.max(self.nodes() + Self::SMALL_BUDGET);
                    self.good_move(&position, -most, if is_ruled { own } else { UNLIMITED })?
                } else {
                    self.longest_defence(&position, most + game.stakes().stride())?
                };
                position = moves::after(game, &position, found, &mut self.history);
                line.push(found);
            }
        }
        Some(line)
    }

    /// The best try of a mover who cannot get `need`. Of the moves that are not seen to lose sooner
    /// than others, it is the one that took the most work to refute, and then the theory's choice.
    fn longest_defence(&mut self, position: &G::Position, need: i32) -> Option<Move> {
        let (game, mover) = (self.game, self.game.mover(position));
        let slowest =
            DistanceSearch::new(game, &mut self.history, mover.other()).slowest_losses(position);
        self.whole_move(position, |coordinator, position, begun| {
            let (steps, advised) = coordinator.ranked_steps(position, need);
            let is_slow =
                |step| slowest.iter().any(|it| it.steps().starts_with(begun.then(step).steps()));
            let slow = steps.into_iter().enumerate().filter(|&(_, step)| is_slow(step));
            let hardest = slow.max_by_key(|&(rank, step)| {
                let next = coordinator.after(position, step);
                let work = coordinator.work_below(&next, mover, need);
                (
                    work,
                    rank < advised,
                    coordinator.theory().resistance(game, position, step),
                    Reverse(rank),
                )
            });
            hardest.map(|(_, step)| step)
        })
    }

    /// The work that a position has taken. Results that were learned from elsewhere are those of whole
    /// moves, so in the middle of a move it is at least that of the costliest way to finish it.
    fn work_below(&mut self, position: &G::Position, seat: Seat, need: i32) -> u32 {
        let (game, mut work) = (self.game, self.look_up(position, seat, need).1);
        if game.mid_move(position) {
            game.steps(position, |step| {
                let next = self.after(position, step);
                work = work.max(self.work_below(&next, seat, need));
            });
        }
        work
    }

    /// A whole move that gets the mover `need`, which must be known to be possible. Of several such
    /// moves, it is the one that was cheapest to prove. It gives up when the solver's count of
    /// nodes passes `deadline`.
    pub fn good_move(&mut self, position: &G::Position, need: i32, deadline: u64) -> Option<Move> {
        self.whole_move(position, |coordinator, position, _| {
            coordinator.good_step(position, need, deadline)
        })
    }

    /// `choose` is given a position, and the steps of the move that have led to it.
    fn whole_move(
        &mut self,
        position: &G::Position,
        mut choose: impl FnMut(&mut Self, &G::Position, Move) -> Option<Step>,
    ) -> Option<Move> {
        let (mut position, mut begun) = (*position, Move::default());
        while begun.steps().is_empty() || self.game.mid_move(&position) {
            let step = choose(self, &position, begun)?;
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
}
