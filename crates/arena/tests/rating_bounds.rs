//! Results with no finite fit: sweeps, separate pools and a seat that always wins.

mod rating_support;

use rating_support::*;
use torneio_arena::rating::Score::{FirstWins, SecondWins};
use torneio_arena::rating::{Estimate, Results, rate};

/// The lead at which winning so many games in a row has probability 1/40.
fn sweep(games: f64) -> f64 {
    let chance = 0.025f64.powf(1.0 / games);
    400.0 * (chance / (1.0 - chance)).log10()
}

#[test]
fn ten_to_nil_is_a_bound() {
    let table = plain(&read("no-finite-fit/perfect_10_0.csv"));
    let (a, b) = (rating(&table, "A"), rating(&table, "B"));
    assert_eq!((a.elo, b.elo, b.low), (Some(0.0), None, None));
    assert_near(b.high, -sweep(10.0));
    let lead = pairing(&table, "A", "B");
    assert_eq!((lead.elo, lead.high, lead.los), (None, None, None));
    assert_near(lead.low, sweep(10.0));
    assert_warns(&table, "A won all 10 games");
    assert_warns(&table, "B lost all 10 games, so its Elo has only an upper bound");
}

#[test]
fn a_pair_weighs_as_one_game_and_its_copies_as_none() {
    for distinct in [50, 1] {
        let mut results = Results::default();
        for pair in 0..50 {
            let labels = [Some(pair), Some(pair), Some(pair % distinct)];
            add(&mut results, "a", "b", FirstWins, labels);
            add(&mut results, "b", "a", SecondWins, labels);
        }
        let table = plain(&results);
        assert_near(rating(&table, "b").high, -sweep(distinct as f64));
        assert_near(pairing(&table, "b", "a").high, -sweep(distinct as f64));
    }
}

#[test]
fn a_winner_and_a_loser_of_everything_leave_the_rest_unharmed() {
    let mut scores = vec![("mcts", "uct", 14, 6)];
    let alone = plain(&matches(&scores));
    scores.extend(["mcts", "uct", "random"].map(|other| ("top", other, 20, 0)));
    scores.extend(["mcts", "uct"].map(|other| (other, "random", 20, 0)));
    let results = matches(&scores);
    let table = plain(&results);
    assert_eq!(order(&table), ["top", "mcts", "uct", "random"]);
    assert_eq!(pairing(&table, "mcts", "uct"), pairing(&alone, "mcts", "uct"));
    assert_near(rating(&table, "top").low, -rating(&table, "random").high.unwrap());
    assert_eq!(
        table.warnings,
        [
            "top won all 60 games, so its Elo has only a lower bound; add closer opponents",
            "random lost all 60 games, so its Elo has only an upper bound; add closer opponents"
        ]
    );

    // The bound is where the likelihood, maximised here by a scan, is 1/40 of its supremum.
    let low = rating(&table, "top").low.unwrap();
    let log = |elo: f64| expected_score(elo).ln();
    let inner = |half: f64| 14.0 * log(2.0 * half) + 6.0 * log(-2.0 * half);
    let best =
        |f: &dyn Fn(f64) -> f64| (0..2000).map(|x| f(f64::from(x) / 10.0)).fold(f64::MIN, f64::max);
    let profile = best(&|half| inner(half) + 20.0 * (log(low - half) + log(low + half)));
    assert!((best(&inner) - profile - 40f64.ln()).abs() < 1e-4);

    let options = rating_support::options(Some(("random".to_owned(), 0.0)), false);
    let table = rate(&results, &options).unwrap();
    assert_eq!(order(&table), ["top", "mcts", "uct", "random"]);
    assert!(table.ratings[..3].iter().all(|r| r.elo.is_none() && r.low.unwrap() > 0.0));
    assert_warns(&table, "an anchor such as mcts would give ratings");
}

#[test]
fn a_chain_of_sweeps_is_bounded_from_its_top() {
    let table = plain(&matches(&[("z", "y", 10, 0), ("y", "x", 10, 0)]));
    assert_eq!(order(&table), ["z", "y", "x"]);
    assert_near(rating(&table, "y").high, -sweep(10.0));
    // The two links share the fall in likelihood equally.
    assert_near(rating(&table, "x").high, -2.0 * sweep(20.0));
    assert_warns(&table, "y won every game against x but lost every game to z");

    let names: Vec<_> = (0..30).map(|index| format!("p{index}")).collect();
    let links: Vec<_> = names.windows(2).map(|w| (w[0].as_str(), w[1].as_str(), 100, 0)).collect();
    assert_near(rating(&plain(&matches(&links)), "p29").high, -29.0 * sweep(2900.0));
}

