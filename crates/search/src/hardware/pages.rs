//! Large blocks of memory. Huge pages spare nearly every look-up a walk of the page tables, and a
//! growing tree most of its page faults. Asking for them is only advice, and only Linux hears it.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;
use memmap2::{MmapMut, MmapRaw};
use torneio_rules::InputError;
use torneio_rules::spec::{Bytes, OptionValue};

/// A zeroed, page-aligned array. The system supplies its pages as they are first touched.
#[derive(Debug)]
pub(crate) struct Pages<T> {
    memory: MmapRaw,
    items: PhantomData<T>,
}

impl<T: Zeroable> Pages<T> {
    /// As many items as fit in `bytes`, and at least one.
    pub fn for_table(bytes: u64) -> Result<Pages<T>, InputError> {
        let len = (bytes as usize / size_of::<T>()).max(1) * size_of::<T>();
        let memory = MmapMut::map_anon(len).map_err(|error| {
            InputError::new(format!("cannot have {} for the table: {error}", Bytes(bytes).text()))
        })?;
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Pages { memory: memory.into(), items: PhantomData })
    }
}

impl<T: Zeroable> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        let len = self.memory.len() / size_of::<T>();
        // SAFETY: the mapping is private to this value, lives as long as it, is page-aligned, and
        // holds `len` items, which began as zeros and so are valid.
        unsafe { std::slice::from_raw_parts(self.memory.as_mut_ptr().cast(), len) }
    }
}

impl<T: Zeroable> DerefMut for Pages<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        let len = self.len();
        // SAFETY: as for `deref`, and `self` is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.memory.as_mut_ptr().cast(), len) }
    }
}

/// The bytes that a [`prefetch`] brings.
pub(crate) const CACHE_LINE: usize = 64;

/// Starts fetching the cache line that holds `item`.
#[inline(always)]
pub(crate) fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch has no effect but on the cache, and SSE is part of x86-64.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

/// Asks for huge pages under an array, if it is large.
pub(super) fn prefer_huge_pages<T>(items: &[T]) {
    let bytes = size_of_val(items);
    if bytes >= 4 << 20 {
        advise(items.as_ptr().cast(), bytes);
    }
}

#[cfg(target_os = "linux")]
fn advise(start: *const u8, bytes: usize) {
    let lead = start.addr() % 4096;
    let page = start.wrapping_sub(lead).cast_mut().cast();
    // SAFETY: this advice changes no contents and no access rights, wherever it points.
    unsafe { libc::madvise(page, lead + bytes, libc::MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
fn advise(_: *const u8, _: usize) {}
