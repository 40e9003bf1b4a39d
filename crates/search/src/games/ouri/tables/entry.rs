//! What a table says of one position, and how that is packed.

use torneio_rules::Step;
use torneio_rules::ouri::{Cycle, Houses, Rules, total};

use super::ranking::rank;

/// The seeds that a player gains from the board, less those that the opponent gains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// What he can guarantee.
    pub floor: i32,
    /// What the opponent can hold him to.
    pub ceiling: i32,
}

impl Value {
    /// Less than any position is worth.
    pub(super) const NOTHING: Value = Value::exactly(-32);

    pub(super) const fn exactly(seeds: i32) -> Value {
        Value { floor: seeds, ceiling: seeds }
    }

    /// The same value as the opponent sees it.
    #[inline]
    #[must_use]
    pub fn turned(self) -> Value {
        Value { floor: -self.ceiling, ceiling: -self.floor }
    }

    /// What a choice between the two is worth.
    #[inline]
    pub(super) fn or(self, other: Value) -> Value {
        Value { floor: self.floor.max(other.floor), ceiling: self.ceiling.max(other.ceiling) }
    }
}

/// What the mover's row holds more than the opponent's: the value if each collects his own.
#[inline]
pub fn surplus(houses: Houses) -> i32 {
    total(houses.own) as i32 - total(houses.other) as i32
}

/// The position after a move, as its mover sees it; the seeds captured; and whether the same
/// player moves again.
#[inline]
pub fn play(houses: Houses, house: u32, rules: Rules) -> (Houses, i32, bool) {
    let (after, captured) = houses.sow(house, rules);
    let again = after.other == 0;
    (if again { after } else { after.turned() }, captured as i32, again)
}

/// The value of a move for its player, given that of the position which [`play`] returned.
#[inline]
pub fn backed_up(next: Value, captured: i32, again: bool) -> Value {
    let Value { floor, ceiling } = if again { next } else { next.turned() };
    Value { floor: floor + captured, ceiling: ceiling + captured }
}

/// A position's value for its mover, and a house that makes good the floor.
///
/// Values alone are not enough to play by: moves that keep the value can lead round in a circle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub value: Value,
    /// [`Entry::NO_HOUSE`] if any move that keeps the value will do: under `cycle=split` when it is
    /// not positive, since a cycle then costs nothing. It means nothing where there is no move.
    pub house: u32,
}

impl Entry {
    pub const NO_HOUSE: u32 = 7;

    /// The move to play, among the legal ones with their captures and values: the stored house,
    /// or else the largest capture that keeps the value.
    pub fn choose(self, moves: impl Iterator<Item = (Step, u32, Value)>) -> Option<Step> {
        let merit = |&(Step(house), captured, value): &(Step, u32, Value)| {
            (u32::from(house) == self.house, value.floor, captured)
        };
        moves.max_by_key(merit).map(|(step, ..)| step)
    }

    /// The bytes of an entry.
    pub fn width(cycle: Cycle) -> usize {
        match cycle {
            Cycle::Split => 1,
            Cycle::Own => 2,
        }
    }

    /// Under `split`: 31 + value if that is not positive, else 26 + 6 × value + house.
    #[inline]
    pub fn pack_split(self) -> u8 {
        let (value, house) = (self.value.floor, self.house.min(5) as i32);
        (if value > 0 { 26 + 6 * value + house } else { 31 + value }) as u8
    }

    /// Under `own`, little-endian: 32 + floor in bits 0 to 5, 32 + ceiling in 6 to 11, and the
    /// house in 12 to 14.
    #[inline]
    pub fn pack_own(self) -> [u8; 2] {
        let Value { floor, ceiling } = self.value;
        (((floor + 32) | (ceiling + 32) << 6 | (self.house as i32) << 12) as u16).to_le_bytes()
    }

    /// The entry of a position among the packed `entries` of its seed count.
    #[inline]
    pub fn read(cycle: Cycle, entries: &[u8], houses: Houses) -> Entry {
        Entry::at(cycle, entries, rank(houses))
    }

    #[inline]
    pub fn at(cycle: Cycle, entries: &[u8], rank: usize) -> Entry {
        match cycle {
            Cycle::Split => {
                let (value, house) = SPLIT_CODES[usize::from(entries[rank])];
                Entry { value: Value::exactly(value.into()), house: house.into() }
            }
            Cycle::Own => {
                let bits = i32::from(u16::from_le_bytes(entries.as_chunks().0[rank]));
                let value = Value { floor: (bits & 63) - 32, ceiling: (bits >> 6 & 63) - 32 };
                Entry { value, house: bits as u32 >> 12 }
            }
        }
    }
}

static SPLIT_CODES: [(i8, u8); 256] = {
    let mut codes = [(0, 0); 256];
    let mut code = 0;
    while code < 256 {
        codes[code] = match code {
            ..32 => (code as i8 - 31, Entry::NO_HOUSE as u8),
            _ => (((code - 26) / 6) as i8, ((code - 26) % 6) as u8),
        };
        code += 1;
    }
    codes
};
