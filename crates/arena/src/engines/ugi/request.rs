//! The lines that ask an engine for a move.

use super::is_uci;
use crate::engines::settings::{Budget, LONGEST_TIME, Settings};
use torneio_rules::{Seat, State};
use torneio_search::Turn;

pub(super) fn position(settings: &Settings, state: &dyn State) -> String {
    let mut replay = state.rewound();
    let mut text = match replay.position_text() {
        origin if origin == settings.start => "position startpos".to_owned(),
        origin => format!("position fen {origin}"),
    };
    for (index, &played) in state.moves().iter().enumerate() {
        if index == 0 {
            text += " moves ";
        } else if !is_uci(settings) {
            text.push(' ');
        }
        replay.write_move(played, &mut text);
        replay.play(played);
    }
    text
}

pub(super) fn go(settings: &Settings, budget: Budget, state: &dyn State, turn: &Turn) -> String {
    let mut fields = Vec::new();
    if let Some(own) = turn.clock {
        // Aalina reads the clock of whoever moved first, so both must be its own.
        let other = turn.other_clock.filter(|_| !is_uci(settings)).unwrap_or(own);
        let clocks = if state.to_move() == Some(Seat::First) { [own, other] } else { [other, own] };
        let keys = match is_uci(settings) {
            true => ["wtime", "btime", "winc", "binc"],
            false => ["p1time", "p2time", "p1inc", "p2inc"],
        };
        let remaining = clocks.map(|clock| clock.remaining.as_millis().max(1));
        let increments = clocks.map(|clock| clock.increment.as_millis());
        fields.extend(keys.into_iter().zip(remaining.into_iter().chain(increments)));
    }
    // Without `movetime`, Aalina spends half a second a move however little is on its clock, and
    // ends a search to a depth after a few seconds.
    let time = match is_uci(settings) {
        true => budget.time_for_move(turn.clock).or(budget.depth.and(Some(LONGEST_TIME))),
        false => budget.time,
    };
    fields.extend(time.map(|time| ("movetime", time.as_millis().max(1))));
    fields.extend(budget.depth.map(|depth| ("depth", depth.into())));
    fields.extend(budget.nodes.map(|nodes| ("nodes", nodes.into())));
    fields.iter().fold("go".to_owned(), |text, (key, value)| format!("{text} {key} {value}"))
}
