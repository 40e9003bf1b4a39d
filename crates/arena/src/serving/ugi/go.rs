//! The arguments of UGI's `go`.

use std::time::Duration;

use crate::serving::served::Limits;
use crate::serving::{FOR_EVER, refuse};
use torneio_rules::{InputError, Seat, excerpt};
use torneio_search::Clock;

const KEYS: [&str; 8] =
    ["movetime", "depth", "nodes", "p1time", "p2time", "p1inc", "p2inc", "infinite"];

/// The limits that the words after `go` set for `mover`.
pub(super) fn limits(text: &str, mover: Seat) -> Result<Limits, InputError> {
    let mut values = [None; KEYS.len()];
    let mut words = text.split_whitespace();
    while let Some(key) = words.next() {
        let Some(index) = KEYS.iter().position(|&known| known == key) else {
            return Err(InputError::unknown("limit", key, KEYS));
        };
        let value = if key == "infinite" { 0 } else { number(key, words.next())? };
        if values[index].replace(value).is_some() {
            return refuse(format!("`{key}` is given twice"));
        }
    }
    let [movetime, depth, nodes, p1time, p2time, p1inc, p2inc, infinite] = values;
    if infinite.is_some() {
        return match values.iter().flatten().count() {
            1 => Ok(Limits { time: Some(FOR_EVER), ..Limits::default() }),
            _ => refuse("`infinite` cannot go with a limit"),
        };
    }
    let remaining = [p1time, p2time][mover];
    if remaining.is_none() && p1time.or(p2time).or(p1inc).or(p2inc).is_some() {
        return refuse(format!("the mover's clock needs `{}`", ["p1time", "p2time"][mover]));
    }
    let span = |ms| Duration::from_millis(ms).min(FOR_EVER);
    let some_time = |ms| span(ms).max(Duration::from_micros(1));
    let increment = span([p1inc, p2inc][mover].unwrap_or(0));
    let clock = remaining.map(|ms| Clock { remaining: some_time(ms), increment });
    Ok(Limits { time: movetime.map(some_time), depth, nodes, clock })
}

fn number(key: &str, word: Option<&str>) -> Result<u64, InputError> {
    let Some(word) = word else { return refuse(format!("`{key}` needs a number")) };
    // A lenient referee lets a clock run below zero.
    let overdrawn = matches!(key, "p1time" | "p2time") && word.parse::<i64>().is_ok();
    match word.parse() {
        Ok(number) => Ok(number),
        Err(_) if overdrawn => Ok(0),
        Err(_) => refuse(format!("`{key}` must be a whole number, not `{}`", excerpt(word))),
    }
}
