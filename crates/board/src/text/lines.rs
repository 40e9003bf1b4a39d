//! The numbered lines of a file, as editors and spreadsheets save it.

use std::io::{BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use torneio_rules::InputError;

use super::unreadable;

/// The most bytes in a line.
pub const LONGEST_LINE: usize = 16 << 20;
const BUFFER: usize = 1 << 16;

/// Reads a text line by line, whatever its encoding and its line endings.
///
/// ```
/// use torneio_board::text::Lines;
///
/// let latin1 = b"Jo\xe3o\r\nIn\xeas";
/// let lines: Vec<String> = Lines::new(&latin1[..]).collect::<Result<_, _>>()?;
/// assert_eq!(lines, ["João", "Inês"]);
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
pub struct Lines<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// It is not known while every line has been ASCII, which may be for a million lines.
    encoding: Option<&'static Encoding>,
    /// Whether the file itself named that encoding.
    is_declared: bool,
    number: u64,
    /// The CR or LF that ended the last line. An LF after a CR belongs to the same line.
    ending: Option<u8>,
    returned: Option<String>,
    /// Room for the next line before it is decoded.
    bytes: Vec<u8>,
}

/// The encoding of a text that holds `sample`. Where a few accented names fit several encodings,
/// the hint makes the detector prefer that of Western Europe.
fn encoding_of(sample: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    detector.guess(Some(b"pt"), Utf8Detection::Allow)
}

impl<R: Read> Lines<R> {
    /// The lines of `input`, which needs no buffer of its own.
    pub fn new(input: R) -> Lines<R> {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(input);
        let input = BufReader::with_capacity(BUFFER, decoded);
        Lines {
            input,
            encoding: None,
            is_declared: false,
            number: 0,
            ending: None,
            returned: None,
            bytes: Vec::new(),
        }
    }

    /// The lines of a part of a file, which follows so many whole lines and may name its encoding.
    pub(super) fn of_part(input: R, number: u64, encoding: Option<&'static Encoding>) -> Lines<R> {
        Lines { number, encoding, is_declared: encoding.is_some(), ..Lines::new(input) }
    }

    /// The number of the line that was read last, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether that line had a line ending. Only the last line of a file can lack one.
    pub fn is_whole(&self) -> bool {
        self.ending.is_some()
    }

    /// Whether that line ended in CR or CRLF.
    pub fn has_return(&self) -> bool {
        self.ending == Some(b'\r')
    }

    /// Puts the next line in `line`, without its ending, and says whether there was one.
    pub fn read(&mut self, line: &mut String) -> Result<bool, InputError> {
        if self.take_ascii(line).is_some() {
            return Ok(true);
        }
        // A folder opens as a file does, and fails only when it is read.
        self.input.fill_buf().map_err(unreadable)?;
        self.advance(line).map_err(|error| error.at(format_args!("line {}", self.number + 1)))
    }

    /// Makes the line that was just read come again.
    pub fn put_back(&mut self, line: String) {
        (self.returned, self.number) = (Some(line), self.number - 1);
    }

    /// Takes the next line if it is whole in the buffer and all ASCII, as nearly all are in a file of
    /// a million games. Such a line needs no decoding, and no copy on the way.
    #[inline]
    fn take_ascii(&mut self, line: &mut String) -> Option<()> {
        let buffer = self.input.buffer();
        let start = usize::from(self.ending? == b'\r' && buffer.starts_with(b"\n"));
        let end = start + memchr::memchr2(b'\n', b'\r', &buffer[start..])?;
        let bytes = &buffer[start..end];
        if self.returned.is_some() || self.is_declared || !bytes.is_ascii() {
            return None;
        }
        str::from_utf8(bytes).ok()?.clone_into(line);
        (self.ending, self.number) = (Some(buffer[end]), self.number + 1);
        self.input.consume(end + 1);
        Some(())
    }

    fn advance(&mut self, line: &mut String) -> Result<bool, InputError> {
        if let Some(returned) = self.returned.take() {
            (*line, self.number) = (returned, self.number + 1);
            return Ok(true);
        }
        let mut bytes = std::mem::take(&mut self.bytes);
        self.fill(&mut bytes)?;
        // Files joined end to end have a byte-order mark each.
        if bytes.starts_with("\u{feff}".as_bytes()) {
            bytes.drain(..3);
        }
        // DOS programs end a file with Ctrl-Z.
        if !self.is_whole() && matches!(bytes[..], [] | [0x1a]) {
            return Ok(false);
        }
        if self.number == 0 && bytes.contains(&0) {
            return Err(InputError::new(
                "it has a NUL byte, like an archive, a workbook, or UTF-16 without a byte-order \
                 mark; save it as text or CSV in UTF-8",
            ));
        }
        self.decode(&bytes, line)?;
        (self.bytes, self.number) = (bytes, self.number + 1);
        Ok(true)
    }

    fn decode(&mut self, bytes: &[u8], line: &mut String) -> Result<(), InputError> {
        // The detector reads a few megabytes a second, so it gets a sample and not the whole file.
        const SAMPLE: usize = 1 << 14;
        if self.encoding.is_none() && !bytes.is_ascii() {
            let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(100);
            let text = bytes[start..].iter().chain(b"\n");
            let sample: Vec<u8> = text.chain(self.input.buffer()).take(SAMPLE).copied().collect();
            self.encoding = Some(encoding_of(&sample));
        }
        let encoding = self.encoding.unwrap_or(UTF_8);
        let (text, is_damaged) = encoding.decode_without_bom_handling(bytes);
        // A file that is still being written may end in the middle of a letter.
        if is_damaged && (self.is_whole() || self.is_declared) {
            let name = encoding.name();
            let reason = if self.is_declared { "the file says it is" } else { "earlier lines are" };
            return Err(InputError::new(format!("it is not in {name}, as {reason}")));
        }
        text.as_ref().clone_into(line);
        Ok(())
    }

    /// Reads up to the next LF, CR or CRLF.
    fn fill(&mut self, bytes: &mut Vec<u8>) -> Result<(), InputError> {
        bytes.clear();
        let mut after_return = self.ending.take() == Some(b'\r');
        while self.ending.is_none() {
            let rest = self.input.fill_buf().map_err(unreadable)?;
            let Some(&next) = rest.first() else { break };
            let mut used = 1;
            if !(std::mem::take(&mut after_return) && next == b'\n') {
                let end = memchr::memchr2(b'\n', b'\r', rest);
                bytes.extend_from_slice(&rest[..end.unwrap_or(rest.len())]);
                self.ending = end.map(|end| rest[end]);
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
                // Unlike the iterator, `read` has a quicker way for ASCII.
                let (mut reader, mut line) = (Lines::new(&bytes[..]), String::new());
                for expected in &lines {
                    assert!(reader.read(&mut line).unwrap() && line == *expected);
                }
                assert!(!reader.read(&mut line).unwrap() && reader.number() == 5);
            }
        }
    }
}
