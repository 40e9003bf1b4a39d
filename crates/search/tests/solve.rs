//! Both methods, with and without theory, against plain minimax and known values.

mod support;

use std::io::ErrorKind;
use std::sync::atomic::AtomicBool;

use serde_json::json;
use support::{Setting, after, cases, minimax, small_positions};
use torneio_search::solve::{Method, Scope, Settings, Solution};

static GO_ON: AtomicBool = AtomicBool::new(false);

fn settings(method: Method, plain: bool, threads: usize, memory: u64) -> Settings {
    let mut settings = Settings::with_memory(memory);
    (settings.method, settings.plain, settings.threads) = (Some(method), plain, threads);
    settings
}

fn solve(setting: &Setting, settings: &Settings) -> Solution {
    setting.game.solver(settings).unwrap().solve(&*setting.state, Scope::AllMoves, &GO_ON)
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
                let mut end = state.fork();
                solution.line.iter().for_each(|&played| end.play(played));
                assert_eq!(end.outcome(), Some(outcome), "{place}");
            }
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
    let expected = first.solve(&*state, Scope::AllMoves, &GO_ON).moves;
    first.save(&mut saved).unwrap();
    for memory in [300_000, 1 << 20, 5_000_000] {
        let resumed = solver(memory);
        resumed.load(&mut &saved[..]).unwrap();
        assert_eq!(resumed.solve(&*state, Scope::AllMoves, &GO_ON).moves, expected);
        assert!(resumed.progress().nodes < first.progress().nodes / 10);
    }
    let refusing = solver(1 << 20);
    let cut = refusing.load(&mut &saved[..saved.len() - 1]);
    assert_eq!(cut.unwrap_err().kind(), ErrorKind::UnexpectedEof);
    saved[32] ^= 1;
    assert_eq!(refusing.load(&mut &saved[..]).unwrap_err().kind(), ErrorKind::InvalidData);
    assert_eq!(refusing.progress().table_use, 0.0);
}
