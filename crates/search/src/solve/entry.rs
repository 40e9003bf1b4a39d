//! Proof numbers, and the table entry that packs all that is known of a position into one word.

/// The proof number of a question estimates the work that is left to show that the mover gets what
/// is needed, and the disproof number the work to show the opposite. A question is settled when one
/// of them is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ProofNumbers {
    pub proof: u64,
    pub disproof: u64,
}

impl ProofNumbers {
    /// The number of a proof that has been shown to be impossible.
    pub const INFINITE: u64 = 1 << 62;
    /// Sums are capped at this, so that they never become infinite or overflow.
    pub const LARGEST: u64 = 1 << 56;

    /// Thresholds that only a settled question reaches.
    pub const UNLIMITED: ProofNumbers =
        ProofNumbers { proof: ProofNumbers::INFINITE, disproof: ProofNumbers::INFINITE };

    #[inline]
    pub fn settled(reached: bool) -> ProofNumbers {
        ProofNumbers { proof: 0, disproof: ProofNumbers::INFINITE }.swapped_if(!reached)
    }

    #[inline]
    pub fn answer(self) -> Option<bool> {
        (self.proof == 0 || self.disproof == 0).then_some(self.proof == 0)
    }

    /// The numbers from the other player's view if `swap` is true. A proof for one player is a
    /// disproof for the other.
    #[inline]
    pub fn swapped_if(self, swap: bool) -> ProofNumbers {
        if swap { ProofNumbers { proof: self.disproof, disproof: self.proof } } else { self }
    }
}

/// What is known of a position:
///
/// | Bits | Hold |
/// |---|---|
/// | 0 to 7 | A lower bound on its value, plus 128 |
/// | 8 to 15 | An upper bound, plus 128 |
/// | 16 to 23 | The need that the proof numbers belong to, plus 128 |
/// | 24 to 29 | The [work](Entry::work) spent on it, which is zero only in an empty entry |
/// | 30 to 53 | The proof and the disproof number, in 12 bits each, or zero if there are none |
/// | 54 to 63 | The low bits of its home in the table |
///
/// The proof numbers are rounded, but the bounds, on which answers rest, are exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry(pub u64);

const MANTISSA_BITS: u32 = 6;

/// The bits that say where an entry goes as the table grows.
pub(super) const HOME_BITS: u32 = 10;

/// Packs a number into 12 bits: an exponent above a mantissa. It is rounded up, so that a number
/// which has passed a threshold is still past it when it is read back.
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

    /// Byte `index` of the entry, less its offset: the lower bound, the upper bound or the need.
    #[inline]
    fn field(self, index: u32) -> i32 {
        i32::from((self.0 >> (8 * index)) as u8) - 128
    }

    /// One more than the binary logarithm of the nodes spent on the position.
    #[inline]
    pub fn work(self) -> u32 {
        (self.0 >> 24 & 63) as u32
    }

    /// The nodes spent on the position, rounded down to a power of two.
    #[inline]
    pub fn nodes(self) -> u64 {
        1 << self.work() >> 1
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

    /// The proof numbers for `need`, if the entry has any. They are settled if the bounds answer
    /// the question.
    #[inline]
    pub fn numbers(self, need: i32) -> Option<ProofNumbers> {
        self.answer(need).map(ProofNumbers::settled).or_else(|| {
            let numbers = ProofNumbers {
                proof: decompress(self.0 >> 30),
                disproof: decompress(self.0 >> 42),
            };
            (self.field(2) == need && numbers.proof != 0).then_some(numbers)
        })
    }

    /// This entry after `nodes` more were spent on `need`, with this result.
    #[inline]
    pub fn updated(self, need: i32, numbers: ProofNumbers, nodes: u64) -> Entry {
        debug_assert!(need.abs() < 127);
        let (least, most) = (self.field(0), self.field(1));
        let (least, most, packed) = match numbers.answer() {
            Some(true) => (least.max(need), most, 0),
            Some(false) => (least, most.min(need - 1), 0),
            None => (least, most, compress(numbers.proof) | compress(numbers.disproof) << 12),
        };
        let work = (self.nodes().saturating_add(nodes.max(1)).ilog2() + 1).min(62);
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
        let open = ProofNumbers { proof: 7, disproof: 9 };
        let entry = Entry::BLANK
            .updated(-3, ProofNumbers::settled(true), 1)
            .updated(5, ProofNumbers::settled(false), 1)
            .updated(1, open, 1);
        let answers = [-120, -3, -2, 4, 5, 120].map(|need| entry.answer(need));
        assert_eq!(answers, [Some(true), Some(true), None, None, Some(false), Some(false)]);
        assert_eq!([1, 2].map(|need| entry.numbers(need)), [Some(open), None]);
    }
}
