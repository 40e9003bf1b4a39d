//! A 384-bit set, enough for Hex on 19x19.

use std::array::from_fn;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl, Shr};

use super::Bits;

const WORDS: usize = 6;

/// A set of the numbers below 384. It shifts by less than 64 places at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wide([u64; WORDS]);

impl crate::Words for Wide {
    #[inline]
    fn words(&self, take: &mut impl FnMut(u64)) {
        self.0[..].words(take);
    }
}

macro_rules! word_by_word {
    ($Op:ident, $op:ident, $Assign:ident, $assign:ident) => {
        impl $Op for Wide {
            type Output = Wide;

            #[inline]
            fn $op(self, other: Wide) -> Wide {
                Wide(from_fn(|index| self.0[index].$op(other.0[index])))
            }
        }

        impl $Assign for Wide {
            #[inline]
            fn $assign(&mut self, other: Wide) {
                *self = self.$op(other);
            }
        }
    };
}

word_by_word!(BitAnd, bitand, BitAndAssign, bitand_assign);
word_by_word!(BitOr, bitor, BitOrAssign, bitor_assign);
word_by_word!(BitXor, bitxor, BitXorAssign, bitxor_assign);

impl Not for Wide {
    type Output = Wide;

    #[inline]
    fn not(self) -> Wide {
        Wide(self.0.map(|word| !word))
    }
}

impl Shl<u32> for Wide {
    type Output = Wide;

    #[inline]
    fn shl(self, places: u32) -> Wide {
        let carry = |index: usize| index.checked_sub(1).map_or(0, |below| self.0[below]);
        Wide(from_fn(|index| self.0[index] << places | carry(index).unbounded_shr(64 - places)))
    }
}

impl Shr<u32> for Wide {
    type Output = Wide;

    #[inline]
    fn shr(self, places: u32) -> Wide {
        let carry = |index: usize| self.0.get(index + 1).copied().unwrap_or(0);
        Wide(from_fn(|index| self.0[index] >> places | carry(index).unbounded_shl(64 - places)))
    }
}

impl Bits for Wide {
    const EMPTY: Wide = Wide([0; WORDS]);
    const WORDS: usize = WORDS;

    #[inline]
    fn from_words(word: impl FnMut(usize) -> u64) -> Wide {
        Wide(from_fn(word))
    }

    #[inline]
    fn word(self, index: usize) -> u64 {
        self.0[index]
    }

    #[inline]
    fn bit(index: u32) -> Wide {
        Wide(from_fn(|word| u64::from(word as u32 == index / 64) << (index % 64)))
    }

    #[inline]
    fn nth(self, mut n: u32) -> u32 {
        let mut index = 0;
        while let Some(rest) = n.checked_sub(self.0[index].count()) {
            (n, index) = (rest, index + 1);
        }
        64 * index as u32 + self.0[index].nth(n)
    }

    #[inline]
    fn lowest(self) -> u32 {
        let index = self.0.iter().position(|&word| word != 0).unwrap_or(0);
        64 * index as u32 + self.0[index].trailing_zeros()
    }

    #[inline]
    fn without_lowest(mut self) -> Wide {
        if let Some(word) = self.0.iter_mut().find(|word| **word != 0) {
            *word &= *word - 1;
        }
        self
    }

    #[inline]
    fn any(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }
}
