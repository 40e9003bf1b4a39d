//! Move ordering. After the transposition table's step, the others are tried by the game's
//! priority, then killer moves first, and then by the history heuristic.

use torneio_rules::{Seat, Step};

use super::config::Config;

/// A step's rank holds its history score in the low 20 bits, its standing as a killer in the next
/// two, and the game's priority above those. So history scores must stay below this.
const HISTORY_LIMIT: i32 = 1 << 20;

/// A list of up to this many steps is never sorted. Each next step is found by a scan without
/// branches, which is faster.
const SHORT: usize = 8;

/// A step, or [`NO_STEP`]. It compares faster than an `Option<Step>`.
type MaybeStep = u32;
const NO_STEP: MaybeStep = u32::MAX;

/// A step and its rank in one number, which is larger for a step that goes earlier. Bits 16 to 47
/// hold the rank, offset to be unsigned. Bits 0 to 15 hold the step inverted, so that the lower of
/// two steps of equal rank goes first. No two in a list are equal, and none is zero.
type Ranked = u64;

#[inline]
fn ranked(rank: i32, step: Step) -> Ranked {
    u64::from(rank as u32 ^ 1 << 31) << 16 | u64::from(!step.0)
}

/// `ceiling - 1 - best`, where `best` is the largest of `steps` that is below `ceiling`. For steps
/// at or above the ceiling the subtraction wraps round to a huge number, so a plain minimum skips
/// them.
#[inline(always)]
fn gap_below(ceiling: Ranked, steps: &[Ranked]) -> u64 {
    steps.iter().fold(u64::MAX, |gap, &step| gap.min((ceiling - 1).wrapping_sub(step)))
}

/// The next step of a long list, of which `given` steps have been handed out, ending with `last`. A
/// cut-off mostly comes from one of the first steps, so those are found by scanning, and the list
/// is sorted only if more are needed.
fn next_of_many(steps: &mut [Ranked], given: usize, last: Ranked) -> Ranked {
    const PICKED_SINGLY: usize = 2;
    if given < PICKED_SINGLY {
        return last - 1 - gap_below(last, steps);
    } else if given == PICKED_SINGLY {
        steps.sort_unstable();
    }
    steps[steps.len() - 1 - given]
}

/// A cursor over the steps of one node. The steps themselves lie in the [`Orderer`].
#[derive(Clone, Copy)]
pub(super) struct List {
    start: usize,
    len: usize,
    /// The steps given so far, and the last of them.
    given: usize,
    last: Ranked,
}

impl List {
    pub const EMPTY: List = List { start: 0, len: 0, given: 0, last: 0 };
}

/// One thread's killer moves and history scores, and the steps that wait at each ply of its current
/// line.
#[derive(Debug, Default)]
pub(super) struct Orderer {
    use_killers: bool,
    use_history: bool,
    killers: Vec<[MaybeStep; 2]>,
    history: [Vec<i32>; 2],
    /// A stack of lists, one for each ply. Each is followed by [`SHORT`] zeros, so that a scan of a
    /// short list can read a fixed number of entries.
    waiting: Vec<Ranked>,
}

impl Orderer {
    pub fn new(config: &Config) -> Orderer {
        Orderer { use_killers: config.killers, use_history: config.history, ..Orderer::default() }
    }

    pub fn new_game(&mut self) {
        self.history.iter_mut().for_each(Vec::clear);
    }

    /// Forgets the killers, and lets old history count for less.
    pub fn new_turn(&mut self, step_limit: usize) {
        self.killers.clear();
        for history in &mut self.history {
            history.resize(step_limit, 0);
            history.iter_mut().for_each(|score| *score /= 4);
        }
    }

    /// Makes room for lines of this many plies.
    pub fn new_iteration(&mut self, plies: usize) {
        self.killers.resize(plies, [NO_STEP; 2]);
    }

