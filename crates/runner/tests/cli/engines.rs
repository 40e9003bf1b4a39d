//! Other programs as agents, played by a mock with one vice at a time.

use std::process::{Command, Stdio};
use std::time::Duration;

use assert_cmd::assert::OutputAssertExt;
use serde_json::Value;

use crate::Desk;

const MATCH: &str = "match hex:size=3 --out run --engine-log log";

pub fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("mock", include_str!("../data/engine.sh"));
    desk
}

pub fn endings(desk: &Desk) -> Vec<String> {
    desk.rows("run/games.csv").iter().map(|row| row["ending"].clone()).collect()
}

pub fn starts(desk: &Desk) -> usize {
    desk.read("log").matches("* sh mock").count()
}

#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    phrases.iter().for_each(|phrase| assert!(text.contains(phrase), "no `{phrase}` in {text}"));
}

pub fn stderr(desk: &Desk, line: &str, status: i32) -> String {
    String::from_utf8_lossy(&desk.command(line).assert().code(status).get_output().stderr).into()
}

#[track_caller]
fn eventually(what: &str, holds: impl Fn() -> bool) {
    let pause = |_| std::thread::sleep(Duration::from_millis(10));
    assert!((0..3000).map(pause).any(|()| holds()), "never: {what}");
}

#[track_caller]
fn assert_none_left(desk: &Desk) {
    // A zombie is dead, although a container may have nobody to collect it.
    let is_dead = |pid: &str| match std::fs::read_to_string(format!("/proc/{pid}/stat")) {
        Ok(stat) => stat.contains(") Z "),
        Err(_) => !signal("0", pid),
    };
    eventually("every process ended", || desk.read("pids").lines().all(is_dead));
}

fn signal(name: &str, pid: &str) -> bool {
    let script = format!("kill -s {name} {pid}");
    Command::new("sh").args(["-c", &script]).output().unwrap().status.success()
}

#[test]
fn one_process_plays_every_game_and_is_told_all() {
    let desk = desk();
    let agent = "ugi:nodes=9,clock=50s+1s,options=hash_size=Big,cmd=sh_'mock'";
    desk.text(&format!("{MATCH} {agent} uct:playouts=9,clock=1h --pairs 3 --threads 1"));
    assert_eq!((endings(&desk), starts(&desk)), (vec!["normal".to_owned(); 6], 1));
    let log = desk.read("log");
    let told = [
        "> setoption name Game value hex:size=3,swap=sides",
        "> setoption name Hash Size value Big",
        "> position startpos moves ",
        "> go p1time 50000 p2time 3600000 p1inc 1000 p2inc 0 nodes 9",
        "> quit",
    ];
    assert_says(&log, &told);
    let seeds = log.lines().filter_map(|line| Some(line.split_once("Seed value ")?.1));
    assert_eq!(seeds.collect::<std::collections::BTreeSet<_>>().len(), 6);
}

#[test]
fn a_failing_engine_forfeits_with_its_reason_and_is_restarted() {
    for (agent, ending, phrases) in [
        ("ugi:cmd=sh_mock_exit", "crash", &["status: 7", "out of cheese"][..]),
        ("gtp:cmd=sh_mock_exit", "crash", &["genmove", "out of cheese"]),
        ("ugi:nodes=5,timeout=200ms,cmd=sh_mock_hang", "time", &["go nodes 5", "`timeout`"]),
        ("ugi:cmd=sh_mock_flood", "crash", &["flooded"]),
        ("gtp:cmd=sh_mock_long-line", "crash", &["flooded"]),
        ("ugi:cmd=sh_mock_noisy", "crash", &["last words"]),
        ("ugi:cmd=sh_mock_illegal", "illegal", &["z99"]),
    ] {
        let desk = desk();
        desk.text(&format!("{MATCH} {agent} random --pairs 1 --threads 1"));
        assert_eq!((endings(&desk), starts(&desk)), (vec![ending.to_owned(); 2], 2), "{agent}");
        let forfeits = desk.read("run/forfeits.jsonl");
        assert!(forfeits.lines().count() == 2 && forfeits.len() < 10_000);
        assert_says(&forfeits, phrases);
        let first: Value = serde_json::from_str(forfeits.lines().next().unwrap()).unwrap();
        assert_eq!(first["loser"], agent.replace('_', " "));
        assert_none_left(&desk);
        desk.text(&format!("{MATCH} {agent} random --pairs 1"));
        assert_eq!(starts(&desk), 2, "a resume reads every ending, and plays nothing");
    }
}

