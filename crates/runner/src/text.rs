//! Text files as editors save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::rules::InputError;

/// Reads a file of at most `limit` bytes in UTF-8, UTF-16 or Latin-1, with any line endings.
pub(crate) fn read(path: &Path, limit: u64) -> Result<String, InputError> {
    let refuse = |cause: String| InputError::new(cause).at(path.display());
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| refuse(format!("cannot read it: {error}")))?;
    if bytes.len() as u64 > limit {
        return Err(refuse(format!("it is larger than the limit of {} KiB", limit >> 10)));
    }
    Ok(decode(&bytes))
}

fn decode(bytes: &[u8]) -> String {
    guess(bytes).decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

/// The encoding of a text that begins with `bytes`. A decoder lets a byte-order mark overrule this,
/// and drops the mark.
pub(crate) fn guess(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [_, 0, ..] => UTF_16LE,
        [0, _, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(bytes).collect()
        };
        for saved in [
            "João\n".as_bytes(),
            "\u{feff}João\r\n".as_bytes(),
            b"Jo\xe3o\r",
            &utf16("\u{feff}João\r\n", u16::to_le_bytes),
            &utf16("\u{feff}João\n", u16::to_be_bytes),
            &utf16("João\n", u16::to_le_bytes),
        ] {
            assert_eq!(decode(saved), "João\n", "{saved:?}");
        }
    }
}
