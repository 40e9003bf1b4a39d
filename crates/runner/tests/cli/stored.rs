//! Folders and files in format 1, which every later version must open. Never write them again: a
//! new format gets a new folder beside them.

use std::path::Path;

use serde_json::{Value, json};

use crate::{Desk, files_under};

/// This build may play otherwise than the one that wrote the folders.
pub const ACCEPT: &str = "--accept-signature";
const TUNE: &str = "tune hex:size=4 uct:playouts=20 c temperature=0..1 --out tuning";
const SPRT: &str = "match hex:size=3 uct:playouts=20 random --sprt 0,200 --out sprt";
const SOLVE: &str = "solve hex:size=3,swap=none --plain --memory 1MB --checkpoint checkpoint";

pub fn desk() -> Desk {
    desk_with("format-1")
}

/// A working directory with a copy of one folder of stored data.
pub fn desk_with(folder: &str) -> Desk {
    let desk = Desk::new();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/stored").join(folder);
    desk.restore("", &files_under(&stored));
    desk
}

pub fn counts(summary: &Value) -> [&Value; 2] {
    [&summary["finished"], &summary["played"]]
}

#[test]
fn a_run_is_resumed_and_extended() {
    let (desk, run) = (desk(), format!("run experiment.toml --out run {ACCEPT}"));
    let games = desk.read("run/games.csv");
    assert_eq!(counts(&desk.json(&run)), [30, 0]);
    assert_eq!(desk.read("run/games.csv"), games);
    desk.write("experiment.toml", desk.read("experiment.toml").replace("pairs = 2", "pairs = 3"));
    assert_eq!(counts(&desk.json(&run)), [42, 12]);
    assert!(desk.read("run/games.csv").starts_with(&games));
}

#[test]
fn a_sequential_test_keeps_its_decision() {
    let desk = desk();
    let games = desk.read("sprt/games.csv");
    let resumed = desk.json(&format!("{SPRT} {ACCEPT}"));
    assert_eq!([&resumed["sprt"]["decision"], &resumed["played"]], [&json!("H1"), &json!(0)]);
    assert_eq!(desk.read("sprt/games.csv"), games);
}

#[test]
fn a_run_is_merged_reported_exported_and_rated() {
    let desk = desk();
    let texts = |folder| {
        desk.text(&format!("export {folder} --format text --out {folder}-games/"));
        desk.files(&format!("{folder}-games"))
    };
    assert_eq!(counts(&desk.json("merge shard-1 shard-2 --out merged")), [30, 0]);
    assert_eq!(texts("merged"), texts("run"));
    let report = desk.json("report run");
    assert_eq!([&report["games"], &report["warnings"]], [&json!(30), &json!([])]);
    let exported = desk.json("export run --format jsonl --out moves.jsonl");
    assert_eq!([&exported["games"], &exported["figures"]], [&json!(30), &json!(true)]);
    assert!(desk.read("moves.jsonl").contains(r#""agent":"=João""#));
    let rated = desk.json("rate run/games.csv");
    let games = rated["ratings"].as_array().unwrap().iter().map(|row| row["games"].as_u64());
    assert_eq!(games.sum::<Option<u64>>(), Some(2 * 30));
}

#[test]
fn tuning_is_resumed_and_extended() {
    let desk = desk();
    let log = desk.read("tuning/tune.csv");
    assert_eq!(counts(&desk.json(&format!("{TUNE} --pairs 20 {ACCEPT}"))), [20, 0]);
    assert_eq!(counts(&desk.json(&format!("{TUNE} --pairs 24 {ACCEPT}"))), [24, 4]);
    assert!(desk.read("tuning/tune.csv").starts_with(&log));
}

#[test]
fn tables_are_probed_verified_and_built_on() {
    let desk = desk();
    let probed = desk.json("table probe ouri --position 0-0-0-0-0-1-1-0-0-1-0-0-22-23-S");
    assert_eq!([&probed["floor"], &probed["ceiling"]], [1, 1]);
    assert_eq!(desk.json("table verify ouri")["seeds"], 3);
    assert!(desk.json("table build ouri --seeds 4")["tables"][3]["seconds"].is_null());
    assert_eq!(desk.json("table verify ouri")["seeds"], 4);
}

#[test]
fn a_checkpoint_is_used() {
    let desk = desk();
    let (solved, fresh) = (desk.json(SOLVE), desk.json(&SOLVE.replace(" checkpoint", " fresh")));
    assert_eq!(solved["winner"], "first");
    assert!(solved["nodes"].as_u64() < fresh["nodes"].as_u64());
}

#[test]
fn costly_results_answer_without_a_table() {
    let desk = desk();
    desk.write("costly/results", desk.read("costly/results") + " \n\n");
    let solved = desk.json("solve pawns:size=7x8 --memory 16MB --threads 1 --checkpoint costly");
    assert_eq!([&solved["winner"], &solved["best"]], ["first", "e2e4"]);
    assert!(solved["nodes"].as_u64() < Some(100_000), "{solved}");
}

#[test]
fn a_newer_format_is_refused_by_every_reader() {
    let desk = desk();
    for name in ["run/run.json", "shard-2/run.json", "tuning/tune.json"] {
        desk.write(name, desk.read(name).replace(r#""format": 1"#, r#""format": 9"#));
    }
    for (name, place, version) in
        [("tables/ouri-cnjm-own-01.table", 8, 2), ("checkpoint/table", 19, b'9')]
    {
        let mut bytes = std::fs::read(desk.path(name)).unwrap();
        bytes[place] = version;
        desk.write(name, bytes);
    }
    let before = desk.files("");
    for line in [
        "run experiment.toml --out run",
        "run experiment.toml --out run --dry-run",
        "merge shard-1 shard-2 --out merged",
        "report run",
        "export run --format text",
        TUNE,
    ] {
        desk.refuses(line, &["format 9", "newer version"]);
    }
    for line in ["table verify ouri", "table probe ouri", "table build ouri --seeds 3"] {
        desk.refuses(line, &["own-01.table", "format"]);
    }
    desk.refuses(SOLVE, &["format is `9` there"]);
    let mut after = desk.files("");
    after.retain(|name, _| !name.ends_with(".lock"));
    assert!(after == before);
}
