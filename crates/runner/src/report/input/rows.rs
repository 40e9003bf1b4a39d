//! The rows of a run's CSV files, one at a time.
//!
//! A row is a line, and nearly all of `games.csv` is moves. Searching for delimiters, rather than
//! parsing each byte as the `csv` crate does, reads it several times faster.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::str::FromStr;

use memchr::memchr;

use crate::output::counted;
use crate::rules::InputError;
use crate::text;

/// Far more than the moves of the longest game take.
const LONGEST_LINE: u64 = 1 << 24;

/// Reads a folder's files, of which a missing one is empty.
pub(super) struct Reader<'a> {
    folder: &'a Path,
    /// A sentence for each file that had rows left out.
    pub faults: Vec<String>,
}

impl<'a> Reader<'a> {
    pub fn new(folder: &'a Path) -> Reader<'a> {
        Reader { folder, faults: Vec::new() }
    }

    /// The lines of a text file that are not blank.
    pub fn lines(&self, name: &str) -> Result<Vec<String>, InputError> {
        let path = self.folder.join(name);
        let text = if path.exists() { text::read(&path, 1 << 26)? } else { String::new() };
        Ok(text.lines().filter(|line| !line.trim().is_empty()).map(str::to_owned).collect())
    }

    /// Gives `take` the named cells of each whole row, which it answers with `None` if they make
    /// no sense. A column whose name ends in `?` may be missing, and its cells are then empty.
    pub fn rows<const N: usize>(
        &mut self,
        name: &str,
        columns: [&str; N],
        mut take: impl FnMut([&[u8]; N]) -> Option<()>,
    ) -> Result<(), InputError> {
        let path = self.folder.join(name);
        let refuse = |cause: String| InputError::new(cause).at(path.display());
        let unreadable = |error: io::Error| refuse(format!("cannot read it: {error}"));
        let mut input = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            file => BufReader::with_capacity(1 << 16, file.map_err(unreadable)?),
        };
        let mut buffer = Vec::new();
        let Some(header) = next_line(&mut input, &mut buffer).map_err(unreadable)? else {
            return Ok(());
        };
        let slots = slots(header, &columns).map_err(refuse)?;
        let (mut number, mut bad, mut first_bad) = (1u64, 0, None);
        while let Some(line) = next_line(&mut input, &mut buffer).map_err(unreadable)? {
            number += 1;
            let cells = pick::<N>(line, &slots);
            let taken = cells.and_then(|cells| take(cells.each_ref().map(|cell| &**cell)));
            if taken.is_none() && !line.is_empty() {
                bad += 1;
                first_bad.get_or_insert(number);
            }
        }
        self.faults.extend(first_bad.map(|line| {
            let rows = counted(bad, "row");
            format!("the report leaves out {rows} of {name} that it cannot read, from line {line}")
        }));
        Ok(())
    }
}

pub(super) fn number<T: FromStr>(cell: &[u8]) -> Option<T> {
    str::from_utf8(cell).ok()?.parse().ok()
}

/// The next line that has its newline, without it.
fn next_line(input: impl BufRead, buffer: &mut Vec<u8>) -> io::Result<Option<&[u8]>> {
    buffer.clear();
    if input.take(LONGEST_LINE).read_until(b'\n', buffer)? as u64 == LONGEST_LINE {
        return Err(io::Error::other(format!("a line is over {} MiB long", LONGEST_LINE >> 20)));
    }
    Ok(buffer.strip_suffix(b"\n").map(|line| line.strip_suffix(b"\r").unwrap_or(line)))
}

/// For each column of the file, its place among `columns`.
fn slots(header: &[u8], columns: &[&str]) -> Result<Vec<Option<usize>>, String> {
    let mut rest = Some(header.strip_prefix("\u{feff}".as_bytes()).unwrap_or(header));
    let found: Vec<_> = std::iter::from_fn(|| next_cell(&mut rest)).collect();
    let mut slots = vec![None; found.len()];
    for (slot, column) in columns.iter().enumerate() {
        match found.iter().position(|cell| **cell == *column.trim_end_matches('?').as_bytes()) {
            Some(place) => slots[place] = Some(slot),
            None if column.ends_with('?') => {}
            None => return Err(format!("it has no column `{column}`")),
        }
    }
    Ok(slots)
}

fn pick<'l, const N: usize>(line: &'l [u8], slots: &[Option<usize>]) -> Option<[Cow<'l, [u8]>; N]> {
    let (mut cells, mut rest) = ([const { Cow::Borrowed(&[] as &[u8]) }; N], Some(line));
    for slot in slots {
        let cell = next_cell(&mut rest)?;
        if let Some(slot) = *slot {
            cells[slot] = cell;
        }
    }
    Some(cells)
}

/// Takes a cell off the front of `rest`, which is `None` after the last one.
fn next_cell<'l>(rest: &mut Option<&'l [u8]>) -> Option<Cow<'l, [u8]>> {
    let line = rest.take()?;
    let Some(mut quoted) = line.strip_prefix(b"\"") else {
        let end = memchr(b',', line).unwrap_or(line.len());
        *rest = line.get(end + 1..);
        return Some(line[..end].into());
    };
    let mut cell = Vec::new();
    loop {
        let (text, after) = quoted.split_at(memchr(b'"', quoted)?);
        if let Some(more) = after.strip_prefix(b"\"\"") {
            cell.extend(text.iter().chain(b"\""));
            quoted = more;
        } else {
            *rest = after.strip_prefix(b"\",");
            return Some(if cell.is_empty() { text.into() } else { [&cell, text].concat().into() });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::next_cell;

    #[test]
    fn cells_come_back_as_the_csv_crate_wrote_them() {
        let cells = ["", "a,b", "\"", "say \"\"hi\", then", "plain", ""];
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(cells).unwrap();
        let line = writer.into_inner().unwrap();
        let mut rest = line.strip_suffix(b"\n");
        let read: Vec<_> = std::iter::from_fn(|| next_cell(&mut rest)).collect();
        assert_eq!(read, cells.map(str::as_bytes));
        assert_eq!(next_cell(&mut Some(b"\"never closed")), None);
    }
}
