//! `tune`: what it finds, how it resumes, and what it refuses.

use std::fs::{self, File};
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::{Desk, assert_keys};

const QUICK: &str = "tune hex:size=4 uct:playouts=20 c temperature=0..1";

/// Starts a run that is far too long to finish, and waits for its first rows.
fn under_way(desk: &Desk) -> Child {
    let mut command = desk.command(&format!("{QUICK} --pairs 1000000 --threads 1 --out run"));
    let mut run = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let saved = || fs::read_to_string(desk.path("run/tune.csv")).unwrap_or_default();
    while saved().lines().count() < 30 {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(5));
    }
    run
}

#[test]
fn a_badly_set_option_improves_and_the_printed_match_confirms_it() {
    let desk = Desk::new();
    let result = desk.json("tune hex:size=4 uct:playouts=100,c=4 c --pairs 400 --out run");
    assert_keys(&result, "folder planned finished played seconds options spec confirm warnings");
    let fitted = result["options"][0]["fitted"].as_f64().unwrap();
    assert!(fitted < 1.5, "{result}");
    assert_eq!(result["spec"], format!("uct:playouts=100,c={fitted}"));
    assert!(desk.read("run/tune.csv").starts_with("pair,points,forfeits,c,c_plus,c_minus\n1,"));
    let confirm = result["confirm"].as_str().unwrap().strip_prefix("torneio ").unwrap();
    assert_eq!(desk.json(confirm)["sprt"]["decision"], "H1");
}

#[test]
fn threads_cut_lines_and_extensions_change_nothing() {
    let desk = Desk::new();
    let tune = |flags: &str| desk.json(&format!("{QUICK} {flags}"));
    let unbroken = tune("--pairs 60 --threads 1 --out unbroken");
    tune("--pairs 27 --threads 2 --out run");
    let log = desk.read("run/tune.csv");
    desk.write("run/tune.csv", &log[..log.len() - 2]);
    for played in [34, 0] {
        let resumed = tune("--pairs 60 --threads 2 --out run");
        assert_eq!((&resumed["played"], &resumed["spec"]), (&played.into(), &unbroken["spec"]));
        assert_eq!(desk.read("run/tune.csv"), desk.read("unbroken/tune.csv"));
    }
}

#[test]
fn a_killed_run_leaves_the_beginning_of_an_unbroken_one() {
    let desk = Desk::new();
    let mut run = under_way(&desk);
    desk.refuses(&format!("{QUICK} --pairs 1000000 --out run"), &["in use"]);
    run.kill().and_then(|()| run.wait()).unwrap();
    let log = desk.read("run/tune.csv");
    let pairs = log.lines().count() + 20;
    let manifest = desk.read("run/tune.json").replace("1000000", &pairs.to_string());
    desk.write("run/tune.json", manifest);
    for folder in ["run", "unbroken"] {
        desk.text(&format!("{QUICK} --pairs {pairs} --threads 2 --out {folder}"));
    }
    assert_eq!(desk.read("run/tune.csv"), desk.read("unbroken/tune.csv"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_gives_130() {
    let desk = Desk::new();
    let mut run = under_way(&desk);
    let signal = format!("kill -INT {}", run.id());
    std::process::Command::new("sh").args(["-c", &signal]).status().unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(130));
    assert!(desk.read("run/tune.csv").ends_with('\n'));
}

#[test]
fn a_folder_with_another_run_is_left_alone() {
    let desk = Desk::new();
    let same = format!("{QUICK} --pairs 5 --out run");
    desk.text(&same);
    let files = || ["run/tune.json", "run/tune.csv"].map(|name| desk.read(name));
    let [manifest, log] = files();
    for (old, new, phrase) in [
        ("size=4", "size=5", "the game"),
        ("playouts=20", "playouts=21", "the agent"),
        (" c ", " ", "list of options"),
        ("0..1", "0..2", "option `temperature`"),
        ("--pairs 5", "--pairs 4", "may only grow"),
        ("--out", "--seed 2 --out", "`seed`"),
        ("--out", "--opening-plies 1 --out", "`opening_plies`"),
        ("--out", "--rate 0.2 --out", "`rate`"),
    ] {
        desk.refuses(&same.replace(old, new), &[phrase]);
    }
    desk.refuses("match hex random random --out run", &["no run.json"]);
    let lock = File::open(desk.path("run/.lock")).unwrap();
    lock.lock().unwrap();
    desk.refuses(&same, &["in use"]);
    lock.unlock().unwrap();
    assert_eq!(files(), [manifest.clone(), log.clone()]);

    desk.write("run/tune.csv", log.replace("\n3,", "\n4,"));
    desk.refuses(&same, &["tune.csv", "line 4"]);
    desk.write("run/tune.csv", log);
    let mut record: Value = serde_json::from_str(&manifest).unwrap();
    record["signature"] = "other".into();
    desk.write("run/tune.json", record.to_string());
    desk.refuses(&same, &["--accept-signature"]);
    desk.text(&format!("{same} --accept-signature"));
}

#[test]
fn what_cannot_be_tuned_is_refused() {
    let desk = Desk::new();
    for (rest, phrase) in [
        ("uct temprature", "did you mean `temperature`"),
        ("uct zzzzzz", "(valid: c, "),
        ("random c", "there are none"),
        ("mcts rave", "a switch"),
        ("uct c C=0..2", "twice"),
        ("uct c=2..3", "starts at 1.414"),
        ("uct c=0..101", "0..100"),
        ("uct c=2..1", "less than"),
        ("uct c=1", "LOW..HIGH"),
        ("uct c=0..inf", "LOW..HIGH"),
        ("uct playouts", "budget"),
        ("uct time", "budget"),
        ("uct threads", "budget"),
        ("uct memory", "budget"),
        ("uct:c=[1,2] c", "without lists"),
        ("uct c --rate nan", "above 0"),
        ("ugi:options=A=1,cmd=x A", "needs a range"),
        ("ugi:cmd=x A=1..2", "options=NAME=VALUE"),
    ] {
        desk.refuses(&format!("tune hex {rest}"), &[phrase]);
    }
    assert!(!desk.path("runs").exists());
}

#[cfg(unix)]
#[test]
fn an_engine_is_sent_its_own_option() {
    let desk = Desk::new();
    desk.write("mock", include_str!("../data/engine.sh").replace("Hash Size", "-Top Width"));
    let agent = "ugi:nodes=1,options=-Top_Width=40,cmd=sh_mock";
    let flags = "--pairs 2 --out run --engine-log log";
    desk.text(&format!("tune {flags} hex:size=3,swap=none {agent} -- -top_width=0..80"));
    assert!(desk.read("run/tune.csv").starts_with("pair,points,forfeits,'-Top Width,"));
    for value in [30, 50] {
        assert!(desk.read("log").contains(&format!("setoption name -Top Width value {value}\n")));
    }
}
