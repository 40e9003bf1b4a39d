//! `torneio export`.

use std::fs;

use serde_json::Value;

use crate::{Desk, assert_keys};

impl Desk {
    /// A run's moves, as JSON Lines give them.
    pub fn examples(&self, run: &str) -> Vec<Value> {
        let lines = self.text(&format!("export {run} --format jsonl"));
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

#[test]
fn an_example_has_its_position_whole_moves_and_the_movers_result() {
    let desk = Desk::new();
    let agent = "uct:playouts=400,temperature=1";
    desk.text(&format!(
        "match amazons:size=6 {agent} --opening-plies 2 --pairs 1 --figures --out run"
    ));
    let examples = desk.examples("run");
    assert!(examples[1]["opening"] == true && examples[1].get("nodes").is_none());
    let third = &examples[2];
    assert_keys(third, "id game ply agent move result ending forfeit seconds depth value");
    assert!(third["opening"] == false && third["nodes"] == 400);
    let position = third["position"].as_str().unwrap().replace(' ', "_");
    let shown = desk.json(&format!("show amazons --position {position}"));
    assert_eq!(shown["to_move"], third["to_move"]);
    let (legal, visits) =
        (shown["legal"].as_array().unwrap(), third["visits"].as_object().unwrap());
    assert!(!visits.is_empty() && visits.keys().all(|key| legal.contains(&key.as_str().into())));
    // In Amazons the last to move wins.
    let results = examples.iter().rev().take(2).map(|example| example["result"].clone());
    assert_eq!(Vec::from_iter(results), [1, -1]);
}

#[test]
fn openings_from_a_file_are_marked_without_figures_and_in_forfeited_games() {
    let desk = Desk::new();
    desk.write("book.txt", "a1\nb2 c3 d4\n");
    for (agent, forfeit) in [("random", false), ("uct:playouts=5000,clock=0.001ms", true)] {
        let terms = "--opening-file book.txt --pairs 2";
        desk.text(&format!("match hex:size=5 random {agent} {terms} --out {forfeit}"));
        for example in desk.examples(&forfeit.to_string()) {
            let length = if example["id"].as_u64().unwrap() <= 2 { 1 } else { 3 };
            assert_eq!(example["opening"], example["ply"].as_u64().unwrap() < length);
            assert!(example["forfeit"] == forfeit && example.get("nodes").is_none());
        }
    }
}

fn two_games() -> Desk {
    let desk = Desk::new();
    desk.write("e.toml", "games = ['hex:size=3', 'ouri']\npairs = 2\nagents.a = 'random'");
    desk.text("run e.toml --out run --threads 1");
    desk
}

#[test]
fn records_go_to_the_output_a_file_or_a_folder() {
    let desk = two_games();
    desk.refuses("export run --format sgf", &["Hex", "--game"]);
    desk.refuses("export run --format text --game pawns", &["--game", "pawns"]);
    let sgf = desk.text("export run --format sgf --game hex:size=3x3");
    assert_eq!(sgf.matches("GM[11]").count(), 4);
    assert_eq!(desk.json("export run --format sgf --game hex --out all.sgf")["games"], 4);
    assert_eq!(desk.read("all.sgf"), sgf);
    desk.text("export run --format text --out each/");
    assert_eq!(fs::read_dir(desk.path("each")).unwrap().count(), 8);
    assert!(desk.read("each/1.txt").contains("second: a#2"));
    desk.refuses("export run --format text --out each", &["not empty"]);
    desk.refuses("export run --format text --out run/games.csv", &["run's folder"]);
    desk.refuses("export run --format text --json", &["--out"]);
    desk.refuses("export each --format text", &["run.json"]);
}

#[test]
fn a_cut_run_is_exported_and_a_damaged_one_leaves_nothing() {
    let desk = two_games();
    let text = desk.read("run/games.csv");
    desk.write("run/games.csv", &text[..text.len() - 1]);
    assert_eq!(desk.json("export run --format jsonl --out kept")["games"], 7);
    let kept = desk.read("kept");
    let (before, after) = text.rsplit_once(",normal,").unwrap();
    desk.write("run/games.csv", format!("{before},normal,z9 {after}"));
    for rest in ["jsonl", "text", "jsonl --out kept", "text --out each/"] {
        desk.refuses(&format!("export run --format {rest}"), &["line 9", "not legal"]);
    }
    assert_eq!(desk.read("kept"), kept);
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 3);
}
