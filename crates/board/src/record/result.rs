//! A game's result as records and `games.csv` write it.

use std::cmp::Ordering;

use torneio_rules::{Outcome, Seat};

/// `1-0`, `0-1` or `1/2-1/2`.
pub fn text(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win(Seat::First) => "1-0",
        Outcome::Win(Seat::Second) => "0-1",
        Outcome::Draw => "1/2-1/2",
    }
}

/// Reads exactly what [`text`] writes.
pub fn read(written: &str) -> Option<Outcome> {
    let outcomes = [Outcome::Win(Seat::First), Outcome::Win(Seat::Second), Outcome::Draw];
    outcomes.into_iter().find(|&outcome| text(outcome) == written)
}

/// Reads a result as a person types it, which may also be `½-½`.
pub(super) fn read_typed(typed: &str) -> Option<Outcome> {
    read(&typed.replace('½', "1/2"))
}

/// Reads a result that gives each seat's points, such as the seeds in `27-21`.
pub fn read_points(typed: &str) -> Option<Outcome> {
    let (first, second) = typed.split_once(['-', '–'])?;
    let [first, second]: [u8; 2] = [first.trim().parse().ok()?, second.trim().parse().ok()?];
    match first.cmp(&second) {
        Ordering::Greater => Some(Outcome::Win(Seat::First)),
        Ordering::Less => Some(Outcome::Win(Seat::Second)),
        // Chess writes `0-0` for a game that both players forfeited.
        Ordering::Equal => (first > 0).then_some(Outcome::Draw),
    }
}
