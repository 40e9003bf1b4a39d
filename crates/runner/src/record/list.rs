//! Reads a list of moves as the championship writes it: `1. f1-c4(c7), a6-e6(e3)`.

use super::own::cleaned;
use super::read_result;
use super::reading::{Draft, fault};
use crate::rules::{InputError, excerpt};

/// What follows the number that opens a word such as `12.`, `12...a6` or `12)`.
pub(super) fn after_number(word: &str) -> Option<&str> {
    let rest = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let marks = ['.', ')', '…'];
    (rest.len() < word.len() && rest.starts_with(marks)).then(|| rest.trim_start_matches(marks))
}

pub(super) fn read(text: &str) -> Result<Draft, InputError> {
    // A word processor changes hyphens into dashes.
    let text = text.replace(['‐', '‑', '–', '—', '−'], "-");
    let (mut draft, mut is_over) = (Draft::default(), false);
    // Lines of words above move 1 are a title.
    let is_first_move = |line: &str| {
        line.trim_start().strip_prefix('1').is_some_and(|rest| rest.starts_with(['.', ')']))
    };
    let heading = text.lines().map(cleaned).position(is_first_move).unwrap_or(0);
    let is_prose =
        |line: &str| line.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() >= 3);
    for (number, line) in (1..).zip(text.lines().map(cleaned)) {
        if number <= heading && is_prose(line) {
            continue;
        }
        let is_gap = |letter: char| letter.is_whitespace() || ",;|\"“”".contains(letter);
        let mut words: Vec<&str> = line.split(is_gap).filter(|word| !word.is_empty()).collect();
        // A spreadsheet's column of numbers has no full stops.
        if words.len() > 1 && words[0].bytes().all(|byte| byte.is_ascii_digit()) {
            words.remove(0);
        }
        for word in words {
            let word = after_number(word).unwrap_or(word).trim_matches(['.', '…']);
            let record = &mut draft.record;
            if word.is_empty() {
                continue;
            } else if word == "*" || read_result(word).is_some() {
                (record.result, is_over) = (read_result(word), true);
            } else if ["resign", "resigns"].contains(&word.to_lowercase().as_str()) {
                (record.ending, is_over) = (Some("resign".to_owned()), true);
            } else if is_over {
                let cause = format!("`{}` comes after the end of the game", excerpt(word));
                return Err(fault(number, cause));
            } else if let Some(last) = record.moves.last_mut().filter(|_| word.starts_with('(')) {
                // An arrow, set apart from its amazon's move.
                last.push_str(word);
            } else {
                draft.push(number, word);
            }
        }
    }
    match draft.record.moves.is_empty() {
        true => Err(InputError::new("it holds no moves")),
        false => Ok(draft),
    }
}
