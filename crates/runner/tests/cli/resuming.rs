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
    let (text, elo) = (desk.read("run/games.csv"), desk.rows("run/elo.csv"));
    let games = desk.rows("run/games.csv");
    for cut in [5, text.len() / 2, text.len() - 1] {
        desk.write("run/games.csv", &text[..cut]);
        let kept = text[..cut].matches('\n').count().saturating_sub(1);
        assert_eq!(desk.json(&format!("{MATCH} --threads 1"))["played"], games.len() - kept);
        assert_eq!(desk.rows("run/games.csv"), games);
        assert_eq!(desk.rows("run/elo.csv"), elo);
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
    desk.refuses(&MATCH.replace("=20", "=21"), &["agent `uct:playouts=20`"]);
    desk.refuses(&MATCH.replace("size=4", "size=5"), &["game `hex:size=4`"]);
    desk.refuses(&MATCH.replace("pairs 4", "pairs 3"), &["`pairs`", "only grow"]);
    desk.refuses(&format!("{MATCH} --opening-plies 3"), &["`opening_plies`"]);
    desk.refuses(&format!("{MATCH} --gauntlet"), &["`gauntlet`"]);
    desk.refuses(&format!("{MATCH} --shard 1/2"), &["shard"]);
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

#[test]
fn more_pairs_agents_and_games_extend_a_run_in_any_order() {
    let desk = Desk::new();
    let toml = |games, pairs, more| {
        format!(
            "games = {games}\npairs = {pairs}\n[agents]\n{more}\n'=1+1' = 'random'\n'<b>' = 'uct:playouts=9'"
        )
    };
    desk.write("x.toml", toml("['ouri']", 2, ""));
    assert_eq!(desk.json("run x.toml --out grown")["played"], 4);
    desk.write("x.toml", toml("['hex:size=4', 'ouri']", 3, "early = 'alphabeta:depth=1'"));
    assert_eq!(desk.json("run x.toml --out grown")["played"], 36 - 4);
    assert_eq!(desk.json("run x.toml --out grown")["played"], 0);
    desk.text("run x.toml --out fresh");
    for file in ["games.csv", "elo.csv", "pairings.csv"] {
        assert_eq!(desk.rows(&format!("grown/{file}")), desk.rows(&format!("fresh/{file}")));
    }
    desk.write("x.toml", toml("['hex:size=4', 'ouri']", 3, "early = 'alphabeta:depth=2'"));
    desk.refuses("run x.toml --out grown", &["agent `early`", "depth=2"]);
}

/// A limit on the size of files fails a write in mid-row, as a full disk does.
#[cfg(unix)]
#[test]
fn a_run_that_cannot_write_fails_and_resumes() {
    const LONG: &str = "match hex:size=5 uct:playouts=30 random --pairs 1500 --opening-plies 2";
    let desk = Desk::new();
    let line = format!("trap '' XFSZ; ulimit -f 40; exec \"$0\" {LONG} --out run");
    let mut limited = std::process::Command::new("sh");
    limited.current_dir(desk.path("")).args(["-c", &line, env!("CARGO_BIN_EXE_torneio")]);
    let failed = limited.output().unwrap();
    assert_eq!(failed.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&failed.stderr).contains("cannot write run/games.csv"));
    assert!(desk.json(&format!("{LONG} --out run"))["played"].as_u64() < Some(3000));
    desk.text(&format!("{LONG} --out unbroken"));
    assert_eq!(desk.rows("run/games.csv"), desk.rows("unbroken/games.csv"));
}

#[test]
fn a_dry_run_checks_the_folder_and_changes_nothing() {
    let desk = finished_run();
    let (before, more) = (desk.files("run"), MATCH.replace("pairs 4", "pairs 5"));
    let rehearsal = desk.json(&format!("{more} --dry-run"));
    assert_eq!([&rehearsal["finished"], &rehearsal["planned"]], [24, 30]);
    desk.refuses(&format!("{MATCH} --seed 2 --dry-run"), &["different experiment"]);
    desk.refuses("tune ouri uct c --out run --dry-run", &["no tune.json"]);
    assert_eq!(desk.json("match ouri random random --out new --dry-run")["finished"], 0);
    assert_eq!(desk.json("tune ouri uct c --out new --dry-run")["pairs"], 2000);
    assert!(desk.files("run") == before && !desk.path("new").exists());
}
