//! The numbered lines of a file, as editors and spreadsheets save it.
//!
//! A byte-order mark may choose UTF-16. Otherwise each line is UTF-8 or else Latin-1: the first
//! accented name may come after a million plain ones, so the file's start cannot tell.

use std::io::{BufRead, BufReader, Read};

use encoding_rs::WINDOWS_1252;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::unreadable;
use crate::rules::InputError;

/// In bytes.
pub(super) const LONGEST_LINE: usize = 16 << 20;
const BUFFER: usize = 1 << 16;

pub(crate) struct Lines<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// The number of the line last read, from 1.
    pub number: u64,
    /// Whether that line had a line ending.
    pub is_whole: bool,
    /// Whether it ended in CR, so that an LF now belongs to it.
    after_cr: bool,
    returned: Option<String>,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Lines<R> {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(input);
        let input = BufReader::with_capacity(BUFFER, decoded);
        Lines { input, number: 0, is_whole: true, after_cr: false, returned: None }
    }

    /// Puts the next line in `line`, without its ending, and says whether there was one.
    pub fn read(&mut self, line: &mut String) -> Result<bool, InputError> {
        // A folder opens as a file does, and fails only when it is read.
        self.input.fill_buf().map_err(unreadable)?;
        self.advance(line).map_err(|error| error.at(format_args!("line {}", self.number + 1)))
    }

    /// Has the line just read come again.
    pub fn put_back(&mut self, line: String) {
        (self.returned, self.number) = (Some(line), self.number - 1);
    }

    fn advance(&mut self, line: &mut String) -> Result<bool, InputError> {
        if let Some(returned) = self.returned.take() {
            (*line, self.number) = (returned, self.number + 1);
            return Ok(true);
        }
        let mut bytes = std::mem::take(line).into_bytes();
        self.fill(&mut bytes)?;
        // Files joined end to end have a byte-order mark each.
        if bytes.starts_with("\u{feff}".as_bytes()) {
            bytes.drain(..3);
        }
        // DOS programs end a file with Ctrl-Z.
        if !self.is_whole && matches!(bytes[..], [] | [0x1a]) {
            return Ok(false);
        }
        if self.number == 0 && bytes.contains(&0) {
            return Err(InputError::new(
                "it has a NUL byte, like an archive, a workbook, or UTF-16 without a byte-order \
                 mark; save it as text or CSV in UTF-8",
            ));
        }
        self.number += 1;
        *line = String::from_utf8(bytes).unwrap_or_else(|error| {
            WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned()
        });
        Ok(true)
    }

    /// Reads up to the next LF, CR or CRLF.
    fn fill(&mut self, bytes: &mut Vec<u8>) -> Result<(), InputError> {
        bytes.clear();
        self.is_whole = false;
        while !self.is_whole {
            let rest = self.input.fill_buf().map_err(unreadable)?;
            let Some(&next) = rest.first() else { break };
            let mut used = 1;
            if !(std::mem::take(&mut self.after_cr) && next == b'\n') {
                let end = memchr::memchr2(b'\n', b'\r', rest);
                bytes.extend_from_slice(&rest[..end.unwrap_or(rest.len())]);
                self.is_whole = end.is_some();
                self.after_cr = end.is_some_and(|end| rest[end] == b'\r');
                used = end.map_or(rest.len(), |end| end + 1);
            }
            self.input.consume(used);
            if bytes.len() > LONGEST_LINE {
                let cause = format!("it is longer than the limit of {} MiB", LONGEST_LINE >> 20);
                return Err(InputError::new(cause));
            }
        }
        Ok(())
    }
}

/// For a reader that counts the lines itself: these errors name none.
impl<R: Read> Iterator for Lines<R> {
    type Item = Result<String, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut line = String::new();
        self.advance(&mut line).map(|found| found.then_some(line)).transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::{BUFFER, Lines};

    #[test]
    fn every_encoding_gives_the_same_lines_wherever_a_buffer_ends() {
        for short in 0..8 {
            let long = "x".repeat(BUFFER - short);
            let text = format!("{long}ã\r\n\r\nb\rc\nJoão");
            let marked = format!("\u{feff}{text}");
            for bytes in [
                text.bytes().collect::<Vec<u8>>(),
                marked.bytes().chain(*b"\n\x1a").collect(),
                text.chars().map(|letter| letter as u8).collect(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            ] {
                let lines: Vec<_> = Lines::new(&bytes[..]).map(Result::unwrap).collect();
                assert_eq!(lines, [&format!("{long}ã"), "", "b", "c", "João"]);
            }
        }
    }
}
