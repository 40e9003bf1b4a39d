//! The lines that a person or a controller sends, of bounded length.

use std::io::{self, BufRead, Read};

use torneio_rules::InputError;

/// The longest line that is read, in bytes.
const LONGEST: usize = 1 << 18;

/// A line without its ending.
pub struct Line {
    /// As much as could be read, which is enough to tell what kind of reply is awaited.
    pub text: String,
    /// Whether `text` is the line as it was sent.
    pub intact: Result<(), InputError>,
}

/// The next line, or `None` at the end of the input.
pub fn read_line(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut bytes = Vec::new();
    if input.by_ref().take(LONGEST as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    let intact = if bytes.len() > LONGEST && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        Err(InputError::new(format!("the line is longer than the limit of {} KiB", LONGEST >> 10)))
    } else if str::from_utf8(&bytes).is_err() {
        Err(InputError::new("the line is not UTF-8"))
    } else {
        Ok(())
    };
    // PowerShell begins what it pipes with a byte-order mark.
    let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
    Ok(Some(Line { text, intact }))
}

/// The first word of a text, and the rest.
pub fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}
