//! `solve --checkpoint`: going on, and refusing to.

use std::fs::{self, File};
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::Desk;
use crate::solving::HOPELESS;

const SOLVE: &str = "solve hex:size=3 --all --plain --memory 4MB --checkpoint saved";

/// Starts a solve that will not end, and waits for its first save.
fn saving(desk: &Desk) -> Child {
    let mut command = desk.command(&format!("{HOPELESS} --time 60s --checkpoint saved --json"));
    let mut run = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    while !desk.path("saved/table").exists() && run.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(20));
    }
    run
}

#[test]
fn a_table_serves_again_with_other_settings_and_positions() {
    let desk = Desk::new();
    let first = desk.json(SOLVE);
    let again = desk.json(&SOLVE.replace("4MB", "8MB --method dfpn"));
    // A move can have several refutations.
    let moves = |solved: &Value| {
        let mut moves = solved["moves"].as_array().unwrap().clone();
        moves.iter_mut().for_each(|it| it["refutation"] = it["refutation"].is_null().into());
        moves
    };
    assert_eq!(moves(&again), moves(&first));
    assert_eq!(moves(&again["without_swap"]), moves(&first["without_swap"]));
    assert!(again["nodes"].as_u64().unwrap() < first["nodes"].as_u64().unwrap() / 2);
    assert_eq!(desk.json(&format!("{SOLVE} --moves b2"))["winner"], "second");
}

#[test]
fn a_smaller_table_leaves_the_work_of_a_larger_one() {
    let desk = Desk::new();
    let solve =
        |memory: &str| format!("solve dots:size=2x3 --plain --memory {memory} --checkpoint saved");
    let first = desk.json(&solve("16MB"))["nodes"].as_u64().unwrap();
    let large = desk.files("saved")["table"].clone();
    desk.command(&format!("{} --time 50ms", solve("8KB"))).output().unwrap();
    assert!(desk.files("saved")["table"] == large);
    assert!(desk.json(&solve("16MB"))["nodes"].as_u64().unwrap() < first / 20);
    assert_eq!(Vec::from_iter(desk.files("saved").into_keys()), [".lock", "table"]);
}

#[test]
fn short_runs_add_up_to_the_answer() {
    let desk = Desk::new();
    let solve = "solve hex:size=4,swap=none --all --plain --memory 16MB --checkpoint saved";
    desk.stopped(&format!("{solve} --time 0s"));
    let finished = (1..200).find_map(|round| {
        let output = desk.command(&format!("{solve} --time {}ms --json", 10 * round)).output();
        let output = output.unwrap();
        assert!(matches!(output.status.code(), Some(0 | 3)), "{output:?}");
        output.status.success().then(|| serde_json::from_slice::<Value>(&output.stdout).unwrap())
    });
    assert_eq!(finished.unwrap()["optimal"], serde_json::json!(["d1", "c2", "b3", "a4"]));
}

#[test]
fn a_killed_solve_leaves_a_table_and_no_lock() {
    let desk = Desk::new();
    let mut run = saving(&desk);
    run.kill().unwrap();
    run.wait().unwrap();
    let size = || fs::metadata(desk.path("saved/table")).unwrap().len();
    let saved = size();
    desk.write("saved/.draft", "half a table");
    // With no time to search, all that this run saves is what it loaded.
    desk.stopped(&format!("{HOPELESS} --checkpoint saved --time 0s"));
    assert!(saved > 100 && size() > saved / 2, "{saved} bytes, then {}", size());
    assert!(!desk.path("saved/.draft").exists());
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_what_is_proved() {
    let desk = Desk::new();
    let run = saving(&desk);
    let signal = format!("kill -INT {}", run.id());
    std::process::Command::new("sh").args(["-c", &signal]).status().unwrap();
    let output = run.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    let stopped: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(stopped["winner"].is_null() && stopped["stopped"] == "interrupt", "{stopped}");
}

#[test]
fn another_games_table_or_a_folder_in_use_is_refused() {
    let desk = Desk::new();
    desk.text(SOLVE);
    let before = fs::read(desk.path("saved/table")).unwrap();
    desk.refuses(&SOLVE.replace("=3", "=2"), &["`hex:size=3", "`hex:size=2"]);
    desk.refuses(&SOLVE.replace("=3", "=3,swap=none"), &["the game is"]);
    desk.refuses(&SOLVE.replace(" --plain", ""), &["--plain"]);
    let lock = File::open(desk.path("saved/.lock")).unwrap();
    lock.lock().unwrap();
    desk.refuses(SOLVE, &["in use"]);
    assert_eq!(fs::read(desk.path("saved/table")).unwrap(), before);
}

#[test]
fn damage_to_either_table_is_refused_and_nothing_is_written() {
    let desk = Desk::new();
    desk.text(SOLVE);
    let names = ["saved/table", "saved/table-without-swap"];
    let files = || names.map(|name| fs::read(desk.path(name)).unwrap());
    for (name, good) in names.into_iter().zip(files()) {
        let flipped = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
        for (bytes, fault) in [
            (flipped("torneio checkpoint ".len()), "format is `0`"),
            (flipped(good.len() / 2), "damaged"),
            (good[..good.len() - 1].to_vec(), "damaged"),
            (good[..30].to_vec(), "damaged"),
            (Vec::new(), "not a checkpoint"),
        ] {
            desk.write(name, bytes);
            let before = files();
            desk.refuses(&SOLVE.replace("4MB", "8MB"), &[&name[6..], fault]);
            assert!(files() == before);
        }
        desk.write(name, good);
    }
}
