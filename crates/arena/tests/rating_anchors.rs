//! Several anchors, as constraints of the fit.

mod rating_support;

use rating_support::*;
use torneio_arena::rating::{RatingError, Results, Score, Table, rate};

fn anchored(
    results: &Results,
    anchors: &[(&str, f64)],
    first_move: bool,
) -> Result<Table, RatingError> {
    rate(results, &options(anchors.iter().map(|&(name, elo)| (name.to_owned(), elo)), first_move))
}

#[test]
fn anchors_stay_and_every_other_agent_scores_as_the_fit_expects() {
    let (results, anchors) =
        (read("03_draws_6.csv"), [("p06", 1500.0), ("p01", 1400.0), ("p03", 2000.0)]);
    let table = anchored(&results, &anchors, false).unwrap();
    for line in &table.ratings {
        if let Some(&(_, elo)) = anchors.iter().find(|(name, _)| *name == line.agent) {
            assert_eq!([line.elo, line.low, line.high], [Some(elo); 3]);
            continue;
        }
        let own = table.pairings.iter().filter(|pairing| pairing.agent == line.agent);
        let surprise = own.map(|it| it.games as f64 * (it.score - expected_score(it.elo.unwrap())));
        assert_near(Some(surprise.sum()), 0.0);
        assert_near(line.low, 2000.0 + pairing(&table, &line.agent, "p03").low.unwrap());
    }
    let fixed = pairing(&table, "p06", "p01");
    assert_eq!([fixed.elo, fixed.low, fixed.high], [Some(100.0); 3]);
    assert_eq!(anchored(&results, &[anchors[2], anchors[0], anchors[1]], false), Ok(table));
}

#[test]
fn anchors_join_pools_that_never_met() {
    let results = matches(&[("a", "x", 5, 5), ("b", "y", 5, 5), ("c", "z", 5, 5)]);
    let table = anchored(&results, &[("a", 1000.0), ("b", 3000.0)], false).unwrap();
    for (agent, elo, pool) in [("x", 1000.0, 1), ("y", 3000.0, 1), ("z", 0.0, 2)] {
        assert_near(rating(&table, agent).elo, elo);
        assert_eq!(rating(&table, agent).pool, pool);
    }
    assert_warns(&table, "2 pools never met");
}

#[test]
fn sweeps_leave_a_rating_between_anchors_and_a_bound_beyond_them() {
    let results = matches(&[
        ("a", "mid", 10, 0),
        ("mid", "b", 10, 0),
        ("top", "a", 10, 0),
        ("b", "low", 10, 0),
    ]);
    let table = anchored(&results, &[("a", 600.0), ("b", 0.0)], false).unwrap();
    assert_eq!(order(&table), ["top", "a", "mid", "b", "low"]);
    assert_near(rating(&table, "mid").elo, 300.0);
    let bounds = [rating(&table, "top").low, rating(&table, "low").high];
    assert_eq!(bounds.map(|bound| bound.map(f64::round)), [Some(740.0), Some(-140.0)]);
}

#[test]
fn games_between_anchors_measure_the_first_move() {
    let mut results = Results::default();
    for score in [Score::FirstWins, Score::SecondWins] {
        add(&mut results, "a", "b", score, [None; 3]);
    }
    let table = anchored(&results, &[("a", 0.0), ("b", 70.0)], true).unwrap();
    assert_near(table.first_move.unwrap().elo, 70.0);
}

#[test]
fn bad_anchors_are_named() {
    let results = matches(&[("a", "b", 1, 1)]);
    for (second, phrase) in [
        (("a", 0.0), "`a` is given twice"),
        (("c", 0.0), "`c` has no games"),
        (("b", 1e5), "10,000 Elo"),
    ] {
        let error = anchored(&results, &[("a", 0.0), second], false).unwrap_err().to_string();
        assert!(error.contains(phrase), "{error}");
    }
}

#[test]
fn sparse_results_are_fitted_whatever_the_anchors_say() {
    for seed in 0..400 {
        let (results, mut dice) = (sparse(8, 1 + seed as usize % 5, seed), Dice::new(seed));
        let span = [300, 3000, 10_000][dice.below(3)];
        let anchors = ["p0", "p1", "p2"].map(|name| (name, dice.below(span) as f64));
        let table = anchored(&results, &anchors, seed % 2 == 0);
        let table = table.unwrap_or_else(|error| panic!("{seed} {anchors:?}: {error}"));
        anchors.iter().for_each(|&(name, elo)| assert_near(rating(&table, name).elo, elo));
        for line in &table.ratings {
            let numbers = || [line.low, line.elo, line.high].into_iter().flatten();
            assert!(numbers().all(f64::is_finite) && numbers().is_sorted(), "{line:?}");
        }
    }
}

/// The percentage of intervals that hold the truth, for each agent between the two anchors of a
/// round robin. Both games of a pair share an opening, which suits one of the two agents.
fn coverage(strengths: [f64; 4], pairs: u64) -> [f64; 2] {
    const TRIALS: u32 = 2000;
    let (names, mut dice, mut hits) = (["a", "b", "c", "d"], Dice::new(pairs), [0, 0]);
    for _ in 0..TRIALS {
        let mut results = Results::default();
        for (a, b) in (0..4).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let mean = expected_score(strengths[a] - strengths[b]);
            for _ in 0..pairs {
                let mean = mean + [-0.5, 0.5][dice.below(2)] * mean.min(1.0 - mean);
                let labels = [None, Some(dice.below(1 << 60) as u64), None];
                add(&mut results, names[a], names[b], dice.game(mean, 0.2), labels);
                add(&mut results, names[b], names[a], dice.game(1.0 - mean, 0.2), labels);
            }
        }
        let table = anchored(&results, &[("a", strengths[0]), ("d", strengths[3])], false).unwrap();
        for (agent, hits) in (1..).zip(&mut hits) {
            let (line, truth) = (rating(&table, names[agent]), strengths[agent]);
            let is_off = line.low.is_some_and(|low| low > truth)
                || line.high.is_some_and(|high| high < truth);
            *hits += u32::from(!is_off);
        }
    }
    hits.map(|hits| 100.0 * f64::from(hits) / f64::from(TRIALS))
}

#[test]
fn intervals_between_anchors_cover_the_truth() {
    for strengths in [[0.0, 80.0, 120.0, 200.0], [0.0, 250.0, 750.0, 1200.0]] {
        for (pairs, most) in [(5, 100.0), (30, 97.5)] {
            let shares = coverage(strengths, pairs);
            println!("{strengths:?}, {pairs} pairs: cover {shares:.1?}%");
            assert!(shares.iter().all(|share| (93.0..=most).contains(share)), "{shares:?}");
        }
    }
}
