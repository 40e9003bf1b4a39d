//! Simulations that measure the intervals and the speed. Run with `--nocapture` for the figures.

mod rating_support;

use std::time::Instant;

use rating_support::*;
use torneio::rating::{GameResult, Results};

const NAMES: [&str; 4] = ["a", "b", "c", "d"];

/// A round robin in which every pairing plays the same openings.
struct World {
    name: &'static str,
    strengths: &'static [f64],
    /// The first seat's gain in each kind of opening; the kinds are equally likely.
    biases: &'static [f64],
    /// An opening also suits some agents and not others, by this much: the reason why its pairs
    /// are not independent of each other.
    taste: f64,
    draws: f64,
}

const MATCH: World = World {
    name: "2 agents",
    strengths: &[60.0, 0.0],
    biases: &[-250.0, -50.0, 100.0, 300.0],
    taste: 0.0,
    draws: 0.3,
};
const LEAGUE: World =
    World { name: "4 agents", strengths: &[200.0, 120.0, 80.0, 0.0], taste: 80.0, ..MATCH };

impl World {
    fn mean(&self, first: usize, second: usize, bias: f64, tastes: usize) -> f64 {
        let strength = |agent: usize| {
            self.strengths[agent] + if tastes >> agent & 1 == 1 { self.taste } else { -self.taste }
        };
        expected_score(strength(first) - strength(second) + bias)
    }

    fn seatings(&self) -> impl Iterator<Item = (usize, usize)> {
        let agents = self.strengths.len();
        (0..agents).flat_map(move |a| (0..agents).map(move |b| (a, b))).filter(|(a, b)| a != b)
    }

    /// The fit to the expected scores, by gradient ascent so that it shares nothing with `rate`.
    fn truth(&self) -> Vec<f64> {
        let mut elo = vec![0.0; self.strengths.len()];
        let openings = || self.biases.iter().flat_map(|&bias| (0..16).map(move |t| (bias, t)));
        let mean = |a, b| {
            openings().map(|(bias, t)| self.mean(a, b, bias, t)).sum::<f64>()
                / openings().count() as f64
        };
        let means: Vec<_> = self.seatings().map(|(a, b)| (a, b, mean(a, b))).collect();
        for _ in 0..2000 {
            let old = elo.clone();
            for &(a, b, mean) in &means {
                let step = 50.0 * (mean - expected_score(old[a] - old[b]));
                elo[a] += step;
                elo[b] -= step;
            }
        }
        elo
    }

    /// The percentages of ratings and of pairings that cover the truth. A bound counts as its
    /// half-line; ratings are skipped when a sweep has moved their scale.
    fn coverage(&self, pairs: u64) -> [f64; 2] {
        let truth = self.truth();
        let truth = |name: &str| truth[NAMES.iter().position(|&n| n == name).unwrap()];
        let covers = |low: Option<f64>, x, high: Option<f64>| {
            low.is_none_or(|low| low <= x) && high.is_none_or(|high| x <= high)
        };
        let mut dice = Dice::new(pairs);
        let (mut ratings, mut pairings) = (Vec::new(), Vec::new());
        for _ in 0..4000 {
            let mut results = Results::default();
            for opening in 0..pairs {
                let (bias, tastes) = (self.biases[dice.below(self.biases.len())], dice.below(16));
                for (a, b) in self.seatings() {
                    let score = dice.game(self.mean(a, b, bias, tastes), self.draws);
                    add(&mut results, NAMES[a], NAMES[b], score, [Some(opening), None, None]);
                }
            }
            let table = plain(&results);
            if table.ratings.iter().all(|r| r.elo.is_some()) {
                ratings
                    .extend(table.ratings.iter().map(|r| covers(r.low, truth(&r.agent), r.high)));
            }
            for p in &table.pairings {
                pairings.push(covers(p.low, truth(&p.agent) - truth(&p.opponent), p.high));
            }
        }
        let shares = [ratings, pairings]
            .map(|hits| 100.0 * hits.iter().filter(|&&hit| hit).count() as f64 / hits.len() as f64);
        println!("{}, {pairs} pairs: ratings and pairings cover {shares:.1?}%", self.name);
        shares
    }
}

#[test]
fn intervals_cover_the_truth() {
    for world in [MATCH, LEAGUE] {
        assert!(world.coverage(10).iter().all(|&share| share >= 93.0));
        assert!(world.coverage(50).iter().all(|share| (93.0..=97.0).contains(share)));
    }
}

#[test]
#[ignore = "a measurement for the manual"]
fn coverage_in_larger_and_harder_cases() {
    MATCH.coverage(200);
    LEAGUE.coverage(200);
    let wide = World { name: "wide gap", strengths: &[500.0, 0.0], draws: 0.0, ..MATCH };
    let biases = &[0.0, 3e3, 3e3, 3e3, 3e3, 3e3, 3e3, 3e3, 3e3, 3e3];
    let decided = World { name: "decided openings", biases, ..wide };
    for pairs in [10, 25, 50, 75, 100, 200] {
        wide.coverage(pairs);
        decided.coverage(pairs);
    }
}

#[test]
#[ignore = "a measurement for the manual"]
fn speed_of_a_million_games() {
    for (case, labelled, outlier) in
        [("rows", false, 0.0), ("openings", true, 0.0), ("two sweeps", true, 1e4)]
    {
        let mut dice = Dice::new(3);
        let mut results = Results::default();
        let ids: Vec<_> = (0..200).map(|index| results.agent(&format!("p{index}"))).collect();
        let mut elo: Vec<_> = (0..200).map(|index| 3.0 * f64::from(index)).collect();
        elo[0] -= outlier;
        elo[199] += outlier;
        for pair in 0..500_000 {
            let a = dice.below(200);
            let b = (a + 1 + dice.below(199)) % 200;
            for (a, b) in [(a, b), (b, a)] {
                let score = dice.game(expected_score(elo[a] - elo[b]), 0.3);
                let [opening, pair, moves] = [pair / 20_000, pair, dice.below(usize::MAX) as u64]
                    .map(|label| labelled.then_some(label));
                let mut game = GameResult::new(ids[a], ids[b], score);
                (game.opening, game.pair, game.moves) = (opening, pair, moves);
                results.add(game);
            }
        }
        let start = Instant::now();
        assert_eq!(plain(&results).ratings.len(), 200);
        println!("{case}: {:.2?}", start.elapsed());
    }
}
