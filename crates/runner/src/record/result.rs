//! A game's result as records and `games.csv` write it.

use crate::rules::{Outcome, Seat};

pub(crate) fn text(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win(Seat::First) => "1-0",
        Outcome::Win(Seat::Second) => "0-1",
        Outcome::Draw => "1/2-1/2",
    }
}

/// Only what [`text`] writes.
pub(crate) fn read(written: &str) -> Option<Outcome> {
    let outcomes = [Outcome::Win(Seat::First), Outcome::Win(Seat::Second), Outcome::Draw];
    outcomes.into_iter().find(|&outcome| text(outcome) == written)
}

/// Also `½-½`.
pub(super) fn read_typed(typed: &str) -> Option<Outcome> {
    read(&typed.replace('½', "1/2"))
}
