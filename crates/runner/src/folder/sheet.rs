//! A CSV file of a run's folder, read a row at a time. A row is a line, and counts once its newline
//! is written. A spreadsheet may have saved the file again, with another separator or encoding.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Once;

use encoding_rs::WINDOWS_1252;
use memchr::memchr;

use crate::board::text::unreadable;
use crate::cells::Cells;
use crate::console::output;
use crate::files;
use crate::rules::InputError;

/// Far more than the moves and figures of the longest game take.
const LONGEST_LINE: u64 = 1 << 25;

/// The messages of its errors do not name the file.
pub(crate) struct Sheet {
    /// `None` past the last whole line.
    input: Option<BufReader<File>>,
    path: PathBuf,
    text: Vec<u8>,
    separator: u8,
    cells: Cells,
    /// Whether `cells` are those of `text`.
    is_row: bool,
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
            separator: b',',
            cells: Cells::default(),
            is_row: false,
            header: Vec::new(),
            line: 0,
            whole: 0,
            is_resaved: false,
        };
        if sheet.advance()? {
            // No file's first column has any of these in its name.
            let first = sheet.text.iter().find(|byte| b",;\t".contains(byte));
            sheet.separator = first.copied().unwrap_or(b',');
            sheet.split();
            if !sheet.is_row {
                return Err(InputError::new("line 1 is no header"));
            }
            sheet.header = sheet.cells.iter().map(String::from).collect();
            while sheet.header.pop_if(|name| name.is_empty()).is_some() {}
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
        self.separator == b','
    }

    /// Moves to the next row that is not blank, if there is one.
    pub fn advance(&mut self) -> Result<bool, InputError> {
        while self.read_line()? {
            if !self.text.iter().all(|byte| b",;\t \"".contains(byte)) {
                self.split();
                return Ok(true);
            }
            self.is_resaved = true;
        }
        Ok(false)
    }

    /// The present row, if it has a cell for each column and only empty ones besides.
    pub fn row(&self) -> Option<&Cells> {
        let (cells, width) = (&self.cells, self.header.len());
        let fits = cells.len() >= width && cells.iter().skip(width).all(str::is_empty);
        (self.is_row && fits).then_some(cells)
    }

    fn split(&mut self) {
        let text = str::from_utf8(&self.text);
        self.is_row = text.is_ok_and(|text| self.cells.split(text, self.separator));
    }

    /// Leaves the next whole line in `text`, in UTF-8 and without its ending.
    fn read_line(&mut self) -> Result<bool, InputError> {
        let (Some(input), text) = (&mut self.input, &mut self.text) else { return Ok(false) };
        text.clear();
        let length = input.take(LONGEST_LINE).read_until(b'\n', text).map_err(unreadable)? as u64;
        let is_whole = text.pop_if(|last| *last == b'\n').is_some();
        let has_return = text.pop_if(|last| *last == b'\r').is_some();
        let fault = if length == LONGEST_LINE {
            format!("line {} is over {} MiB long", self.line + 1, LONGEST_LINE >> 20)
        } else if self.line == 0 && is_whole && text.contains(&0) {
            "it has a NUL byte, like UTF-16 or a workbook; save it as CSV in UTF-8".to_owned()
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
