//! The cells of a CSV row. The parser is given a line at a time, so that errors can name their line.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};
use memchr::{memchr, memchr_iter};
use torneio_board::text::LONGEST_LINE;

/// As many as a spreadsheet has.
const MOST_CELLS: usize = 16_384;
const TOO_WIDE: &str = "the row has more than the limit of 16,384 cells";

pub(crate) struct Cells {
    /// It is built for the first row that needs it, since that takes as long as cutting a hundred.
    parser: Option<Reader>,
    separator: u8,
    /// The row, if it has no quote. It is then cut at its separators, which is twice as quick as
    /// parsing it, and `ends` counts in here.
    plain: Option<String>,
    /// The cells end to end, and where each ends. `filled` says how much of the two is in use.
    text: Vec<u8>,
    ends: Vec<usize>,
    filled: (usize, usize),
    /// Whether the last line ended inside a quoted cell.
    is_open: bool,
}

impl Cells {
    pub const UNCLOSED: &str = "a quote opens a cell and is never closed";

    pub fn new(separator: u8) -> Cells {
        Cells {
            parser: None,
            separator,
            plain: None,
            text: Vec::new(),
            ends: vec![0; MOST_CELLS],
            filled: (0, 0),
            is_open: false,
        }
    }

    /// The cells of a line that is a row by itself.
    pub fn of(line: &str, separator: u8) -> Option<Cells> {
        let mut cells = Cells::new(separator);
        cells.split(line).then_some(cells)
    }

    /// Forgets the cells so far, and says whether `line` is a row by itself.
    pub fn split(&mut self, line: &str) -> bool {
        self.parser.iter_mut().for_each(Reader::reset);
        self.is_open = false;
        self.feed(line) == Ok(true)
    }

    /// Takes a line, and says whether it ends a row. The line after that starts another.
    pub fn feed(&mut self, line: &str) -> Result<bool, &'static str> {
        if !self.is_open && !line.is_empty() && memchr(b'"', line.as_bytes()).is_none() {
            return self.cut(line).map(|()| true);
        }
        self.parse(line)
    }

    fn cut(&mut self, line: &str) -> Result<(), &'static str> {
        line.clone_into(self.plain.get_or_insert_default());
        self.filled = (0, 0);
        for end in memchr_iter(self.separator, line.as_bytes()).chain([line.len()]) {
            *self.ends.get_mut(self.filled.1).ok_or(TOO_WIDE)? = end;
            self.filled.1 += 1;
        }
        Ok(())
    }

    fn parse(&mut self, line: &str) -> Result<bool, &'static str> {
        self.plain = None;
        if !self.is_open {
            self.filled = (0, 0);
        } else if self.filled.0 > LONGEST_LINE {
            return Err(Cells::UNCLOSED);
        }
        let build = || ReaderBuilder::new().delimiter(self.separator).build();
        let (parser, (bytes, cells)) = (self.parser.get_or_insert_with(build), &mut self.filled);
        self.text.resize(self.text.len().max(*bytes + line.len() + 2), 0);
        // The parser takes an empty input for the end of the file.
        for input in [line.as_bytes(), b"\n"].into_iter().filter(|input| !input.is_empty()) {
            let (text, ends) = (&mut self.text[*bytes..], &mut self.ends[*cells..]);
            let (result, _, more_bytes, more_cells) = parser.read_record(input, text, ends);
            (*bytes, *cells) = (*bytes + more_bytes, *cells + more_cells);
            self.is_open = match result {
                ReadRecordResult::OutputEndsFull => return Err(TOO_WIDE),
                // The parser passes over an empty line, which leaves no quote open.
                ReadRecordResult::InputEmpty => *bytes > 0,
                _ => false,
            };
        }
        Ok(!self.is_open)
    }

    pub fn len(&self) -> usize {
        self.filled.1
    }

    /// A cell without the spaces around it. One beyond the row's end is empty.
    pub fn get(&self, index: usize) -> &str {
        let Some(&end) = self.ends[..self.len()].get(index) else { return "" };
        let start = |gap| index.checked_sub(1).map_or(0, |before| self.ends[before] + gap);
        if let Some(line) = &self.plain {
            return line[start(1)..end].trim();
        }
        let start = start(0);
        let cell = str::from_utf8(&self.text[start..end]).expect("only ASCII has been taken out");
        // After a space the parser keeps a cell's quotes, as in `a, "b"`.
        let quoted =
            cell.strip_prefix(' ').and_then(|it| it.trim().strip_prefix('"')?.strip_suffix('"'));
        quoted.unwrap_or(cell).trim()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|index| self.get(index))
    }
}

#[cfg(test)]
mod tests {
    use super::Cells;

    #[test]
    fn cutting_a_plain_row_gives_what_parsing_does() {
        let (mut dice, letters) =
            (torneio_rules::Dice::new(1), ['a', 'é', ',', ',', ';', ' ', '\t']);
        let (mut cut, mut parsed) = (Cells::new(b','), Cells::new(b','));
        for _ in 0..2000 {
            let length = 1 + dice.below(8);
            let line: String = (0..length).map(|_| letters[dice.below(7) as usize]).collect();
            assert_eq!(cut.feed(&line), parsed.parse(&line));
            assert!(cut.iter().eq(parsed.iter()), "{line:?}");
        }
    }

    #[test]
    fn cells_come_back_as_they_were_written() {
        let cells = ["", "a,b", "\"", "say \"\"hi\", then", "João", ""];
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(cells).unwrap();
        let line = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let mut read = Cells::new(b',');
        assert!(!read.split("\"never closed"));
        assert!(read.split(line.trim_end()));
        assert_eq!(Vec::from_iter(read.iter()), cells);
    }
}
