//! Which games of a PGN file are not independent, as far as their tags tell.
//!
//! No rule looks at results, so joining two games that were in fact independent biases nothing.

use std::collections::HashMap;

use super::games::{Games, Label};
use super::values::digest;

/// Digests of one game's tags.
pub(super) struct Clues {
    /// The `FEN`.
    pub start: Option<u64>,
    /// The `Event` and the `Round`.
    pub round: Option<u64>,
    /// The `Opening` or the `ECO`. It names what was played, and many different lines share it.
    pub opening: Option<u64>,
}

/// Sets the opening and the pair of the current part's games, of which each has its `clues`.
pub(super) fn label(games: &mut Games, clues: &[Clues]) {
    let mut rows = std::mem::take(&mut games.part.rows);
    let seats: Vec<_> = rows
        .iter()
        .map(|(kind, game)| [game.first, game.second].map(|agent| digest((kind, agent))))
        .collect();
    let meeting = |row: usize| (seats[row][0].min(seats[row][1]), seats[row][0].max(seats[row][1]));
    let exchanged =
        |a: usize, b: usize| seats[a][0] == seats[b][1] && clues[a].start == clues[b].start;
    let mut pairs = vec![None; rows.len()];

    // A round with more games of two players than a pair is only a heading.
    let mut rounds: Vec<_> = (0..rows.len())
        .filter_map(|row| Some((digest((clues[row].round?, meeting(row))), row)))
        .collect();
    rounds.sort_unstable();
    for round in rounds.chunk_by(|a, b| a.0 == b.0) {
        if let [(_, a), (_, b)] = *round
            && exchanged(a, b)
        {
            (pairs[a], pairs[b]) = (Some(a), Some(a));
        }
    }

    // Games played at once finish out of order, so the other half need not be the next game.
    let mut waiting = HashMap::new();
    for (row, clue) in clues.iter().enumerate() {
        let Some(opening) = clue.start.or(clue.opening).filter(|_| pairs[row].is_none()) else {
            continue;
        };
        let key = (meeting(row), opening);
        match waiting.remove(&key).filter(|&other| exchanged(other, row)) {
            Some(other) => (pairs[other], pairs[row]) = (Some(other), Some(other)),
            None => _ = waiting.insert(key, row),
        }
    }

    // A position that starts every game is the game's own start, and no draw of an opening.
    let has_openings = clues.iter().any(|clue| clue.start != clues[0].start);
    for (((_, game), clue), pair) in rows.iter_mut().zip(clues).zip(pairs) {
        game.opening = clue.start.filter(|_| has_openings);
        game.pair = pair.map(|first| games.local(Label::Number(first as u64)));
    }
    games.part.rows = rows;
}
