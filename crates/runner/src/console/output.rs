//! Standard output for results, standard error for the rest, and whether they take colour.

use std::env;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

/// Prints a result. A reader that has seen enough, such as `head`, is no failure.
pub(crate) fn print(result: impl Display) -> io::Result<()> {
    match io::stdout().write_all(format!("{result}\n").as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Err(error) => Err(io::Error::other(format!("cannot write to standard output: {error}"))),
        Ok(()) => Ok(()),
    }
}

/// Tells the user something that is no part of the result.
pub(crate) fn note(message: impl Display) {
    // Unlike `eprintln!`, this lets a run go on when its terminal has gone.
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

/// Whether standard output is a terminal whose user has not turned colour off.
pub(crate) fn wants_colour() -> bool {
    io::stdout().is_terminal()
        && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|name| name != "dumb")
}
