//! Memory that the threads of a search share without locks.
//!
//! The tree of `mcts` and the table of `alphabeta` take their atomics from here and from nowhere
//! else, so that `tests/interleavings.rs` can compile them over a model checker's.

pub(crate) use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use bytemuck::Zeroable;

use super::kernel::Avx2;
use super::pages::prefer_huge_pages;
pub(crate) use super::pages::{CACHE_LINE, Pages, prefetch};

/// An array of zeros. If it is large, the system supplies its pages as they are first touched.
pub(crate) fn zeroed<T: Zeroable>(len: usize) -> Box<[T]> {
    let items = bytemuck::zeroed_slice_box(len);
    prefer_huge_pages(&items);
    items
}

/// A relaxed load of each of `lanes`. The compiler never joins atomic loads, so with AVX2 eight of
/// them are written out as the one instruction that they amount to.
#[inline(always)]
pub(crate) fn load<const N: usize>(avx2: Option<Avx2>, lanes: &[AtomicU32; N]) -> [u32; N] {
    #[cfg(target_arch = "x86_64")]
    if let (Some(_), Ok(eight)) = (avx2, lanes[..].try_into()) {
        // SAFETY: an `Avx2` exists only once AVX2 has been detected.
        let words: [u32; 8] = bytemuck::cast(unsafe { x86::load(eight) });
        return std::array::from_fn(|lane| words[lane]);
    }
    _ = avx2;
    std::array::from_fn(|lane| lanes[lane].load(std::sync::atomic::Ordering::Relaxed))
}

#[cfg(target_arch = "x86_64")]
pub(crate) mod x86 {
    //! A vector access may tear between its lanes but not inside an aligned one, so it does what
    //! eight relaxed accesses do. It is in assembly because an intrinsic would count as a data race.

    use std::arch::asm;
    use std::arch::x86_64::__m256i;

    use super::AtomicU32;

    #[target_feature(enable = "avx2")]
    #[inline]
    pub fn load(lanes: &[AtomicU32; 8]) -> __m256i {
        let words;
        // SAFETY: it reads the 32 bytes of `lanes`, and each lane atomically.
        unsafe {
            asm!("vmovdqu {}, [{}]", out(ymm_reg) words, in(reg) lanes.as_ptr(),
                options(nostack, preserves_flags, readonly, pure));
        }
        words
    }

    #[target_feature(enable = "avx2")]
    #[inline]
    pub fn store(lanes: &[AtomicU32; 8], words: __m256i) {
        // SAFETY: it writes the 32 bytes of `lanes`, and each lane atomically.
        unsafe {
            asm!("vmovdqu [{}], {}", in(reg) lanes.as_ptr(), in(ymm_reg) words,
                options(nostack, preserves_flags));
        }
    }
}
