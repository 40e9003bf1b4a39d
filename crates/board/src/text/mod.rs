//! Text as people save and type it. Every text file that Torneio reads goes through [`Lines`].

mod lines;
pub mod typed;

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
pub use lines::{LONGEST_LINE, Lines};
use torneio_rules::spec::{Bytes, OptionValue};
use torneio_rules::{InputError, excerpt};
use unicode_normalization::UnicodeNormalization;

/// Reads a file of at most `limit` bytes. Every line ending becomes LF.
pub fn read(path: &Path, limit: u64) -> Result<String, InputError> {
    let read = |bytes: Vec<u8>| decode(&bytes, Vec::new());
    bytes_within(path, limit).and_then(read).map_err(|error| error.at(path.display()))
}

pub(crate) fn bytes_within(path: &Path, limit: u64) -> Result<Vec<u8>, InputError> {
    let (mut bytes, file) = (Vec::new(), File::open(path).map_err(unreadable)?);
    if file.metadata().is_ok_and(|found| found.len() > limit) {
        return Err(too_large(limit));
    }
    file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

pub(crate) fn too_large(limit: u64) -> InputError {
    InputError::new(format!("it is larger than the limit of {}", Bytes(limit).text()))
}

/// The names of the web's standard, and Windows' numbers for the East Asian encodings.
fn encoding_named(name: &str) -> Option<&'static Encoding> {
    let label = match name.trim().to_ascii_lowercase().as_str() {
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        _ => name,
    };
    Encoding::for_label(label.as_bytes())
}

/// `parts` are the names of encodings that the bytes hold, in order, each with the offset from which
/// it applies.
pub(crate) fn decode(bytes: &[u8], mut parts: Vec<(usize, &str)>) -> Result<String, InputError> {
    // An editor that saves a file in Unicode leaves the old name in it, but adds a mark.
    if parts.is_empty() || Encoding::for_bom(bytes).is_some() {
        parts = vec![(0, "UTF-8")];
    }
    parts.dedup_by_key(|&mut (_, name)| name);
    parts[0].0 = 0;
    let ends = parts.iter().skip(1).map(|&(start, _)| start).chain([bytes.len()]);
    let (mut line, mut text, mut whole) = (String::new(), String::new(), 0);
    for (&(start, name), end) in parts.iter().zip(ends) {
        let part = &bytes[start..end];
        // Text in another encoding is hardly ever sound as UTF-8, so an editor has saved this again.
        let is_resaved = !part.is_ascii() && str::from_utf8(part).is_ok();
        let encoding = if is_resaved { Some(UTF_8) } else { encoding_named(name) };
        if encoding.is_none() && !part.is_ascii() {
            let cause = format!("the encoding `{}` is not known; save it in UTF-8", excerpt(name));
            return Err(InputError::new(cause));
        }
        // Programs write `UTF-8` whatever an editor does later, and that needs no telling.
        let encoding = encoding.map(Encoding::output_encoding).filter(|&named| named != UTF_8);
        let mut lines = Lines::of_part(part, whole, encoding);
        while lines.read(&mut line)? {
            text.extend([line.as_str(), if lines.is_whole() { "\n" } else { "" }]);
            whole += u64::from(lines.is_whole());
        }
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
