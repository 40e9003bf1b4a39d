//! The `torneio` binary, used as a person or a script would use it.

mod chains;
mod checkpoints;
#[cfg(unix)]
mod clusters;
mod damage;
mod designs;
#[cfg(unix)]
mod dialects;
#[cfg(unix)]
mod engines;
mod experiments;
mod export;
mod kills;
mod learning;
#[cfg(target_os = "linux")]
mod memory;
mod networks;
mod openings;
mod oversize;
mod overwriting;
mod pipes;
mod playing;
mod positions;
mod proofs;
#[cfg(unix)]
mod provenance;
mod rate;
mod rate_files;
mod rate_tags;
mod record_files;
mod record_formats;
mod record_games;
mod released;
mod reports;
mod resuming;
mod reviews;
mod self_play;
mod sequential;
mod serving;
mod set_up;
mod shards;
#[cfg(unix)]
mod signals;
mod solving;
mod spreadsheets;
mod sprt;
mod starting;
mod stored;
mod tables;
mod tournaments;
mod tuning;
mod ui;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use assert_cmd::assert::OutputAssertExt;
use serde_json::Value;

/// An empty working directory. Command lines are split at spaces, and `_` then stands for a space.
struct Desk(tempfile::TempDir);

type Row = BTreeMap<String, String>;
type Files = BTreeMap<String, Vec<u8>>;

impl Desk {
    fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every file under a folder, by its path from there. A missing folder has none.
    fn files(&self, folder: &str) -> Files {
        files_under(&self.path(folder))
    }

    /// Makes `folder` hold these files and no others.
    fn restore(&self, folder: &str, files: &Files) {
        let _ = fs::remove_dir_all(self.path(folder));
        for (name, contents) in files {
            let path = self.path(folder).join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, contents).unwrap();
        }
    }

    /// The rows of a CSV file, sorted, without the times that no two runs share.
    fn rows(&self, name: &str) -> Vec<Row> {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        let mut rows: Vec<Row> = reader.deserialize().map(Result::unwrap).collect();
        rows.iter_mut().for_each(|row| row.retain(|column, _| !column.contains("seconds")));
        rows.sort();
        rows
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_torneio"));
        command.current_dir(self.0.path()).args(line.split(' ').map(|arg| arg.replace('_', " ")));
        command
    }

    /// What a successful command prints.
    fn text(&self, line: &str) -> String {
        let assert = self.command(line).assert().success();
        String::from_utf8(assert.get_output().stdout.clone()).unwrap()
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap()
    }

    /// The JSON of a command that stops at its limit.
    #[track_caller]
    fn stopped(&self, line: &str) -> Value {
        let assert = self.command(&format!("{line} --json")).assert().code(3);
        serde_json::from_slice(&assert.get_output().stdout).unwrap()
    }

    /// Checks that the command exits with 2 and no result, and says each of `phrases`.
    #[track_caller]
    fn refuses(&self, line: &str, phrases: &[&str]) {
        let assert = self.command(line).assert().code(2).stdout("");
        let message = String::from_utf8_lossy(&assert.get_output().stderr);
        for phrase in phrases {
            assert!(message.contains(phrase), "`{line}` did not say `{phrase}`: {message}");
        }
    }
}

fn files_under(folder: &Path) -> Files {
    let mut files = Files::new();
    for entry in fs::read_dir(folder).into_iter().flatten().map(Result::unwrap) {
        let (name, path) = (entry.file_name().into_string().unwrap(), entry.path());
        if path.is_dir() {
            let inner = files_under(&path).into_iter();
            files.extend(inner.map(|(inner, contents)| (format!("{name}/{inner}"), contents)));
        } else {
            files.insert(name, fs::read(path).unwrap());
        }
    }
    files
}

/// How often a random test tries: `usual`, unless the environment variable says otherwise.
fn trials(variable: &str, usual: u32) -> u32 {
    std::env::var(variable).map_or(usual, |count| count.parse().expect("a whole number"))
}

#[track_caller]
fn assert_keys(object: &Value, keys: &str) {
    for key in keys.split(' ') {
        assert!(object.get(key).is_some(), "no `{key}` in {object}");
    }
}

#[test]
fn list_gives_options_and_defaults() {
    let listing = Desk::new().json("list hex");
    assert_eq!(listing["games"].as_array().unwrap().len(), 1);
    assert_eq!(listing["games"][0]["options"][0]["default"], "11");
    assert_eq!(listing["agents"][1]["name"], "uct");
    assert_keys(&listing["agents"][1]["options"][0], "name default allowed help");
    Desk::new().refuses("list hax", &["`hex`"]);
}

#[test]
fn list_gives_the_tensors_of_one_game() {
    let desk = Desk::new();
    let listing = desk.json("list hex:size=7x5");
    assert_eq!(listing["observation_shape"], serde_json::json!([5, 5, 7]));
    assert_eq!(listing["num_actions"], 36);
    assert!(desk.text("list amazons").contains("observation_shape: [5, 8, 8]\nnum_actions: 576"));
    assert!(desk.json("list").get("num_actions").is_none());
}

#[test]
fn a_run_stores_the_bench_signature_which_is_the_same_on_portable_instructions() {
    let desk = Desk::new();
    let bench = desk.json("bench");
    assert_keys(&bench["searches"][0], "game agent nodes seconds nodes_per_second");
    let mut portable = desk.command("match hex random random --pairs 1 --out run");
    portable.env("TORNEIO_PORTABLE", "1").assert().success();
    let record: Value = serde_json::from_str(&desk.read("run/run.json")).unwrap();
    assert_keys(&record, "format version seed agents games");
    assert_eq!(record["signature"], bench["signature"]);
}
