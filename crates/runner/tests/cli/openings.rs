//! The default openings.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::Desk;

/// The moves that `export` marks as the opening, by the opening's number.
fn openings(desk: &Desk, folder: &str) -> BTreeMap<String, String> {
    let mut by_id = BTreeMap::<String, String>::new();
    for line in desk.text(&format!("export {folder} --format jsonl")).lines() {
        let played: Value = serde_json::from_str(line).unwrap();
        let moves = by_id.entry(played["id"].to_string()).or_default();
        moves.extend(
            (played["opening"] == true).then(|| format!("{} ", played["move"].as_str().unwrap())),
        );
    }
    let mut openings = BTreeMap::new();
    for row in desk.rows(&format!("{folder}/games.csv")) {
        let moves = &by_id[&row["id"]];
        assert_eq!(openings.entry(row["opening"].clone()).or_insert(moves.clone()), moves);
    }
    openings
}

#[test]
fn they_vary_and_depend_on_neither_agents_nor_threads_nor_instructions() {
    let desk = Desk::new();
    for game in
        ["amazons:size=6", "dots:size=3", "hex:size=7", "ouri", "pawns", "geometric:limit=30"]
    {
        let [a, b] = ["a", "b"].map(|out| format!("{out}{}", &game[..3]));
        desk.text(&format!("match {game} random random --pairs 6 --threads 2 --out {a}"));
        let line = format!("match {game} uct:playouts=2 --pairs 6 --threads 1 --out {b}");
        assert!(
            desk.command(&line).env("TORNEIO_PORTABLE", "1").output().unwrap().status.success()
        );
        assert_eq!(openings(&desk, &a), openings(&desk, &b));
        assert_eq!(BTreeSet::from_iter(openings(&desk, &a).into_values()).len(), 6, "{game}");
    }
}

#[test]
fn the_smallest_boards_have_them_too() {
    let games = "['hex:size=[2,3]', 'dots:size=1', 'pawns:size=1x5', 'geometric:limit=[1,2]']";
    let desk = Desk::new();
    desk.write("x.toml", format!("games = {games}\npairs = 3\n[agents]\na = 'random'"));
    assert_eq!(desk.json("run x.toml --out r")["finished"], 36);
}

#[test]
fn they_are_level_where_random_ones_favour_the_first_seat() {
    let desk = Desk::new();
    let first_wins = |flags: &str| {
        desk.text(&format!("match geometric best:nodes=300 --pairs 40 {flags}"));
        let rows = desk.rows(&format!("{}/games.csv", flags.rsplit(' ').next().unwrap()));
        rows.iter().filter(|row| row["result"] == "1-0").count()
    };
    assert!(first_wins("--opening-plies 2 --out plain") > 52);
    assert!((28..=52).contains(&first_wins("--out level")));
}

#[test]
fn a_run_keeps_those_that_it_has_played() {
    let (desk, line) = (Desk::new(), "match hex:size=5 random random");
    desk.text(&format!("{line} --pairs 2 --opening-plies 2 --out r"));
    let played = openings(&desk, "r");
    // As if another build had found these.
    desk.write(
        "r/run.json",
        desk.read("r/run.json").replace("\"plies\": 2", "\"level\": true, \"plies\": 0"),
    );
    assert_eq!(desk.json(&format!("{line} random --pairs 2 --out r"))["played"], 8);
    assert_eq!(openings(&desk, "r"), played);
}

#[test]
fn plain_ones_are_another_run() {
    let (desk, line) = (Desk::new(), "match hex:size=5 random random --pairs 2");
    let [plain, level] =
        [" --opening-plies 2", ""].map(|flags| desk.json(&format!("{line}{flags}")));
    assert_eq!(level["played"], 4);
    desk.refuses(
        &format!("{line} --out {}", plain["folder"].as_str().unwrap()),
        &["opening_plies"],
    );
}
