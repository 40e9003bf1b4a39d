//! `solve`: its answers, its limits and its maps.

use serde_json::{Value, json};

use crate::{Desk, assert_keys};

/// Far beyond any solver, even in part.
pub const HOPELESS: &str = "solve amazons:size=8 --plain --memory 4MB";

fn solve(desk: &Desk, rest: &str) -> Value {
    desk.json(&format!("solve {rest} --memory 4MB"))
}

#[test]
fn both_methods_give_the_winner_and_a_line_that_leads_to_it() {
    let desk = Desk::new();
    for method in ["dfpn", "alphabeta"] {
        let solved = solve(&desk, &format!("hex:size=3,swap=none --method {method} --threads 2"));
        assert_keys(&solved, "best nodes seconds line bounds collision_chance stopped");
        assert_eq!((&solved["winner"], &solved["method"]), (&json!("first"), &json!(method)));
        assert!(["margin", "optimal", "without_swap"].iter().all(|key| solved.get(key).is_none()));
        assert_eq!(solved["best"], solved["line"][0]);
        let line: Vec<_> =
            solved["line"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
        let after = solve(&desk, &format!("hex:size=3,swap=none --moves {}", line.join("_")));
        assert_eq!(after["winner"], "first");
    }
}

#[test]
fn dots_has_a_margin_that_optimal_moves_keep() {
    let (desk, game) = (Desk::new(), "dots:size=2");
    let solved = solve(&desk, &format!("{game} --all"));
    assert_eq!((&solved["margin"], &solved["bounds"]), (&json!(2), &json!([2, 2])));
    for found in solved["moves"].as_array().unwrap() {
        let after = solve(&desk, &format!("{game} --moves {}", found["move"].as_str().unwrap()));
        let margin = after["margin"].as_i64().unwrap();
        assert_eq!(found["result"], ["lost", "drawn", "won"][(margin.signum() + 1) as usize]);
        assert_eq!(solved["optimal"].as_array().unwrap().contains(&found["move"]), margin == 2);
    }
}

#[test]
fn the_empty_hex_board_is_also_mapped_without_swap() {
    let desk = Desk::new();
    let solved = solve(&desk, "hex:size=3 --svg map.svg");
    assert_eq!(solved["winner"], "second");
    assert_eq!(solved["optimal"].as_array().unwrap().len(), 9);
    assert_eq!(solved["without_swap"]["optimal"], json!(["c1", "a2", "b2", "c2", "a3"]));
    assert!(desk.read("map.svg").contains("swap=none"));
    let text = desk.text("solve hex:size=3 --all --memory 4MB");
    assert!(text.contains(" 1 - - +\n  2 + + +\n   3 + - -\n") && !text.contains('\x1b'), "{text}");

    let solved = solve(&desk, "hex:size=3 --moves b2 --svg map.svg");
    assert_eq!((&solved["optimal"], solved.get("without_swap")), (&json!(["swap"]), None));
    assert!(desk.read("map.svg").contains("swap</text>"));
}

#[test]
fn under_the_swap_rule_each_opening_has_its_refutation_and_the_line_a_balanced_one() {
    let desk = Desk::new();
    let solved = solve(&desk, "hex:size=6 --all");
    let without = solved["without_swap"]["moves"].as_array().unwrap();
    for (found, there) in solved["moves"].as_array().unwrap().iter().zip(without) {
        assert_eq!(found["refutation"] == json!(["swap"]), there["result"] == "won", "{found}");
        assert_eq!(found["refutation"].as_array().unwrap().len(), 1);
    }
    assert_eq!(solve(&desk, "hex")["best"], "c2");
    assert!(desk.text("solve hex:size=3 --all --memory 4MB").contains("b2 [swap]"));
}

#[test]
fn every_game_marks_its_moves_in_the_right_cells() {
    let desk = Desk::new();
    for (position, rows) in [
        ("pawns:size=4x6 --moves b2b4_c5c4_d2d3", " 4 - P+p -\n 3 - . - P-\n"),
        ("amazons:size=4 --moves b1-b3(c3)", " 2 W + + W\n 1 . - W .\n"),
        ("geometric:limit=2", " 6 - - - - = - - - -\n 5 - - - - + - - - -\n"),
        ("dots:size=2 --moves a1-a2_a1-b1_b1-b2", " 2 + * + L +\n   |   |   L\n"),
        ("ouri --position 1-0-2-0-1-1-0-1-0-2-1-1-23-15-N", "( 1 )( 1 )(2- )( 0 )"),
        ("ouri --position 0-1-0-2-1-1-1-0-2-0-1-1-15-23-S", "( 0 )(2- )( 1 )( 1 ) 15"),
    ] {
        let text = desk.text(&format!("solve {position} --svg map.svg --memory 4MB"));
        assert!(text.contains(rows), "{text}");
        let svg = desk.read("map.svg");
        assert!(svg.starts_with("<svg ") && svg.ends_with("</svg>\n") && svg.contains(">lost<"));
    }
}

#[test]
fn a_finished_game_has_a_winner_and_no_move() {
    let solved = solve(&Desk::new(), "hex:size=2 --moves a1_b1_a2 --all --time 0s");
    assert_eq!((&solved["winner"], &solved["best"]), (&json!("first"), &Value::Null));
    assert_eq!(solved["optimal"], json!([]));
}

#[test]
fn the_time_limit_gives_no_guess_and_no_proof() {
    let desk = Desk::new();
    desk.write("old.proof", "torneio proof 1");
    let stopped = desk.stopped(&format!("{HOPELESS} --time 50ms --svg map.svg --proof old.proof"));
    for key in ["winner", "proven", "best", "optimal", "proof"] {
        assert_eq!(stopped.get(key), Some(&Value::Null), "{key}");
    }
    assert_eq!((&stopped["stopped"], &stopped["bounds"]), (&json!("time"), &json!([-1, 1])));
    assert!(stopped["moves"].as_array().unwrap().iter().all(|found| found["result"] == "unknown"));
    assert!(desk.read("map.svg").contains("not known"));
    assert_eq!(desk.read("old.proof"), "torneio proof 1");
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 2);

    let stopped = desk.stopped("solve dots:size=5 --plain --time 0s --memory 4MB");
    assert_eq!(stopped.get("margin"), Some(&Value::Null));
    let stopped = desk.stopped("solve hex:size=9 --plain --all --time 10ms --memory 4MB");
    assert_eq!(stopped["without_swap"].get("optimal"), Some(&Value::Null));
}

#[test]
fn bad_flags_and_paths_are_refused_before_the_search() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("folder")).unwrap();
    desk.write("file", "torneio proof 1");
    for (flags, fault) in [
        ("--svg missing/map.svg", "missing/map.svg"),
        ("--proof folder", "not an ordinary file"),
        ("--proof new/", "not an ordinary file"),
        ("--proof same --svg ./same", "different files"),
        ("--checkpoint file", "checkpoint folder"),
        ("--checkpoint folder --proof folder/table", "needs that name"),
        ("--threads 0", "--threads"),
        ("--method guess", "dfpn"),
    ] {
        desk.refuses(&format!("{HOPELESS} --time 1s {flags}"), &[fault]);
    }
    desk.refuses("solve hex:size=2 --time 5", &["unit"]);
    desk.refuses("solve hex:size=2 --memory 512", &["unit"]);
}

#[test]
fn an_ouri_solve_can_be_stopped_while_it_builds_its_tables() {
    let position = "--position 1-1-1-1-1-1-1-1-1-1-1-1-18-18-S";
    let stopped = Desk::new().stopped(&format!("solve ouri {position} --all --time 1ms"));
    assert_eq!([&stopped["stopped"], &stopped["winner"]], [&json!("time"), &json!(null)]);
}
