//! Reads our own text record.

use super::format::{Format, find_line};
use super::given::Given;
use super::section::{self, Role, Section, Sections};
use super::unchecked::Unchecked;
use super::{SIGNATURE, VERSION, one_line, result, words};
use crate::text::at_line;
use torneio_rules::{InputError, excerpt};

const KEYS: [&str; 7] = ["game", "position", "first", "second", "result", "ending", "moves"];

pub(super) const FORMAT: Format =
    Format { find: |text| find_line(text, |line| version(line).is_some()), split, read };

/// What follows the signature, if the line begins with that.
fn version(line: &str) -> Option<&str> {
    let (word, rest) = line.split_at_checked(SIGNATURE.len())?;
    word.eq_ignore_ascii_case(SIGNATURE).then(|| rest.trim())
}

fn split(text: &str) -> Sections<'_> {
    let mut last = Role::Heads;
    section::by_lines(text, move |line| {
        last = match Role::within(line) {
            _ if version(line).is_some() => Role::Opens,
            _ if line.is_empty() || line.starts_with('#') => Role::Heads,
            // A game may have words for moves, so a title needs a gap above it.
            Role::Heads if last == Role::Heads && field(line).is_err() => Role::Heads,
            _ => Role::Continues,
        };
        last
    })
}

fn read(game: Section, _: &Given) -> Result<Unchecked, InputError> {
    let lines = game.lines().filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let mut found = Unchecked::default();
    let (mut signed, mut seen, mut players) = (false, Vec::new(), [None, None]);
    for (number, line) in lines {
        if let Some(version) = version(line) {
            signed = true;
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
            return Err(at_line(
                number,
                format!("`{key}` must come after `{SIGNATURE} {VERSION}`"),
            ));
        } else if words::may_be_play(line) {
            found.warn(number, words::taken_for_title(line));
        }
    }
    if !seen.contains(&"moves") {
        return Err(at_line(game.last_line(), "the record ends before its `moves:` line"));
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
