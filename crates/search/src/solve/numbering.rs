//! The numbers of a proof's positions, by which it refers to one that it has already proved.
//!
//! To forget a position would be to prove it again, which can multiply a proof's size many times.
//! So the positions that do not fit in memory go to a hash table on disk.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use torneio_rules::Key;

/// Where the numbers may be kept.
#[derive(Debug, Default)]
pub(super) struct Space {
    pub memory: u64,
    /// `None` is the system's temporary folder.
    pub folder: Option<PathBuf>,
}

/// Numbers keys from 1, in the order in which they are added.
pub(super) struct Numbering<'a> {
    space: &'a Space,
    count: u64,
    in_memory: HashMap<[u64; 2], u64>,
    most_in_memory: usize,
    on_disk: Option<DiskTable>,
}

impl Numbering<'_> {
    pub fn new(space: &Space) -> Numbering<'_> {
        // A map has a power of two of slots, of 25 bytes each, and fills 7 in 8. While it doubles
        // it holds the old slots too.
        let slots = 1usize << (space.memory / 38).max(1 << 12).ilog2();
        let (in_memory, most_in_memory) = (HashMap::new(), slots / 8 * 7);
        Numbering { space, count: 0, in_memory, most_in_memory, on_disk: None }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn get(&mut self, key: Key) -> io::Result<Option<u64>> {
        match (self.in_memory.get(&[key.low(), key.high()]), &mut self.on_disk) {
            (None, Some(table)) => table.get(key),
            (found, _) => Ok(found.copied()),
        }
    }

    /// Gives the next number to a key that has none.
    pub fn add(&mut self, key: Key) -> io::Result<()> {
        self.count += 1;
        let table = match &mut self.on_disk {
            Some(table) => table,
            None if self.in_memory.len() < self.most_in_memory
                && self.in_memory.try_reserve(1).is_ok() =>
            {
                self.in_memory.insert([key.low(), key.high()], self.count);
                return Ok(());
            }
            none => {
                let folder = self.space.folder.clone().unwrap_or_else(std::env::temp_dir);
                none.insert(DiskTable::new(&folder, 1)?)
            }
        };
        table.insert([key.low(), key.high(), self.count])
    }
}

/// A key's low half, its high half, and its number. The number is 0 in an empty slot.
type Slot = [u64; 3];

/// Filled from the front.
type Bucket = [Slot; 64];

const EMPTY: Bucket = [[0; 3]; 64];

/// A hash table in a file without a name, which the system removes however the process ends.
struct DiskTable {
    file: File,
    folder: PathBuf,
    /// The top bits of a key's low half that choose its bucket.
    bits: u32,
    /// The bucket that was read last, which a new key's look-up and insertion share.
    cached: (u64, Bucket),
}

impl DiskTable {
    fn new(folder: &Path, bits: u32) -> io::Result<DiskTable> {
        let file = tempfile::tempfile_in(folder)?;
        file.set_len((size_of::<Bucket>() as u64) << bits)?;
        Ok(DiskTable { file, folder: folder.to_owned(), bits, cached: (0, EMPTY) })
    }

    fn get(&mut self, key: Key) -> io::Result<Option<u64>> {
        let bucket = self.read(key.low() >> (64 - self.bits))?;
        let found = bucket.iter().find(|slot| slot[..2] == [key.low(), key.high()] && slot[2] != 0);
        Ok(found.map(|slot| slot[2]))
    }

    fn insert(&mut self, new: Slot) -> io::Result<()> {
        loop {
            let index = new[0] >> (64 - self.bits);
            if let Some(free) = self.read(index)?.iter().position(|slot| slot[2] == 0) {
                self.cached.1[free] = new;
                self.seek(index, free)?;
                return self.file.write_all(bytemuck::cast_slice(&new));
            }
            *self = self.doubled()?;
        }
    }

    /// The same entries in twice the buckets. Each bucket splits into two neighbours, so both
    /// files are gone through in order.
    fn doubled(&mut self) -> io::Result<DiskTable> {
        let mut larger = DiskTable::new(&self.folder, self.bits + 1)?;
        for index in 0..1 << self.bits {
            let (mut halves, mut filled) = ([EMPTY; 2], [0; 2]);
            for slot in self.read(index)?.iter().filter(|slot| slot[2] != 0) {
                let half = (slot[0] >> (64 - larger.bits) & 1) as usize;
                halves[half][filled[half]] = *slot;
                filled[half] += 1;
            }
            larger.file.write_all(bytemuck::cast_slice(halves.as_flattened()))?;
            larger.cached = (2 * index + 1, halves[1]);
        }
        Ok(larger)
    }

    fn read(&mut self, index: u64) -> io::Result<&Bucket> {
        if self.cached.0 != index {
            self.seek(index, 0)?;
            self.file.read_exact(bytemuck::cast_slice_mut(&mut self.cached.1))?;
            self.cached.0 = index;
        }
        Ok(&self.cached.1)
    }

    fn seek(&mut self, bucket: u64, slot: usize) -> io::Result<u64> {
        let offset = bucket * size_of::<Bucket>() as u64 + (slot * size_of::<Slot>()) as u64;
        self.file.seek(SeekFrom::Start(offset))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_keep_their_numbers_past_the_memory() {
        let space = Space::default();
        let (mut numbering, key) = (Numbering::new(&space), |number: u64| Key::stable(&number));
        for number in 1..=20_000 {
            assert_eq!(numbering.get(key(number)).unwrap(), None);
            numbering.add(key(number)).unwrap();
        }
        assert!(numbering.in_memory.capacity() < 4096);
        for number in 1..=20_000 {
            assert_eq!(numbering.get(key(number)).unwrap(), Some(number));
        }
    }
}
