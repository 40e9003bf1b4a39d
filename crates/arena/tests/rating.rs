//! Finite fits: the values, their intervals, the units behind them, and odd input.

mod rating_support;

use rating_support::*;
use serde_json::Value;
use torneio_arena::rating::Score::{Draw, FirstWins, SecondWins};
use torneio_arena::rating::{GameResult, RatingError, RatingOptions, Results, Score, Table, rate};

const ELO: f64 = 400.0 / std::f64::consts::LN_10;

/// Plays a pair from an opening; `a` has the first seat in the first game.
fn add_pair(
    results: &mut Results,
    [a, b]: [&str; 2],
    scores: [Score; 2],
    opening: u64,
    moves: u64,
) {
    add(results, a, b, scores[0], [Some(opening), None, Some(moves)]);
    add(results, b, a, scores[1], [Some(opening), None, Some(moves)]);
}

fn half_width(table: &Table, a: &str, b: &str) -> f64 {
    let pairing = pairing(table, a, b);
    (pairing.high.unwrap() - pairing.low.unwrap()) / 2.0
}

fn anchored(results: &Results, name: &str, elo: f64) -> Result<Table, RatingError> {
    rate(results, &rating_support::options(Some((name.to_owned(), elo)), false))
}

#[test]
fn matches_the_reference_fits() {
    let expected: Value = serde_json::from_str(&data("expected.json")).unwrap();
    for (file, expected) in expected.as_object().unwrap() {
        let results = read(file);
        let table = plain(&results);
        assert_eq!(table.warnings, [""; 0]);
        for rating in &table.ratings {
            assert_near(rating.elo, expected["elo"][&rating.agent].as_f64().unwrap());
            // The reference is the bare sandwich; t and G/(G−1) together add about 3.4/G.
            let error = expected["standard_error"][&rating.agent].as_f64().unwrap();
            let factor = (rating.high.unwrap() - rating.elo.unwrap()) / error;
            // With draws, the six imagined units add up to 2%.
            let least = 1.96 + 3.4 / rating.games as f64;
            let most = if file.contains("draws") { 1.02 * least } else { least };
            assert!((least - 0.005..most + 0.005).contains(&factor), "{file}: {factor}");
        }
        let (table, expected) = (with_first_move(&results), &expected["with_first_move"]);
        assert_near(table.first_move.unwrap().elo, expected["first_move"].as_f64().unwrap());
        for rating in &table.ratings {
            assert_near(rating.elo, expected["elo"][&rating.agent].as_f64().unwrap());
        }
    }
}

#[test]
fn an_uneven_schedule_is_ranked_by_the_joint_fit() {
    assert_eq!(order(&plain(&read("04_unbalanced_8.csv")))[4], "p06");
}

#[test]
fn the_interval_is_the_corrected_sandwich() {
    // Residuals 7 × 0.3 and 3 × −0.7 square to 2.1, as does the information; t(9) = 2.262157.
    let table = plain(&matches(&[("a", "b", 7, 3)]));
    let half = 2.262157 * ELO * (10.0f64 / 9.0 / 2.1).sqrt();
    let (ab, ba) = (pairing(&table, "a", "b"), pairing(&table, "b", "a"));
    assert_near(ab.high, ELO * (7.0f64 / 3.0).ln() + half);
    assert_near(ba.low, -ab.high.unwrap());
    assert_near(ab.los, 0.8444);
    assert_eq!((ab.score, ba.score, ab.games), (0.7, 0.3, 10));
    let table = plain(&matches(&[("a", "b", 20_000, 20_000)]));
    assert_near(Some(half_width(&table, "a", "b")), 1.96 * ELO / 100.0);
}

#[test]
fn deterministic_agents_get_the_interval_of_two_games() {
    let mut results = Results::default();
    (0..50).for_each(|opening| add_pair(&mut results, ["a", "b"], [FirstWins; 2], opening, 7));
    let table = plain(&results);
    assert_warns(&table, "a and b played only 2 distinct games in 100");
    assert_near(pairing(&table, "a", "b").high, 1.96 * ELO * 2f64.sqrt());
    assert_eq!(rating(&table, "a").games, 100);
}

#[test]
fn repeats_in_one_pairing_neither_narrow_it_nor_merge_the_others() {
    let mut results = Results::default();
    let mut dice = Dice::new(1);
    for opening in 0..200 {
        add_pair(&mut results, ["a", "b"], [FirstWins; 2], opening, 0);
        for agents in [["a", "c"], ["b", "c"], ["c", "d"]] {
            let scores = [dice.game(0.5, 0.0), dice.game(0.5, 0.0)];
            add_pair(&mut results, agents, scores, opening, opening);
        }
    }
    let table = plain(&results);
    assert!(half_width(&table, "a", "b") > 300.0);
    assert!(half_width(&table, "c", "d") < 40.0);
}

#[test]
fn a_thin_link_keeps_its_own_uncertainty() {
    let mut results = matches(&[("a", "b", 500, 500), ("c", "d", 500, 500)]);
    add_pair(&mut results, ["b", "c"], [FirstWins; 2], 0, 0);
    let table = plain(&results);
    assert_near(pairing(&table, "b", "c").high, 1.96 * ELO * 2f64.sqrt());
    assert!(rating(&table, "a").high.unwrap() > 240.0);
}

