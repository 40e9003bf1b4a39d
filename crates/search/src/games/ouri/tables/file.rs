//! The file for one seed count.
//!
//! | Bytes | Hold, with numbers little-endian |
//! |---|---|
//! | 8 | `TORNOURI` |
//! | 4 | The format's version |
//! | 4 | `rules` (0 `cnjm`, 1 `abapa`), `cycle` (0 `own`, 1 `split`), the seeds, and 0 |
//! | 4 | The CRC-32 of the 16 bytes above and of the blocks' checksums |
//! | 4 a block | The CRC-32 of each 64 KiB of entries |
//! | The rest | The [entries](Entry), by rank |

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use torneio_rules::InputError;
use torneio_rules::ouri::{Cycle, Houses, Ouri, Rules};

use super::entry::Entry;
use super::ranking::{positions, rank};

const MAGIC: &[u8; 8] = b"TORNOURI";
const VERSION: u32 = 1;
const LABEL: usize = 16;
const HEADER: usize = LABEL + 4;
/// Each block has its own checksum, so that a probe need read no more than one.
const BLOCK: usize = 64 << 10;

/// The values of the options `rules` and `cycle`.
pub(super) fn options(game: Ouri) -> [&'static str; 2] {
    let rules = if game.rules == Rules::Cnjm { "cnjm" } else { "abapa" };
    [rules, if game.cycle == Cycle::Own { "own" } else { "split" }]
}

fn label(game: Ouri, seeds: u32) -> Vec<u8> {
    let (abapa, split) = (game.rules == Rules::Abapa, game.cycle == Cycle::Split);
    [&MAGIC[..], &VERSION.to_le_bytes(), &[abapa.into(), split.into(), seeds as u8, 0]].concat()
}

fn entry_bytes(game: Ouri, seeds: u32) -> u64 {
    positions(seeds) * Entry::width(game.cycle) as u64
}

/// The size of the file for `seeds`.
pub fn file_bytes(game: Ouri, seeds: u32) -> u64 {
    let entries = entry_bytes(game, seeds);
    HEADER as u64 + 4 * entries.div_ceil(BLOCK as u64) + entries
}

fn seal(label: &[u8], checksums: &[u8]) -> [u8; 4] {
    crc32fast::hash(&[label, checksums].concat()).to_le_bytes()
}

/// A table that has been built and not yet saved.
pub struct NewTable {
    pub(super) game: Ouri,
    pub(super) seeds: u32,
    pub(super) entries: Vec<u8>,
}

impl NewTable {
    /// Writes the whole file.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let label = label(self.game, self.seeds);
        let blocks = self.entries.chunks(BLOCK);
        let checksums: Vec<u8> = blocks.flat_map(|b| crc32fast::hash(b).to_le_bytes()).collect();
        let parts = [&label[..], &seal(&label, &checksums), &checksums, &self.entries];
        parts.into_iter().try_for_each(|part| out.write_all(part))
    }
}

/// A mapped file with a sound header. Its blocks may yet be damaged.
#[derive(Debug)]
pub(super) struct TableFile {
    path: PathBuf,
    cycle: Cycle,
    map: Mmap,
    /// Where the entries begin.
    start: usize,
}

impl TableFile {
    pub fn open(path: &Path, game: Ouri, seeds: u32) -> Result<TableFile, InputError> {
        let map = map(path).map_err(|error| refusal(path, &format!("cannot read it: {error}")))?;
        let (label, size) = (label(game, seeds), file_bytes(game, seeds));
        let start = (size - entry_bytes(game, seeds)) as usize;
        let fault = if !map.starts_with(&MAGIC[..map.len().min(MAGIC.len())]) {
            "it is not an Ouri table".to_owned()
        } else if map.len() >= LABEL && map[8..12] != label[8..12] {
            format!("its format is not version {VERSION}")
        } else if map.len() >= LABEL && map[..LABEL] != label {
            let [rules, cycle] = options(game);
            format!("it is not the table for {seeds} seeds under rules={rules},cycle={cycle}")
        } else if map.len() as u64 != size {
            format!("it has {} bytes, not {size}", map.len())
        } else if map[LABEL..HEADER] != seal(&label, &map[HEADER..start]) {
            "its header is damaged".to_owned()
        } else {
            return Ok(TableFile { path: path.to_owned(), cycle: game.cycle, map, start });
        };
        Err(refusal(path, &fault))
    }

    /// The entries, unchecked.
    #[inline]
    pub fn entries(&self) -> &[u8] {
        &self.map[self.start..]
    }

    /// A checksum that covers the whole file.
    pub fn checksum(&self) -> u32 {
        u32::from_le_bytes(std::array::from_fn(|index| self.map[LABEL + index]))
    }

    /// One entry, if its block is sound.
    pub fn read(&self, houses: Houses) -> Result<Entry, InputError> {
        self.check_block(rank(houses) * Entry::width(self.cycle) / BLOCK)?;
        Ok(Entry::read(self.cycle, self.entries(), houses))
    }

    pub fn check(&self) -> Result<(), InputError> {
        (0..self.entries().len().div_ceil(BLOCK)).try_for_each(|block| self.check_block(block))
    }

    fn check_block(&self, block: usize) -> Result<(), InputError> {
        let rest = &self.entries()[block * BLOCK..];
        let found = crc32fast::hash(&rest[..rest.len().min(BLOCK)]).to_le_bytes();
        match self.map[HEADER + 4 * block..].starts_with(&found) {
            true => Ok(()),
            false => Err(self.refuse(&format!("it is damaged: block {block} fails its checksum"))),
        }
    }

    pub fn refuse(&self, fault: &str) -> InputError {
        refusal(&self.path, fault)
    }
}

fn map(path: &Path) -> io::Result<Mmap> {
    // Opening a pipe would wait for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    // SAFETY: the mapping is sound while nobody writes to the file. A table is only ever replaced
    // by renaming, which leaves a mapped one as it was.
    unsafe { Mmap::map(&File::open(path)?) }
}

fn refusal(path: &Path, fault: &str) -> InputError {
    InputError::new(format!("{fault}; delete it, and `table build` makes it again"))
        .at(path.display())
}
