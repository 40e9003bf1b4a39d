//! A CSV file of a run's folder, read a row at a time. A row is a line, and counts once its line
//! ending is written. A spreadsheet may have saved the file again, in a dialect of its own.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use torneio_board::text::{Lines, unreadable};
use torneio_rules::InputError;

use super::Cells;
use crate::files;

/// The messages of its errors do not name the file.
pub(crate) struct Sheet {
    lines: Lines<Box<dyn Read>>,
    /// The file's length when it was opened. Whatever a run adds later is not read.
    length: u64,
    text: String,
    cells: Cells,
    /// Whether `cells` are those of `text`.
    is_row: bool,
    /// Empty if the file is missing, or has no whole line.
    pub header: Vec<String>,
    /// The offset at which the whole lines so far would end in our own form.
    pub whole: u64,
    /// Whether the lines so far show that another program saved them.
    pub is_resaved: bool,
    /// Whether a last line without an ending has been passed over.
    pub has_cut_line: bool,
}

impl Sheet {
    pub fn open(path: &Path) -> Result<Sheet, InputError> {
        Sheet::open_part(path, 0..u64::MAX)
    }

    /// The header, and the rows in this range of bytes. A range that begins past 0 must begin at a row, and
    /// the file must be in our own form.
    pub fn open_part(path: &Path, part: Range<u64>) -> Result<Sheet, InputError> {
        let mut header = Vec::new();
        let mut open = || -> io::Result<(Box<dyn Read>, u64)> {
            let Some(mut file) = files::open(path)? else { return Ok((Box::new(io::empty()), 0)) };
            if part.start > 0 {
                BufReader::new((&file).take(part.start)).read_until(b'\n', &mut header)?;
                file.seek(SeekFrom::Start(part.start))?;
            }
            let length = file.metadata()?.len().clamp(part.start, part.end);
            Ok((Box::new(file.take(length - part.start)), length))
        };
        let (rows, length) = open().map_err(unreadable)?;
        let whole = part.start - header.len() as u64;
        let input: Box<dyn Read> = Box::new(io::Cursor::new(header).chain(rows));
        let (text, header, is_row, is_resaved, has_cut_line) = Default::default();
        let (lines, cells) = (Lines::new(input), Cells::new(b','));
        let mut sheet =
            Sheet { lines, length, text, cells, is_row, header, whole, is_resaved, has_cut_line };
        if sheet.advance()? {
            // No file's first column has any of these in its name.
            let separator = sheet.text.bytes().find(|byte| b",;\t".contains(byte));
            let cells = Cells::of(&sheet.text, separator.unwrap_or(b','));
            sheet.cells = cells.ok_or_else(|| InputError::new("line 1 is no header"))?;
            sheet.header = sheet.cells.iter().map(String::from).collect();
            while sheet.header.pop_if(|name| name.is_empty()).is_some() {}
            sheet.is_resaved |= sheet.text != sheet.header.join(",");
        }
        Ok(sheet)
    }

    /// The number of the line that was read last.
    pub fn line(&self) -> u64 {
        self.lines.number()
    }

    /// The bytes of the present row, if the file is in our own form.
    pub fn span(&self) -> Range<u64> {
        self.whole - self.text.len() as u64 - 1..self.whole
    }

    /// Where a column stands. A file without a header has no rows, so any place will do.
    pub fn place(&self, column: &str) -> Result<usize, InputError> {
        let place = self.header.iter().position(|name| name.eq_ignore_ascii_case(column));
        let place = place.or(self.header.is_empty().then_some(0));
        place.ok_or_else(|| InputError::new(format!("its first line has no column `{column}`")))
    }

    /// Moves to the next row that is not blank, if there is one.
    pub fn advance(&mut self) -> Result<bool, InputError> {
        let mut cut = 0;
        while self.lines.read(&mut self.text)? {
            if !self.lines.is_whole() {
                (cut, self.has_cut_line) = (self.text.len() as u64, true);
                break;
            }
            self.whole += self.text.len() as u64 + 1;
            self.is_resaved |= self.lines.has_return();
            if !self.text.bytes().all(|byte| b",;\t \"".contains(&byte)) {
                self.is_row = self.cells.split(&self.text);
                return Ok(true);
            }
            self.is_resaved = true;
        }
        // Another encoding, or a byte-order mark, gives the same text another length.
        self.is_resaved |= self.whole + cut != self.length;
        Ok(false)
    }

    /// The present row, if it has a cell for each column and only empty ones besides.
    pub fn row(&self) -> Option<&Cells> {
        let (cells, width) = (&self.cells, self.header.len());
        let fits = cells.len() >= width && (width..cells.len()).all(|at| cells.get(at).is_empty());
        (self.is_row && fits).then_some(cells)
    }
}

/// A number with a decimal point or comma.
pub(crate) fn real(cell: &str) -> Option<f64> {
    cell.parse().or_else(|_| cell.replacen(',', ".", 1).parse()).ok()
}
