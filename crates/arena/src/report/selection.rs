//! The order in which games enter a viewer that has no room for all.
//!
//! Each pairing's games of one interest form a queue, and the queues take turns in proportion to
//! their weights. So every cell of the cross-table gets some games, and a flood of forfeits does not
//! push out the rest.

use std::collections::HashMap;

use serde::Serialize;
use torneio_rules::Seat;

use super::run::Run;
use crate::folder::Entry;

/// A win is an upset if the loser is rated at least so much higher.
const UPSET_ELO: f64 = 50.0;

/// Why a reader might look for a game.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Interest {
    Forfeit,
    Upset,
    /// It is between the best two agents.
    Leaders,
    Other,
    /// A baseline such as `random` lost it.
    Routine,
}

impl Interest {
    /// How long its queues wait between turns.
    fn wait(self) -> u64 {
        match self {
            Interest::Forfeit => 1,
            Interest::Upset => 2,
            Interest::Leaders => 8,
            Interest::Other => 64,
            Interest::Routine => 512,
        }
    }
}

/// One kind's `entries`, the most wanted first. `baselines` is by agent.
pub(super) fn by_interest<'a>(
    run: &Run,
    game: usize,
    entries: &[&'a Entry],
    baselines: &[bool],
) -> Vec<(&'a Entry, Interest)> {
    let places: HashMap<&str, u16> =
        run.design().agents.iter().map(|agent| agent.name.as_str()).zip(0..).collect();
    let leaders =
        run.lead(game).map(|lead| sorted([&lead.leader, &lead.next].map(|it| places[&**it])));
    let mut is_favourite = vec![vec![false; places.len()]; places.len()];
    for line in run.pairings[game].iter().map(|pairing| &pairing.line) {
        let [agent, opponent] = [&line.agent, &line.opponent].map(|it| usize::from(places[&**it]));
        is_favourite[agent][opponent] = line.elo.is_some_and(|lead| lead >= UPSET_ELO);
    }
    let interest = |entry: &Entry| {
        let loser = Seat::BOTH.into_iter().find(|&seat| entry.outcome.sign(seat) < 0);
        match loser.map(|seat| [seat, seat.other()].map(|it| usize::from(entry.seats[it]))) {
            _ if entry.ending.is_forfeit() => Interest::Forfeit,
            Some([loser, winner]) if is_favourite[loser][winner] => Interest::Upset,
            _ if leaders == Some(sorted(entry.seats)) => Interest::Leaders,
            Some([loser, _]) if baselines[loser] => Interest::Routine,
            _ => Interest::Other,
        }
    };
    let (mut clocks, mut turns) = (HashMap::new(), Vec::new());
    for &entry in entries {
        let interest = interest(entry);
        let clock = clocks.entry((sorted(entry.seats), interest)).or_insert(0);
        turns.push((*clock, entry, interest));
        *clock += interest.wait();
    }
    turns.sort_by_key(|&(turn, _, interest)| (turn, interest.wait()));
    turns.into_iter().map(|(_, entry, interest)| (entry, interest)).collect()
}

fn sorted([a, b]: [u16; 2]) -> [u16; 2] {
    [a.min(b), a.max(b)]
}
