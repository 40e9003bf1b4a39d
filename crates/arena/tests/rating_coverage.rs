//! Simulations that measure the intervals and the speed. Run with `--nocapture` for the figures.

mod rating_support;

use std::collections::BTreeMap;
use std::time::Instant;

use rating_support::*;
use torneio_arena::rating::Score::{FirstWins, SecondWins};
use torneio_arena::rating::{GameResult, Results};

fn covers(low: Option<f64>, truth: f64, high: Option<f64>) -> bool {
    low.is_none_or(|low| low <= truth) && high.is_none_or(|high| truth <= high)
}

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

    fn truth(&self) -> Vec<f64> {
        let openings = || self.biases.iter().flat_map(|&bias| (0..16).map(move |t| (bias, t)));
        let mean = |a, b| {
            openings().map(|(bias, t)| self.mean(a, b, bias, t)).sum::<f64>()
                / openings().count() as f64
        };
        let means: Vec<_> = self.seatings().map(|(a, b)| (a, b, mean(a, b))).collect();
        fit(self.strengths.len(), &means)
    }

    /// The percentages of ratings and of pairings that cover the truth, and the mean width of the
    /// pairings' intervals. A bound counts as its half-line;
    /// ratings are skipped when a sweep has moved their scale.
    fn coverage(&self, pairs: u64) -> [f64; 3] {
        let truth = self.truth();
        let truth = |name: &str| truth[NAMES.iter().position(|&n| n == name).unwrap()];

        let mut dice = Dice::new(pairs);
        let (mut ratings, mut pairings, mut widths) = (Vec::new(), Vec::new(), Vec::new());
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
                widths.extend(p.high.zip(p.low).map(|(high, low)| high - low));
            }
        }
        let shares = [ratings, pairings]
            .map(|hits| 100.0 * hits.iter().filter(|&&hit| hit).count() as f64 / hits.len() as f64);
        let width = widths.iter().sum::<f64>() / widths.len() as f64;
        println!("{}, {pairs} pairs: cover {shares:.1?}%, mean width {width:.1}", self.name);
        [shares[0], shares[1], width]
    }
}

#[test]
fn intervals_cover_the_truth() {
    for world in [MATCH, LEAGUE] {
        assert!(world.coverage(10)[..2].iter().all(|&share| share >= 93.0));
        assert!(world.coverage(50)[..2].iter().all(|share| (93.0..=97.0).contains(share)));
    }
}

/// Adds a pair in which `a` scores two points, none, or one.
fn add_pair(results: &mut Results, [a, b]: [&str; 2], opening: u64, lead: i32) {
    let labels = [Some(opening), None, None];
    add(results, a, b, if lead < 0 { SecondWins } else { FirstWins }, labels);
    add(results, b, a, if lead > 0 { SecondWins } else { FirstWins }, labels);
}

/// The least coverage of a match of so many pairs, nearly all of which split. Every count of pairs
/// won and lost is rated once, and weighed by its chance.
fn least_exact_coverage(pairs: u64) -> f64 {
    let counts = (0..=pairs.min(40)).flat_map(|all| (0..=all).map(move |lost| [all - lost, lost]));
    let rated = |[won, lost]: [u64; 2]| {
        let mut results = Results::default();
        for pair in 0..pairs {
            let lead = if pair < won { 1 } else { -i32::from(pair < won + lost) };
            add_pair(&mut results, ["a", "b"], pair, lead);
        }
        let log_factorial = |n: u64| libm::lgamma(n as f64 + 1.0);
        let counts = [won, lost, pairs - won - lost];
        let ways = log_factorial(pairs) - counts.map(log_factorial).iter().sum::<f64>();
        (counts, ways, pairing(&plain(&results), "a", "b").clone())
    };
    let outcomes: Vec<_> = counts.map(rated).collect();
    let coverage = |decisive: f64, share_lost: f64| -> f64 {
        let chances = [decisive * (1.0 - share_lost), decisive * share_lost, 1.0 - decisive];
        let score = 0.5 + (chances[0] - chances[1]) / 2.0;
        let truth = 400.0 * (score / (1.0 - score)).log10();
        let covering = outcomes.iter().filter(|(_, _, lead)| covers(lead.low, truth, lead.high));
        let chance = |(counts, ways, _): &([u64; 3], f64, _)| {
            ways.exp() * (0..3).map(|kind| chances[kind].powi(counts[kind] as i32)).product::<f64>()
        };
        covering.map(chance).sum()
    };
    let decisive = (25..=1500).map(|hundredths| f64::from(hundredths) / 100.0 / pairs as f64);
    let points = decisive.flat_map(|chance| [0.0, 0.1, 0.5].map(|lost| coverage(chance, lost)));
    100.0 * points.fold(1.0, f64::min)
}

