//! Builders shared by the rating tests.
#![allow(dead_code, reason = "each test file uses its own part")]

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use torneio_arena::rating::{
    GameResult, Pairing, Rating, RatingOptions, Results, Score, Table, rate,
};

/// A game's opening, pair and moves.
pub type Labels = [Option<u64>; 3];

pub fn add(results: &mut Results, first: &str, second: &str, score: Score, labels: Labels) {
    let (first, second) = (results.agent(first), results.agent(second));
    let [opening, pair, moves] = labels;
    let mut game = GameResult::new(first, second, score);
    (game.opening, game.pair, game.moves) = (opening, pair, moves);
    results.add(game);
}

/// Unlabelled games from (agent, opponent, wins, losses), the seats alternating.
pub fn matches(scores: &[(&str, &str, u32, u32)]) -> Results {
    let mut results = Results::default();
    for &(a, b, wins, losses) in scores {
        for game in 0..wins + losses {
            let (winner, loser) = if game < wins { (a, b) } else { (b, a) };
            if (game % 2 == 0) == (winner == a) {
                add(&mut results, winner, loser, Score::FirstWins, [None; 3]);
            } else {
                add(&mut results, loser, winner, Score::SecondWins, [None; 3]);
            }
        }
    }
    results
}

pub fn data(file: &str) -> String {
    let path = format!("{}/tests/data/ratings/{file}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap()
}

pub fn read(file: &str) -> Results {
    let mut results = Results::default();
    for line in data(file).lines().skip(1) {
        let fields: Vec<_> = line.split(',').collect();
        let score = match fields[2] {
            "1-0" => Score::FirstWins,
            "0-1" => Score::SecondWins,
            _ => Score::Draw,
        };
        add(&mut results, fields[0], fields[1], score, [None; 3]);
    }
    results
}

pub fn plain(results: &Results) -> Table {
    rate(results, &RatingOptions::default()).unwrap()
}

pub fn with_first_move(results: &Results) -> Table {
    rate(results, &options(None, true)).unwrap()
}

pub fn options(
    anchors: impl IntoIterator<Item = (String, f64)>,
    first_move: bool,
) -> RatingOptions {
    let mut options = RatingOptions::default();
    (options.anchors, options.first_move) = (Vec::from_iter(anchors), first_move);
    options
}

pub fn rating<'a>(table: &'a Table, agent: &str) -> &'a Rating {
    table.ratings.iter().find(|rating| rating.agent == agent).unwrap()
}

pub fn pairing<'a>(table: &'a Table, agent: &str, opponent: &str) -> &'a Pairing {
    table.pairings.iter().find(|p| p.agent == agent && p.opponent == opponent).unwrap()
}

pub fn order(table: &Table) -> Vec<&str> {
    table.ratings.iter().map(|rating| rating.agent.as_str()).collect()
}

#[track_caller]
pub fn assert_near(actual: Option<f64>, expected: f64) {
    assert!(actual.is_some_and(|x| (x - expected).abs() < 0.005), "{actual:?} is not {expected}");
}

#[track_caller]
pub fn assert_warns(table: &Table, words: &str) {
    assert!(table.warnings.iter().any(|w| w.contains(words)), "{:#?}", table.warnings);
}

pub fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.0.next_u64() % limit as u64) as usize
    }

    /// A game in which the first seat expects `mean`; `draws` is their share between equals.
    pub fn game(&mut self, mean: f64, draws: f64) -> Score {
        let draws = 2.0 * draws * mean.min(1.0 - mean);
        match f64::from(self.0.next_u32()) / 2f64.powi(32) {
            roll if roll < draws => Score::Draw,
            roll if roll < mean + draws / 2.0 => Score::FirstWins,
            _ => Score::SecondWins,
        }
    }
}

/// Players whose true ratings have a deviation of 300, paired at random in each round.
pub fn sparse(players: usize, rounds: usize, seed: u64) -> Results {
    let (mut dice, mut results) = (Dice::new(seed), Results::default());
    let mut normal = || (0..12).map(|_| dice.below(1001) as f64 / 1000.0).sum::<f64>() - 6.0;
    let mut field: Vec<_> = (0..players).map(|at| (format!("p{at}"), 300.0 * normal())).collect();
    for _ in 0..rounds {
        (1..players).for_each(|index| field.swap(index, dice.below(index + 1)));
        for [(first, own), (second, other)] in field.as_chunks().0 {
            add(
                &mut results,
                first,
                second,
                dice.game(expected_score(own - other), 0.0),
                [None; 3],
            );
        }
    }
    results
}