#[test]
fn split_pairs_keep_an_interval_and_blame_the_openings() {
    let mut results = Results::default();
    for opening in 0..50 {
        let score = if opening % 2 == 0 { FirstWins } else { SecondWins };
        add_pair(&mut results, ["a", "b"], [score; 2], opening, opening);
    }
    let table = plain(&results);
    assert_warns(&table, "every pair split 1-1 (50 pairs): the openings decide");
    assert_near(pairing(&table, "a", "b").high, 1.96 * ELO / 5.0 * (6.0f64 / 50.0).sqrt());

    add_pair(&mut results, ["a", "b"], [FirstWins, SecondWins], 50, 50);
    assert_warns(&plain(&results), "one-sided: one seat won both games in 50 of 51 pairs");
}

#[test]
fn the_unit_is_the_opening_else_the_pair_else_the_row() {
    let width = |labels: fn(u64) -> Labels| {
        let mut results = Results::default();
        for game in 0..400 {
            let score = if game / 4 % 2 == 0 { FirstWins } else { SecondWins };
            add(&mut results, "a", "b", score, labels(game));
        }
        half_width(&plain(&results), "a", "b")
    };
    let rows = width(|_| [None; 3]);
    assert!((1.41..1.44).contains(&(width(|game| [None, Some(game / 2), None]) / rows)));
    assert!((2.0..2.04).contains(&(width(|game| [Some(game / 4), Some(game / 2), None]) / rows)));
}

#[test]
fn an_anchor_is_exact_and_others_are_measured_from_it() {
    let results = read("03_draws_6.csv");
    let table = anchored(&results, "p06", 1500.0).unwrap();
    let anchor = rating(&table, "p06");
    assert_eq!([anchor.elo, anchor.low, anchor.high], [Some(1500.0); 3]);
    assert_near(rating(&table, "p01").low, 1500.0 + pairing(&table, "p01", "p06").low.unwrap());
}

#[test]
fn bad_input_is_an_error() {
    let mut results = matches(&[("baseline", "deep", 1, 1)]);
    let error = anchored(&results, "basline", 0.0).unwrap_err();
    assert_eq!(error.to_string(), "the anchor `basline` has no games; did you mean `baseline`?");
    assert_eq!(anchored(&results, "deep", f64::NAN), Err(RatingError::AnchorOutOfRange));

    let (first, second) = (results.agent("deep"), results.agent("baseline"));
    let mut other = Results::default();
    other.add(GameResult::new(first, second, Draw));
    assert_eq!(rate(&other, &RatingOptions::default()), Err(RatingError::ForeignAgent));
}

#[test]
fn self_play_and_idle_agents_are_left_out() {
    assert_warns(&with_first_move(&Results::default()), "no games to rate");
    let mut results = matches(&[("a", "b", 7, 3)]);
    let before = plain(&results);
    add(&mut results, "a", "a", FirstWins, [None; 3]);
    results.agent("idle");
    let after = plain(&results);
    assert_eq!(after.ratings[..2], before.ratings);
    assert_eq!(rating(&after, "idle").elo, None);
    assert_warns(&after, "left out 1 game of an agent against itself (a)");
    assert_warns(&after, "no rating for idle");
}

/// Small, lopsided and inconsistently labelled results reach every kind of degenerate fit.
#[test]
fn any_results_give_one_finite_table_in_any_order() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let mut dice = Dice::new(2);
    for case in 0..2000 {
        let agents = 2 + dice.below(7);
        let gap = [0.0, 150.0, 900.0][dice.below(3)];
        let seat = [0.0, 400.0, -2000.0][dice.below(3)];
        let (draws, labelled) = (0.3 * dice.below(2) as f64, dice.below(3));
        let mut games = Vec::new();
        for _ in 0..dice.below(30) {
            let (a, b) = (dice.below(agents), dice.below(agents));
            let score = dice.game(expected_score(gap * (a as f64 - b as f64) + seat), draws);
            let labels = [(); 3].map(|()| (dice.below(2) < labelled).then(|| dice.below(4) as u64));
            let copies = if dice.below(20) == 0 { 200 } else { 1 };
            games.extend(std::iter::repeat_n((names[a], names[b], score, labels), copies));
        }
        let anchor = games.first().filter(|game| game.0 != game.1 && case % 3 == 0);
        let anchor = anchor.map(|game| (game.0.to_owned(), 100.0));
        let options = rating_support::options(anchor, case % 2 == 0);
        let [table, shuffled] = [(); 2].map(|()| {
            (1..games.len()).for_each(|index| games.swap(index, dice.below(index + 1)));
            let mut results = Results::default();
            games.iter().for_each(|&(a, b, score, labels)| add(&mut results, a, b, score, labels));
            rate(&results, &options).unwrap_or_else(|error| panic!("case {case}: {error}"))
        });
        assert_eq!(table, shuffled, "case {case}");
        let ratings = table.ratings.iter().map(|r| [r.low, r.elo, r.high]);
        let pairings = table.pairings.iter().map(|p| [p.low, p.elo, p.high]);
        let seat = table.first_move.map(|e| [e.low, e.elo, e.high]);
        for numbers in ratings.chain(pairings).chain(seat) {
            let numbers: Vec<_> = numbers.into_iter().flatten().collect();
            assert!(numbers.iter().all(|x| x.is_finite()) && numbers.is_sorted(), "case {case}");
        }
    }
}
