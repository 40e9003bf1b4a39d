//! A CSV file of a run's folder, read a row at a time. A row is a line, and counts once its newline
//! is written. A spreadsheet may have saved the file again, with another delimiter or encoding.
//!
//! Nearly all of `games.csv` is moves. Searching for delimiters reads it several times faster than
//! the `csv` crate does, and a stray quote cannot swallow the rows that follow it.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Once;

use encoding_rs::WINDOWS_1252;
use memchr::memchr;

use crate::rules::InputError;
use crate::{files, output};

/// Far more than the moves and figures of the longest game take.
const LONGEST_LINE: u64 = 1 << 25;
const MOST_CELLS: usize = 1 << 14;

/// The messages of its errors do not name the file.
pub(crate) struct Sheet {
    /// `None` past the last whole line.
    input: Option<BufReader<File>>,
    path: PathBuf,
    text: Vec<u8>,
    delimiter: u8,
    /// Empty if the file is missing, or has no whole line.
    pub header: Vec<String>,
    /// The number of the line that was read last.
    pub line: u64,
    /// The bytes of the whole lines so far.
    pub whole: u64,
    /// Whether those lines show that another program saved them.
    pub is_resaved: bool,
}

impl Sheet {
    pub fn open(path: &Path) -> Result<Sheet, InputError> {
        let file = files::open(path).map_err(unreadable)?;
        let mut sheet = Sheet {
            input: file.map(|file| BufReader::with_capacity(1 << 16, file)),
            path: path.to_owned(),
            text: Vec::new(),
            delimiter: b',',
            header: Vec::new(),
            line: 0,
            whole: 0,
            is_resaved: false,
        };
        if sheet.advance()? {
            // No file's first column has any of these in its name.
            let first = sheet.text.iter().find(|byte| b",;\t".contains(byte));
            sheet.delimiter = first.copied().unwrap_or(b',');
            let cells = sheet.cells().ok_or_else(|| InputError::new("line 1 is no header"))?;
            let named = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
            sheet.header = cells[..named].iter().map(|cell| cell.to_string()).collect();
            sheet.is_resaved |= sheet.text != sheet.header.join(",").as_bytes();
        }
        Ok(sheet)
    }

    /// Where a column stands. A file without a header has no rows, so any place will do.
    pub fn place(&self, column: &str) -> Result<usize, InputError> {
        let place = self.header.iter().position(|name| name.eq_ignore_ascii_case(column));
        let place = place.or((self.line == 0).then_some(0));
        place.ok_or_else(|| InputError::new(format!("its first line has no column `{column}`")))
    }

    pub fn has_commas(&self) -> bool {
        self.delimiter == b','
    }

    /// Moves to the next row that is not blank, if there is one.
    pub fn advance(&mut self) -> Result<bool, InputError> {
        while self.read_line()? {
            if !self.text.iter().all(|byte| b",;\t \"".contains(byte)) {
                return Ok(true);
            }
            self.is_resaved = true;
        }
        Ok(false)
    }

