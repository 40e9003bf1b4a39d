//! Sowing and capturing on packed words.

use std::hint::select_unpredictable;

/// A one in each of the six houses of a row.
const EACH: u64 = 0x0101_0101_0101;

/// The top bit of each house: the form that a set of houses takes.
const FLAGS: u64 = EACH << 7;

/// The seeds in the game.
pub const SEEDS: u32 = 48;

/// The rule book that governs single seeds and the capture of a whole row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rules {
    /// The championship's Ouri.
    Cnjm,
    /// International Oware.
    Abapa,
}

/// The twelve houses as the mover sees them: a word for each row, a byte for each house, in the
/// order of sowing from the lowest byte. No house holds 128, so additions never carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Houses {
    /// The mover's row.
    pub own: u64,
    /// The opponent's row.
    pub other: u64,
}

/// What sowing some seeds from some house does.
#[derive(Clone, Copy)]
struct Sowing {
    /// Added, wrapping, to the mover's row: it also empties the house.
    own: u64,
    other: u64,
    /// The opponent's houses up to the one that gets the last seed, as flags; none if it is the
    /// mover's.
    capturable: u64,
    /// One bit in the byte of that last house: bit 7 if it gets one seed, and bit 6 if more.
    landing: u64,
}

static SOWINGS: [[Sowing; 64]; 8] = {
    let mut sowings = [[Sowing { own: 0, other: 0, capturable: 0, landing: 0 }; 64]; 8];
    let mut house = 0;
    while house < 6 {
        let (mut rows, mut last, mut seeds) = ([0u64; 2], house, 1);
        while seeds < 64 {
            last = (last + if (last + 1) % 12 == house { 2 } else { 1 }) % 12;
            rows[last / 6] += 1 << (8 * (last % 6));
            sowings[house][seeds] = Sowing {
                own: rows[0].wrapping_sub((seeds as u64) << (8 * house)),
                other: rows[1],
                capturable: if last < 6 { 0 } else { FLAGS >> (8 * (11 - last)) },
                landing: if last < 6 { 0 } else { 0x80 << (8 * (last - 6)) >> (seeds > 11) as u32 },
            };
            seeds += 1;
        }
        house += 1;
    }
    sowings
};

/// The houses of `row` that hold at least what the same byte of `least` says, as flags.
#[inline]
fn at_least(row: u64, least: u64) -> u64 {
    (row + (FLAGS - least)) & FLAGS
}

/// The seeds in a row.
#[inline]
pub fn total(row: u64) -> u32 {
    (row.wrapping_mul(EACH) >> 40) as u8 as u32
}

/// The seeds in house `house`, from 0 to 5, of a row.
#[inline]
pub fn seeds_in(row: u64, house: u32) -> u32 {
    (row >> (8 * house)) as u8 as u32
}

impl Houses {
    /// Packs the mover's six houses and then the opponent's. They hold at most [`SEEDS`].
    #[inline]
    pub fn from_counts(counts: [u8; 12]) -> Houses {
        let pack = |row: &[u8]| row.iter().rfold(0, |word, &seeds| word << 8 | u64::from(seeds));
        Houses { own: pack(&counts[..6]), other: pack(&counts[6..]) }
    }

    /// The mover's six houses and then the opponent's.
    #[inline]
    pub fn counts(self) -> [u8; 12] {
        std::array::from_fn(|house| [self.own, self.other][house / 6].to_le_bytes()[house % 6])
    }

    /// The same houses as the opponent sees them.
    #[inline]
    #[must_use]
    pub fn turned(self) -> Houses {
        Houses { own: self.other, other: self.own }
    }

    /// The houses that may be played: bit `8 * house + 7` for each.
    #[inline]
    pub fn playable(self, rules: Rules) -> u64 {
        const SEEDS_TO_FEED: u64 = 0x0102_0304_0506;
        let allowed = at_least(self.own, if self.other == 0 { SEEDS_TO_FEED } else { EACH });
        let several = allowed & at_least(self.own, 2 * EACH);
        select_unpredictable((several != 0) & (rules == Rules::Cnjm), several, allowed)
    }

    /// Every house whose sowing captures, and seldom another, as flags like those of
    /// [`Houses::playable`]. It does not branch, and so costs less than sowing each.
    #[inline]
    pub fn may_capture(self) -> u64 {
        let holds = |seeds: u64| at_least(self.other, seeds * EACH);
        let ripe = holds(1) & !holds(3) | (FLAGS ^ holds(2)) >> 1;
        (0..6).fold(0, |flags, house| {
            let sowing = &SOWINGS[house as usize][seeds_in(self.own, house) as usize % 64];
            flags | u64::from(sowing.landing & ripe != 0) << (8 * house + 7)
        })
    }

    /// Plays a house, and returns the houses, still as the same player sees them, and the seeds
    /// captured. That player moves again if the opponent's row is now empty.
    #[inline]
    pub fn sow(self, house: u32, rules: Rules) -> (Houses, u32) {
        let sowing = &SOWINGS[house as usize % 8][seeds_in(self.own, house) as usize % 64];
        let sown =
            Houses { own: self.own.wrapping_add(sowing.own), other: self.other + sowing.other };
        // Flags the houses in reach that hold neither two nor three. Taking those from the houses
        // in reach leaves the larger number only if the last one is not among them.
        let spoilers = at_least((sown.other ^ (2 * EACH)) & !EACH, EACH) & sowing.capturable;
        if sowing.capturable ^ spoilers <= spoilers {
            return (sown, 0);
        }
        let mut blocked = spoilers | spoilers >> 8;
        blocked |= blocked >> 16;
        blocked |= blocked >> 32;
        let taken = sown.other & (((sowing.capturable ^ blocked) >> 7) * 0xff);
        if rules == Rules::Abapa && taken == sown.other {
            return (sown, 0);
        }
        (Houses { other: sown.other ^ taken, ..sown }, total(taken))
    }
}
