//! The lines of a text too large to hold, in any encoding and with any line endings.

use std::io::{self, Read};

use encoding_rs::Decoder;

use crate::rules::InputError;
use crate::text;

const CHUNK: u64 = 1 << 16;
/// Far more than the moves of the longest game take.
const LONGEST: usize = 1 << 20;

pub(crate) struct Lines<R> {
    input: R,
    decoder: Option<Decoder>,
    /// Decoded text, of which the part before `start` has been given out.
    text: String,
    start: usize,
    /// Whether the last line ended in CR, so that an LF now belongs to it.
    after_cr: bool,
    exhausted: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Lines<R> {
        let text = String::new();
        Lines { input, decoder: None, text, start: 0, after_cr: false, exhausted: false }
    }

    fn refill(&mut self) -> io::Result<()> {
        let mut bytes = Vec::with_capacity(CHUNK as usize);
        self.exhausted = self.input.by_ref().take(CHUNK).read_to_end(&mut bytes)? == 0;
        self.text.drain(..std::mem::take(&mut self.start));
        // A chunk may end inside a character, which must not sway the guess.
        let opening = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()).as_bytes();
        let decoder = self.decoder.get_or_insert_with(|| text::guess(opening).new_decoder());
        let room = decoder.max_utf8_buffer_length(bytes.len());
        self.text.reserve(room.expect("a chunk is small"));
        _ = decoder.decode_to_string(&bytes, &mut self.text, self.exhausted);
        Ok(())
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = Result<String, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let rest = &self.text[self.start..];
            if !rest.is_empty() && std::mem::take(&mut self.after_cr) && rest.starts_with('\n') {
                self.start += 1;
                continue;
            }
            let end = rest.bytes().position(|byte| byte == b'\n' || byte == b'\r');
            if end.unwrap_or(rest.len()) > LONGEST {
                let cause = format!("it is longer than the limit of {} KiB", LONGEST >> 10);
                return Some(Err(InputError::new(cause)));
            }
            if let Some(end) = end {
                (self.start, self.after_cr) = (self.start + end + 1, rest.as_bytes()[end] == b'\r');
                return Some(Ok(rest[..end].to_owned()));
            }
            if self.exhausted {
                self.start = self.text.len();
                return (!rest.is_empty()).then(|| Ok(rest.to_owned()));
            }
            if let Err(error) = self.refill() {
                return Some(Err(InputError::new(format!("cannot read it: {error}"))));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{CHUNK, Lines};

    #[test]
    fn a_chunk_may_end_anywhere() {
        for short in 0..6 {
            let long = "x".repeat(CHUNK as usize - short);
            let text = format!("{long}ã\r\n\r\nb\rc\nd");
            let utf16: Vec<u8> =
                format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
            for bytes in [text.as_bytes(), &utf16] {
                let lines: Vec<_> = Lines::new(bytes).map(Result::unwrap).collect();
                assert_eq!(lines, [&format!("{long}ã"), "", "b", "c", "d"]);
            }
        }
    }
}
