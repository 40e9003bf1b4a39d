//! The transposition table of the playing search.

use torneio_rules::{Key, Step};

/// How a stored score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

/// The depth of a score that met no horizon, and so holds at every depth.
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
    /// The high half names the position alone; the low half, the position with its history. A
    /// move is worth trying after any history, but a score holds only for its own.
    check: u64,
}

/// Buckets of two entries: one for the deepest search of this turn, one for the latest.
///
/// An entry is its check and a word of data. From bit 0: score (16 bits), depth (16), step (16),
/// bound (2), turn (6), game (8). Entries of another game count as empty, so that a new game
/// starts fresh without the cost of clearing.
#[derive(Debug)]
pub(super) struct Table {
    buckets: Vec<[[u64; 2]; 2]>,
    game: u8,
    turn: u8,
}

const STAMP_SHIFT: u32 = 50;
const GAME_SHIFT: u32 = 56;

impl Table {
    /// A table of at most `memory` bytes; `None` if that holds nothing.
    pub fn new(memory: u64) -> Option<Table> {
        let buckets = (memory / 32) as usize;
        (buckets > 0).then(|| Table { buckets: vec![[[0; 2]; 2]; buckets], game: 1, turn: 0 })
    }

    pub fn new_game(&mut self) {
        if self.game == u8::MAX {
            self.buckets.fill([[0; 2]; 2]);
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
        let [check, data] = self.buckets[slot.bucket].into_iter().find(|&e| self.holds(e, slot))?;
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
    pub fn store(&mut self, slot: Slot, entry: Entry) {
        let stamp = u64::from(self.game) << 6 | u64::from(self.turn);
        let deep = self.buckets[slot.bucket][0];
        let deep_stays = deep[1] >> STAMP_SHIFT == stamp
            && u32::from((deep[1] >> 16) as u16) > entry.depth
            && !self.holds(deep, slot);
        let data = u64::from(entry.score as u16)
            | u64::from(entry.depth) << 16
            | u64::from(entry.best.0) << 32
            | (entry.bound as u64) << 48
            | stamp << STAMP_SHIFT;
        self.buckets[slot.bucket][usize::from(deep_stays)] = [slot.check, data];
    }

    #[inline]
    fn holds(&self, [check, data]: [u64; 2], slot: Slot) -> bool {
        (check ^ slot.check) >> 32 == 0 && data >> GAME_SHIFT == u64::from(self.game)
    }
}
