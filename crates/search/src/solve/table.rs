//! The solver's transposition table, which threads share without locks.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use torneio_rules::{InputError, Key};

use super::entry::{Entry, HOME_BITS, ProofNumbers};
use crate::hardware::pages::{Pages, prefetch};

/// The entries of a bucket, which is one cache line.
pub(super) const WAYS: usize = 4;

/// An entry and its check, which is the high half of its key. The check is stored xor the entry. So
/// if two threads each write one of the words, the torn slot is no more likely to match a key than
/// any other position's is.
#[derive(Debug, bytemuck::Zeroable)]
pub(super) struct Slot {
    sealed: AtomicU64,
    entry: AtomicU64,
}

impl Slot {
    /// The key's high half, and the entry.
    #[inline]
    pub fn read(&self) -> (u64, Entry) {
        let entry = self.entry.load(Relaxed);
        (self.sealed.load(Relaxed) ^ entry, Entry(entry))
    }

    #[inline]
    pub fn write(&self, check: u64, Entry(entry): Entry) {
        self.sealed.store(check ^ entry, Relaxed);
        self.entry.store(entry, Relaxed);
    }
}

pub(super) type Bucket = [Slot; WAYS];

/// A key's low half chooses the bucket, and its high half is compared whole. So a look-up mistakes
/// another position for its own with a chance of at most `WAYS / 2^64`.
///
/// At first only the front of the memory is used, and the used part grows as it fills. A small
/// solve therefore neither waits for fresh pages nor leaves the processor's cache. A thread that
/// uses the table while it grows may lose an entry, which costs only time.
#[derive(Debug)]
pub(super) struct Table {
    buckets: Pages<Bucket>,
    /// The number of homes. A key's *home* is its bucket in an imaginary table of at least 1 GiB,
    /// or 1,024 times the size of this one if that is less. An entry keeps the low bits of its
    /// home, and its bucket gives the rest. So it can be placed again without its key, when the
    /// table grows or when a larger table loads it.
    homes: usize,
    /// What a home is shifted right by to give its bucket. It falls as the table grows.
    shift: AtomicU32,
    /// The shift of the full-grown table.
    last_shift: u32,
    /// How many low bits of the homes are unreliable, because entries were loaded from a table with
    /// fewer homes.
    unknown_bits: AtomicU32,
    growing: Mutex<()>,
    /// Unless it is zero, every key is hashed again with this, so that other positions collide.
    pub salt: Key,
}

impl Table {
    pub fn new(bytes: u64) -> Result<Table, InputError> {
        let buckets = Pages::<Bucket>::for_table(bytes)?;
        let halvings = (size_of_val(&*buckets) >> 20).checked_ilog2().unwrap_or(0).min(HOME_BITS);
        let last_shift = HOME_BITS - halvings;
        let (homes, shift) = (buckets.len() << last_shift, HOME_BITS.into());
        Ok(Table {
            buckets,
            homes,
            shift,
            last_shift,
            unknown_bits: 0.into(),
            growing: Mutex::new(()),
            salt: Key(0),
        })
    }

    /// The size of the full-grown table.
    pub fn bytes(&self) -> u64 {
        size_of_val(&*self.buckets) as u64
    }

    /// The buckets in use.
    pub fn active(&self) -> &[Bucket] {
        &self.buckets[..self.homes.div_ceil(1 << self.shift.load(Relaxed))]
    }

    /// The slots in use, each with its home, from the last bucket to the first.
    pub fn entries(&self) -> impl Iterator<Item = (usize, &Slot)> {
        let shift = self.shift.load(Relaxed);
        self.active().iter().enumerate().rev().flat_map(move |(index, bucket)| {
            bucket.iter().filter(|slot| slot.read().1.work() > 0).map(move |slot| {
                let home = index << shift | slot.read().1.home() & ((1 << shift) - 1);
                (home.min(self.homes - 1), slot)
            })
        })
    }

    /// Grows until `entries` fill at most half of it, if it can.
    pub fn make_room(&self, entries: u64) {
        let old = self.shift.load(Relaxed);
        let fits = |shift: &u32| (self.homes >> shift) as u64 * WAYS as u64 / 2 >= entries;
        if old == self.last_shift || fits(&old) {
            return;
        }
        let Ok(_alone) = self.growing.try_lock() else { return };
        // Entries move only towards the end, and the last move first, so none lands on one that has
        // yet to move.
        let (moving, mut shifts) = (self.entries(), (self.last_shift..old - 1).rev());
        self.shift.fetch_min(shifts.find(fits).unwrap_or(self.last_shift), Relaxed);
        for (home, slot) in moving {
            let (check, entry) = slot.read();
            slot.write(0, Entry(0));
            self.restore(home, check, entry);
        }
    }

    /// For saving: the number of equal ranges into which the reliable bits of the homes divide the
    /// keys, and each entry with its range.
    pub fn ranges(&self) -> (u64, impl Iterator<Item = (u64, &Slot)>) {
        let unknown_bits = self.unknown_bits.load(Relaxed);
        let entries = self.entries().map(move |(home, slot)| ((home >> unknown_bits) as u64, slot));
        ((self.homes >> unknown_bits) as u64, entries)
    }

