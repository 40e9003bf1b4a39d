//! The transposition table of the playing search.

use std::sync::atomic::Ordering::Relaxed;

use torneio_rules::{Key, Step};

use crate::hardware::shared::{AtomicU64, Pages};

/// How a stored score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

/// The depth stored with a score whose search reached the end of the game in every line. Such a
/// score holds at every depth.
pub(super) const TO_THE_END: u32 = u16::MAX as u32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub score: i32,
    pub depth: u32,
    pub bound: Bound,
    pub best: Step,
}

/// Where a position lies in the table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    bucket: usize,
    /// The high half depends on the position alone, and the low half also on its history. A stored
    /// step is worth trying after any history, but a score holds only after the same one.
    check: u64,
}

impl Slot {
    /// A hash of the position and its history.
    #[inline]
    pub fn hash(self) -> u64 {
        self.check
    }
}

/// The transposition table, which threads share without locks.
///
/// A bucket has two entries. The first keeps the deepest search of this turn, and the second takes
/// whatever the first refuses.
///
/// An entry is two words: the check xor the data, and the data. If two threads each write one of
/// the words, the check that comes out matches no position, so a torn entry is ignored.
///
/// From bit 0 the data holds the score (16 bits), depth (16), step (16), bound (2), turn (6) and
/// game (8). Entries of another game count as empty, so a new game starts fresh without the cost of
/// clearing the table.
#[derive(Debug)]
pub(super) struct Table {
    buckets: Pages<[[AtomicU64; 2]; 2]>,
    game: u8,
    turn: u8,
}

const STAMP_SHIFT: u32 = 50;
const GAME_SHIFT: u32 = 56;

/// An entry's check and data.
#[inline]
fn read(words: &[AtomicU64; 2]) -> [u64; 2] {
    let data = words[1].load(Relaxed);
    [words[0].load(Relaxed) ^ data, data]
}

impl Table {
    /// A table of at most `memory` bytes; `None` if that is zero.
    ///
    /// # Panics
    /// If the system refuses the memory, as when any other allocation fails.
    pub fn new(memory: u64) -> Option<Table> {
        let buckets =
            || Pages::for_table(memory).expect("the system has memory for alphabeta's table");
        (memory > 0).then(|| Table { buckets: buckets(), game: 1, turn: 0 })
    }

    pub fn new_game(&mut self) {
        if self.game == u8::MAX {
            self.buckets.iter().flatten().flatten().for_each(|word| word.store(0, Relaxed));
            self.game = 0;
        }
        (self.game, self.turn) = (self.game + 1, 0);
    }

    pub fn new_turn(&mut self) {
        self.turn = (self.turn + 1) % 64;
    }

    #[inline]
    pub fn slot(&self, position: Key, history: Key) -> Slot {
        let bucket = ((u128::from(position.low()) * self.buckets.len() as u128) >> 64) as usize;
        Slot { bucket, check: position.high() ^ history.low() >> 32 }
    }

    /// The position's entry, and whether its score holds for this history.
    #[inline]
    pub fn probe(&self, slot: Slot) -> Option<(Entry, bool)> {
        let mut entries = self.buckets[slot.bucket].iter().map(read);
        let [check, data] = entries.find(|&entry| self.holds(entry, slot))?;
        let entry = Entry {
            score: (data as i16).into(),
            depth: ((data >> 16) as u16).into(),
            best: Step((data >> 32) as u16),
            bound: [Bound::Exact, Bound::Lower, Bound::Upper, Bound::Exact]
                [(data >> 48) as usize & 3],
        };
        Some((entry, check == slot.check))
    }

    #[inline]
    pub fn store(&self, slot: Slot, entry: Entry) {
        let stamp = u64::from(self.game) << 6 | u64::from(self.turn);
        let deep = read(&self.buckets[slot.bucket][0]);
        let deep_stays = deep[1] >> STAMP_SHIFT == stamp
            && u32::from((deep[1] >> 16) as u16) > entry.depth
            && !self.holds(deep, slot);
        let data = u64::from(entry.score as u16)
            | u64::from(entry.depth) << 16
            | u64::from(entry.best.0) << 32
            | (entry.bound as u64) << 48
            | stamp << STAMP_SHIFT;
        let words = &self.buckets[slot.bucket][usize::from(deep_stays)];
        words[0].store(slot.check ^ data, Relaxed);
        words[1].store(data, Relaxed);
    }

    #[inline]
    fn holds(&self, [check, data]: [u64; 2], slot: Slot) -> bool {
        (check ^ slot.check) >> 32 == 0 && data >> GAME_SHIFT == u64::from(self.game)
    }
}
