//! Saving the table and reading it back.
//!
//! All is in little-endian words of 64 bits: the number of buckets; for each entry its bucket, its
//! check and itself; all ones; and the CRC-32 of what went before.

use std::io::{self, BufReader, BufWriter, Read, Write};

use super::entry::Entry;
use super::table::{Table, place};

const END: u64 = u64::MAX;

/// The most entries worth saving. Nearly all of a large table's work lies in a small share of
/// its entries; the rest are quicker to find again than to write.
const MOST_SAVED: u64 = 1 << 23;

/// The least work that an entry needs to be saved, estimated from a sample.
fn least_work_saved(table: &Table) -> u32 {
    let sample = &table.buckets()[..table.buckets().len().min(1 << 14)];
    let mut works: Vec<u32> = sample.iter().flatten().map(|slot| slot.read().1.work()).collect();
    works.sort_unstable_by(|a, b| b.cmp(a));
    let affordable = MOST_SAVED * sample.len() as u64 / table.buckets().len() as u64;
    works.get(affordable as usize).map_or(1, |too_cheap| too_cheap + 1)
}

pub(super) fn save(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let (mut out, mut checksum) = (BufWriter::new(out), crc32fast::Hasher::new());
    let mut write = |word: u64| {
        checksum.update(&word.to_le_bytes());
        out.write_all(&word.to_le_bytes())
    };
    let least_work = least_work_saved(table);
    write(table.buckets().len() as u64)?;
    for (index, bucket) in (0..).zip(table.buckets()) {
        for (check, entry) in bucket.iter().map(|slot| slot.read()) {
            if entry.work() >= least_work {
                [index, check, entry.0].into_iter().try_for_each(&mut write)?;
            }
        }
    }
    write(END)?;
    out.write_all(&u64::from(checksum.finalize()).to_le_bytes())?;
    out.flush()
}

pub(super) fn load(table: &Table, input: &mut dyn Read) -> io::Result<()> {
    read_into(table, input).inspect_err(|_| {
        let slots = table.buckets().iter().flatten();
        slots.filter(|slot| slot.read().1.work() > 0).for_each(|slot| slot.write(0, Entry(0)));
    })
}

fn read_into(table: &Table, input: &mut dyn Read) -> io::Result<()> {
    let (mut input, mut checksum) = (BufReader::new(input), crc32fast::Hasher::new());
    let mut read = |checksum: &mut crc32fast::Hasher| {
        let mut bytes = [0; 8];
        input.read_exact(&mut bytes).inspect(|()| checksum.update(&bytes))?;
        io::Result::Ok(u64::from_le_bytes(bytes))
    };
    let damaged = |cause| Err(io::Error::new(io::ErrorKind::InvalidData, cause));
    let saved_buckets = read(&mut checksum)?;
    loop {
        match read(&mut checksum)? {
            END => break,
            index if index >= saved_buckets => return damaged("an entry lies outside the table"),
            index => {
                let (check, entry) = (read(&mut checksum)?, Entry(read(&mut checksum)?));
                restore(table, [index, saved_buckets], check, entry);
            }
        }
    }
    let expected = u64::from(checksum.clone().finalize());
    if read(&mut checksum)? == expected { Ok(()) } else { damaged("its checksum is wrong") }
}

/// A bucket stands for a range of keys. In a table of another size that range may span several
/// buckets, and the entry goes to each.
fn restore(table: &Table, [index, saved_buckets]: [u64; 2], check: u64, entry: Entry) {
    let scale = |edge: u64| u128::from(edge) * table.buckets().len() as u128;
    let first = scale(index) / u128::from(saved_buckets);
    let end = scale(index + 1).div_ceil(saved_buckets.into());
    for bucket in &table.buckets()[first as usize..end as usize] {
        let (slot, _) = place(bucket, check);
        if slot.read().1.work() < entry.work() {
            slot.write(check, entry);
        }
    }
}
