//! What the table knows of one position, in one word.

/// The proof and disproof number of a question: how much work seems to be left to show that the
/// mover reaches what he needs, and that he misses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Numbers {
    pub reach: u64,
    pub miss: u64,
}

impl Numbers {
    /// The number of what has been shown impossible. Sums stop at `LARGEST`, far below.
    pub const INFINITE: u64 = 1 << 62;
    pub const LARGEST: u64 = 1 << 56;

    /// Limits that only a settled question reaches.
    pub const UNLIMITED: Numbers = Numbers { reach: Numbers::INFINITE, miss: Numbers::INFINITE };

    #[inline]
    pub fn settled(reached: bool) -> Numbers {
        Numbers { reach: 0, miss: Numbers::INFINITE }.turned_if(!reached)
    }

    #[inline]
    pub fn answer(self) -> Option<bool> {
        (self.reach == 0 || self.miss == 0).then_some(self.reach == 0)
    }

    /// As the other player sees them, if `turned`.
    #[inline]
    pub fn turned_if(self, turned: bool) -> Numbers {
        if turned { Numbers { reach: self.miss, miss: self.reach } } else { self }
    }
}

/// From bit 0: the least and the most that the position is worth (8 bits each, offset by 128); the
/// need that the numbers are for (8, likewise); the logarithm of the work spent (6, zero only in
/// an empty entry); the two numbers (12 each, zero if there are none); and the low bits of its
/// home in the table (10).
///
/// The numbers are rounded, but the bounds, on which answers rest, are exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry(pub u64);

const MANTISSA_BITS: u32 = 6;

/// The bits that say where an entry goes as the table grows.
pub(super) const HOME_BITS: u32 = 10;

/// A small floating-point form, rounded up so that a number past a threshold stays past it.
#[inline]
fn compress(number: u64) -> u64 {
    let exponent = (number.ilog2() + 1).saturating_sub(MANTISSA_BITS);
    match number.div_ceil(1 << exponent) {
        mantissa if mantissa >> MANTISSA_BITS == 0 => {
            u64::from(exponent) << MANTISSA_BITS | mantissa
        }
        mantissa => u64::from(exponent + 1) << MANTISSA_BITS | mantissa >> 1,
    }
}

#[inline]
fn decompress(bits: u64) -> u64 {
    (bits & ((1 << MANTISSA_BITS) - 1)) << (bits >> MANTISSA_BITS & 63)
}

impl Entry {
    /// Nothing is known.
    pub const BLANK: Entry = Entry(0xff << 8);

    #[inline]
    fn field(self, index: u32) -> i32 {
        i32::from((self.0 >> (8 * index)) as u8) - 128
    }

    /// One more than the binary logarithm of the nodes spent on the position.
    #[inline]
    pub fn work(self) -> u32 {
        (self.0 >> 24 & 63) as u32
    }

    /// The low bits of the entry's home: see [`Table`](super::table::Table).
    #[inline]
    pub fn home(self) -> usize {
        (self.0 >> (64 - HOME_BITS)) as usize
    }

    #[inline]
    pub fn at_home(self, home: usize) -> Entry {
        Entry(self.0 & u64::MAX >> HOME_BITS | (home as u64) << (64 - HOME_BITS))
    }

    /// Whether the mover gets at least `need`, if the bounds say.
    #[inline]
    pub fn answer(self, need: i32) -> Option<bool> {
        let reached = self.field(0) >= need;
        (reached || self.field(1) < need).then_some(reached)
    }

    /// The numbers for `need`: settled ones if the bounds answer it.
    #[inline]
    pub fn numbers(self, need: i32) -> Option<Numbers> {
        self.answer(need).map(Numbers::settled).or_else(|| {
            let numbers =
                Numbers { reach: decompress(self.0 >> 30), miss: decompress(self.0 >> 42) };
            (self.field(2) == need && numbers.reach != 0).then_some(numbers)
        })
    }

    /// This entry after `nodes` more were spent on `need`, with this result.
    #[inline]
    pub fn updated(self, need: i32, numbers: Numbers, nodes: u64) -> Entry {
        debug_assert!(need.abs() < 127);
        let (least, most) = (self.field(0), self.field(1));
        let (least, most, packed) = match numbers.answer() {
            Some(true) => (least.max(need), most, 0),
            Some(false) => (least, most.min(need - 1), 0),
            None => (least, most, compress(numbers.reach) | compress(numbers.miss) << 12),
        };
        let work = (((1u64 << self.work() >> 1) + nodes.max(1)).ilog2() + 1).min(62);
        let [least, most, need] = [least, most, need].map(|value| u64::from((value + 128) as u8));
        Entry(least | most << 8 | need << 16 | u64::from(work) << 24 | packed << 30)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_round_up_by_a_few_percent() {
        let mut dice = torneio_rules::Dice::new(1);
        for bits in (8..64).cycle().take(5000) {
            let number = (dice.word() >> bits).max(1);
            let kept = decompress(compress(number));
            assert!(number <= kept && kept - number <= number / 32, "{number} became {kept}");
        }
    }

    #[test]
    fn bounds_answer_other_questions_and_outlast_numbers() {
        let open = Numbers { reach: 7, miss: 9 };
        let entry = Entry::BLANK
            .updated(-3, Numbers::settled(true), 1)
            .updated(5, Numbers::settled(false), 1)
            .updated(1, open, 1);
        let answers = [-120, -3, -2, 4, 5, 120].map(|need| entry.answer(need));
        assert_eq!(answers, [Some(true), Some(true), None, None, Some(false), Some(false)]);
        assert_eq!([1, 2].map(|need| entry.numbers(need)), [Some(open), None]);
    }
}
