//! Each agent's share of the points, with an interval, for the plots of a sweep.
//!
//! The games from one opening may be as alike as they please, so all of them together count as one
//! trial, and so do openings whose games are the same move for move. A trial's score lies between 0
//! and 1, and so varies no more than a coin does. The interval is Clopper and Pearson's for coins,
//! and therefore errs on the wide side.

use std::collections::{HashMap, HashSet};

use statrs::distribution::{Beta, ContinuousCDF};

use super::totals::Totals;
use crate::design::Schedule;
use crate::folder::Entry;
use crate::rating::Estimate;

/// By game and agent, in percent. A run that sweeps nothing needs none.
pub(super) fn all(
    schedule: &Schedule,
    entries: &[Entry],
    played: &[Totals],
) -> HashMap<(usize, usize), Estimate> {
    let design = schedule.design();
    let mut labels = design.agents.iter().chain(design.games.iter().map(|game| &game.label));
    if labels.all(|label| label.swept.is_empty()) {
        return HashMap::new();
    }
    let mut trials = HashMap::<(usize, usize), HashSet<u64>>::new();
    let trial = |entry: &Entry| schedule.get(entry.place.into()).map(|it| (it.opening, it.game));
    for games in entries.chunk_by(|a, b| trial(a) == trial(b)) {
        let mut hashes = HashMap::<u16, u64>::new();
        for (agent, hash) in games.iter().flat_map(|it| it.seats.map(|agent| (agent, it.hash))) {
            *hashes.entry(agent).or_default() += u64::from(hash);
        }
        for (agent, hash) in hashes {
            trials.entry((games[0].game.into(), agent.into())).or_default().insert(hash);
        }
    }
    let estimate = |(key @ (game, agent), distinct): ((usize, usize), HashSet<u64>)| {
        let [first, second] = played[game].agents[&agent];
        Some((key, interval((first + second).score()?, distinct.len() as f64)))
    };
    trials.into_iter().filter_map(estimate).collect()
}

fn interval(score: f64, trials: f64) -> Estimate {
    let (won, lost) = (score * trials, (1.0 - score) * trials);
    // With no win the least is 0, and with no loss the most is 1.
    let low = Beta::new(won, lost + 1.0).map_or(0.0, |beta| beta.inverse_cdf(0.025));
    let high = Beta::new(won + 1.0, lost).map_or(1.0, |beta| beta.inverse_cdf(0.975));
    let [elo, low, high] = [score, low, high].map(|share| Some(100.0 * share));
    Estimate { elo, low, high }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_interval_is_the_exact_one_for_coins() {
        let ends = |score, trials| {
            let found = super::interval(score, trials);
            [found.low, found.high].map(|end| (10.0 * end.unwrap()).round() / 10.0)
        };
        assert_eq!(ends(0.5, 10.0), [18.7, 81.3]);
        assert_eq!([ends(1.0, 10.0), ends(0.0, 10.0)], [[69.2, 100.0], [0.0, 30.8]]);
        assert_eq!(ends(0.5, 1e6), [49.9, 50.1]);
        assert_eq!(ends(0.001, 1.0), [0.0, 97.5]);
    }
}
