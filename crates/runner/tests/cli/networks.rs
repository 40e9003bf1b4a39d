//! A user's own network as an agent, and what a search shows of its best moves.

use std::fs;
use std::path::Path;

use crate::{Desk, assert_keys};

fn desk() -> Desk {
    let (desk, folder) =
        (Desk::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../search/tests/data/onnx"));
    for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), desk.path(file.file_name().to_str().unwrap())).unwrap();
    }
    desk
}

#[test]
fn a_network_plays_a_match_that_a_changed_network_does_not_join() {
    let desk = desk();
    let line =
        "match hex:size=3 mcts:net=hex.onnx,playouts=4 random --opening-plies 1 --out run --pairs";
    desk.text(&format!("{line} 1"));
    assert!(desk.rows("run/games.csv").iter().all(|row| row["ending"] == "normal"));
    let record = desk.read("run/run.json");
    for option in
        ["select=puct", "c=1.25", "priors=false", "rave=false", "swap_rule=false", "solver=true"]
    {
        assert!(record.contains(option), "{option}");
    }
    fs::copy(desk.path("nan-late.onnx"), desk.path("hex.onnx")).unwrap();
    desk.refuses(&format!("{line} 2"), &["hex.onnx", "has changed"]);

    desk.text(
        "match ouri mcts:net=ouri.onnx,playouts=1 random --opening-plies 1 --pairs 1 --out parts",
    );
    assert!(desk.read("parts/run.json").contains("ouri.onnx.data"));
}

#[test]
fn an_unfit_network_is_refused_with_what_the_game_needs() {
    let desk = desk();
    desk.refuses("analyze ouri --agent mcts:net=hex.onnx", &["hex.onnx", "[batch, 17, 2, 6]"]);
    desk.refuses("analyze hex:size=3 --agent mcts:net=unknown-operator.onnx", &["operator"]);
    desk.refuses(
        "match hex:size=3 mcts:net=nan.onnx random",
        &["nan.onnx", "NaN", "10 finite logits"],
    );
    desk.refuses("analyze hex --agent mcts:net=none.onnx", &["none.onnx"]);
}

#[test]
fn a_network_that_gives_nan_in_a_game_stops_the_run_and_loses_no_game() {
    let desk = desk();
    let line =
        "match hex:size=4 mcts:net=nan-late.onnx,playouts=1 random --opening-plies 1 --out run";
    let output = desk.command(line).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(1) && said.contains("nan-late.onnx") && said.contains("NaN"),
        "{said}"
    );
    assert!(desk.rows("run/games.csv").is_empty());
}

#[test]
fn analyze_lists_the_best_moves_and_needs_no_agent() {
    let desk = Desk::new();
    let found = desk.json("analyze hex:size=3,swap=none --agent alphabeta:depth=9 --top 20");
    let top = found["top"].as_array().unwrap();
    assert_keys(&top[0], "move value line proven visits depth");
    assert_eq!((top.len(), &top[0]["move"], &top[0]["line"]), (9, &found["best"], &found["line"]));
    let winners = Vec::from_iter(top.iter().map(|ranked| ranked["proven"].as_str().unwrap()));
    assert_eq!(winners, [["first"; 5].as_slice(), &["second"; 4]].concat());

    let text = desk.text("analyze ouri --agent uct:playouts=500 --top 3");
    assert_eq!(text.lines().skip_while(|line| !line.starts_with("move")).count(), 4, "{text}");
    assert_eq!(
        desk.json("analyze ouri --agent random --top 3")["top"].as_array().unwrap().len(),
        1
    );
    assert_eq!(desk.json("analyze hex:size=2,swap=none")["proven"], "first");
    desk.refuses("analyze ouri --top 0", &["--top"]);
}