    /// Begins the list of a node, and returns where it starts.
    #[inline]
    pub fn open(&self) -> usize {
        self.waiting.len()
    }

    /// A function that adds any step but `tried`, with the game's priority, to the open list.
    #[inline(always)]
    pub fn adder(&mut self, ply: usize, mover: Seat, tried: Option<Step>) -> impl FnMut(Step, i8) {
        let ([newest, older], tried) = (self.killers[ply], tried.map_or(NO_STEP, |s| s.0.into()));
        let (history, waiting) = (&self.history[mover][..], &mut self.waiting);
        #[inline(always)]
        move |step, priority| {
            let is = |other: MaybeStep| MaybeStep::from(step.0) == other;
            let killer = 2 * i32::from(is(newest)) + i32::from(is(older));
            let learned =
                (4 * i32::from(priority) + killer) * HISTORY_LIMIT + history[step.index()];
            if !is(tried) {
                waiting.push(ranked(learned, step));
            }
        }
    }

    /// Adds a step to the open list with a `score` from a policy or an evaluation. History is then
    /// ignored, and only the newest killer goes before the best score.
    #[inline]
    pub fn add_scored(&mut self, ply: usize, step: Step, score: i32) {
        let is_killer = MaybeStep::from(step.0) == self.killers[ply][0];
        let rank = if is_killer { i32::MAX } else { score.min(i32::MAX - 1) };
        self.waiting.push(ranked(rank, step));
    }

    /// Ends the list that was opened at `start`.
    #[inline(always)]
    pub fn finish(&mut self, start: usize) -> List {
        let len = self.waiting.len() - start;
        self.waiting.extend_from_slice(&[0; SHORT]);
        List { start, len, given: 0, last: 1 << 48 }
    }

    /// The best step that `list` has not given yet.
    #[inline(always)]
    pub fn next(&mut self, list: &mut List) -> Option<Step> {
        if list.given == list.len {
            return None;
        }
        if list.len <= SHORT {
            let (low, high) = self.waiting[list.start..][..SHORT].split_at(SHORT / 2);
            list.last -= 1 + gap_below(list.last, low).min(gap_below(list.last, high));
        } else {
            list.last =
                next_of_many(&mut self.waiting[list.start..][..list.len], list.given, list.last);
        }
        list.given += 1;
        Some(Step(!(list.last as u16)))
    }

    /// Drops the list that was opened at `start`.
    #[inline]
    pub fn close(&mut self, start: usize) {
        self.waiting.truncate(start);
    }

    /// Updates the killers and the history after `step` has caused a cut-off.
    #[inline]
    pub fn reward(&mut self, ply: usize, mover: Seat, step: Step, depth: u32) {
        if self.use_killers {
            let ([newest, older], step) = (self.killers[ply], step.0.into());
            let kept = std::hint::select_unpredictable(newest == step, older, newest);
            self.killers[ply] = [step, kept];
        }
        if self.use_history {
            let history = &mut self.history[mover];
            history[step.index()] += (depth * depth).min(1 << 12) as i32;
            if history[step.index()] >= HISTORY_LIMIT {
                history.iter_mut().for_each(|score| *score /= 2);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use torneio_rules::Dice;

    use super::*;

    #[test]
    fn a_list_of_any_length_comes_out_as_a_stable_sort_has_it() {
        let (mut orderer, mut dice) = (Orderer::default(), Dice::new(1));
        orderer.new_iteration(1);
        for len in (0..30).cycle().take(300) {
            let mut steps: Vec<_> = (0..len).map(|n| (Step(n), dice.below(9) as i32 - 4)).collect();
            let start = orderer.open();
            steps.iter().for_each(|&(step, rank)| orderer.add_scored(0, step, rank));
            let mut list = orderer.finish(start);
            steps.sort_by_key(|&(_, rank)| -rank);
            assert!(std::iter::from_fn(|| orderer.next(&mut list)).eq(steps.iter().map(|s| s.0)));
        }
    }
}
