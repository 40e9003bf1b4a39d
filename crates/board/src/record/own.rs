//! Reads our own text record.

use super::Unchecked;
use super::{SIGNATURE, VERSION, one_line, result, words};
use crate::text::at_line;
use torneio_rules::{InputError, excerpt};

const KEYS: [&str; 7] = ["game", "position", "first", "second", "result", "ending", "moves"];

/// A line without its margins; nothing of a comment.
pub(super) fn cleaned(line: &str) -> &str {
    Some(line.trim()).filter(|line| !line.starts_with('#')).unwrap_or_default()
}

pub(super) fn read(text: &str) -> Result<Unchecked, InputError> {
    let lines = (1..).zip(text.lines().map(cleaned)).filter(|(_, line)| !line.is_empty());
    let mut found = Unchecked::default();
    let (mut signed, mut seen, mut players) = (false, Vec::new(), [None, None]);
    for (number, line) in lines {
        if let Some(version) = line.to_lowercase().strip_prefix(SIGNATURE).map(str::trim) {
            if std::mem::replace(&mut signed, true) {
                return Err(at_line(number, "a second record begins; keep one game in a file"));
            }
            if version.parse() != Ok(VERSION) {
                let version = excerpt(version);
                let cause = format!("the format is `{version}`, and this program reads {VERSION}");
                return Err(at_line(number, cause));
            }
        } else if seen.contains(&"moves") {
            push_moves(&mut found, number, line);
        } else if signed {
            let (key, value) = field(line).map_err(|error| error.at(format!("line {number}")))?;
            if seen.contains(&key) {
                return Err(at_line(number, format!("`{key}` is given twice")));
            }
            seen.push(key);
            let (record, shown) = (&mut found.record, one_line(value));
            match key {
                "game" => (record.game, found.game_line) = (shown, number),
                "position" => (record.position, found.position_line) = (Some(shown), number),
                "first" | "second" => players[usize::from(key == "second")] = Some(shown),
                "ending" => record.ending = Some(shown),
                "result" if value == "*" => {}
                "result" => {
                    let cause = format!("`{}` is not 1-0, 0-1 or 1/2-1/2", excerpt(value));
                    record.result =
                        Some(result::read_typed(value).ok_or_else(|| at_line(number, cause))?);
                }
                _ => push_moves(&mut found, number, value),
            }
        } else if let Ok((key, _)) = field(line) {
            // Any other line up here is a title.
            return Err(at_line(
                number,
                format!("`{key}` must come after `{SIGNATURE} {VERSION}`"),
            ));
        }
    }
    if !seen.contains(&"moves") {
        return Err(at_line(text.lines().count(), "the record ends before its `moves:` line"));
    }
    if players.iter().any(Option::is_some) {
        found.record.players = Some(players.map(|name| name.unwrap_or_else(|| "?".to_owned())));
    }
    Ok(found)
}

fn field(line: &str) -> Result<(&'static str, &str), InputError> {
    let Some((key, value)) = line.split_once(':') else {
        return Err(InputError::new(format!("`{}` is not `key: value`", excerpt(line))));
    };
    let known = KEYS.into_iter().find(|known| known.eq_ignore_ascii_case(key.trim()));
    Ok((known.ok_or_else(|| InputError::unknown("key", key.trim(), KEYS))?, value.trim()))
}

/// Only white space separates moves here, so that any game's notation can be kept.
fn push_moves(found: &mut Unchecked, number: usize, line: &str) {
    for word in line.split_whitespace().filter(|word| words::after_number(word) != Some("")) {
        found.push(number, word);
    }
}
