//! The cells of a CSV row.
//!
//! The `csv` crate never refuses a quote, so a stray one would swallow the games after it unseen.
//! Nearly all of `games.csv` is moves, which a search for separators also passes several times faster.

use std::ops::Range;

use crate::board::text::LONGEST_LINE;

/// As many as a spreadsheet has.
const MOST_CELLS: usize = 16_384;
const TOO_WIDE: &str = "the row has more than the limit of 16,384 cells";

#[derive(Default)]
pub(crate) struct Cells {
    text: String,
    spans: Vec<Range<usize>>,
    /// Where the quoted cell starts that the last line left open.
    open: Option<usize>,
}

impl Cells {
    pub const UNCLOSED: &str = "a quote opens a cell and is never closed";

    /// The cells of a line that is a row by itself.
    pub fn of(line: &str, separator: u8) -> Option<Cells> {
        let mut cells = Cells::default();
        cells.split(line, separator).then_some(cells)
    }

    /// Forgets the cells so far, and says whether `line` is a row by itself.
    pub fn split(&mut self, line: &str, separator: u8) -> bool {
        self.open = None;
        self.feed(line, separator) == Ok(true)
    }

    /// Takes a line, and says whether it ends a row. The line after that starts another.
    pub fn feed(&mut self, mut rest: &str, separator: u8) -> Result<bool, &'static str> {
        if self.open.is_none() {
            self.text.clear();
            self.spans.clear();
            if memchr::memchr(b'"', rest.as_bytes()).is_none() {
                self.text.push_str(rest);
                let mut start = 0;
                for end in memchr::memchr_iter(separator, rest.as_bytes()).chain([rest.len()]) {
                    self.push(start..end)?;
                    start = end + 1;
                }
                return Ok(true);
            }
        }
        let separator = char::from(separator);
        loop {
            let start = self.open.unwrap_or(self.text.len());
            let quoted = match self.open.take() {
                Some(_) => Some(rest),
                None => rest.trim_start_matches(' ').strip_prefix('"'),
            };
            if let Some(quoted) = quoted {
                let Some(after) = self.unquote(quoted) else {
                    self.open = Some(start);
                    return if self.text.len() > LONGEST_LINE {
                        Err(Cells::UNCLOSED)
                    } else {
                        Ok(false)
                    };
                };
                rest = after;
            }
            let (cell, next) =
                rest.split_once(separator).map_or((rest, None), |(a, b)| (a, Some(b)));
            if quoted.is_some() && !cell.trim().is_empty() {
                return Err(
                    "text follows a cell's closing quote; write a quote inside a cell as \"\"",
                );
            }
            self.text.push_str(cell);
            self.push(start..self.text.len())?;
            let Some(next) = next else { return Ok(true) };
            rest = next;
        }
    }

    fn push(&mut self, span: Range<usize>) -> Result<(), &'static str> {
        self.spans.push(span);
        if self.spans.len() > MOST_CELLS { Err(TOO_WIDE) } else { Ok(()) }
    }

    /// Copies up to the closing quote, and gives what follows it if it is on this line.
    fn unquote<'a>(&mut self, mut rest: &'a str) -> Option<&'a str> {
        while let Some((inside, after)) = rest.split_once('"') {
            self.text.push_str(inside);
            let Some(after) = after.strip_prefix('"') else { return Some(after) };
            self.text.push('"');
            rest = after;
        }
        self.text.extend([rest, "\n"]);
        None
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// A cell without the spaces around it. One beyond the row's end is empty.
    pub fn get(&self, index: usize) -> &str {
        self.spans.get(index).map_or("", |span| self.text[span.clone()].trim())
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|index| self.get(index))
    }
}

#[cfg(test)]
mod tests {
    use super::Cells;

    #[test]
    fn cells_come_back_as_the_csv_crate_wrote_them() {
        let cells = ["", "a,b", "\"", "say \"\"hi\", then", "João", ""];
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(cells).unwrap();
        let line = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let mut read = Cells::default();
        assert!(!read.split("\"never closed", b','));
        assert!(read.split(line.trim_end(), b','));
        assert_eq!(Vec::from_iter(read.iter()), cells);
    }
}
