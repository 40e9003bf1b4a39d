//! Saving the table and reading it back.
//!
//! A snapshot is a sequence of little-endian 64-bit words:
//!
//! - a fingerprint of the way in which positions are keyed;
//! - the number of equal ranges into which the keys' low halves are divided;
//! - three words for each entry: its range, its check and the entry itself;
//! - a word of all ones;
//! - the CRC-32 of all that went before.

use std::io::{self, BufReader, BufWriter, Read, Write};

use torneio_rules::{Dice, Game, History, Key};

use super::Theory;
use super::entry::Entry;
use super::table::{Table, WAYS};

const END: u64 = u64::MAX;

/// The most entries worth saving. Nearly all of a large table's work lies in a small share of
/// its entries; the rest are quicker to find again than to write.
const MOST_SAVED: u64 = 1 << 23;

/// A hash of the theory's keys along one random game, so that a table is not read by a build
/// whose keys mean something else.
pub(super) fn fingerprint<G: Game>(game: &G, theory: &mut impl Theory<G>) -> u64 {
    let (mut position, mut history, mut dice) = (game.start(), History::default(), Dice::new(0));
    let mut print = Key(0);
    while game.outcome(&position).is_none() {
        let key = theory.key(game, &position).with(game.history_key(&position, &history));
        print = Key::stable(&(print.0, key.0, i64::from(theory.banked(game, &position))));
        let step = game.random_step(&position, &mut dice);
        game.play(&mut position, step, &mut history);
    }
    print.low()
}

/// The least work that an entry needs to be saved, estimated from a sample.
fn least_work_saved(table: &Table) -> u32 {
    let sample = &table.active()[..table.active().len().min(1 << 14)];
    let mut works: Vec<u32> = sample.iter().flatten().map(|slot| slot.read().1.work()).collect();
    works.sort_unstable_by(|a, b| b.cmp(a));
    let affordable = MOST_SAVED * sample.len() as u64 / table.active().len() as u64;
    works.get(affordable as usize).map_or(1, |too_cheap| too_cheap + 1)
}

pub(super) fn save(table: &Table, fingerprint: u64, out: &mut dyn Write) -> io::Result<()> {
    let (mut out, mut checksum) = (BufWriter::new(out), crc32fast::Hasher::new());
    let mut write = |word: u64| {
        checksum.update(&word.to_le_bytes());
        out.write_all(&word.to_le_bytes())
    };
    let least_work = least_work_saved(table);
    write(fingerprint)?;
    let (ranges, entries) = table.ranges();
    write(ranges)?;
    for (range, slot) in entries {
        let (check, entry) = slot.read();
        if entry.work() >= least_work {
            [range, check, entry.0].into_iter().try_for_each(&mut write)?;
        }
    }
    write(END)?;
    out.write_all(&u64::from(checksum.finalize()).to_le_bytes())?;
    out.flush()
}

pub(super) fn load(table: &Table, fingerprint: u64, input: &mut dyn Read) -> io::Result<()> {
    read_into(table, fingerprint, input)
        .inspect_err(|_| table.entries().for_each(|(_, slot)| slot.write(0, Entry(0))))
}

fn read_into(table: &Table, fingerprint: u64, input: &mut dyn Read) -> io::Result<()> {
    let (mut input, mut checksum) = (BufReader::new(input), crc32fast::Hasher::new());
    let mut read = |checksum: &mut crc32fast::Hasher| {
        let mut bytes = [0; 8];
        input.read_exact(&mut bytes).inspect(|()| checksum.update(&bytes))?;
        io::Result::Ok(u64::from_le_bytes(bytes))
    };
    let damaged = |cause| Err(io::Error::new(io::ErrorKind::InvalidData, cause));
    if read(&mut checksum)? != fingerprint {
        return damaged("its positions are keyed in another way, or with another seed");
    }
    let ranges = read(&mut checksum)?;
    table.expect_ranges(ranges);
    // An entry may go to many buckets here, so only a bound on their number bounds the work.
    for count in 0u64.. {
        match read(&mut checksum)? {
            END => break,
            index if index >= ranges => return damaged("an entry lies outside the table"),
            _ if count / WAYS as u64 >= ranges => return damaged("it has too many entries"),
            index => {
                let (check, entry) = (read(&mut checksum)?, Entry(read(&mut checksum)?));
                table.adopt([index, ranges], check, entry);
            }
        }
    }
    let expected = u64::from(checksum.clone().finalize());
    if read(&mut checksum)? == expected { Ok(()) } else { damaged("its checksum is wrong") }
}
