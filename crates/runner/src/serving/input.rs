//! A controller's lines, of bounded length.

use std::io::{self, BufRead, Read};

use super::refuse;
use crate::rules::InputError;

/// The longest line that is read, in bytes.
const LONGEST: usize = 1 << 18;

/// A line without its ending.
pub(super) struct Line {
    /// As much as could be read, which is enough to tell what kind of reply is awaited.
    pub text: String,
    /// Whether `text` is the line as it was sent.
    pub intact: Result<(), InputError>,
}

/// The next line, or `None` at the end of the input.
pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut bytes = Vec::new();
    if input.by_ref().take(LONGEST as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    let intact = if bytes.len() > LONGEST && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        refuse(format!("the line is longer than the limit of {LONGEST} bytes"))
    } else if str::from_utf8(&bytes).is_err() {
        refuse("the line is not UTF-8")
    } else {
        Ok(())
    };
    Ok(Some(Line { text: String::from_utf8_lossy(&bytes).trim().to_owned(), intact }))
}

/// The first word of a text, and the rest.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}
