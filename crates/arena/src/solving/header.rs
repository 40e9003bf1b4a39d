//! The lines with which each file of a checkpoint begins, and the refusal of such a file.

use std::io::{self, BufRead, Read};
use std::path::Path;

use torneio_rules::{InputError, excerpt};

/// What a file's results are about.
#[derive(Clone)]
pub(super) struct Subject {
    pub game: String,
    pub plain: bool,
}

impl Subject {
    pub const HEADER_LINES: u64 = 4;

    pub fn header(&self, magic: &str, format: &str) -> String {
        let (version, Subject { game, plain }) = (env!("CARGO_PKG_VERSION"), self);
        format!("{magic} {format}\nversion {version}\ngame {game}\nplain {plain}\n")
    }

    /// Gives the file's format, which is one of `formats`. A sound header that is about something
    /// else fails with [`io::ErrorKind::InvalidInput`].
    pub fn read_header(
        &self,
        input: &mut impl BufRead,
        magic: &str,
        formats: &[&str],
    ) -> io::Result<String> {
        let foreign = |cause: String| io::Error::new(io::ErrorKind::InvalidInput, cause);
        let differs = |subject: &str, there: &str, here: &str| {
            foreign(format!("the {subject} is `{}` there, `{here}` here", excerpt(there)))
        };
        let format = field(input, magic).map_err(|_| foreign("it is not a checkpoint".into()))?;
        if !formats.contains(&format.as_str()) {
            return Err(differs("format", &format, formats[0]));
        }
        // The version of the program is there for people alone.
        field(input, "version")?;
        let plain = self.plain.to_string();
        for (key, subject, here) in
            [("game", "game", &self.game), ("plain", "setting of --plain", &plain)]
        {
            let there = field(input, key)?;
            if there != *here {
                return Err(differs(subject, &there, here));
            }
        }
        Ok(format)
    }
}

/// The value on the next line of a header, which must have this key.
pub(super) fn field(input: &mut impl BufRead, key: &str) -> io::Result<String> {
    const LONGEST_LINE: u64 = 1 << 14;
    let mut line = Vec::new();
    input.take(LONGEST_LINE).read_until(b'\n', &mut line)?;
    let line = String::from_utf8_lossy(&line);
    let value = line.strip_prefix(&format!("{key} ")).and_then(|rest| rest.strip_suffix('\n'));
    value.map(|value| value.trim_end().to_owned()).ok_or_else(|| damaged(key))
}

pub(super) fn damaged(key: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("its header has no `{key}`"))
}

pub(super) fn refusal(path: &Path, error: &io::Error) -> InputError {
    let cause = match error.kind() {
        io::ErrorKind::InvalidInput => error.to_string(),
        io::ErrorKind::UnexpectedEof => "it is damaged: it ends too soon".to_owned(),
        io::ErrorKind::InvalidData => format!("it is damaged: {error}"),
        _ => format!("cannot read it: {error}"),
    };
    let advice = "give --checkpoint another folder, or delete the file to start again";
    InputError::new(format!("{cause}; {advice}")).at(path.display())
}
