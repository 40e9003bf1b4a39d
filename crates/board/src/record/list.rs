//! Reads a list of moves as the championship writes it: `1. f1-c4(c7), a6-e6(e3)`.

use super::Unchecked;
use super::own::cleaned;
use super::result;
use super::words::{MOST_TITLES, Splitter, is_prose, taken_for_title};
use crate::text::at_line;
use torneio_rules::{InputError, State, excerpt};

pub(super) fn read(text: &str, start: &dyn State) -> Result<Unchecked, InputError> {
    let (mut found, mut is_over, splitter) = (Unchecked::default(), false, Splitter::new(start));
    let is_first_move = |line: &str| line.starts_with("1.") || line.starts_with("1)");
    let heading = text.lines().map(cleaned).position(is_first_move);
    for (number, line) in (1..).zip(text.lines().map(cleaned)) {
        let words = splitter.words(line);
        match heading {
            Some(lines) if number <= lines && is_prose(line) => continue,
            // With no move numbers to tell it from a mistyped move, the user is told.
            None if found.move_lines.is_empty()
                && found.warnings.len() < MOST_TITLES
                && splitter.is_title(&words) =>
            {
                found.warnings.push(format!("line {number}: {}", taken_for_title(line)));
                continue;
            }
            _ => {}
        }
        for word in words {
            let (record, result) = (&mut found.record, result::read_typed(&word));
            if (word == "*" || result.is_some()) && record.result.is_none() {
                (record.result, is_over) = (result, true);
            } else if ["resign", "resigns"].contains(&word.to_lowercase().as_str()) {
                (record.ending, is_over) = (Some("resign".to_owned()), true);
            } else if is_over {
                let cause = format!("`{}` comes after the end of the game", excerpt(&word));
                return Err(at_line(number, cause));
            } else if let Some(last) = record.moves.last_mut().filter(|_| word.starts_with('(')) {
                // An arrow that was wrapped to the next line.
                last.push_str(&word);
            } else {
                found.push(number, word);
            }
        }
    }
    match found.record.moves.is_empty() {
        true => Err(InputError::new("it holds no moves")),
        false => Ok(found),
    }
}
