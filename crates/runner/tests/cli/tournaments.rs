//! The games that a tournament plays, and the files that it writes.

use std::collections::BTreeSet;

use crate::{Desk, Row, assert_keys};

const MATCH: &str =
    "match hex:size=5 random uct:playouts=30 mcts:playouts=30 alphabeta:depth=2 --pairs 5";

fn distinct(rows: &[Row], key: impl Fn(&Row) -> String) -> usize {
    rows.iter().map(key).collect::<BTreeSet<_>>().len()
}

#[test]
fn one_thread_and_two_play_the_same_games() {
    let desk = Desk::new();
    desk.text(&format!("{MATCH} --threads 1 --out one"));
    desk.text(&format!("{MATCH} --threads 2 --out two"));
    for file in ["games.csv", "elo.csv", "pairings.csv"] {
        assert_eq!(desk.rows(&format!("one/{file}")), desk.rows(&format!("two/{file}")));
    }
}

#[test]
fn pairs_exchange_seats_and_pairings_share_openings() {
    let desk = Desk::new();
    desk.text(&format!("{MATCH} --out run"));
    let games = desk.rows("run/games.csv");
    let opening = |row: &Row| row["moves"].split(' ').take(2).collect::<String>();
    assert_eq!(distinct(&games, |row| row["id"].clone()), 60);
    assert_eq!(distinct(&games, |row| row["pair"].clone()), 30);
    assert_eq!(distinct(&games, |row| format!("{} {}", row["pair"], row["first"])), 60);
    assert_eq!(distinct(&games, |row| format!("{} {}", row["opening"], opening(row))), 5);

    let moves = games[0]["moves"].replace(' ', "_");
    let winner = if games[0]["result"] == "1-0" { "first" } else { "second" };
    assert_eq!(desk.json(&format!("show hex:size=5 --moves {moves}"))["winner"], winner);
}

#[test]
fn a_game_does_not_depend_on_the_rest_of_the_experiment() {
    let desk = Desk::new();
    desk.text("match hex:size=5 uct:playouts=30 random --pairs 2 --out small");
    desk.text(&format!("{MATCH} --out large"));
    let large = desk.rows("large/games.csv");
    for game in desk.rows("small/games.csv") {
        let same = |row: &Row| ["first", "second", "moves"].iter().all(|&c| row[c] == game[c]);
        assert!(large.iter().any(same), "{game:?}");
    }
}

#[test]
fn an_opening_that_ends_the_game_is_drawn_again() {
    let desk = Desk::new();
    desk.text("match hex:size=3 random random --opening-plies 8 --out run");
    let games = desk.rows("run/games.csv");
    assert!(games.iter().all(|row| row["moves"].split(' ').count() > 8));
    assert!(games.iter().any(|row| row["first"] == "random#2"));
}

#[test]
fn a_sweep_gives_a_bound() {
    let desk = Desk::new();
    let line = "match hex:size=6 random uct:playouts=300 uct:playouts=301 --pairs 5 --out run";
    let text = desk.text(line);
    assert!(text.contains("< -") && text.ends_with("are in run\n"), "{text}");
    let random = &desk.rows("run/elo.csv")[0];
    assert_eq!([&random["wins"], &random["elo"], &random["low"]], ["0", "", ""]);
    assert!(random["high"].parse::<f64>().unwrap() < 0.0);

    let summary = desk.json(line);
    assert_keys(&summary, "folder planned finished played seconds warnings");
    assert_keys(&summary["ratings"][2], "game agent elo low high games wins draws losses");
    assert_keys(&summary["pairings"][0], "game agent opponent games score elo low high");
    assert!(summary["ratings"][2]["elo"].is_null());
}

#[test]
fn awkward_names_stay_text_and_survive_a_resume() {
    let desk = Desk::new();
    let agents = r#"{ "=1+1" = "random", "'=1+1" = "random", 'a, "b"' = "random" }"#;
    desk.write("e.toml", format!("games = ['hex:size=3,swap=none']\npairs = 3\nagents = {agents}"));
    let (first, again) = (desk.json("run e.toml"), desk.json("run e.toml"));
    assert_eq!((&again["played"], &again["ratings"]), (&0.into(), &first["ratings"]));
    assert!(again["ratings"].as_array().unwrap().iter().any(|line| line["agent"] == "=1+1"));
    for (file, column) in [("games", "first"), ("elo", "agent"), ("pairings", "opponent")] {
        let rows = desk.rows(&format!("runs/e/{file}.csv"));
        let names: BTreeSet<_> = rows.iter().map(|row| row[column].as_str()).collect();
        assert_eq!(names, ["'=1+1", "''=1+1", "a, \"b\""].into());
        assert_eq!(rows[0]["game"], "hex:size=3,swap=none");
    }
}

#[test]
fn more_timed_games_than_cores_earn_a_warning() {
    let threads = std::thread::available_parallelism().unwrap().get() + 1;
    let line =
        format!("match hex:size=2 random uct:time=1ms --pairs {threads} --threads {threads}");
    let output = Desk::new().command(&line).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("timed games at once"));
}
