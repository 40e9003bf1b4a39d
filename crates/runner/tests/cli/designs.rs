//! Sweeps, gauntlets, settings for one game, openings, clocks and dry runs.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Desk, Row};

fn distinct(rows: &[Row], column: &str) -> BTreeSet<String> {
    rows.iter().map(|row| row[column].clone()).collect()
}

const SWEEP: &str = r#"
games = ["hex:size=[3,4]", { spec = "ouri", cycle = "split" }]
pairs = 2
gauntlet = "base"
anchor = "base=1000"

[agents]
base = "uct:playouts=20"
few = "uct:playouts=[5,10]"
tuned = { spec = "mcts:playouts=8", c = [0.5, 1], rave = [true, false] }

[game.hex]
pairs = 3
opening_plies = 1

[game."hex:size=4".agents]
base = "uct:playouts=7"
"#;

#[test]
fn sweeps_become_agents_games_and_columns() {
    let desk = Desk::new();
    desk.write("x.toml", SWEEP);
    assert_eq!(desk.json("run x.toml --dry-run")["planned"], 2 * 6 * (3 + 3 + 2));
    assert!(!desk.path("runs").exists());
    desk.text("run x.toml");

    let games = desk.rows("runs/x/games.csv");
    assert_eq!(games.len(), 96);
    assert!(games.iter().all(|game| game["first"] == "base" || game["second"] == "base"));
    let elo = desk.rows("runs/x/elo.csv");
    let cells = |game: &str, agent: &str, columns: [&str; 4]| {
        let row = elo.iter().find(|row| row["game"] == game && row["agent"] == agent).unwrap();
        columns.map(|column| row[column].clone()).join("|")
    };
    let swept = ["playouts", "c", "rave", "size"];
    assert_eq!(cells("hex:size=3", "few:playouts=10", swept), "10|||3");
    assert_eq!(cells("ouri:cycle=split", "tuned:c=0.5,rave=false", swept), "|0.5|false|");
    let own = ["elo", "games", "nodes_per_move", "forfeits"];
    assert_eq!(cells("hex:size=3", "base", own), "1000.0000|36|20.0|0");
    assert_eq!(cells("hex:size=4", "base", own), "1000.0000|36|7.0|0");
}

#[test]
fn a_misspelt_name_or_key_gets_the_nearest() {
    let desk = Desk::new();
    let faults = [
        ("\"base=1000\"", "\"bsae=1000\"", ["line 5", "did you mean `base`"]),
        ("gauntlet = \"base\"", "gauntlet = \"bas\"", ["line 4", "did you mean `base`"]),
        ("[game.hex]", "[game.pawns]", ["line 12", "unknown game"]),
        ("opening_plies", "opening_ply", ["line 14", "did you mean `opening_plies`"]),
        ("base = \"uct:playouts=7\"", "bass = \"uct\"", ["line 17", "did you mean `base`"]),
        ("[5,10]", "[5,0]", ["line 9", "playouts"]),
        ("[5,10]", "[5,10", ["line 9", "no `]`"]),
        ("rave =", "rav =", ["line 10", "did you mean `rave`"]),
    ];
    for (right, wrong, phrases) in faults {
        desk.write("x.toml", SWEEP.replace(right, wrong));
        desk.refuses("run x.toml --dry-run", &phrases);
    }
}

#[test]
fn a_file_of_openings_is_played_in_turn_however_it_was_saved() {
    let desk = Desk::new();
    let command = "match pawns random random --pairs 3 --opening-file book.txt --out run";
    desk.write("book.txt", "e2e4 e7e5\nd2d4\n");
    desk.text(command);
    for game in desk.rows("run/games.csv") {
        let opening = if game["opening"] == "2" { "d2d4 " } else { "e2e4 e7e5 " };
        assert!(game["moves"].starts_with(opening));
    }
    desk.write("book.txt", "\u{feff}My openings\r\n\r\n1. E2-E4;e7e5 # the usual\r\n;;\r\nd2d4");
    assert_eq!(desk.json(command)["played"], 0);
    desk.write("book.txt", "My openings\nNo,White,Black\n1,e2–e4,e7–e5\n2)d2d4");
    assert_eq!(desk.json(command)["played"], 0);
    desk.write("book.txt", "e2e4 e7e5\nc2c4\n");
    desk.refuses(command, &["different experiment", "openings"]);
    desk.write("book.txt", "e2e4 e7e5\nd2d5\n");
    desk.refuses(command, &["book.txt, line 2", "move 1"]);
}

#[test]
fn filtered_openings_are_balanced_and_shared() {
    let desk = Desk::new();
    let command = "match ouri random random random --pairs 6 --opening-plies 8 --out run";
    desk.text(&format!("{command} --opening-filter alphabeta:depth=2 --opening-margin 0.03"));
    let mut openings = BTreeMap::new();
    for game in desk.rows("run/games.csv") {
        let moves = Vec::from_iter(game["moves"].split(' ').take(8)).join("_");
        assert_eq!(*openings.entry(game["opening"].clone()).or_insert(moves.clone()), moves);
    }
    for moves in openings.values() {
        let found = desk.json(&format!("analyze ouri --moves {moves} --agent alphabeta:depth=2"));
        assert!(found["value"].as_f64().unwrap().abs() <= 0.03);
    }
    desk.refuses(&format!("{command} --opening-filter random"), &["no value"]);
    desk.refuses(&format!("{command} --opening-filter uct:time=1s"), &["other than time"]);
}

#[test]
fn an_agent_whose_clock_runs_out_loses_on_time() {
    let desk = Desk::new();
    desk.text("match hex:size=4 uct:clock=1ns mcts:playouts=9,clock=1h+1s --pairs 2 --out run");
    assert_eq!(distinct(&desk.rows("run/games.csv"), "ending"), ["time".to_owned()].into());
    let records =
        desk.rows("run/elo.csv").into_iter().map(|row| row["losses"].clone() + &row["forfeits"]);
    assert_eq!(Vec::from_iter(records), ["00", "44"]);
    desk.refuses("match hex uct:clock=10 random", &["10s+100ms"]);
}
