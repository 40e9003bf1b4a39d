//! Turning a position into its open children, best first.

use std::sync::atomic::AtomicBool;

use torneio_rules::{Game, History, Seat, Step};

use super::entry::Numbers;
use super::worker::{Question, Worker};
use super::{Candidate, Outlook, Theory, Verdict};

/// A step whose result is not known yet.
#[derive(Clone, Copy, Debug)]
pub(super) struct Child {
    pub question: Question,
    /// As the parent's mover sees them.
    pub numbers: Numbers,
    pub rank: i32,
    pub step: Step,
    /// Whether the mover changes.
    pub turns: bool,
}

/// What a look without search finds.
pub(super) enum Glance {
    Answered(bool),
    Open(Question, Outlook),
}

/// The need of the mover of `position`, when `seat` needs `need`. If they are opponents, one gets
/// his exactly when the other does not.
#[inline]
pub(super) fn movers_need<G: Game>(game: &G, position: &G::Position, seat: Seat, need: i32) -> i32 {
    if game.mover(position) == seat { need } else { game.stakes().stride() - need }
}

/// The theory's quick look at an unfinished position, unless the solver is stopped before that.
#[inline(always)]
pub(super) fn judge<G: Game, T: Theory<G>>(
    game: &G,
    theory: &mut T,
    (position, history): (&G::Position, &History),
    need: i32,
    stop: &AtomicBool,
) -> Verdict {
    match theory.get_ready(game, position, stop) {
        true => theory.judge_after(game, position, history, need),
        false => Verdict::Open(Outlook::BLANK),
    }
}

/// Whether `seat` gets `need` from `position`, if the rules or the theory's quick look say; and
/// otherwise the question for its mover, once it is simplified. The history is part of the key, so
/// that a result that rests on a repetition is never used on another path.
#[inline(always)]
pub(super) fn glance<G: Game, T: Theory<G>>(
    game: &G,
    theory: &mut T,
    (position, history): (&mut G::Position, &History),
    seat: Seat,
    need: i32,
    stop: &AtomicBool,
) -> Glance {
    if game.outcome(position).is_none() {
        theory.simplify(game, position);
    }
    if let Some(outcome) = game.outcome(position) {
        return Glance::Answered(game.stakes().value(outcome, game.score(position), seat) >= need);
    }
    let need = movers_need(game, position, seat, need);
    match judge(game, theory, (position, history), need, stop) {
        Verdict::Decided(ruling) => {
            Glance::Answered(ruling.reached == (game.mover(position) == seat))
        }
        Verdict::Open(outlook) => {
            let key = theory.key(game, position).with(game.history_key(position, history));
            let unbanked = need - theory.banked(game, position);
            Glance::Open(Question { key, need, unbanked }, outlook)
        }
    }
}

/// Which steps have lately succeeded: the history and killer heuristics.
pub(super) struct Experience {
    /// By seat and step: a running mean of success, where `ALWAYS` is 1.
    success: [Vec<i32>; 2],
    /// By ply, modulo the length: the last step that succeeded.
    killers: [Option<Step>; 256],
}

const ALWAYS: i32 = 1 << 16;

impl Experience {
    pub fn new(step_limit: usize) -> Experience {
        Experience {
            success: Seat::BOTH.map(|_| vec![ALWAYS / 4; step_limit]),
            killers: [None; 256],
        }
    }

    #[inline]
    pub fn learn(&mut self, ply: usize, mover: Seat, step: Step, reached: bool) {
        let success = &mut self.success[mover][step.index()];
        *success += (i32::from(reached) * ALWAYS - *success) >> 5;
        if reached {
            self.killers[ply % 256] = Some(step);
        }
    }

    #[inline]
    fn bonus(&self, ply: usize, mover: Seat, step: Step, weight: i32) -> i32 {
        let killer = i32::from(self.killers[ply % 256] == Some(step)) * ALWAYS / 4;
        ((i64::from(self.success[mover][step.index()] + killer) * i64::from(weight)) >> 16) as i32
    }
}

impl<G: Game, T: Theory<G>> Worker<'_, G, T> {
    /// Pushes the open children of `position`, or returns its answer if that needs no search.
    #[inline(always)]
    pub fn expand(&mut self, position: &G::Position, need: i32) -> Option<bool> {
        let (game, kit, table) = (self.game, &mut *self.kit, &self.shared.table);
        kit.candidates.clear();
        if let Some(ruling) = kit.theory.candidates(game, position, need, &mut kit.candidates) {
            return Some(ruling.reached);
        }
        let stop = self.leash.stop;
        let (first, mover, ply) = (kit.children.len(), game.mover(position), self.line.len());
        for &Candidate { step, priority } in &kit.candidates {
            let mut next = *position;
            game.play(&mut next, step, &mut kit.history);
            match glance(game, &mut kit.theory, (&mut next, &kit.history), mover, need, stop) {
                Glance::Answered(true) => {
                    kit.experience.learn(ply, mover, step, true);
                    return Some(true);
                }
                Glance::Answered(false) => {}
                Glance::Open(question, Outlook { promise, to_reach, to_miss }) => {
                    table.prefetch(question.key);
                    let turns = game.mover(&next) != mover;
                    let [reach, miss] = [to_reach, to_miss].map(|number| number.max(1).into());
                    let numbers = Numbers { reach, miss }.turned_if(turns);
                    let learned = kit.experience.bonus(ply, mover, step, self.shared.style.history);
                    let rank = priority + learned + if turns { -promise } else { promise };
                    kit.children.push(Child { question, numbers, rank, step, turns });
                }
            }
        }
        let answer = self.consult_table(first);
        if answer.is_none() {
            self.kit.children[first..].sort_by_key(|child| -child.rank);
        }
        answer
    }

    /// Brings the children from `first` on up to date, and drops those that fail. Returns the
    /// parent's answer if that settles it.
    #[inline]
    pub fn consult_table(&mut self, first: usize) -> Option<bool> {
        let children = &mut self.kit.children;
        self.lookups += (children.len() - first) as u64;
        let mut kept = first;
        for index in first..children.len() {
            let mut child = children[index];
            let Question { key, unbanked, .. } = child.question;
            if let Some(numbers) = self.shared.table.get(key).numbers(unbanked) {
                child.numbers = numbers.turned_if(child.turns);
            }
            match child.numbers.answer() {
                Some(true) => return Some(true),
                Some(false) => {}
                None => (children[kept], kept) = (child, kept + 1),
            }
        }
        children.truncate(kept);
        (kept == first).then_some(false)
    }
}