    /// For loading: grows to the full size, ready for the entries of a table that had this many
    /// ranges.
    pub fn expect_ranges(&self, ranges: u64) {
        self.make_room(u64::MAX);
        let is_known =
            |unknown_bits: &u32| ((self.homes >> unknown_bits) as u64) < ranges.saturating_mul(2);
        self.unknown_bits
            .fetch_max((0..self.last_shift).find(is_known).unwrap_or(self.last_shift), Relaxed);
    }

    /// Loads an entry whose key lies in range number `range` of `ranges`. If that range spans
    /// several buckets, the entry goes into each of them.
    pub fn adopt(&self, [range, ranges]: [u64; 2], check: u64, entry: Entry) {
        let scale = |edge: u64| u128::from(edge) * self.homes as u128;
        let first = (scale(range) / u128::from(ranges)) as usize;
        let last = scale(range + 1).div_ceil(ranges.into()) as usize - 1;
        let shift = self.last_shift;
        for bucket in first >> shift..=last >> shift {
            let (from, to) = (first.max(bucket << shift), last.min(((bucket + 1) << shift) - 1));
            self.restore(from.midpoint(to), check, entry);
        }
    }

    fn restore(&self, home: usize, check: u64, entry: Entry) {
        let (slot, _) = place(self.bucket_at(home), check);
        if slot.read().1.work() < entry.work() {
            slot.write(check, entry.at_home(home));
        }
    }

    #[inline]
    fn home(&self, key: Key) -> usize {
        ((u128::from(key.low()) * self.homes as u128) >> 64) as usize
    }

    #[inline]
    fn bucket_at(&self, home: usize) -> &Bucket {
        &self.buckets[home >> self.shift.load(Relaxed)]
    }

    #[inline]
    fn bucket(&self, key: Key) -> &Bucket {
        self.bucket_at(self.home(key))
    }

    /// Starts fetching the bucket, so that the look-ups of a node's children overlap.
    #[inline]
    pub fn prefetch(&self, key: Key) {
        prefetch(self.bucket(key.with(self.salt)));
    }

    #[inline]
    pub fn get(&self, key: Key) -> Entry {
        let key = key.with(self.salt);
        let mut slots = self.bucket(key).iter().map(Slot::read);
        let found = slots.find(|&(check, entry)| check == key.high() && entry.work() > 0);
        found.map_or(Entry::BLANK, |(_, entry)| entry)
    }

    /// Adds a result to the key's entry. A new entry replaces the one in its bucket that took the
    /// least work. Returns the entry.
    #[inline]
    pub fn put(&self, key: Key, need: i32, numbers: ProofNumbers, nodes: u64) -> Entry {
        let key = key.with(self.salt);
        let (slot, old) = place(self.bucket(key), key.high());
        let entry = old.updated(need, numbers, nodes).at_home(self.home(key));
        slot.write(key.high(), entry);
        entry
    }

    /// The share of entries in use, among the first few thousand.
    pub fn use_sample(&self) -> f64 {
        let sample = &self.active()[..self.active().len().min(1024)];
        let used = sample.iter().flatten().filter(|slot| slot.read().1.work() > 0).count();
        used as f64 / ((sample.len() * WAYS) << (self.shift.load(Relaxed) - self.last_shift)) as f64
    }
}

/// The slot that holds `check`, with its entry. If there is none, it is the slot to replace, with a
/// blank entry.
#[inline]
fn place(bucket: &Bucket, check: u64) -> (&Slot, Entry) {
    let (mut cheapest, mut least_work) = (&bucket[0], u32::MAX);
    for slot in bucket {
        let (found, entry) = slot.read();
        if found == check && entry.work() > 0 {
            return (slot, entry);
        } else if entry.work() < least_work {
            (cheapest, least_work) = (slot, entry.work());
        }
    }
    (cheapest, Entry::BLANK)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growing_keeps_every_entry() {
        let table = Table::new(37_000_000).unwrap();
        let keys = || (0..3000u64).map(|number| (Key::stable(&number), number % 2 == 0));
        keys().for_each(|(key, reached)| _ = table.put(key, 1, ProofNumbers::settled(reached), 1));
        for entries in [100_000, 300_000, u64::MAX] {
            table.make_room(entries);
            assert!(keys().all(|(key, reached)| table.get(key).answer(1) == Some(reached)));
            assert_eq!(table.entries().count(), 3000);
        }
        assert_eq!(size_of_val(table.active()) as u64, table.bytes());
    }

    #[test]
    fn a_much_larger_table_adopts_each_entry_about_once() {
        let keys = || (0..3000u64).map(|number| Key::stable(&number));
        let mut table = Table::new(2 << 20).unwrap();
        keys().for_each(|key| _ = table.put(key, 1, ProofNumbers::settled(true), 1));
        for bytes in [64 << 20, 1 << 20, 37_000_000] {
            let (next, (ranges, entries)) = (Table::new(bytes).unwrap(), table.ranges());
            next.expect_ranges(ranges);
            for (range, (check, entry)) in entries.map(|(range, slot)| (range, slot.read())) {
                next.adopt([range, ranges], check, entry);
            }
            assert!(keys().all(|key| next.get(key).answer(1) == Some(true)), "{bytes}");
            assert!(next.entries().count() < 3200, "{bytes}");
            table = next;
        }
    }
}
