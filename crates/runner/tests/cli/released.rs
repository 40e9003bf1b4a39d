//! What release 0.1.0 stored under its default settings, which every later version must open and
//! use. Never write these files again.

use serde_json::Value;

use crate::Desk;
use crate::stored::{ACCEPT, counts, desk_with};

fn desk() -> Desk {
    desk_with("release-0.1.0")
}

#[test]
fn a_run_of_informed_agents_is_extended_and_then_knows_its_files() {
    let (desk, run) = (desk(), format!("run experiment.toml --out run {ACCEPT}"));
    let games = desk.read("run/games.csv");
    assert_eq!(counts(&desk.json(&run)), [36, 0]);
    desk.write("experiment.toml", desk.read("experiment.toml").replace("pairs = 2", "pairs = 3"));
    assert_eq!(counts(&desk.json(&run)), [54, 18]);
    assert!(desk.read("run/games.csv").starts_with(&games));
    desk.text("learn ouri --generations 1 --games 1 --out ouri.weights");
    desk.refuses(&run, &["ouri.weights"]);
}

/// In 4x4 Hex, `mcts` now has `exact` by default.
#[test]
fn an_agent_keeps_its_former_defaults_unless_its_spec_says_otherwise() {
    let (desk, run) = (desk(), format!("run experiment.toml {ACCEPT}"));
    let specs = |desk: &Desk| {
        let record: Value = serde_json::from_str(&desk.read("runs/experiment/run.json")).unwrap();
        record["games"][1]["specs"].clone()
    };
    desk.restore("runs/experiment", &desk.files("run"));
    let (experiment, stored) = (desk.read("experiment.toml"), specs(&desk));
    desk.refuses("run experiment.toml", &["--accept-signature"]);
    let experiment = experiment.replace("pairs = 2", "pairs = 3");
    desk.write("experiment.toml", &experiment);
    assert_eq!(counts(&desk.json(&run)), [54, 18]);
    assert_eq!(counts(&desk.json("run experiment.toml")), [54, 0]);
    assert_eq!(specs(&desk), stored);

    desk.write("experiment.toml", experiment.replace("playouts=8", "playouts=8,exact=true"));
    desk.refuses(&format!("{run} --out runs/experiment"), &["agent `tree`"]);
}

#[test]
fn a_tuning_and_its_opening_filter_keep_their_former_defaults() {
    let tune = |former: &str, pairs: u32| {
        format!(
            "tune hex:size=6 mcts:playouts=30{former} c --pairs {pairs} --batch 2 \
             --opening-filter mcts:playouts=20{former} --opening-margin 0.9"
        )
    };
    let desk = Desk::new();
    desk.text(&format!("{} --out whole", tune(",exact=false,bias=2", 12)));
    desk.text(&format!("{} --out part", tune(",exact=false,bias=2", 2)));
    let resume = format!("{} --out part {ACCEPT}", tune("", 12));
    desk.refuses(&resume, &["different experiment"]);

    let mut record: Value = serde_json::from_str(&desk.read("part/tune.json")).unwrap();
    record["signature"] = "of an earlier build".into();
    desk.write("part/tune.json", record.to_string());
    assert_eq!(counts(&desk.json(&resume)), [12, 10]);
    assert_eq!(desk.read("part/tune.csv"), desk.read("whole/tune.csv"));
}

#[test]
fn its_shards_merge_to_the_same_games() {
    let desk = desk();
    desk.text("merge shard-1 shard-2 --out merged");
    assert_eq!(desk.rows("merged/games.csv"), desk.rows("run/games.csv"));
    assert_eq!(counts(&desk.json(&format!("run experiment.toml --out merged {ACCEPT}"))), [36, 0]);
}

