//! Running a small, hot function with the best instructions that this processor has.
//!
//! An installed binary is built for the oldest processor of its family, so the choice is made at
//! run time. A kernel must give the same answer on either path.

/// Proof that the processor has AVX2.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

/// Calls `kernel`, compiled for AVX2 and the bit instructions if there are such. Only code that is
/// inlined into it gains, so mark the closure and what it calls `#[inline(always)]`.
#[inline(always)]
pub(crate) fn fastest<R>(kernel: impl FnOnce(Option<Avx2>) -> R) -> R {
    torneio_rules::bits::with_best_instructions(
        #[inline(always)]
        |has_avx2| kernel(has_avx2.then_some(Avx2(()))),
    )
}

/// The members of a set. In a kernel this is one instruction, with no test of the processor.
#[inline(always)]
pub(crate) fn count<B: torneio_rules::bits::Bits>(set: B) -> u32 {
    (0..B::WORDS).map(|index| set.word(index).count_ones()).sum()
}
