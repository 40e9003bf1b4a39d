//! Saving the table and reading it back.
//!
//! A snapshot is a sequence of little-endian 64-bit words:
//!
//! - a fingerprint of the way in which positions are keyed;
//! - the number of equal ranges into which the keys' low halves are divided;
//! - three words for each entry: its range, its check and the entry itself;
//! - a word of all ones;
//! - the CRC-32 of all that went before.

use std::io::{self, BufReader, Read, Write};

use torneio_rules::{Dice, Game, History, Key};

use super::Theory;
use super::entry::Entry;
use super::table::{Table, WAYS};

const END: u64 = u64::MAX;
/// The words that are summed and written at a time.
const BLOCK: usize = 1 << 14;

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

/// Saves every entry, even the cheapest. Where many lines transpose, a position is cheap only
/// because its children are in the table, so most of the work lies in the cheap entries.
pub(super) fn save(table: &Table, fingerprint: u64, out: &mut dyn Write) -> io::Result<()> {
    let (ranges, entries) = table.ranges();
    let (mut block, mut checksum) = (Vec::new(), crc32fast::Hasher::new());
    block.extend([fingerprint, ranges].map(u64::to_le_bytes));
    for (range, slot) in entries {
        // A search may be running, and growing the table empties slots.
        let (check, entry) = slot.read();
        if entry.work() > 0 {
            block.extend([range, check, entry.0].map(u64::to_le_bytes));
        }
        if block.len() >= BLOCK {
            checksum.update(block.as_flattened());
            out.write_all(block.as_flattened())?;
            block.clear();
        }
    }
    block.push(END.to_le_bytes());
    checksum.update(block.as_flattened());
    block.push(u64::from(checksum.finalize()).to_le_bytes());
    out.write_all(block.as_flattened())?;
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
