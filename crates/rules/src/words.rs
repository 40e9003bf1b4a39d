//! Values as sequences of 64-bit words, for hashing.
//!
//! Every seed, bench signature and checkpoint rests on these encodings, so none may ever change.

use crate::Key;

/// A value with a fixed encoding, from which [`Key::stable`] makes its key.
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
