//! A run's folder: resuming in it, and refusing to.

use std::fs::{self, File};

use crate::Desk;

const MATCH: &str = "match hex:size=4 random uct:playouts=20 alphabeta:depth=1 --pairs 4 --out run";

fn finished_run() -> Desk {
    let desk = Desk::new();
    desk.text(MATCH);
    desk
}

#[test]
fn a_run_cut_anywhere_ends_as_an_unbroken_one() {
    let desk = finished_run();
    let (text, elo) = (desk.read("run/games.csv"), desk.read("run/elo.csv"));
    let games = desk.rows("run/games.csv");
    for cut in [5, text.len() / 2, text.len() - 1] {
        desk.write("run/games.csv", &text[..cut]);
        let kept = text[..cut].matches('\n').count().saturating_sub(1);
        assert_eq!(desk.json(&format!("{MATCH} --threads 1"))["played"], games.len() - kept);
        assert_eq!(desk.rows("run/games.csv"), games);
        assert_eq!(desk.read("run/elo.csv"), elo);
    }
    assert_eq!(desk.json(MATCH)["played"], 0);
}

#[test]
fn another_experiment_is_refused() {
    let desk = finished_run();
    let files =
        || ["run.json", "games.csv", "elo.csv"].map(|name| desk.read(&format!("run/{name}")));
    let before = files();
    desk.refuses(&format!("{MATCH} --seed 2"), &["different experiment", "`seed`"]);
    desk.refuses(&MATCH.replace("=20", "=21"), &["agent 2", "uct:playouts=21"]);
    desk.refuses(&MATCH.replace("size=4", "size=5"), &["game 1", "hex:size=5"]);
    assert_eq!(files(), before);
}

#[test]
fn another_build_needs_the_users_word() {
    let desk = finished_run();
    let record = desk.read("run/run.json");
    desk.write("run/run.json", record.replace("\"signature\": \"", "\"signature\": \"old"));
    desk.refuses(MATCH, &["--accept-signature"]);
    desk.text(&format!("{MATCH} --accept-signature"));
    assert!(desk.read("run/run.json").contains("accepted_signatures"));

    desk.write("run/run.json", r#"{"format": 99}"#);
    desk.refuses(MATCH, &["format 99"]);
}

#[test]
fn a_damaged_row_is_refused_by_line() {
    let desk = finished_run();
    let text = desk.read("run/games.csv");
    let row = text.lines().nth(1).unwrap();
    for (extra, fault) in [(row, "repeats"), ("1,2", "cells"), (&format!("9{row}"), "not a game")] {
        let damaged = format!("{text}{extra}\ncut");
        desk.write("run/games.csv", &damaged);
        desk.refuses(MATCH, &["games.csv", "line 26", fault]);
        assert_eq!(desk.read("run/games.csv"), damaged);
    }
}

#[test]
fn a_foreign_folder_is_left_alone() {
    let desk = Desk::new();
    fs::create_dir(desk.path("run")).unwrap();
    desk.write("run/games.csv", "mine");
    desk.refuses(MATCH, &["not a run's folder"]);
    assert_eq!(fs::read_dir(desk.path("run")).unwrap().count(), 1);
    assert_eq!(desk.read("run/games.csv"), "mine");
}

#[test]
fn a_folder_in_use_is_refused() {
    let desk = finished_run();
    let lock = File::open(desk.path("run/.lock")).unwrap();
    lock.lock().unwrap();
    desk.refuses(MATCH, &["in use"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_finished_games_and_discards_the_rest() {
    use std::process::{Command, Stdio};

    // The first pair is over at once, and the next game would take a day for each move.
    let desk = Desk::new();
    let mut command = desk.command("match hex random random uct:time=1day --threads 1 --out run");
    let mut run = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let saved = || fs::read_to_string(desk.path("run/games.csv")).unwrap_or_default();
    while saved().lines().count() < 3 && run.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", run.id())]).status().unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(130));
    assert_eq!(desk.rows("run/games.csv").len(), 2);
    assert_eq!(desk.rows("run/elo.csv")[0]["games"], "2");
}
