//! The numbered lines of a file of results.
//!
//! Each line is UTF-8 or else Latin-1, since the first accented name may come after a million
//! plain ones, and a guess from the file's start would garble it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::at_line;
use crate::rules::InputError;
use crate::text;

const MAX_BYTES: u64 = 8 << 30;
/// Such a file is held in memory to be decoded.
const MAX_UTF16_BYTES: u64 = 256 << 20;
pub(super) const MAX_LINE: usize = 1 << 24;
const CHUNK: usize = 1 << 16;

pub(super) struct Source {
    input: Box<dyn BufRead>,
    /// The number of the line last read, from 1.
    pub line: u64,
    /// Whether that line had a line ending.
    pub whole: bool,
    after_cr: bool,
    consumed: u64,
}

impl Source {
    pub fn open(path: &Path) -> Result<Source, InputError> {
        let mut file = File::open(path).map_err(unreadable)?;
        if file.metadata().is_ok_and(|found| found.len() > MAX_BYTES) {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        file.by_ref().take(CHUNK as u64).read_to_end(&mut bytes).map_err(unreadable)?;
        let packed = [&b"PK\x03\x04"[..], b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"\x28\xb5\x2f\xfd"];
        if packed.iter().any(|magic| bytes.starts_with(magic)) {
            return Err(InputError::new("it is a workbook or an archive; save it as CSV or PGN"));
        }
        let encoding = Encoding::for_bom(&bytes).map_or_else(|| text::guess(&bytes), |bom| bom.0);
        let input: Box<dyn BufRead> = if encoding == UTF_16LE || encoding == UTF_16BE {
            file.take(MAX_UTF16_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
            if bytes.len() as u64 > MAX_UTF16_BYTES {
                return Err(InputError::new(format!(
                    "it is larger than the limit of {} MiB for UTF-16; save it as UTF-8",
                    MAX_UTF16_BYTES >> 20
                )));
            }
            Box::new(Cursor::new(encoding.decode(&bytes).0.into_owned()))
        } else {
            Box::new(Cursor::new(bytes).chain(BufReader::with_capacity(CHUNK, file)))
        };
        Ok(Source { input, line: 0, whole: true, after_cr: false, consumed: 0 })
    }

    /// Some of what comes next.
    pub fn peek(&mut self) -> &[u8] {
        self.input.fill_buf().unwrap_or_default()
    }

    /// Puts the next line in `line`, without its ending, and says whether there was one.
    pub fn read(&mut self, line: &mut String) -> Result<bool, InputError> {
        let mut bytes = std::mem::take(line).into_bytes();
        bytes.clear();
        self.whole = false;
        while !self.whole {
            let rest = self.input.fill_buf().map_err(unreadable)?;
            let Some(&next) = rest.first() else { break };
            let mut used = 1;
            if !(std::mem::take(&mut self.after_cr) && next == b'\n') {
                let end = memchr::memchr2(b'\n', b'\r', rest);
                bytes.extend_from_slice(&rest[..end.unwrap_or(rest.len())]);
                self.whole = end.is_some();
                self.after_cr = end.is_some_and(|end| rest[end] == b'\r');
                used = end.map_or(rest.len(), |end| end + 1);
            }
            self.input.consume(used);
            self.consumed += used as u64;
            if bytes.len() > MAX_LINE {
                let cause = format!("it is longer than the limit of {} KiB", MAX_LINE >> 10);
                return Err(at_line(self.line + 1, cause));
            }
        }
        // A pipe has no length to check beforehand.
        if self.consumed > MAX_BYTES {
            return Err(too_large());
        }
        // Files joined end to end have a byte-order mark each.
        if bytes.starts_with("\u{feff}".as_bytes()) {
            bytes.drain(..3);
        }
        // DOS programs end a file with Ctrl-Z.
        if !self.whole && matches!(bytes[..], [] | [0x1a]) {
            return Ok(false);
        }
        self.line += 1;
        *line = String::from_utf8(bytes).unwrap_or_else(|error| {
            WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned()
        });
        Ok(true)
    }
}

fn unreadable(error: io::Error) -> InputError {
    InputError::new(format!("cannot read it: {error}"))
}

fn too_large() -> InputError {
    InputError::new(format!("it is larger than the limit of {} GiB", MAX_BYTES >> 30))
}