#[test]
fn an_engine_that_hangs_in_its_warm_up_too_loses_on_its_clock() {
    let (desk, agent) = (desk(), "gtp:clock=200ms,startup=6s,cmd=sh_mock_hang");
    desk.text(&format!("{MATCH} {agent} random --pairs 1 --threads 1"));
    assert_eq!((endings(&desk), starts(&desk)), (vec!["time".to_owned(); 2], 3));
    assert_says(&desk.read("run/forfeits.jsonl"), &["`clock`"]);
    assert_none_left(&desk);
}

#[test]
fn resigning_is_no_failure() {
    let desk = desk();
    let result = desk.json(&format!("{MATCH} gtp:cmd=sh_mock_resign random --pairs 6 --threads 1"));
    assert_eq!((endings(&desk), starts(&desk)), (vec!["resign".to_owned(); 12], 1));
    assert_eq!(result["ratings"][1]["forfeits"], 0);
}

#[test]
fn ten_failures_in_a_row_stop_the_run() {
    let desk = desk();
    let said = stderr(&desk, &format!("{MATCH} ugi:cmd=sh_mock_exit random --threads 1"), 1);
    assert_says(&said, &["10 games in a row", "out of cheese"]);
    assert_eq!(endings(&desk).len(), 0);
}

#[test]
fn an_engine_that_cannot_start_stops_the_run() {
    for (agent, phrase) in [
        ("ugi:cmd=./absent", "./absent"),
        ("gtp:cmd=sh_mock_no-start", "no weights found"),
        ("ugi:startup=100ms,cmd=sh_mock_slow-start", "`startup`"),
        ("ugi:options=Sed=1,cmd=sh_mock", "`Seed`"),
    ] {
        let desk = desk();
        let said = stderr(&desk, &format!("{MATCH} random {agent}"), 1);
        assert_says(&said, &["cannot start", phrase]);
        assert!(endings(&desk).is_empty());
    }
}

#[test]
fn a_slow_start_is_not_charged_to_the_clock() {
    let desk = desk();
    let agent = "ugi:clock=2900ms,timeout=2900ms,cmd=sh_mock_slow-start";
    desk.text(&format!("{MATCH} {agent} random --pairs 1 --threads 1"));
    assert_eq!(endings(&desk), ["normal"; 2]);
}

#[test]
fn instances_limit_the_copies_without_deadlock() {
    let desk = desk();
    let agents =
        "ugi:instances=1,cmd=sh_mock ugi:instances=1,cmd=sh_mock gtp:instances=1,cmd=sh_mock";
    desk.text(&format!("{MATCH} {agents} --pairs 5 --threads 6"));
    assert_eq!(endings(&desk), ["normal"; 30]);
    assert!(starts(&desk) <= 3);
}

#[test]
fn overruns_and_crowded_cores_earn_warnings() {
    let pairs = std::thread::available_parallelism().unwrap().get().max(3);
    let agent = "ugi:time=1ms,cmd=sh_mock_slow";
    let line = format!("{MATCH} {agent} random --pairs {pairs} --threads {}", pairs + 1);
    let (desk, phrases) = (desk(), ["overran time=1ms", "timed games at once"]);
    assert_says(&stderr(&desk, &line, 0), &phrases);
    desk.text("merge run --out merged");
    desk.text(&line);
    for folder in ["run", "merged"] {
        assert_says(&desk.read(&format!("{folder}/warnings.txt")), &phrases);
    }
}

#[test]
fn a_reason_whose_game_was_not_saved_is_not_given_twice() {
    let desk = desk();
    let line = format!("{MATCH} ugi:cmd=sh_mock_resign random --pairs 2 --threads 1");
    desk.text(&line);
    let (games, reasons) = (desk.read("run/games.csv"), desk.read("run/forfeits.jsonl"));
    desk.write("run/games.csv", games.split_inclusive('\n').take(3).collect::<String>());
    desk.write("run/forfeits.jsonl", &reasons[..reasons.len() - 9]);
    desk.text(&line);
    assert_eq!(desk.read("run/forfeits.jsonl"), reasons);
}

#[test]
fn an_engine_that_ignores_quit_is_killed_with_its_children() {
    let desk = desk();
    desk.text(&format!("{MATCH} ugi:cmd=sh_mock_stubborn random --pairs 1"));
    assert_none_left(&desk);
}

#[test]
fn no_process_outlives_a_signal() {
    for (name, status) in [("INT", Some(130)), ("KILL", None)] {
        let desk = desk();
        let mut run = desk.command(&format!("{MATCH} ugi:cmd=sh_mock_hang random"));
        let mut run = run.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        eventually("the engine began to think", || desk.path("thinking").exists());
        assert!(signal(name, &run.id().to_string()));
        assert_eq!(run.wait().unwrap().code(), status);
        assert!(endings(&desk).is_empty());
        assert_none_left(&desk);
    }
}