#[test]
fn a_group_that_sweeps_another_keeps_its_own_differences() {
    let table = plain(&matches(&[("x", "y", 4, 6), ("a", "b", 6, 4), ("x", "a", 10, 0)]));
    assert_eq!(order(&table), ["y", "x", "a", "b"]);
    assert_near(rating(&table, "y").elo, 35.218);
    assert!(table.ratings[2..].iter().all(|r| r.elo.is_none() && r.high.is_some()));
    assert_near(pairing(&table, "a", "b").elo, 70.437);
    assert_warns(&table, "a and b lost every game to x");
}

#[test]
fn sweeping_the_same_agent_bounds_nothing() {
    let table = plain(&matches(&[("a", "b", 6, 4), ("a", "random", 9, 0), ("x", "random", 9, 0)]));
    assert_eq!(order(&table), ["a", "b", "random", "x"]);
    let x = rating(&table, "x");
    assert_eq!([x.elo, x.low, x.high], [None; 3]);
    assert_warns(&table, "no bound relative to a and b");
}

#[test]
fn a_bound_that_places_nothing_is_not_ranked() {
    let table = plain(&matches(&[("strong", "weak", 99, 1), ("unbeaten", "weak", 10, 0)]));
    assert_eq!(order(&table), ["strong", "weak", "unbeaten"]);
    assert_eq!(Vec::from_iter(table.ratings.iter().map(|it| it.ranked)), [true, true, false]);
    assert!(rating(&table, "unbeaten").low < rating(&table, "strong").elo);
}

#[test]
fn a_sparse_tournament_gives_every_player_a_place_or_a_bound() {
    let table = plain(&sparse(300, 6, 1));
    let bounded = table.ratings.iter().filter(|it| it.elo.is_none());
    assert!(bounded.filter(|it| it.low.or(it.high).is_some_and(f64::is_finite)).count() > 20);
    // At the maximum of the likelihood, each player's points against the rated are as expected.
    for rated in table.ratings.iter().filter(|it| it.elo.is_some()) {
        let own = table.pairings.iter().filter(|it| it.agent == rated.agent);
        let surplus =
            own.filter_map(|it| Some(it.games as f64 * (it.score - expected_score(it.elo?))));
        assert!(surplus.sum::<f64>().abs() < 1e-4, "{}", rated.agent);
    }
}

#[test]
fn pools_are_rated_apart() {
    let table = plain(&read("no-finite-fit/disconnected.csv"));
    assert_eq!(table.ratings.iter().map(|r| r.pool).collect::<Vec<_>>(), [1, 1, 2, 2]);
    assert_near(rating(&table, "A").elo, 35.218);
    assert_near(rating(&table, "C").elo, 190.849);
    assert_warns(&table, "(A and B) and (C and D)");
}

#[test]
fn a_seat_that_always_wins_is_a_bound() {
    let table = with_first_move(&read("no-finite-fit/second_always_wins.csv"));
    let seat = table.first_move.unwrap();
    assert_eq!((seat.elo, seat.low), (None, None));
    assert_near(seat.high, -sweep(12.0));
    assert!(table.ratings.iter().all(|r| r.elo == Some(0.0) && r.high.unwrap() > 100.0));
    assert_warns(&table, "the second seat won every game");
}

#[test]
fn a_seat_can_be_unbounded_or_unknown_without_always_winning() {
    let mut results = Results::default();
    for game in 0..10 {
        add(&mut results, "a", "b", if game < 6 { FirstWins } else { SecondWins }, [None; 3]);
    }
    let table = with_first_move(&results);
    assert_eq!(table.first_move, Some(Estimate::default()));
    assert_warns(&table, "cannot tell the first-move advantage");

    (0..10).for_each(|_| add(&mut results, "b", "a", FirstWins, [None; 3]));
    let seat = with_first_move(&results).first_move.unwrap();
    assert!(seat.low.is_some() && seat.elo.is_none() && seat.high.is_none());
}

#[test]
fn a_sweep_from_the_better_seat_proves_less() {
    let mut results = read("05_first_move_5.csv");
    (0..10).for_each(|_| add(&mut results, "x", "p03", FirstWins, [None; 3]));
    let table = with_first_move(&results);
    let seat = table.first_move.unwrap();
    assert_near(pairing(&table, "x", "p03").low, sweep(10.0) - seat.high.unwrap());
    assert!(rating(&table, "x").low.unwrap() < sweep(10.0) - seat.elo.unwrap());
}
