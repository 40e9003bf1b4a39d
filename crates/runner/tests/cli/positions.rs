//! `show`, `perft` and `analyze`.

use serde_json::json;

use crate::{Desk, assert_keys};

const WON: &str = "hex:size=2,swap=none --moves a1_b1_a2";

#[test]
fn show_describes_a_position_that_it_can_read_back() {
    let desk = Desk::new();
    let shown = desk.json("show hex:size=3 --moves b2");
    assert_eq!(shown["to_move"], "second");
    assert_eq!(shown["legal"].as_array().unwrap().len(), 9);
    assert_eq!([&shown["winner"], &shown["score"]], [&json!(null); 2]);
    let position = shown["position"].as_str().unwrap().replace(' ', "_");
    assert_eq!(desk.json(&format!("show hex --position {position}")), shown);
}

#[test]
fn the_legal_moves_fit_a_terminal() {
    let text = Desk::new().text("show amazons");
    let (_, list) = text.split_once("legal     1,232 moves\n").unwrap();
    assert!(list.lines().all(|line| line.chars().count() <= 80), "{list}");
}

#[test]
fn a_finished_game_has_a_winner_and_nothing_to_analyze() {
    let shown = Desk::new().json(&format!("show {WON}"));
    assert_eq!(shown["winner"], "first");
    assert_eq!([&shown["to_move"], &shown["legal"]], [&json!(null), &json!([])]);
    Desk::new().refuses(&format!("analyze {WON} --agent random"), &["the game is over"]);
}

#[test]
fn perft_counts_what_is_within_reach() {
    let desk = Desk::new();
    assert_eq!(desk.json("perft hex:size=3,swap=none --depth 3")["nodes"], 9 * 8 * 7);
    assert_eq!(desk.json("perft hex:size=2 --depth 100")["nodes"], 0);
    desk.refuses("perft hex --depth 30", &["out of reach"]);
    desk.refuses("perft hex --depth 4000000000", &["--depth"]);
}

#[test]
fn analyze_reports_a_proof() {
    let found = Desk::new().json("analyze hex:size=3,swap=none --agent alphabeta:depth=9");
    assert_keys(&found, "best nodes seconds value depth line");
    assert_eq!(found["proven"], "first");
    assert_eq!(found["line"][0], found["best"]);
}

#[test]
fn bad_input_names_the_place_and_the_nearest_valid_name() {
    let desk = Desk::new();
    desk.refuses("show amazon", &["`amazon`", "did you mean `amazons`"]);
    desk.refuses("show backgammon", &["`backgammon` (valid: amazons, "]);
    desk.refuses("show hex:sise=5", &["hex:sise=5", "did you mean `size`"]);
    desk.refuses("show hex:size=5 --moves c3_c33", &["move 2", "`c33`", "nearest legal move"]);
    for game in ["amazons", "dots", "hex", "ouri", "pawns", "geometric"] {
        desk.refuses(&format!("show {game} --position nonsense"), &["`nonsense`", ", as in `"]);
    }
    desk.refuses("analyze hex --agent uct:threads=0", &["`threads` must be 1 to"]);
    desk.refuses("analyze hex --agent utc", &["did you mean `uct`"]);
    desk.refuses("analyze hex --agent uct:depth=4", &["uct:depth=4", "playouts"]);
}
