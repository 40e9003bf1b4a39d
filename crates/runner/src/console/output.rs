//! Standard output for results, standard error for the rest, and whether they take colour.

use std::env;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};

/// Prints a result. A reader that has seen enough, such as `head`, is no failure.
pub(crate) fn print(result: impl Display) -> Result<()> {
    match io::stdout().write_all(format!("{result}\n").as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Tells the user something that is no part of the result.
pub(crate) fn note(message: impl Display) {
    // Unlike `eprintln!`, this lets a run go on when its terminal has gone.
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

/// Prints each warning.
pub(crate) fn warn(warnings: impl IntoIterator<Item: Display>) {
    for warning in warnings {
        note(format_args!("warning: {warning}"));
        overheard().iter_mut().for_each(|heard| heard.push(warning.to_string()));
    }
}

/// Does `work`, and also gives the warnings that any thread printed meanwhile.
pub(crate) fn overhear<T>(work: impl FnOnce() -> T) -> (T, Vec<String>) {
    *overheard() = Some(Vec::new());
    let result = work();
    (result, overheard().take().unwrap_or_default())
}

fn overheard() -> MutexGuard<'static, Option<Vec<String>>> {
    static OVERHEARD: Mutex<Option<Vec<String>>> = Mutex::new(None);
    OVERHEARD.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A word for a command line. `shlex` alone would quote every spec that has an option.
pub(crate) fn quoted(word: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || ":=,._-+/".contains(letter);
    match shlex::try_quote(word) {
        Ok(quoted) if !word.chars().all(is_plain) => quoted.into_owned(),
        _ => word.to_owned(),
    }
}

/// Whether standard output is a terminal whose user has not turned colour off.
pub(crate) fn wants_colour() -> bool {
    io::stdout().is_terminal()
        && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|name| name != "dumb")
}
