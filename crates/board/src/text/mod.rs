//! Text as people save and type it. Every text file that Torneio reads goes through [`Lines`].

mod lines;
pub mod typed;

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use lines::{LONGEST_LINE, Lines};
use torneio_rules::InputError;
use torneio_rules::spec::{Bytes, OptionValue};
use unicode_normalization::UnicodeNormalization;

/// Reads a file of at most `limit` bytes. Every line ending becomes LF.
pub fn read(path: &Path, limit: u64) -> Result<String, InputError> {
    read_within(path, limit).map_err(|error| error.at(path.display()))
}

fn read_within(path: &Path, limit: u64) -> Result<String, InputError> {
    let mut bytes = Vec::new();
    let file = File::open(path).map_err(unreadable)?;
    file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limit {
        let limit = Bytes(limit).text();
        return Err(InputError::new(format!("it is larger than the limit of {limit}")));
    }
    let (mut lines, mut line, mut text) = (Lines::new(&bytes[..]), String::new(), String::new());
    while lines.read(&mut line)? {
        text.extend([line.as_str(), if lines.is_whole() { "\n" } else { "" }]);
    }
    Ok(text)
}

/// A name with each accent joined to its letter. macOS often keeps the two apart.
pub fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect::<String>().into() }
}

/// An error in a numbered line of a file.
pub fn at_line(line: impl Display, cause: impl Into<String>) -> InputError {
    InputError::new(cause).at(format_args!("line {line}"))
}

/// The error for a file that the system cannot read.
pub fn unreadable(error: io::Error) -> InputError {
    InputError::new(format!("cannot read it: {error}"))
}
