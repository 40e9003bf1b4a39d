//! The order in which steps are tried: the table's, the game's favourites, killers, history.

use torneio_rules::{Seat, Step};

use super::config::Config;

/// History scores stay below this, killers take the next two bits, and priorities those above.
const HISTORY_LIMIT: i32 = 1 << 20;

/// A step with its rank in the high bits, so that the plain order of numbers sorts steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Ranked(i64);

impl Ranked {
    #[inline]
    fn new(rank: i32, step: Step) -> Ranked {
        Ranked(i64::from(rank) << 16 | i64::from(!step.0))
    }
}

/// What cut-offs have taught, and the steps waiting at each ply of the current line.
#[derive(Debug, Default)]
pub(super) struct Orderer {
    use_killers: bool,
    use_history: bool,
    killers: Vec<[Option<Step>; 2]>,
    history: [Vec<i32>; 2],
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
        self.waiting.clear();
        for history in &mut self.history {
            history.resize(step_limit, 0);
            history.iter_mut().for_each(|score| *score /= 4);
        }
    }

    /// Begins the list of a node, and returns where it starts.
    #[inline]
    pub fn open(&mut self, ply: usize) -> usize {
        if self.killers.len() <= ply {
            self.killers.resize(ply + 1, [None; 2]);
        }
        self.waiting.len()
    }

    /// A function that adds a step, with the game's priority for it, to the open list.
    #[inline]
    pub fn adder(&mut self, ply: usize, mover: Seat, hint: Option<Step>) -> impl FnMut(Step, i8) {
        let [newest, older] = self.killers[ply];
        let (history, waiting) = (&self.history[mover][..], &mut self.waiting);
        move |step, priority| {
            let killer = 2 * i32::from(Some(step) == newest) + i32::from(Some(step) == older);
            let learned =
                (4 * i32::from(priority) + killer) * HISTORY_LIMIT + history[step.index()];
            let rank = if Some(step) == hint { i32::MAX } else { learned };
            waiting.push(Ranked::new(rank, step));
        }
    }

    /// Adds a step to the open list by what the game's knowledge thinks of it. Only the table's
    /// step and the newest killer go before the best such step.
    #[inline]
    pub fn add_judged(&mut self, ply: usize, hint: Option<Step>, step: Step, judgement: i32) {
        let rank = match Some(step) {
            step if step == hint => i32::MAX,
            step if step == self.killers[ply][0] => i32::MAX - 1,
            _ => judgement.min(i32::MAX - 2),
        };
        self.waiting.push(Ranked::new(rank, step));
    }

    /// Takes the best waiting step of the list at `start`, which has given `taken` so far.
    ///
    /// A cut-off mostly comes from one of the first steps, so the rest are sorted only after those.
    #[inline]
    pub fn next(&mut self, start: usize, taken: u32) -> Option<Step> {
        const PICKED_SINGLY: u32 = 2;
        let list = &mut self.waiting[start..];
        let last = list.len().checked_sub(1)?;
        if taken < PICKED_SINGLY {
            let best = (0..=last).max_by_key(|&index| list[index])?;
            list.swap(best, last);
        } else if taken == PICKED_SINGLY {
            list.sort_unstable();
        }
        self.waiting.pop().map(|Ranked(ranked)| Step(!(ranked as u16)))
    }

    #[inline]
    pub fn close(&mut self, start: usize) {
        self.waiting.truncate(start);
    }

    /// Learns that `step` caused a cut-off.
    #[inline]
    pub fn reward(&mut self, ply: usize, mover: Seat, step: Step, depth: u32) {
        let killers = &mut self.killers[ply];
        if self.use_killers && killers[0] != Some(step) {
            *killers = [Some(step), killers[0]];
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
