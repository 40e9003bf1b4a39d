//! A game's result as records and `games.csv` write it.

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
