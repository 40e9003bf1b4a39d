//! Handing out the places of an array to threads.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use crate::hardware::shared::AtomicUsize;

/// The most places that a thread takes at a time. It fills them alone, so threads neither queue for the
/// counter nor put their new nodes in each other's cache lines.
const CHUNK: usize = 1024;

/// The places of an array, which are taken from the front and never given back during a search.
pub(super) struct Arena {
    /// The first free place. It is boxed so that the tree's other fields count as unchanging, and
    /// can stay in registers.
    top: Box<AtomicUsize>,
    /// The places that the memory limit allows.
    pub limit: usize,
    /// The places that the array has now.
    pub capacity: usize,
    /// The most places that were taken before the last [`Arena::reset`].
    peak: usize,
}

impl Arena {
    pub fn new(limit: usize) -> Arena {
        Arena { top: Box::new(AtomicUsize::new(0)), limit, capacity: 0, peak: 0 }
    }

    #[inline]
    pub fn top(&self) -> usize {
        self.top.load(Relaxed)
    }

    pub fn peak(&self) -> usize {
        self.peak.max(self.top())
    }

    pub fn reset(&mut self, top: usize) {
        self.peak = self.peak();
        self.top.store(top, Relaxed);
    }

    /// Whether the array has fewer than `spare` free places, and the limit allows it more.
    #[inline]
    pub fn is_cramped(&self, spare: usize) -> bool {
        self.capacity < self.limit && self.top() + spare > self.capacity
    }

    /// Sees to it that a thread's `room` has `len` places, unless the array is full.
    #[inline]
    pub fn provide(&self, room: &mut Range<usize>, len: usize) -> bool {
        room.len() >= len || self.refill(room, len)
    }

    #[cold]
    fn refill(&self, room: &mut Range<usize>, len: usize) -> bool {
        // In a small tree a whole chunk would leave the other threads nothing.
        let chunk = (self.limit / 256).next_power_of_two().clamp(super::LANES, CHUNK);
        let (end, mut new) = (self.limit.min(self.capacity), 0..0);
        let taken = self.top.fetch_update(Relaxed, Relaxed, |top| {
            // If no other thread has taken places since, the room only gets longer.
            let start = if room.end == top { room.start } else { top };
            new = start..end.min(start + len.max(chunk));
            (new.len() >= len).then_some(new.end)
        });
        taken.map(|_| *room = new).is_ok()
    }
}
