//! The unit tests' allocator, which knows how much each thread holds.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[global_allocator]
static COUNTING: Counting = Counting;

struct Counting;

thread_local! {
    /// The bytes held now, and the most that were.
    static HELD: Cell<[isize; 2]> = const { Cell::new([0; 2]) };
}

/// The result of `work`, and the most bytes that it held at once on this thread.
pub(super) fn peak<T>(work: impl FnOnce() -> T) -> (T, isize) {
    HELD.set([0; 2]);
    (work(), HELD.get()[1])
}

fn count(change: isize) {
    let [now, most] = HELD.get();
    HELD.set([now + change, most.max(now + change)]);
}

// SAFETY: every request goes to the system's allocator unchanged, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the block came from `System`, with this layout.
        unsafe { System.dealloc(block, layout) }
    }
}
