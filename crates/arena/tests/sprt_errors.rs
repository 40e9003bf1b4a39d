//! The sequential test, looked at after every pair, errs no more often than its α and β allow.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use torneio_arena::sprt::{Decision, Model, Test};

const MODELS: [Model; 2] = [Model::Logistic, Model::Normalized];

/// How games go. An opening is drawn for each pair, and its bias helps whoever has the first seat.
struct World {
    name: &'static str,
    /// The lead in play that a side needs to win. Anything less is a draw.
    margin: f64,
    biases: &'static [f64],
}

const WORLDS: [World; 5] = [
    World { name: "no draws", margin: 0.0, biases: &[0.0] },
    World { name: "draws, biased", margin: 120.0, biases: &[-200.0, 0.0, 100.0, 300.0] },
    World { name: "drawish", margin: 400.0, biases: &[0.0, 100.0] },
    World { name: "one-sided", margin: 0.0, biases: &[600.0] },
    World { name: "nearly fixed", margin: 0.0, biases: &[900.0] },
];

fn expected(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

impl World {
    /// The chance of each score of a pair, for an agent that plays this much better.
    fn chances(&self, skill: f64) -> [f64; 5] {
        let game = |lead: f64| {
            let (loss, win) = (expected(-lead - self.margin), expected(lead - self.margin));
            [loss, 1.0 - loss - win, win]
        };
        let mut chances = [0.0; 5];
        for bias in self.biases {
            for (i, first) in game(skill + bias).into_iter().enumerate() {
                for (j, second) in game(skill - bias).into_iter().enumerate() {
                    chances[i + j] += first * second / self.biases.len() as f64;
                }
            }
        }
        chances
    }

    /// The same for an agent whose lead, as `model` measures it, is exactly `elo`.
    fn chances_at(&self, model: Model, elo: f64) -> [f64; 5] {
        let (mut low, mut high) = (-3000.0, 3000.0);
        for _ in 0..60 {
            let skill = f64::midpoint(low, high);
            *(if lead(model, self.chances(skill)) < elo { &mut low } else { &mut high }) = skill;
        }
        self.chances(low)
    }
}

fn lead(model: Model, chances: [f64; 5]) -> f64 {
    let moment = |power| (0..5).map(|i| chances[i] * (i as f64 / 4.0).powi(power)).sum::<f64>();
    let (mean, variance) = (moment(1), moment(2) - moment(1).powi(2));
    match model {
        Model::Logistic => 400.0 * (mean / (1.0 - mean)).log10(),
        Model::Normalized => (mean - 0.5) / (2.0 * variance).sqrt() * 800.0 / 10f64.ln(),
        other => panic!("no formula for {other} Elo"),
    }
}

/// The decision, and the pairs that it took.
fn play(test: &Test, chances: [f64; 5], dice: &mut ChaCha8Rng) -> (Decision, u64) {
    let mut counts = [0; 5];
    for pairs in 1..1_000_000 {
        let mut left = f64::from(dice.next_u32()) / 2f64.powi(32);
        let score = chances.iter().position(|chance| {
            left -= chance;
            left < 0.0
        });
        counts[score.unwrap_or(4)] += 1;
        match test.decide_counts(&counts) {
            Decision::Continue => {}
            decision => return (decision, pairs),
        }
    }
    panic!("{test:?} did not end: {counts:?}");
}

/// Prints the errors of `runs` tests under each hypothesis, and says whether chance explains any
/// excess over α and β.
fn keeps_its_risks(test: Test, world: &World, runs: u32) -> bool {
    let mut dice = ChaCha8Rng::seed_from_u64(1);
    let (mut pairs, mut kept) = (0, true);
    print!("{:10} {:>3},{:<3} {:14}", test.model, test.elo0, test.elo1, world.name);
    for (truth, wrong, risk) in
        [(test.elo0, Decision::H1, test.alpha), (test.elo1, Decision::H0, test.beta)]
    {
        let chances = world.chances_at(test.model, truth);
        let ends = (0..runs).map(|_| play(&test, chances, &mut dice));
        let errors = ends.inspect(|end| pairs += end.1).filter(|end| end.0 == wrong).count();
        let share = errors as f64 / f64::from(runs);
        print!(" wrong {wrong} {:4.1}%", 100.0 * share);
        kept &= share <= risk + 3.0 * (risk * (1.0 - risk) / f64::from(runs)).sqrt();
    }
    println!(" {:5} pairs", pairs / u64::from(2 * runs));
    kept
}

fn between([elo0, elo1]: [f64; 2], model: Model) -> Test {
    Test { elo0, elo1, alpha: 0.05, beta: 0.05, model }.checked().unwrap()
}

fn check_all(hypotheses: &[[f64; 2]], runs: u32) {
    let mut kept = true;
    for model in MODELS {
        for &elos in hypotheses {
            for world in &WORLDS {
                kept &= keeps_its_risks(between(elos, model), world, runs);
            }
        }
    }
    assert!(kept);
}

#[test]
fn wide_hypotheses_keep_their_risks() {
    check_all(&[[0.0, 50.0]], 200);
    check_all(&[[0.0, 200.0]], 1000);
}

#[test]
fn a_few_pairs_that_all_split_need_more_than_the_bound() {
    let test = between([0.0, 100.0], Model::Logistic);
    assert_eq!(test.decide(test.llr(&[0, 0, 9, 0, 0])), Decision::H0);
    assert_eq!(test.decide_counts(&[0, 0, 9, 0, 0]), Decision::Continue);
    assert_eq!(test.decide_counts(&[0, 0, 11, 0, 0]), Decision::H0);
}

#[test]
fn unequal_risks_are_each_kept() {
    for model in MODELS {
        let test = Test { alpha: 0.01, beta: 0.2, ..between([-40.0, 40.0], model) };
        assert!(keeps_its_risks(test, &WORLDS[1], 1000));
    }
}

#[test]
#[ignore = "measures the figures in docs/methods/ratings.md"]
fn measured_risks() {
    check_all(&[[0.0, 200.0], [0.0, 100.0], [0.0, 50.0], [0.0, 20.0]], 10_000);
}

#[test]
fn it_ends_with_no_draws_or_no_wins() {
    let mut dice = ChaCha8Rng::seed_from_u64(2);
    for model in MODELS {
        for (chances, decision) in [
            ([0.1, 0.0, 0.5, 0.0, 0.4], Decision::H1),
            ([0.0, 0.0, 0.0, 0.0, 1.0], Decision::H1),
            ([0.0, 0.0, 0.9, 0.1, 0.0], Decision::H1),
            ([0.0, 0.0, 1.0, 0.0, 0.0], Decision::H0),
            ([0.1, 0.3, 0.6, 0.0, 0.0], Decision::H0),
            ([1.0, 0.0, 0.0, 0.0, 0.0], Decision::H0),
        ] {
            assert_eq!(play(&between([0.0, 10.0], model), chances, &mut dice).0, decision);
        }
    }
}

#[test]
fn exchanging_the_sides_negates_the_ratio_even_at_the_extremes() {
    let sizes = [0, 7, 1_000_000];
    for model in MODELS {
        for [elo0, elo1] in [[0.0, 5.0], [-300.0, 300.0], [0.0, 300.0]] {
            for case in 0..3usize.pow(5) {
                let mut counts = [1, 3, 9, 27, 81].map(|place| sizes[case / place % 3]);
                let llr = between([elo0, elo1], model).llr(&counts);
                counts.reverse();
                let mirrored = between([-elo1, -elo0], model).llr(&counts);
                let slack = 1e-3 * (1.0 + llr.abs());
                assert!((llr + mirrored).abs() < slack, "{model} {counts:?}: {llr} {mirrored}");
            }
        }
    }
}
