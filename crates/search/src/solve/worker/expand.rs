//! Expanding a position: listing the children whose answers are not known yet, best first.

use torneio_rules::{Game, Seat, Step};

use super::Worker;
use crate::solve::entry::ProofNumbers;
use crate::solve::question::{Question, StaticResult, evaluate_statically};
use crate::solve::table::Table;
use crate::solve::{Candidate, Outlook, Theory};

/// A step whose result is not known yet.
#[derive(Clone, Copy, Debug)]
pub(super) struct Child {
    pub question: Question,
    /// The child's proof numbers, from the view of the parent's mover.
    pub numbers: ProofNumbers,
    pub rank: i32,
    pub step: Step,
    pub mover_changes: bool,
    pub is_mid_move: bool,
}

impl Child {
    /// Takes the table's numbers, if it has any, and gives the answer that they amount to.
    #[inline]
    pub fn consult(&mut self, table: &Table) -> Option<bool> {
        if let Some(numbers) = table.get(self.question.key).numbers(self.question.unbanked) {
            self.numbers = numbers.swapped_if(self.mover_changes);
        }
        self.numbers.answer()
    }
}

/// What listing a position's children has shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Listed {
    Answered(bool),
    /// No rule decides so many children, though the table may have refuted some.
    Open {
        options: usize,
    },
}

/// The history and killer heuristics, which put first the steps that have lately succeeded.
pub(super) struct OrderingHistory {
    /// By seat and step: a moving average of how often it succeeded, where `ALWAYS` stands for 1.
    success: [Vec<i32>; 2],
    /// By ply, modulo the length: the last step that succeeded.
    killers: [Option<Step>; 256],
}

const ALWAYS: i32 = 1 << 16;

/// So many children's entries are asked for at once. In a large table even a prefetch waits for a walk
/// of the page tables, and this lets the walks overlap.
const FETCHED_TOGETHER: usize = 4;

#[inline]
fn prefetch(table: &Table, children: &[Child]) {
    children.iter().for_each(|child| table.prefetch(child.question.key));
}

impl OrderingHistory {
    pub fn new(step_limit: usize) -> OrderingHistory {
        OrderingHistory {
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
    /// Pushes the open children of the line's last position on the thread's stack of children, best
    /// first. If the theory, a child or the table settles the question, this returns the answer.
    #[inline(always)]
    pub(super) fn expand(&mut self, position: &G::Position, need: i32) -> Option<bool> {
        let first = self.data.children.len();
        match self.list_children(position, need) {
            Listed::Answered(reached) => Some(reached),
            Listed::Open { options } => {
                self.set_open(options);
                self.data.children[first..].sort_by_key(|child| -child.rank);
                None
            }
        }
    }

    /// The same for any position, but unsorted.
    #[inline(always)]
    pub(super) fn list_children(&mut self, position: &G::Position, need: i32) -> Listed {
        let (game, data, table) = (self.game, &mut *self.data, &self.shared.table);
        data.candidates.clear();
        if let Some(ruling) = data.theory.candidates(game, position, need, &mut data.candidates) {
            return Listed::Answered(ruling.reached);
        }
        data.candidates.sort_by_key(|candidate| -candidate.priority);
        let stop = self.limits.stop;
        let (first, mover, ply) = (data.children.len(), game.mover(position), self.line.len());
        // The children before these indices have had their entries asked for, and read.
        let (mut asked, mut read) = (first, first);
        for &Candidate { step, priority } in &data.candidates {
            let mut next = *position;
            game.play(&mut next, step, &mut data.history);
            match evaluate_statically(
                game,
                &mut data.theory,
                (&mut next, &data.history),
                mover,
                need,
                stop,
            ) {
                StaticResult::Answered(true) => {
                    data.ordering.learn(ply, mover, step, true);
                    return Listed::Answered(true);
                }
                StaticResult::Answered(false) => {}
                StaticResult::Open(question, Outlook { promise, to_reach, to_miss }) => {
                    let mover_changes = game.mover(&next) != mover;
                    let of_child =
                        if mover_changes { [to_miss, to_reach] } else { [to_reach, to_miss] };
                    let first_numbers = data.theory.first_numbers(step).unwrap_or(of_child);
                    let [proof, disproof] = first_numbers.map(|number| number.max(1).into());
                    let jitter = self.shared.jitter(question.key);
                    let numbers =
                        ProofNumbers { proof: proof + (jitter & 1) as u64 * proof / 2, disproof };
                    let learned = data.ordering.bonus(ply, mover, step, self.shared.style.history);
                    let promise = if mover_changes { -promise } else { promise };
                    let rank = priority + learned + promise + jitter;
                    let is_mid_move = game.mid_move(&next);
                    data.children.push(Child {
                        question,
                        numbers,
                        rank,
                        step,
                        mover_changes,
                        is_mid_move,
                    });
                    if data.children.len() == asked + FETCHED_TOGETHER {
                        prefetch(table, &data.children[asked..]);
                        asked += FETCHED_TOGETHER;
                    } else if read < asked {
                        // By now the entries have arrived, and a win there spares the other keys.
                        let arrived = &mut data.children[read..asked];
                        if arrived.iter_mut().any(|child| child.consult(table) == Some(true)) {
                            self.lookups += (asked - first) as u64;
                            return Listed::Answered(true);
                        }
                        read = asked;
                    }
                }
            }
        }
        prefetch(table, &data.children[asked..]);
        let options = self.data.children.len() - first;
        self.consult_table(first, read).map_or(Listed::Open { options }, Listed::Answered)
    }

    /// Updates the children from index `stale` on from the table, and drops the refuted ones from
    /// `first` on. Returns the parent's answer if one of them succeeds, or if none is left.
    #[inline]
    pub(super) fn consult_table(&mut self, first: usize, stale: usize) -> Option<bool> {
        let (children, table) = (&mut self.data.children, &self.shared.table);
        self.lookups += (children.len() - first) as u64;
        if children[stale..].iter_mut().any(|child| child.consult(table) == Some(true)) {
            return Some(true);
        }
        children.extract_if(first.., |child| child.numbers.answer().is_some()).for_each(drop);
        (children.len() == first).then_some(false)
    }
}
