//! Runs the commands that the README and `docs/` show, each page in a scratch folder of its own.
//! It reads the checkout, and so is left out of the package.

#![cfg(unix)]

mod scaling;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

const PROGRAM: &str = env!("CARGO_BIN_EXE_torneio");
const FROM_CHECKOUT: &str = "cargo run --release --";

fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A command of a page.
struct Shown {
    line: usize,
    /// The arguments.
    words: Vec<String>,
    /// Whether its fence has the tag `dry`, which asks that it be checked and not run.
    is_dry: bool,
}

/// The commands in a page's fenced blocks. Parts in `[brackets]` are optional, and left out.
fn commands(page: &str) -> Vec<Shown> {
    let (mut shown, mut fence, mut pending) = (Vec::new(), None, String::new());
    for (line, text) in (1..).zip(page.lines().map(str::trim)) {
        if let Some(tags) = text.strip_prefix("```") {
            fence = fence.is_none().then(|| tags.split(' ').any(|tag| tag == "dry"));
        } else if let Some(begun) = text.strip_suffix('\\').filter(|_| fence.is_some()) {
            pending += begun;
        } else if let Some(is_dry) = fence {
            let whole = (std::mem::take(&mut pending) + text).replace(FROM_CHECKOUT, "torneio");
            for part in whole.split(" && ") {
                let Some(rest) = part.trim_start_matches("$ ").strip_prefix("torneio ") else {
                    continue;
                };
                let words = shlex::split(rest).unwrap_or_else(|| panic!("line {line}: {rest}"));
                let ends = |word: &String| word.starts_with(['[', '>', '|']);
                let words: Vec<_> = words.into_iter().take_while(|word| !ends(word)).collect();
                // A line such as `torneio proof 1` is the head of a file.
                if words.get(1).is_none_or(|word| word.parse::<u32>().is_err()) {
                    shown.push(Shown { line, words, is_dry });
                }
            }
        }
    }
    shown
}

/// The files that a reader has: those of the checkout, and some of their own.
fn furnish(folder: &Path) {
    copy(&checkout().join("experiments"), &folder.join("experiments"));
    fs::copy(checkout().join("examples/ugi/agent.py"), folder.join("mine.py")).unwrap();
    let network = checkout().join("crates/search/tests/data/onnx/hex.onnx");
    fs::copy(network, folder.join("hex.onnx")).unwrap();
    let records = checkout().join("crates/runner/tests/data/records");
    fs::copy(records.join("hexgui-0.10.sgf"), folder.join("game.sgf")).unwrap();
    fs::write(folder.join("final.txt"), "1. d1-d5(d6)\n").unwrap();
    fs::write(folder.join("games.ogn"), "[South \"Ana\"]\n\n1. B d\n\n".repeat(3)).unwrap();
    let saved = "torneio-record 1\ngame: hex:size=5\nmoves:\nc3 b4\n";
    fs::write(folder.join("saved.txt"), saved).unwrap();
    fs::create_dir_all(folder.join("crates/search/src/games/amazons")).unwrap();
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { _ = fs::copy(from, to).unwrap() }
    }
}

/// Runs the page's commands in order. Gives their number, and the failures.
fn follow(page: &Path) -> (usize, Vec<String>) {
    let (folder, shown) =
        (tempfile::tempdir().unwrap(), commands(&fs::read_to_string(page).unwrap()));
    furnish(folder.path());
    let own = Path::new(PROGRAM).parent().unwrap().display();
    let path = format!("{own}:{}", env::var("PATH").unwrap_or_default());
    let failure = |shown: &Shown| {
        let words = scaling::scaled(&shown.words, shown.is_dry, folder.path());
        let mut command = Command::new(PROGRAM);
        command.args(&words).current_dir(&folder).env("PATH", &path).stdin(Stdio::null());
        let output = command.output().unwrap();
        let ran_out = output.status.code() == Some(3) && words.iter().any(|word| word == "--time");
        let (page, said) = (page.display(), String::from_utf8_lossy(&output.stderr));
        let failed = !output.status.success() && !ran_out;
        failed.then(|| format!("{page}:{}: torneio {}\n{said}", shown.line, words.join(" ")))
    };
    (shown.len(), shown.iter().filter_map(failure).collect())
}

/// The pages in a folder and under it, but for the generated ones, which show only usage.
fn written_pages(folder: &Path) -> Vec<PathBuf> {
    let is_written = |path: &Path| {
        path.extension().is_some_and(|it| it == "md")
            && !fs::read_to_string(path).unwrap().starts_with("<!-- Generated")
    };
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let (folders, files): (Vec<_>, Vec<_>) = paths.partition(|path| path.is_dir());
    let below = folders.iter().flat_map(|folder| written_pages(folder));
    files.into_iter().filter(|file| is_written(file)).chain(below).collect()
}

#[test]
fn every_command_in_the_manual_works() {
    let pages = written_pages(&checkout().join("docs")).into_iter();
    let (counts, failures): (Vec<_>, Vec<_>) =
        pages.chain([checkout().join("README.md")]).map(|page| follow(&page)).unzip();
    let failures = failures.concat().join("\n");
    assert!(failures.is_empty(), "mend these, or tag their fences ```sh dry:\n{failures}");
    assert!(counts.iter().sum::<usize>() > 30, "the pages' commands were not found");
}

#[test]
fn the_quick_start_has_all_six_games() {
    let mut command = Command::new(PROGRAM);
    command.current_dir(checkout()).args([
        "run",
        "experiments/quickstart.toml",
        "--dry-run",
        "--json",
    ]);
    let quick_start: serde_json::Value =
        serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
    assert_eq!(quick_start["games"].as_array().unwrap().len(), 6);
}