#[test]
fn a_first_forfeit_is_explained_and_a_finished_run_says_that_it_plays_nothing() {
    let (desk, line) = (desk(), format!("{MATCH} random ugi:cmd=sh_mock_exit --pairs 2"));
    assert_eq!(stderr(&desk, &line, 0).matches("out of cheese").count(), 1);
    assert_says(&stderr(&desk, &line, 0), &["already has every game", "another --out"]);
}

#[test]
fn the_log_has_a_programs_error_output() {
    let desk = desk();
    stderr(&desk, "analyze hex:size=3 --agent ugi:cmd=sh_mock_exit --engine-log log", 1);
    assert_says(&desk.read("log"), &[" ! out of cheese\n"]);
}

#[test]
fn gtp_swaps_in_each_dialect() {
    for (rule, agent, word, colour) in [
        ("sides", "gtp:", "swap-sides", "w"),
        ("sides", "gtp:swap=mohex,", "swap-pieces", "w"),
        ("pieces", "gtp:", "swap-pieces", "b"),
    ] {
        let desk = desk();
        let line = format!("analyze hex:size=3,swap={rule} --agent {agent}cmd=sh_mock_{word}");
        assert_eq!(desk.json(&format!("{line} --moves b2"))["best"], "swap");
        desk.text(&format!("{line} --moves b2_swap --engine-log log"));
        let told = ["> boardsize 3 3", &format!("> play w {word}"), &format!("> genmove {colour}")];
        assert_says(&desk.read("log"), &told);
    }
}

#[test]
fn positions_and_budgets_are_passed_on() {
    let desk = desk();
    let hex = "analyze hex --position ..B/.W./..._b --engine-log log";
    assert_eq!(desk.json(&format!("{hex} --agent gtp:time=2s,cmd=sh_mock"))["best"], "a1");
    assert_eq!(desk.json(&format!("{hex} --agent ugi:depth=2,cmd=sh_mock"))["nodes"], 42);
    let oware = "analyze ouri:rules=abapa --moves A_b --engine-log log";
    assert_eq!(desk.json(&format!("{oware} --agent uci:time=1s,cmd=sh_mock_oware"))["best"], "C");
    let told = [
        "> play w b2",
        "> time_settings 0 2 1",
        "> position fen ..B/.W./... b first",
        "> go depth 2",
        "> position startpos moves Ab\n",
        "> go movetime 1000",
    ];
    assert_says(&desk.read("log"), &told);
}

#[test]
fn bad_specs_are_refused_and_good_ones_listed() {
    let desk = desk();
    desk.refuses("match hex ugi random", &["cmd="]);
    desk.refuses("match hex ugi:cmd=sh_'mock random", &["quote"]);
    desk.refuses("match ouri gtp:cmd=x random", &["only hex"]);
    desk.refuses("match hex gtp:depth=3,cmd=x random", &["`depth`"]);
    desk.refuses("match hex ugi:time=2m,cmd=x random", &["`timeout`"]);
    desk.refuses("match hex ugi:options=Hash,cmd=x random", &["NAME=VALUE"]);
    assert_says(&desk.text("list"), &["ugi: ", "gtp: ", "uci: ", "instances="]);
}

#[test]
fn the_rules_that_uci_cannot_tell_are_warned_of_once() {
    let agents = "uci:depth=1,cmd=sh_mock_oware uci:depth=2,cmd=sh_mock_oware_2";
    let said = stderr(&desk(), &format!("match ouri {agents} --pairs 1 --out run"), 0);
    assert_eq!(said.matches("Aalina needs").count(), 1, "{said}");
}

#[test]
fn a_forfeit_has_its_games_id_also_after_the_run_is_renumbered() {
    let desk = desk();
    for agents in ["ugi:cmd=sh_mock_resign random", "uct:playouts=1 random ugi:cmd=sh_mock_resign"]
    {
        desk.text(&format!("{MATCH} {agents} --pairs 1"));
        let (rows, lines) = (desk.rows("run/games.csv"), desk.read("run/forfeits.jsonl"));
        assert_eq!(
            lines.lines().count(),
            rows.iter().filter(|it| it["ending"] == "resign").count()
        );
        for line in lines.lines() {
            let line: Value = serde_json::from_str(line).unwrap();
            let row =
                rows.iter().find(|row| row["id"].parse().ok() == line["id"].as_u64()).unwrap();
            assert!(line["first"] == row["first"] && line["second"] == row["second"]);
        }
    }
}
