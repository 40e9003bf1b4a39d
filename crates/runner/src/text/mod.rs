//! Text as editors and spreadsheets save it: whole files, lines, cells and names.

mod cells;
mod lines;

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub(crate) use cells::Cells;
pub(crate) use lines::Lines;
use unicode_normalization::UnicodeNormalization;

use crate::rules::InputError;
use crate::rules::spec::{Bytes, OptionValue};

/// Reads a file of at most `limit` bytes. Every line ending becomes LF.
pub(crate) fn read(path: &Path, limit: u64) -> Result<String, InputError> {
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
        text.extend([line.as_str(), if lines.is_whole { "\n" } else { "" }]);
    }
    Ok(text)
}

/// A name with each accent joined to its letter. macOS often keeps the two apart.
pub(crate) fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect::<String>().into() }
}

pub(crate) fn at_line(line: impl Display, cause: impl Into<String>) -> InputError {
    InputError::new(cause).at(format_args!("line {line}"))
}

pub(crate) fn unreadable(error: io::Error) -> InputError {
    InputError::new(format!("cannot read it: {error}"))
}
