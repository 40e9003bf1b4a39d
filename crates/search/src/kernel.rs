//! Running a small, hot function with the best instructions that this processor has.
//!
//! An installed binary is built for the oldest processor of its family, so the choice is made at
//! run time. A kernel must give the same answer on either path.

/// Proof that the processor has AVX2.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

/// Calls `kernel`, compiled for AVX2, BMI2 and POPCNT if the processor has them. Only code that is
/// inlined into it gains, so mark the closure and what it calls `#[inline(always)]`.
#[inline(always)]
pub(crate) fn fastest<R>(kernel: impl FnOnce(Option<Avx2>) -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if !torneio_rules::bits::is_portable() && is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn native<R>(kernel: impl FnOnce(Option<Avx2>) -> R) -> R {
            kernel(Some(Avx2(())))
        }
        // SAFETY: AVX2 was just detected, and the path is portable unless the other three were.
        return unsafe { native(kernel) };
    }
    portable(kernel)
}

#[inline(never)]
fn portable<R>(kernel: impl FnOnce(Option<Avx2>) -> R) -> R {
    kernel(None)
}

/// The members of a set. In a kernel this is one instruction, with no test of the processor.
#[inline(always)]
pub(crate) fn count<B: torneio_rules::bits::Bits>(set: B) -> u32 {
    (0..B::WORDS).map(|index| set.word(index).count_ones()).sum()
}
