//! The steps that threads are searching now.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A set of hashes, each of which stands for a step of a position at a depth.
///
/// It only orders work. A hash may be lost or mistaken for another, and then a step is searched twice
/// at once, or is put off needlessly.
#[derive(Debug)]
pub(super) struct Busy(Box<[AtomicU32]>);

impl Busy {
    pub fn new(threads: u32) -> Busy {
        Busy((0..1024 * threads).map(|_| AtomicU32::new(0)).collect())
    }

    /// The place of a hash, and its mark, which is never zero.
    #[inline]
    fn slot(&self, hash: u64) -> (&AtomicU32, u32) {
        (&self.0[(((hash >> 32) * self.0.len() as u64) >> 32) as usize], hash as u32 | 1)
    }

    /// Adds a hash, unless it is there already.
    #[inline]
    pub fn claim(&self, hash: u64) -> bool {
        let (slot, mark) = self.slot(hash);
        (slot.load(Relaxed) != mark).then(|| slot.store(mark, Relaxed)).is_some()
    }

    #[inline]
    pub fn release(&self, hash: u64) {
        self.slot(hash).0.store(0, Relaxed);
    }
}
