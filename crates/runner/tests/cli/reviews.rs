//! `torneio review`.

use serde_json::{Value, json};

use crate::{Desk, assert_keys};

/// What the first seat gets from the position after these moves.
fn solved(desk: &Desk, game: &str, moves: &[&str]) -> f64 {
    let line = format!("solve {game} --memory 16MiB --threads 1 --moves=_{}", moves.join("_"));
    match desk.json(&line)["winner"].as_str().unwrap() {
        "first" => 1.0,
        "second" => -1.0,
        _ => 0.0,
    }
}

#[test]
fn a_perfect_judge_agrees_with_the_solver_also_where_a_player_moves_again() {
    let desk = Desk::new();
    for (game, moves) in [
        ("hex:size=3", "a1 swap b2 c1 a3 b1"),
        ("dots:size=2x1", "a1-b1 a1-a2 b1-b2 a2-b2 b1-c1 b2-c2 c1-c2"),
        ("pawns:size=3x5", "a2a3 c4c3 b2c3 b4a3"),
    ] {
        desk.write("game.txt", format!("torneio-record 1\ngame: {game}\nmoves:\n{moves}\n"));
        let review = desk.json("review --record game.txt --agent alphabeta:depth=20");
        let (moves, mut lost) = (Vec::from_iter(moves.split(' ')), 0.0);
        assert_eq!(review["moves"].as_array().unwrap().len(), moves.len());
        for (index, &played) in moves.iter().enumerate() {
            let judged = &review["moves"][index];
            assert_keys(judged, "ply move value best loss");
            assert_eq!((&judged["ply"], &judged["move"]), (&json!(index + 1), &json!(played)));
            let sign = if judged["seat"] == "first" { 1.0 } else { -1.0 };
            let worth = |last| sign * solved(&desk, game, &[&moves[..index], &[last]].concat());
            let (value, best) = (worth(played), worth(judged["best"].as_str().unwrap()));
            assert_eq!(best, sign * solved(&desk, game, &moves[..index]), "{judged}");
            assert_eq!(
                [&judged["value"], &judged["loss"]].map(Value::as_f64),
                [Some(value), Some(best - value)],
                "{game}: {judged}"
            );
            lost += best - value;
        }
        assert!(lost > 0.0, "{game}");
    }
}

#[test]
fn a_move_that_the_judge_prefers_loses_nothing() {
    let review = Desk::new().json("review ouri --moves A_a_B_b_C_c_D_d --agent uct:playouts=300");
    for judged in review["moves"].as_array().unwrap() {
        let [value, loss] = ["value", "loss"].map(|key| judged[key].as_f64().unwrap());
        assert!((0.0..=1.0 - value).contains(&loss) && value >= -1.0, "{judged}");
        assert!(judged["best"] != judged["move"] || loss == 0.0, "{judged}");
    }
}

#[test]
fn the_terminal_names_the_mistakes() {
    let desk = Desk::new();
    let text = desk.text("review hex:size=3,swap=none --moves a1_b2 --agent alphabeta:depth=9");
    assert!(text.contains("1. a1 lost 2.00; ") && text.contains("##########|"), "{text}");
    assert!(desk.text("review hex --agent uct:playouts=5").contains("no move to review"));
    desk.refuses("review hex --moves a1 --agent random", &["`random` gives positions no value"]);
}
