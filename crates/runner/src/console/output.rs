//! Standard output for results, standard error for the rest, and numbers and tables for people.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use comfy_table::{CellAlignment, Table, presets};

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

/// Rows in indented columns. The first `text_columns` lie to the left and the rest to the right.
pub(crate) fn table(
    text_columns: usize,
    rows: impl IntoIterator<Item: IntoIterator<Item = String>>,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows.into_iter().map(Vec::from_iter));
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((2, 0));
        if index >= text_columns {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

/// `1,234,567`.
pub(crate) fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// `1 game`, `2,000 games`.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// How many a second, in whole numbers.
pub(crate) fn rate(count: u64, seconds: f64) -> u64 {
    (count as f64 / seconds.max(1e-9)) as u64
}

/// A word for a command line. `shlex` alone would quote every spec that has an option.
pub(crate) fn quoted(word: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || ":=,._-+/".contains(letter);
    match shlex::try_quote(word) {
        Ok(quoted) if !word.chars().all(is_plain) => quoted.into_owned(),
        _ => word.to_owned(),
    }
}