#[test]
fn intervals_cover_when_most_pairs_split() {
    for pairs in [20, 21, 23, 25, 30, 40, 50, 75, 100, 200, 500, 1000] {
        let least = least_exact_coverage(pairs);
        println!("{pairs} pairs: at least {least:.1}%");
        assert!(least >= 93.0, "{pairs} pairs: {least}");
    }
}

/// Round robins in which a pair splits unless the earlier agent wins it. Either each pair does so
/// by itself, or an opening lets agent `a` win all its pairs at once.
#[test]
fn intervals_cover_in_round_robins_where_most_pairs_split() {
    const PAIRS: u64 = 50;
    const TRIALS: usize = 1500;
    for (agents, together) in [(3, false), (4, false), (3, true), (4, true)] {
        let mut least = 100.0f64;
        for per_mille in [20, 50, 80, 120, 200] {
            let pairings = || (0..agents).flat_map(|b| (0..b).map(move |a| (a, b)));
            let chance = |a: usize| if together && a > 0 { 0.0 } else { per_mille as f64 / 1e3 };
            let means = pairings().map(|(a, b)| (a, b, 0.5 + chance(a) / 2.0));
            let truth = fit(agents, &means.collect::<Vec<_>>());
            let truth = |name: &str| truth[NAMES.iter().position(|&n| n == name).unwrap()];
            let (mut dice, mut hits) = (Dice::new(per_mille as u64), BTreeMap::new());
            for _ in 0..TRIALS {
                let mut results = Results::default();
                for opening in 0..PAIRS {
                    let suits = dice.below(1000) < per_mille;
                    for (a, b) in pairings() {
                        let wins =
                            if together { suits && a == 0 } else { dice.below(1000) < per_mille };
                        add_pair(&mut results, [NAMES[a], NAMES[b]], opening, wins.into());
                    }
                }
                let table = plain(&results);
                let mut count =
                    |name: String, hit| *hits.entry(name).or_insert(0) += u32::from(hit);
                for r in &table.ratings {
                    count(r.agent.clone(), covers(r.low, truth(&r.agent), r.high));
                }
                for p in &table.pairings {
                    let lead = truth(&p.agent) - truth(&p.opponent);
                    count(format!("{} {}", p.agent, p.opponent), covers(p.low, lead, p.high));
                }
            }
            least = hits
                .values()
                .fold(least, |least, &n| least.min(100.0 * f64::from(n) / TRIALS as f64));
        }
        println!(
            "{agents} agents, together {together}: every interval covers at least {least:.1}%"
        );
        assert!(least >= 93.0);
    }
}

/// The fit to expected scores, by gradient ascent so that it shares nothing with `rate`.
fn fit(agents: usize, means: &[(usize, usize, f64)]) -> Vec<f64> {
    let mut elo = vec![0.0; agents];
    for _ in 0..2000 {
        let old = elo.clone();
        for &(a, b, mean) in means {
            let step = 50.0 * (mean - expected_score(old[a] - old[b]));
            elo[a] += step;
            elo[b] -= step;
        }
    }
    elo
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

#[test]
#[ignore = "a measurement for the manual"]
fn speed_of_sparse_tournaments() {
    for (players, rounds) in [(1000, 6), (4000, 50)] {
        let (results, start) = (sparse(players, rounds, 5), Instant::now());
        let bounded = plain(&results).ratings.iter().filter(|it| it.elo.is_none()).count();
        println!("{players} players, {rounds} rounds, {bounded} bounded: {:.2?}", start.elapsed());
    }
}
