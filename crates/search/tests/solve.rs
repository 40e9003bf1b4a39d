//! Both methods, with and without theory, against plain minimax and known values.

mod support;

use std::io::ErrorKind;
use std::sync::atomic::AtomicBool;

use serde_json::json;
use support::{Setting, after, cases, minimax, small_positions};
use torneio_rules::{Move, Outcome, Seat, State};
use torneio_search::solve::{Limits, Method, MoveValue, Scope, Settings, Solution};

static GO_ON: AtomicBool = AtomicBool::new(false);

fn settings(method: Method, plain: bool, threads: usize, memory: u64) -> Settings {
    let mut settings = Settings::with_memory(memory);
    (settings.method, settings.plain, settings.threads) = (Some(method), plain, threads);
    settings
}

fn solve(setting: &Setting, settings: &Settings) -> Solution {
    setting.game.solver(settings).unwrap().solve(&*setting.state, Scope::AllMoves, &GO_ON)
}

/// All that is said of each move, but for which of its refutations was found.
fn verdicts(found: Solution) -> Vec<(Move, Option<Outcome>, Option<bool>, bool)> {
    let verdict = |it: MoveValue| (it.played, it.winner, it.optimal, it.refutation.is_some());
    found.moves.into_iter().map(verdict).collect()
}

#[test]
fn every_way_of_solving_equals_minimax() {
    for (setting, outcome) in small_positions(12) {
        let state = &*setting.state;
        let legal = state.legal_moves().into_iter();
        let truths: Vec<_> =
            legal.map(|legal| minimax(&*after(state, legal), &mut 20_000)).collect();
        if truths.contains(&None) {
            continue;
        }
        for method in [Method::AlphaBeta, Method::ProofNumber] {
            for (plain, memory) in [(true, 1 << 18), (false, 1 << 18), (false, 2000)] {
                let solution = solve(&setting, &settings(method, plain, 1, memory));
                let place = format!("{method:?} at {}", state.position_text());
                assert!(solution.complete && solution.winner == Some(outcome), "{place}");
                assert!(
                    solution.moves.iter().map(|found| found.winner).eq(truths.clone()),
                    "{place}"
                );
                for found in &solution.moves {
                    let is_lost =
                        found.winner == state.to_move().map(|seat| Outcome::Win(seat.other()));
                    assert_eq!(
                        found.refutation.is_some(),
                        is_lost || found.optimal == Some(false),
                        "{place}"
                    );
                    let mut refuted = after(state, found.played);
                    found.refutation.iter().flatten().for_each(|&reply| refuted.play(reply));
                    let sign =
                        |outcome: Option<Outcome>| outcome.unwrap().sign(state.to_move().unwrap());
                    let after_it = sign(minimax(&*refuted, &mut 100_000));
                    assert!(
                        after_it <= sign(solution.winner) && (!is_lost || after_it < 0),
                        "{place}"
                    );
                }
                let mut end = state.fork();
                solution.line.iter().for_each(|&played| end.play(played));
                assert_eq!(end.outcome(), Some(outcome), "{place}");
            }
        }
    }
}

/// The moves to the end if `winner` hurries and the loser delays. It is `None` if that seat does not win.
fn distance(state: &dyn State, winner: Seat) -> Option<usize> {
    let Some(mover) = state.to_move() else {
        return (state.outcome() == Some(Outcome::Win(winner))).then_some(0);
    };
    let onward =
        state.legal_moves().into_iter().map(|legal| distance(&*after(state, legal), winner));
    let best = match mover == winner {
        true => onward.flatten().min(),
        false => onward.collect::<Option<Vec<_>>>()?.into_iter().max(),
    };
    best.map(|plies| plies + 1)
}

#[test]
fn near_the_end_the_loser_resists_for_as_long_as_is_possible() {
    let mut dice = torneio_rules::Dice::new(2);
    for game in ["hex:size=3,swap=none", "pawns:size=3x5"].into_iter().cycle().take(60) {
        let mut setting = Setting::new(game, None, "");
        for _ in 0..3 {
            setting
                .state
                .outcome()
                .is_none()
                .then(|| setting.state.play(setting.state.random_move(&mut dice)));
        }
        let solution = solve(&setting, &settings(Method::AlphaBeta, false, 1, 1 << 18));
        let Some(Outcome::Win(winner)) = solution.winner else { panic!("{game} has no draws") };
        let state = &*setting.state;
        assert_eq!(Some(solution.line.len()), distance(state, winner), "{}", state.position_text());
    }
}

#[test]
fn a_seed_changes_the_search_and_the_keys_but_no_answer() {
    for game in ["amazons:size=4x5", "hex:size=6,swap=none", "pawns:size=4x7", "dots:size=3x2"] {
        let setting = Setting::new(game, None, "");
        let [usual, seeded] = [0, 7].map(|seed| {
            let mut settings = Settings::with_memory(1 << 24);
            (settings.seed, settings.is_brief) = (seed, true);
            setting.game.solver(&settings).unwrap()
        });
        let [expected, found] = [&usual, &seeded]
            .map(|it| verdicts(it.solve(&*setting.state, Scope::AllMoves, &GO_ON)));
        assert_eq!(found, expected, "{game}");
        assert_ne!(seeded.progress().nodes, usual.progress().nodes, "{game}");
        let mut saved = Vec::new();
        usual.save(&mut saved).unwrap();
        assert_eq!(seeded.load(&mut &saved[..]).unwrap_err().kind(), ErrorKind::InvalidData);
    }
}