/// The stored games are taken away and played again, which shows that the seeds are the same.
#[test]
fn a_match_finds_its_folder_and_plays_its_own_openings() {
    let book = " --opening-file book.txt --opening-plies 1 --opening-filter uct:playouts=30 \
                --opening-margin 0.6 --out book";
    for (folder, flags) in [("runs/hex-2feee125", ""), ("book", book)] {
        let (desk, games) = (desk(), format!("{folder}/games.csv"));
        let line = format!("match hex:size=4 uct:playouts=5 random --pairs 3 {ACCEPT}{flags}");
        let stored = desk.rows(&games);
        for _ in 0..2 {
            desk.write(&games, "");
            assert_eq!(desk.json(&line)["folder"], folder);
            assert_eq!(desk.rows(&games), stored);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_run_that_a_program_stopped_plays_its_failures_again() {
    let desk = desk();
    desk.write("mine.sh", include_str!("../data/engine.sh"));
    let line =
        "match hex:size=3 random ugi:cmd=sh_mine.sh --pairs 8 --opening-plies 0 --out stopped";
    assert_eq!(counts(&desk.json(&format!("{line} {ACCEPT}"))), [16, 16]);
    assert_eq!(desk.read("stopped/forfeits.jsonl"), "");
}

#[test]
fn tuning_is_extended() {
    let (desk, tune) = (desk(), "tune ouri mcts:playouts=10,weights=ouri.weights c --out tuning");
    let log = desk.read("tuning/tune.csv");
    assert_eq!(counts(&desk.json(&format!("{tune} --pairs 8 {ACCEPT}"))), [8, 2]);
    assert!(desk.read("tuning/tune.csv").starts_with(&log));
}

#[test]
fn every_checkpoint_saves_work_whatever_version_wrote_it() {
    for (folder, problem, winner) in [
        ("amazons", "amazons:size=4x5", "second"),
        ("dots", "dots:size=2", "first"),
        ("dots-plain", "dots:size=1x2 --plain", "draw"),
        ("geometric", "geometric:limit=2", "first"),
        ("hex", "hex:size=4 --all", "second"),
        ("ouri", "ouri --position 1-0-2-1-0-1-1-0-0-1-2-0-20-19-S", "second"),
        ("ouri-plain", "ouri --position 1-0-0-1-0-1-1-0-0-1-0-0-22-21-S --plain", "first"),
        ("pawns", "pawns:size=4x5", "first"),
    ] {
        let (desk, table) = (desk(), format!("checkpoints/{folder}/table"));
        let mut bytes = std::fs::read(desk.path(&table)).unwrap();
        bytes["torneio checkpoint 1\nversion ".len()] = b'9';
        desk.write(&table, bytes);
        // With more memory, Ouri's tables would leave nothing to search.
        let solve =
            format!("solve {problem} --memory {}", if folder == "ouri" { "1KiB" } else { "1MB" });
        let [fresh, resumed] = ["", &format!(" --checkpoint checkpoints/{folder}")]
            .map(|flags| desk.json(&format!("{solve}{flags}")));
        assert_eq!([&fresh["winner"], &resumed["winner"]], [winner; 2], "{folder}");
        assert!(resumed["nodes"].as_u64() < fresh["nodes"].as_u64(), "{folder}: {resumed}");
    }
}

#[test]
fn proofs_are_checked() {
    let [plain, theory] =
        ["plain", "theory"].map(|name| desk().json(&format!("check {name}.proof")));
    assert_eq!([&plain["winner"], &theory["winner"]], ["draw", "first"]);
    assert_eq!([&plain["conditional"], &theory["conditional"]], [false, true]);
}

#[test]
fn weights_play_as_they_did_and_are_learned_on_from() {
    let desk = desk();
    let value =
        desk.json("analyze ouri --agent alphabeta:depth=1,weights=ouri.weights")["value"].clone();
    assert!((value.as_f64().unwrap() - -0.024992192164063454).abs() < 1e-9, "{value}");
    // The network of Amazons has more inputs than such a file.
    let amazons =
        "analyze amazons --moves c1-c5(e5) --agent alphabeta:depth=1,weights=amazons.weights";
    let value = desk.json(amazons)["value"].clone();
    assert!((value.as_f64().unwrap() - 0.12525571882724762).abs() < 1e-9, "{value}");
    desk.text("learn amazons --generations 1 --games 1 --out amazons.weights");
    let learn = "learn ouri --generations 1 --games 2";
    desk.text(&format!("{learn} --from ouri.weights --out copy"));
    desk.text(&format!("{learn} --out ouri.weights"));
    assert!(desk.files("")["copy"] == desk.files("")["ouri.weights"]);
}

#[test]
fn records_are_read_and_exports_are_known_as_such() {
    let desk = desk();
    for file in ["saved.txt", "saved.sgf"] {
        assert_eq!(
            desk.json(&format!("show --record {file}"))["record"]["moves"],
            serde_json::json!(["c3", "c4"])
        );
    }
    let text = desk.read("export.txt");
    desk.text("export run --format text --game ouri --out export.txt");
    assert_eq!(desk.read("export.txt"), text);
    assert_eq!(desk.json("export run --format sgf --game hex --out export.sgf")["games"], 12);
}

#[cfg(unix)]
#[test]
fn a_tuning_that_a_program_stopped_plays_its_failures_again() {
    let desk = desk();
    desk.write("mine.sh", include_str!("../data/engine.sh"));
    let line = "tune hex:size=3 ugi:options=Seed=5,cmd=sh_mine.sh Seed=1..9 --pairs 12 --out stopped-tuning";
    assert_eq!(counts(&desk.json(&format!("{line} {ACCEPT}"))), [12, 12]);
}
