//! Makes a command of the manual quick. Only amounts change, never a name.

use std::fs;
use std::path::Path;

/// The largest table that is built. Positions in the manual need no more.
const MOST_SEEDS: u32 = 12;

pub fn scaled(words: &[String], is_dry: bool, folder: &Path) -> Vec<String> {
    let mut line = Line(words.to_vec());
    let command = words[0].as_str();
    if is_dry || words.iter().any(|word| needs_another_program(word)) {
        // Clap reads every argument that stands before `--help`.
        let check =
            if matches!(command, "run" | "match" | "tune") { "--dry-run" } else { "--help" };
        if !line.has(check) {
            line.0.push(check.to_owned());
        }
        return line.0;
    }
    line.0.iter_mut().for_each(|word| *word = with_short_times(word));
    match command {
        "run" => shorten_experiment(&folder.join(&words[1])),
        "match" | "tune" => line.set("--pairs", "1"),
        "selfplay" => line.set("--games", "2"),
        "learn" => ["--generations", "--games"].into_iter().for_each(|flag| line.set(flag, "1")),
        "table" if line.get("--seeds").is_some_and(|n| n.parse::<u32>().unwrap() > MOST_SEEDS) => {
            line.set("--seeds", &MOST_SEEDS.to_string());
        }
        "solve" => {
            line.set("--memory", "64MiB");
            // A later command may need the proof.
            if !line.has("--proof") {
                line.set("--time", "200ms");
            }
        }
        _ => {}
    }
    line.0
}

struct Line(Vec<String>);

impl Line {
    fn has(&self, flag: &str) -> bool {
        self.0.iter().any(|word| word == flag)
    }

    fn get(&mut self, flag: &str) -> Option<&mut String> {
        self.0.iter_mut().skip_while(|word| *word != flag).nth(1)
    }

    fn set(&mut self, flag: &str, value: &str) {
        match self.get(flag) {
            Some(old) => *old = value.to_owned(),
            None => self.0.extend([flag, value].map(String::from)),
        }
    }
}

fn needs_another_program(spec: &str) -> bool {
    let is_here = |cmd: &str| cmd.starts_with("torneio ") || cmd == "python3 mine.py";
    spec.split_once("cmd=").is_some_and(|(_, cmd)| !is_here(cmd))
}

/// The spec with a millisecond for each `time`.
fn with_short_times(spec: &str) -> String {
    let shorten = |part: &str| match part.strip_prefix("time=") {
        Some(rest) if !rest.starts_with('[') => {
            format!(
                "time=1ms{}",
                rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '.')
            )
        }
        _ => part.to_owned(),
    };
    spec.split_inclusive([':', ',']).map(shorten).collect()
}

/// Two pairs, so that each of two shards has one.
fn shorten_experiment(path: &Path) {
    let Ok(text) = fs::read_to_string(path) else { return };
    let shorten = |line: &str| match line.starts_with("pairs =") {
        true => "pairs = 2\n".to_owned(),
        false => with_short_times(line) + "\n",
    };
    fs::write(path, text.lines().map(shorten).collect::<String>()).unwrap();
}
