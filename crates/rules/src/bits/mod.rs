//! Bitboards of 64, 128 and 384 squares behind one trait.

mod cpu;
mod grid;
mod wide;

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl, Shr};

pub use cpu::{may_use_avx2, use_portable_instructions, with_best_instructions};
pub use grid::Grid;
pub use wide::Wide;

use crate::{Dice, Words};

/// A set of small numbers, one bit each.
pub trait Bits:
    Copy
    + Ord
    + Hash
    + Words
    + Debug
    + Default
    + Send
    + Sync
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
{
    /// The empty set.
    const EMPTY: Self;

    /// The number of 64-bit words.
    const WORDS: usize;

    /// The set whose words, lowest first, `word` gives.
    fn from_words(word: impl FnMut(usize) -> u64) -> Self;

    /// Members `64 * index` to `64 * index + 63`.
    fn word(self, index: usize) -> u64;

    /// The set that holds only `index`.
    fn bit(index: u32) -> Self;

    /// The member that has `n` members below it. There must be one.
    fn nth(self, n: u32) -> u32;

    /// The lowest member of a set that is not empty.
    fn lowest(self) -> u32;

    /// The set without its lowest member.
    #[must_use]
    fn without_lowest(self) -> Self;

    /// The set of `members`.
    fn of(members: impl IntoIterator<Item = u32>) -> Self {
        members.into_iter().fold(Self::EMPTY, |set, index| set | Self::bit(index))
    }

    /// The number of members.
    #[inline(always)]
    fn count(self) -> u32 {
        (0..Self::WORDS).map(|index| cpu::count(self.word(index))).sum()
    }

    /// Whether there are members.
    #[inline]
    fn any(self) -> bool {
        self != Self::EMPTY
    }

    /// Whether `index` is a member.
    #[inline]
    fn has(self, index: u32) -> bool {
        (self & Self::bit(index)).any()
    }

    /// A uniformly random member of a set that is not empty.
    #[inline(always)]
    fn pick(self, dice: &mut Dice) -> u32 {
        self.nth(dice.below(self.count()))
    }

    /// The members, lowest first.
    #[inline]
    fn members(self) -> Members<Self> {
        Members(self)
    }
}

/// The members of a set, lowest first.
#[derive(Clone, Debug)]
pub struct Members<B>(B);

impl<B: Bits> Iterator for Members<B> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let lowest = self.0.any().then(|| self.0.lowest())?;
        self.0 = self.0.without_lowest();
        Some(lowest)
    }

    /// Word by word, which spares wide sets their carries.
    #[inline]
    fn fold<T, F: FnMut(T, u32) -> T>(self, mut folded: T, mut fold: F) -> T {
        for index in 0..B::WORDS {
            let mut word = self.0.word(index);
            while word != 0 {
                folded = fold(folded, 64 * index as u32 + word.trailing_zeros());
                word &= word - 1;
            }
        }
        folded
    }
}

impl Bits for u64 {
    const EMPTY: u64 = 0;
    const WORDS: usize = 1;

    #[inline]
    fn from_words(mut word: impl FnMut(usize) -> u64) -> u64 {
        word(0)
    }

    #[inline]
    fn word(self, _: usize) -> u64 {
        self
    }

    #[inline]
    fn bit(index: u32) -> u64 {
        1 << index
    }

    #[inline(always)]
    fn nth(self, n: u32) -> u32 {
        cpu::nth(self, n)
    }

    #[inline]
    fn lowest(self) -> u32 {
        self.trailing_zeros()
    }

    #[inline]
    fn without_lowest(self) -> u64 {
        self & self.wrapping_sub(1)
    }
}

impl Bits for u128 {
    const EMPTY: u128 = 0;
    const WORDS: usize = 2;

    #[inline]
    fn from_words(mut word: impl FnMut(usize) -> u64) -> u128 {
        u128::from(word(0)) | u128::from(word(1)) << 64
    }

    #[inline]
    fn word(self, index: usize) -> u64 {
        (self >> (64 * index)) as u64
    }

    #[inline]
    fn bit(index: u32) -> u128 {
        1 << index
    }

    #[inline(always)]
    fn nth(self, n: u32) -> u32 {
        let in_low = cpu::count(self.word(0));
        let low = (self.word(0), n, 0);
        let high = (self.word(1), n.wrapping_sub(in_low), 64);
        let (word, n, offset) = std::hint::select_unpredictable(n < in_low, low, high);
        offset + cpu::nth(word, n)
    }

    #[inline]
    fn lowest(self) -> u32 {
        self.trailing_zeros()
    }

    #[inline]
    fn without_lowest(self) -> u128 {
        self & self.wrapping_sub(1)
    }
}
