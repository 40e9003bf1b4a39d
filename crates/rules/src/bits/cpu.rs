//! Counting bits and picking the nth, with the best instructions that this processor has.
//!
//! The choice is made at run time, because an installed binary is built for the oldest processor
//! of its family. Both paths give the same answers.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// The levels of instructions. Each has all of those below.
const UNDECIDED: u8 = 0;
const PORTABLE: u8 = 1;
/// AVX2, BMI1, BMI2, LZCNT and POPCNT have been detected.
const MODERN: u8 = 2;
#[cfg(target_arch = "x86_64")]
const FAST_PDEP: u8 = 3;

static LEVEL: AtomicU8 = AtomicU8::new(UNDECIDED);

/// Makes the whole process use only the instructions that every processor of its family has.
pub fn use_portable_instructions() {
    LEVEL.store(PORTABLE, Relaxed);
}

/// Whether the processor has AVX2, BMI1, BMI2, LZCNT and POPCNT, and
/// [`use_portable_instructions`] has not been called.
#[inline(always)]
pub fn may_use_avx2() -> bool {
    match LEVEL.load(Relaxed) {
        MODERN.. => true,
        UNDECIDED => decide() >= MODERN,
        _ => false,
    }
}

/// Calls `kernel`, compiled for AVX2 and the bit instructions if they may be used, and tells it
/// whether they may. Only code that is inlined into it gains, so mark the closure and what it calls
/// `#[inline(always)]`.
#[inline(always)]
pub fn with_best_instructions<R>(kernel: impl FnOnce(bool) -> R) -> R {
    #[inline(never)]
    fn portable<R>(kernel: impl FnOnce(bool) -> R) -> R {
        kernel(false)
    }
    #[cfg(target_arch = "x86_64")]
    if may_use_avx2() {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[inline(never)]
        fn modern<R>(kernel: impl FnOnce(bool) -> R) -> R {
            kernel(true)
        }
        // SAFETY: all five were just detected.
        return unsafe { modern(kernel) };
    }
    portable(kernel)
}

#[cold]
fn decide() -> u8 {
    // An explicit choice made meanwhile stands.
    let _ = LEVEL.compare_exchange(UNDECIDED, detected_level(), Relaxed, Relaxed);
    LEVEL.load(Relaxed)
}

#[cfg(target_arch = "x86_64")]
fn detected_level() -> u8 {
    let is_modern = is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt");
    // AMD processors (the ones with SSE4a) run PDEP in slow microcode before Zen 3, which is also
    // their first with VAES.
    let is_microcoded = is_x86_feature_detected!("sse4a") && !is_x86_feature_detected!("vaes");
    match (is_modern, is_microcoded) {
        (false, _) => PORTABLE,
        (true, true) => MODERN,
        (true, false) => FAST_PDEP,
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn detected_level() -> u8 {
    PORTABLE
}

/// The number of set bits.
#[inline(always)]
pub(super) fn count(word: u64) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if LEVEL.load(Relaxed) >= MODERN {
        let count: u64;
        // SAFETY: this level means that POPCNT was detected. It touches registers only.
        unsafe {
            std::arch::asm!(
                "popcnt {0}, {0}", inout(reg) word => count, options(pure, nomem, nostack),
            );
        }
        return count as u32;
    }
    portable_count(word)
}

/// The index of the set bit that has `n` set bits below it. There must be one.
#[inline(always)]
pub(super) fn nth(word: u64, n: u32) -> u32 {
    debug_assert!(n < word.count_ones());
    #[cfg(target_arch = "x86_64")]
    if LEVEL.load(Relaxed) == FAST_PDEP {
        let index: u64;
        // SAFETY: this level means that BMI1 and BMI2 were detected. These touch registers only.
        unsafe {
            std::arch::asm!(
                "shlx {index}, {index}, {n}",
                "pdep {index}, {index}, {word}",
                "tzcnt {index}, {index}",
                index = inout(reg) 1u64 => index,
                n = in(reg) u64::from(n),
                word = in(reg) word,
                options(pure, nomem, nostack),
            );
        }
        return index as u32 & 63;
    }
    portable_nth(word, n) & 63
}

/// The first call comes here on any processor, and so decides the level.
#[cfg_attr(target_arch = "x86_64", cold)]
#[cfg_attr(not(target_arch = "x86_64"), inline)]
fn portable_count(word: u64) -> u32 {
    #[cfg(target_arch = "x86_64")]
    may_use_avx2();
    word.count_ones()
}

/// Finds the byte that holds the wanted bit from the running counts of all eight, and looks it up.
#[cfg_attr(target_arch = "x86_64", cold)]
#[cfg_attr(not(target_arch = "x86_64"), inline)]
fn portable_nth(word: u64, n: u32) -> u32 {
    const EACH: u64 = u64::MAX / 255;
    #[cfg(target_arch = "x86_64")]
    may_use_avx2();
    let pairs = word - (word >> 1 & (0x55 * EACH));
    let nibbles = (pairs & (0x33 * EACH)) + (pairs >> 2 & (0x33 * EACH));
    let running = ((nibbles + (nibbles >> 4)) & (0x0f * EACH)).wrapping_mul(EACH);
    // A 1 in each byte whose running count is at most n, and so lies below the wanted one.
    let passed = ((u64::from(n | 0x80) * EACH) - running) >> 7 & EACH;
    let shift = 8 * (passed.wrapping_mul(EACH) >> 56) as u32 % 64;
    let left = n - u32::from((running << 8 >> shift) as u8);
    shift + u32::from(NTH_IN_BYTE[usize::from((word >> shift) as u8)][left as usize % 8])
}

static NTH_IN_BYTE: [[u8; 8]; 256] = {
    let (mut table, mut index) = ([[0; 8]; 256], 0usize);
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        if byte >> bit & 1 == 1 {
            table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u8;
        }
        index += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Dice;

    #[test]
    fn both_paths_agree_with_a_plain_scan() {
        let mut dice = Dice::new(1);
        for round in 0..2000 {
            let word = (0..round % 5).fold(u64::MAX, |word, _| word & dice.word());
            let ones: Vec<u32> = (0..64).filter(|index| word >> index & 1 == 1).collect();
            assert_eq!([count(word), portable_count(word)], [ones.len() as u32; 2]);
            for (n, &index) in (0..).zip(&ones) {
                assert_eq!([nth(word, n), portable_nth(word, n)], [index; 2]);
            }
        }
    }
}