#[test]
fn many_threads_find_what_one_does() {
    for (game, plain) in
        [("dots:size=3", false), ("hex:size=6,swap=none", false), ("pawns:size=5x6", true)]
    {
        let setting = Setting::new(game, None, "");
        for method in [Method::AlphaBeta, Method::ProofNumber] {
            let [one, many] = [1, 5].map(|threads| {
                let found = solve(&setting, &settings(method, plain, threads, 32 << 20));
                (found.bounds, verdicts(found))
            });
            assert_eq!(one, many, "{game} {method:?}");
        }
    }
}

#[test]
fn costly_results_are_true_of_their_positions() {
    let few_seeds = Some("2-0-2-1-1-0-0-1-0-2-1-0-19-19-S");
    for (game, text, plain) in [
        ("dots:size=2x3", None, false),
        ("amazons:size=4", None, true),
        ("hex:size=3", None, true),
        ("ouri", few_seeds, true),
    ] {
        let (Setting { game, state }, mut settings) =
            (Setting::new(game, text, ""), settings(Method::AlphaBeta, plain, 1, 1 << 22));
        let fresh = game.solver(&settings).unwrap();
        settings.costly_work = Some(8);
        let solver = game.solver(&settings).unwrap();
        solver.solve(&*state, Scope::Best, &GO_ON);
        let (costly, limits) =
            (solver.take_costly(), Limits { work: u64::MAX, until: None, stop: &GO_ON });
        assert!(!costly.is_empty() && solver.take_costly().is_empty());
        for found in costly {
            let state = game.start_at(&found.position).unwrap();
            assert_eq!(fresh.reaches(&*state, found.least, limits), Some(found.holds), "{found:?}");
        }
    }
}

#[test]
fn known_values_and_optimal_moves_agree() {
    for (index, case) in cases("solved").into_iter().enumerate() {
        let setting = Setting::of_case(&case);
        for method in [Method::AlphaBeta, Method::ProofNumber] {
            let solution =
                solve(&setting, &settings(method, index % 3 == 0, 1 + index % 2, 32 << 20));
            let optimal = solution.moves.iter().filter(|found| found.optimal.unwrap());
            let mut optimal: Vec<_> =
                optimal.map(|found| setting.state.notation(found.played)).collect();
            optimal.sort();
            assert_eq!(solution.winner.unwrap().name(), case["winner"], "{case}");
            assert!(case.get("optimal").is_none_or(|known| *known == json!(optimal)), "{case}");
            assert!(optimal.contains(&setting.state.notation(solution.line[0])), "{case}");
            assert!(case.get("margin").is_none_or(|m| solution.bounds.iter().all(|b| m == b)));
        }
    }
}

#[test]
fn a_stopped_solver_guesses_nothing() {
    for game in ["amazons", "dots", "hex:swap=none", "ouri", "pawns", "geometric"] {
        let Setting { game, state } = Setting::new(game, None, "");
        let solver = game.solver(&Settings::with_memory(1 << 20)).unwrap();
        let solution = solver.solve(&*state, Scope::AllMoves, &AtomicBool::new(true));
        assert!(!solution.complete && solution.winner.is_none() && solution.line.is_empty());
        assert!(solution.moves.iter().all(|found| found.optimal.is_none()));
    }
}

#[test]
fn a_saved_table_answers_at_any_size_and_a_damaged_one_is_refused() {
    let Setting { game, state } = Setting::new("pawns:size=4x6", None, "");
    let solver = |memory| game.solver(&settings(Method::AlphaBeta, true, 1, memory)).unwrap();
    let (first, mut saved) = (solver(1 << 20), Vec::new());
    let expected = verdicts(first.solve(&*state, Scope::AllMoves, &GO_ON));
    first.save(&mut saved).unwrap();
    for memory in [300_000, 1 << 20, 5_000_000] {
        let resumed = solver(memory);
        resumed.load(&mut &saved[..]).unwrap();
        assert_eq!(verdicts(resumed.solve(&*state, Scope::AllMoves, &GO_ON)), expected);
        assert!(resumed.progress().nodes < first.progress().nodes / 10);
    }
    let refusing = solver(1 << 20);
    let cut = refusing.load(&mut &saved[..saved.len() - 1]);
    assert_eq!(cut.unwrap_err().kind(), ErrorKind::UnexpectedEof);
    saved[32] ^= 1;
    assert_eq!(refusing.load(&mut &saved[..]).unwrap_err().kind(), ErrorKind::InvalidData);
    assert_eq!(refusing.progress().table_use, 0.0);
}
