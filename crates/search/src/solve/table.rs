//! The solver's table, which threads share without locks.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use memmap2::MmapMut;
use torneio_rules::spec::{Bytes, OptionValue};
use torneio_rules::{InputError, Key};

use super::entry::{Entry, Numbers};

/// The entries of a bucket, which is one cache line.
pub(super) const WAYS: usize = 4;

/// An entry, and its key's high half xor the entry. Should two threads each write one word, the
/// pair matches no key but by the same chance as any foreign entry does.
#[derive(Debug)]
#[repr(C)]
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

/// A key's low half chooses the bucket, and its high half is compared whole. So a look-up
/// mistakes another position for its own with a chance of at most `WAYS / 2^64`.
#[derive(Debug)]
pub(super) struct Table {
    memory: memmap2::MmapRaw,
}

impl Table {
    /// A table of `bytes`. The system supplies its pages as they are first touched.
    pub fn new(bytes: u64) -> Result<Table, InputError> {
        let len = (bytes as usize / size_of::<Bucket>()).max(1) * size_of::<Bucket>();
        let memory = MmapMut::map_anon(len).map_err(|error| {
            InputError::new(format!("cannot have {} for the table: {error}", Bytes(bytes).text()))
        })?;
        // Huge pages spare nearly every look-up a walk of the page tables. It is only advice.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Table { memory: memory.into() })
    }

    #[inline]
    pub fn buckets(&self) -> &[Bucket] {
        let len = self.memory.len() / size_of::<Bucket>();
        // SAFETY: the mapping is private to this table, lives as long as it, is page-aligned and
        // holds `len` buckets. Any bits are valid atomics, and nothing else accesses them.
        unsafe { std::slice::from_raw_parts(self.memory.as_mut_ptr().cast(), len) }
    }

    #[inline]
    fn bucket(&self, key: Key) -> &Bucket {
        let buckets = self.buckets();
        &buckets[((u128::from(key.low()) * buckets.len() as u128) >> 64) as usize]
    }

    /// Starts fetching the bucket, so that the look-ups of a node's children overlap.
    #[inline]
    pub fn prefetch(&self, key: Key) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch has no effect but on the cache, and SSE is part of x86-64.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(self.bucket(key).as_ptr().cast());
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = key;
    }

    #[inline]
    pub fn get(&self, key: Key) -> Entry {
        let mut slots = self.bucket(key).iter().map(Slot::read);
        let found = slots.find(|&(check, entry)| check == key.high() && entry.work() > 0);
        found.map_or(Entry::BLANK, |(_, entry)| entry)
    }

    /// Adds a result to the key's entry, which if new takes the place of the cheapest.
    #[inline]
    pub fn put(&self, key: Key, need: i32, numbers: Numbers, nodes: u64) {
        let (slot, old) = place(self.bucket(key), key.high());
        slot.write(key.high(), old.updated(need, numbers, nodes));
    }

    /// The share of entries in use, among the first few thousand.
    pub fn use_sample(&self) -> f64 {
        let sample = &self.buckets()[..self.buckets().len().min(1024)];
        let used = sample.iter().flatten().filter(|slot| slot.read().1.work() > 0).count();
        used as f64 / (sample.len() * WAYS) as f64
    }
}

/// The slot for `check`, and what is known under that check.
#[inline]
pub(super) fn place(bucket: &Bucket, check: u64) -> (&Slot, Entry) {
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
