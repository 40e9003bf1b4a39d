//! What a game must remember beyond its position, and what a rollout reports.

use crate::{Seat, Step};

/// The earlier positions of a game with a repetition rule, as a stack that the caller owns.
///
/// A position holds only how much of the stack is its own past. Playing from it cuts off whatever
/// lies beyond, so a depth-first search shares one `History` and never undoes anything. Games
/// without a repetition rule leave it empty, which allocates nothing.
#[derive(Debug, Default)]
pub struct History(Vec<[u64; 2]>);

impl Clone for History {
    fn clone(&self) -> History {
        History(self.0.clone())
    }

    /// Unlike a derived `clone_from`, this reuses the allocation, so a search can call it freely.
    #[inline]
    fn clone_from(&mut self, source: &History) {
        self.0.clone_from(&source.0);
    }
}

impl History {
    /// Keeps the first `len` entries and adds `entry` after them.
    #[inline]
    pub fn push_after(&mut self, len: u32, entry: [u64; 2]) {
        debug_assert!(len as usize <= self.0.len(), "a position was played on a foreign history");
        self.0.truncate(len as usize);
        self.0.push(entry);
    }

    /// The entries `start..end`, oldest first.
    #[inline]
    pub fn between(&self, start: u32, end: u32) -> &[[u64; 2]] {
        &self.0[start as usize..end as usize]
    }
}

/// The set of steps that each seat played in a simulation, which RAVE learns from.
#[derive(Clone, Debug)]
pub struct Trace([Vec<u64>; 2]);

impl Trace {
    /// An empty trace for steps below `step_limit`.
    pub fn new(step_limit: usize) -> Trace {
        Trace(Seat::BOTH.map(|_| vec![0; step_limit.div_ceil(64)]))
    }

    /// Forgets every step.
    #[inline]
    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(|words| words.fill(0));
    }

    /// Notes that `seat` played `step`.
    #[inline]
    pub fn mark(&mut self, seat: Seat, step: Step) {
        self.0[seat][step.index() / 64] |= 1 << (step.index() % 64);
    }

    /// Notes that `seat` played every step whose number is in `steps`.
    #[inline]
    pub fn mark_all<B: crate::bits::Bits>(&mut self, seat: Seat, steps: B) {
        for (index, word) in self.0[seat].iter_mut().take(B::WORDS).enumerate() {
            *word |= steps.word(index);
        }
    }

    /// The steps of `seat`, 64 to a word, lowest first.
    #[inline]
    pub fn words(&self, seat: Seat) -> &[u64] {
        &self.0[seat]
    }

    /// Whether `seat` played `step`.
    #[inline]
    pub fn contains(&self, seat: Seat, step: Step) -> bool {
        self.0[seat][step.index() / 64] >> (step.index() % 64) & 1 != 0
    }
}
