//! The positions that threads are searching below.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use torneio_rules::Key;

/// A slot holds the sum of its positions' *tokens*. A token has 48 bits of the key above a count of 1,
/// so a sum shows how many threads there are, and whether all are in the same position.
///
/// Threads follow each other into busy positions, so a false mark would lead them all astray. Where
/// two positions share a slot, neither seems busy, which costs little.
#[derive(Debug)]
pub(super) struct Busy(Box<[AtomicU64]>);

const SLOTS: usize = 1 << 16;

fn token(key: Key) -> u64 {
    key.low() << 16 | 1
}

impl Busy {
    /// One thread has nobody to tell, and must not use its marks.
    pub fn new(threads: usize) -> Busy {
        let slots = if threads > 1 { SLOTS } else { 0 };
        Busy(std::iter::repeat_with(AtomicU64::default).take(slots).collect())
    }

    #[inline]
    fn slot(&self, key: Key) -> &AtomicU64 {
        &self.0[key.high() as usize % SLOTS]
    }

    pub fn enter(&self, key: Key) {
        self.slot(key).fetch_add(token(key), Relaxed);
    }

    pub fn leave(&self, key: Key) {
        self.slot(key).fetch_sub(token(key), Relaxed);
    }

    #[inline]
    pub fn has(&self, key: Key) -> bool {
        let sum = self.slot(key).load(Relaxed);
        sum != 0 && sum == token(key).wrapping_mul(sum & 0xffff)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_is_busy_only_while_a_thread_is_in_it() {
        let (busy, key) = (Busy::new(2), Key::stable(&1u64));
        let in_the_same_slot = Key(key.0 ^ 4);
        busy.enter(key);
        busy.enter(key);
        assert!(busy.has(key) && !busy.has(in_the_same_slot));
        busy.leave(key);
        assert!(busy.has(key));
        busy.leave(key);
        assert!(!busy.has(key));
    }

    #[test]
    fn two_positions_in_one_slot_hide_each_other_until_one_is_left() {
        let (busy, key) = (Busy::new(2), Key::stable(&1u64));
        let other = Key(key.0 ^ 4);
        busy.enter(key);
        busy.enter(other);
        assert!(!busy.has(key) && !busy.has(other));
        busy.leave(key);
        assert!(!busy.has(key) && busy.has(other));
    }
}
