//! Damaged, huge and deeply nested files in a run's folder. `TORNEIO_MUTATIONS` sets how many
//! random changes each file gets.

use std::fs::{self, File};

use torneio::rules::Dice;

use crate::{Desk, stored, trials};

const RESUME: &str = "run experiment.toml --out run --accept-signature";
const EXPORT: &str = "export run --format jsonl --out moves";
const MERGE: &str = "merge run --out merged";
const TUNE: &str =
    "tune hex:size=4 uct:playouts=20 c temperature=0..1 --pairs 20 --out tuning --accept-signature";

/// Each file, and the commands that read it.
const READERS: [(&str, &[&str]); 7] = [
    ("run/run.json", &["report run", EXPORT, MERGE, RESUME]),
    ("run/games.csv", &["report run", EXPORT, MERGE, RESUME]),
    ("shard-2/run.json", &["merge shard-2 shard-1 --out merged"]),
    ("sprt/run.json", &["report sprt", "merge sprt --out merged"]),
    ("sprt/games.csv", &["report sprt"]),
    ("tuning/tune.json", &[TUNE]),
    ("tuning/tune.csv", &[TUNE]),
];

#[rustfmt::skip]
const WORDS: [&str; 18] = [
    "0", "1", "-1", "400", "18446744073709551615", "1e308", "-1e308", "1e-320", "NaN", "inf", "",
    "null", "[]", "\"", "\n", "\r", "\0", "é",
];

/// Most changes replace one number or word, which leaves the file well formed and so gets further.
fn mutate(bytes: &mut Vec<u8>, dice: &mut Dice) {
    let mut below = |limit: usize| dice.word() as usize % limit.max(1);
    let kind = below(8);
    let is_part = |byte: &u8| match kind {
        ..3 => byte.is_ascii_digit() || b".-".contains(byte),
        _ => byte.is_ascii_alphanumeric(),
    };
    let from = below(bytes.len());
    let start = from + bytes[from..].iter().position(is_part).unwrap_or(0);
    let start = bytes[..start].iter().rposition(|byte| !is_part(byte)).map_or(0, |at| at + 1);
    let end = start + bytes[start..].iter().take_while(|byte| is_part(byte)).count();
    let line = bytes[..from].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    let line =
        line..line + bytes[line..].iter().position(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    match kind {
        ..5 => _ = bytes.splice(start..end, WORDS[below(WORDS.len())].bytes()),
        5 => _ = bytes.splice(line.clone(), bytes[line].repeat(2 * below(2))),
        6 => bytes[from] = below(256) as u8,
        _ => bytes.truncate(from + 1),
    }
}

/// The command must succeed, or refuse with a message and leave the file as it was.
fn copes(desk: &Desk, name: &str, line: &str) -> bool {
    let before = fs::read(desk.path(name)).unwrap();
    let output = desk.command(line).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    let is_refused =
        output.status.code() == Some(2) && said.contains("error: ") && said.len() < 4000;
    let shown = String::from_utf8_lossy(&before[..before.len().min(3000)]);
    assert!(output.status.success() || is_refused, "`{line}`: {}: {said}\n{shown}", output.status);
    assert!(!is_refused || fs::read(desk.path(name)).unwrap() == before, "`{line}` changed {name}");
    is_refused
}

#[test]
fn random_damage_is_borne_or_refused() {
    let (desk, mut dice, mut refusals) = (stored::desk(), Dice::new(1), 0);
    let sound = desk.files("");
    for (name, lines) in READERS {
        for _ in 0..trials("TORNEIO_MUTATIONS", 4) {
            let mut bytes = sound[name].clone();
            mutate(&mut bytes, &mut dice);
            desk.restore("", &sound);
            desk.write(name, bytes);
            refusals += lines.iter().filter(|line| copes(&desk, name, line)).count();
        }
    }
    assert!(refusals > 0);
}

#[test]
fn huge_and_deeply_nested_files_are_refused() {
    let desk = stored::desk();
    let sound = desk.files("");
    for (name, lines) in READERS {
        let file = name.rsplit('/').next().unwrap();
        if file.ends_with(".json") {
            let deep = format!(r#""x": {}{}, "name":"#, "[".repeat(50_000), "]".repeat(50_000));
            desk.write(name, desk.read(name).replace(r#""name":"#, &deep));
            lines.iter().for_each(|line| _ = copes(&desk, name, line));
            desk.write(name, r#"{"games":"#.repeat(50_000));
            lines.iter().for_each(|line| desk.refuses(line, &[file]));
        }
        // Most file systems give the zeros no room.
        File::create(desk.path(name)).unwrap().set_len(200 << 20).unwrap();
        desk.refuses(lines[0], &[file, "MiB"]);
        fs::remove_file(desk.path(name)).unwrap();
        fs::create_dir(desk.path(name)).unwrap();
        desk.refuses(lines[0], &[file, "not an ordinary file"]);
        desk.restore("", &sound);
    }
}
