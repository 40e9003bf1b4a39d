//! Numbers, tables and paragraphs as people read them.

use comfy_table::{CellAlignment, Table, presets};
use torneio_rules::Seat;

/// Rows in indented columns. The first `text_columns` lie to the left and the rest to the right.
pub fn table(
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

/// A number with commas between its thousands.
///
/// ```
/// use torneio_board::wording::grouped;
///
/// assert_eq!([999, 1000, 1234567].map(grouped), ["999", "1,000", "1,234,567"]);
/// ```
pub fn grouped(number: u64) -> String {
    let mut digits = number.to_string();
    (1..digits.len()).rev().skip(2).step_by(3).for_each(|place| digits.insert(place, ','));
    digits
}

/// A number and its noun: `1 game`, `2,000 games`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A lead or a difference, with its sign unless it is zero.
///
/// ```
/// assert_eq!([2, 0, -2].map(torneio_board::wording::signed), ["+2", "0", "-2"]);
/// ```
pub fn signed(number: i32) -> String {
    if number == 0 { "0".to_owned() } else { format!("{number:+}") }
}

/// How many a second, in whole numbers.
pub fn per_second(count: u64, seconds: f64) -> u64 {
    (count as f64 / seconds.max(1e-9)) as u64
}

/// Breaks a paragraph between words into lines of at most `width` characters, where it can.
pub fn wrap(paragraph: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// Writes a seat in JSON by its name.
pub(crate) fn seat_name<S: serde::Serializer>(
    seat: &Option<Seat>,
    out: S,
) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&seat.map(Seat::name), out)
}

/// A word for a command line. `shlex` alone would quote every spec that has an option.
pub fn quoted(word: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || ":=,._-+/".contains(letter);
    match shlex::try_quote(word) {
        Ok(quoted) if !word.chars().all(is_plain) => quoted.into_owned(),
        _ => word.to_owned(),
    }
}
