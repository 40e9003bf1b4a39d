//! Hashes of positions and of other values, and the fixed encoding that keeps them stable.

use std::hash::{Hash, Hasher};

/// A 128-bit hash of a position, for transposition tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub u128);

impl Key {
    /// The key of a value's [`Words`]. It is the same in every build, so seeds and stored files
    /// may rest on it.
    ///
    /// ```
    /// use torneio_rules::Key;
    ///
    /// assert_eq!(Key::stable(&("opening", 7u64)), Key::stable(&("opening".to_owned(), 7u8)));
    /// ```
    #[inline]
    pub fn stable(value: &(impl Words + ?Sized)) -> Key {
        let mut lanes = Lanes::default();
        value.words(&mut |word| lanes.write_u64(word));
        lanes.key()
    }

    /// The key of any hashable value. Whole words hash fastest. Rust does not promise that
    /// [`Hash`] gives the same bytes in every version, which [`Key::stable`] does.
    #[inline]
    pub fn of(value: &impl Hash) -> Key {
        let mut lanes = Lanes::default();
        value.hash(&mut lanes);
        lanes.key()
    }

    /// The key of this position after a history with the key `history`.
    #[inline]
    #[must_use]
    pub fn with(self, history: Key) -> Key {
        // Both are sums of scrambled words, whose terms could trade places if simply added.
        if history.0 == 0 { self } else { Key::stable(&(self.0, history.0)) }
    }

    /// The low half, which is independent of the high half.
    #[inline]
    pub const fn low(self) -> u64 {
        self.0 as u64
    }

    /// The high half.
    #[inline]
    pub const fn high(self) -> u64 {
        (self.0 >> 64) as u64
    }
}

/// Two sums of scrambled words, each word offset by its place. A sum, unlike a chain, lets the
/// processor scramble all the words at once.
#[derive(Default)]
struct Lanes {
    low: u64,
    high: u64,
    words: u64,
}

impl Lanes {
    #[inline]
    fn key(&self) -> Key {
        Key(u128::from(self.high) << 64 | u128::from(self.low))
    }
}

/// A bijection in which every input bit reaches every output bit (SplitMix64's finaliser).
#[inline]
fn scramble(mut word: u64) -> u64 {
    word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

impl Hasher for Lanes {
    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.words += 1;
        let low = word.wrapping_add(self.words.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let high = word.wrapping_add(self.words.wrapping_mul(0xd1b5_4a32_d192_ed03));
        self.low = self.low.wrapping_add(scramble(low));
        self.high = self.high.wrapping_add(scramble(high));
    }

    #[inline]
    fn write_u128(&mut self, words: u128) {
        self.write_u64(words as u64);
        self.write_u64((words >> 64) as u64);
    }

    #[inline]
    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.write_u64(u64::from_le_bytes(word));
        }
    }

    fn finish(&self) -> u64 {
        self.low
    }
}

/// A value with a fixed encoding, from which [`Key::stable`] makes its key.
///
/// Every seed, bench signature and checkpoint rests on these encodings, so none may ever change.
pub trait Words {
    /// Hands `take` each word of the encoding in turn.
    fn words(&self, take: &mut impl FnMut(u64));
}

macro_rules! one_word {
    ($($number:ty),*) => {$(
        impl Words for $number {
            #[inline]
            fn words(&self, take: &mut impl FnMut(u64)) {
                take(*self as u64);
            }
        }
    )*};
}

one_word!(u8, u16, u32, u64, usize, i64);

/// The low half comes first.
impl Words for u128 {
    #[inline]
    fn words(&self, take: &mut impl FnMut(u64)) {
        take(*self as u64);
        take((*self >> 64) as u64);
    }
}

impl Words for Key {
    #[inline]
    fn words(&self, take: &mut impl FnMut(u64)) {
        self.0.words(take);
    }
}

/// Eight bytes to a little-endian word, the last padded with zeros; and then the word 255.
impl Words for str {
    fn words(&self, take: &mut impl FnMut(u64)) {
        for chunk in self.as_bytes().chunks(8) {
            take(chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
        take(255);
    }
}

impl Words for String {
    fn words(&self, take: &mut impl FnMut(u64)) {
        self.as_str().words(take);
    }
}

/// The length, and then the items.
impl<T: Words> Words for [T] {
    #[inline]
    fn words(&self, take: &mut impl FnMut(u64)) {
        take(self.len() as u64);
        self.iter().for_each(|item| item.words(take));
    }
}

/// As a slice of no items or one.
impl<T: Words> Words for Option<T> {
    fn words(&self, take: &mut impl FnMut(u64)) {
        self.as_slice().words(take);
    }
}

impl<T: Words + ?Sized> Words for &T {
    #[inline]
    fn words(&self, take: &mut impl FnMut(u64)) {
        (**self).words(take);
    }
}

macro_rules! field_by_field {
    ($($field:ident $index:tt),*) => {
        impl<$($field: Words),*> Words for ($($field,)*) {
            #[inline]
            fn words(&self, take: &mut impl FnMut(u64)) {
                $(self.$index.words(take);)*
            }
        }
    };
}

field_by_field!(A 0, B 1);
field_by_field!(A 0, B 1, C 2);
field_by_field!(A 0, B 1, C 2, D 3);
field_by_field!(A 0, B 1, C 2, D 3, E 4);

#[cfg(test)]
mod tests {
    use super::*;

    fn encoded(value: &(impl Words + ?Sized)) -> Vec<u64> {
        let mut words = Vec::new();
        value.words(&mut |word| words.push(word));
        words
    }

    #[test]
    fn the_encodings_are_fixed() {
        assert_eq!(encoded("abcdefghi"), [0x6867_6665_6463_6261, 0x69, 255]);
        assert_eq!(encoded(&(7u8, -1i64, 3u128 << 64 | 2)), [7, u64::MAX, 2, 3]);
        assert_eq!(encoded(&(&[5u16, 6][..], Some(9u32), None::<u32>)), [2, 5, 6, 1, 9, 0]);
    }
}