    /// The present row, if it has a cell for each column and only empty ones besides.
    pub fn row(&self) -> Option<Vec<Cow<'_, str>>> {
        let mut cells = self.cells()?;
        let has_surplus = cells.get(self.header.len()..)?.iter().any(|cell| !cell.is_empty());
        cells.truncate(self.header.len());
        (!has_surplus).then_some(cells)
    }

    fn cells(&self) -> Option<Vec<Cow<'_, str>>> {
        let (mut rest, mut cells) =
            (Some(str::from_utf8(&self.text).ok()?), Vec::with_capacity(16));
        while rest.is_some() && cells.len() < MOST_CELLS {
            cells.push(next_cell(&mut rest, self.delimiter)?);
        }
        rest.is_none().then_some(cells)
    }

    /// Leaves the next whole line in `text`, in UTF-8 and without its ending.
    fn read_line(&mut self) -> Result<bool, InputError> {
        let (Some(input), text) = (&mut self.input, &mut self.text) else { return Ok(false) };
        text.clear();
        let length = input.take(LONGEST_LINE).read_until(b'\n', text).map_err(unreadable)? as u64;
        let is_whole = text.pop_if(|last| *last == b'\n').is_some();
        let has_return = text.pop_if(|last| *last == b'\r').is_some();
        let is_utf16 =
            matches!(text[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=255, 0, 1..=255, 0, ..]);
        let fault = if length == LONGEST_LINE {
            format!("line {} is over {} MiB long", self.line + 1, LONGEST_LINE >> 20)
        } else if self.line == 0 && is_utf16 {
            "it is in UTF-16; save it as CSV in UTF-8".to_owned()
        } else if (self.line == 0 || !is_whole) && memchr(b'\r', text).is_some() {
            // Such a file must not be taken for one cut line, and dropped.
            "its lines end in a carriage return alone; save it as CSV in UTF-8".to_owned()
        } else if !is_whole {
            if self.is_resaved && !text.is_empty() {
                warn_of_last_line(&self.path);
            }
            self.input = None;
            return Ok(false);
        } else {
            let has_mark = self.line == 0 && text.starts_with("\u{feff}".as_bytes());
            text.drain(..if has_mark { 3 } else { 0 });
            let is_latin = !text.is_ascii() && str::from_utf8(text).is_err();
            if is_latin {
                *text = WINDOWS_1252.decode_without_bom_handling(text).0.into_owned().into_bytes();
            }
            self.is_resaved |= has_return || has_mark || is_latin;
            (self.line, self.whole) = (self.line + 1, self.whole + length);
            return Ok(true);
        };
        Err(InputError::new(fault))
    }
}

/// A run's own cut line is no news, but some spreadsheets leave out the last newline of a whole row.
fn warn_of_last_line(path: &Path) {
    // One command may read a file several times.
    static WARNED: Once = Once::new();
    let warning = "its last line has no newline, and so does not count";
    WARNED.call_once(|| output::warn([format!("{}: {warning}", path.display())]));
}

/// A number with a decimal point or comma.
pub(crate) fn real(cell: &str) -> Option<f64> {
    cell.parse().or_else(|_| cell.replacen(',', ".", 1).parse()).ok()
}

fn unreadable(error: std::io::Error) -> InputError {
    InputError::new(format!("cannot read it: {error}"))
}

/// Takes a cell off the front of `rest`, which is `None` after the last one.
fn next_cell<'l>(rest: &mut Option<&'l str>, delimiter: u8) -> Option<Cow<'l, str>> {
    let line = rest.take()?.trim_start_matches(' ');
    let Some(mut quoted) = line.strip_prefix('"') else {
        let end = memchr(delimiter, line.as_bytes()).unwrap_or(line.len());
        *rest = line.get(end + 1..);
        return Some(line[..end].trim_end_matches(' ').into());
    };
    let mut cell = String::new();
    loop {
        let (text, after) = quoted.split_once('"')?;
        if let Some(more) = after.strip_prefix('"') {
            cell.extend([text, "\""]);
            quoted = more;
            continue;
        } else if !after.is_empty() {
            *rest = Some(after.strip_prefix(char::from(delimiter))?);
        }
        return Some(if cell.is_empty() { text.into() } else { (cell + text).into() });
    }
}

#[cfg(test)]
mod tests {
    use super::next_cell;

    #[test]
    fn cells_come_back_as_the_csv_crate_wrote_them() {
        let cells = ["", "a,b", "\"", "say \"\"hi\", then", "João", ""];
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(cells).unwrap();
        let line = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let mut rest = line.strip_suffix('\n');
        let read: Vec<_> = std::iter::from_fn(|| next_cell(&mut rest, b',')).collect();
        assert_eq!(read, cells);
        assert_eq!(next_cell(&mut Some("\"never closed"), b','), None);
    }
}
