//! What an output may replace, and what only `--force` lets it.

use std::io::Write;
use std::process::Stdio;

use crate::Desk;

const GAME: &str = "(;FF[4]GM[11]SZ[3];B[a1])";

/// Each writes the file `FILE`.
const WRITERS: [&str; 8] = [
    "export r --format jsonl --out FILE",
    "export r --format text --out FILE",
    "export r --format sgf --out FILE",
    "show --record g.sgf --svg FILE",
    "solve --record g.sgf --memory 1MB --svg FILE",
    "solve --record g.sgf --memory 1MB --proof FILE",
    "chains dots:size=2 --svg FILE",
    "learn ouri --generations 1 --games 1 --out FILE",
];

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("g.sgf", GAME);
    desk.write("notes.txt", "A year's notes\n");
    for out in ["r", "other"] {
        desk.text(&format!("match hex:size=3 random random --pairs 2 --out {out}"));
    }
    desk
}

#[test]
fn no_output_replaces_an_input_a_runs_file_or_another_kind() {
    let desk = desk();
    let before = desk.files("");
    let plot = format!(
        "other/{}",
        desk.files("other").into_keys().find(|it| it.ends_with(".svg")).unwrap()
    );
    for line in WRITERS {
        for file in
            ["g.sgf", "notes.txt", "other/games.csv", "r/../r/run.json", "r/sprt.csv", &plot]
        {
            desk.refuses(&line.replace("FILE", file), &[file, "--force"]);
        }
    }
    desk.refuses("show --record g.sgf --engine-log g.sgf", &["not a log"]);
    desk.refuses("show hex --engine-log r/games.csv", &["run's folder"]);
    assert!(desk.files("") == before);
}

#[test]
fn an_output_replaces_its_own_kind_and_with_force_any() {
    let desk = desk();
    for (number, line) in WRITERS.into_iter().enumerate() {
        let own = line.replace("FILE", &format!("own{number}"));
        desk.text(&own);
        desk.text(&own);
        desk.write("notes.txt", "notes");
        desk.text(&format!("{} --force", line.replace("FILE", "notes.txt")));
        assert!(desk.files("")["notes.txt"] == desk.files("")[&format!("own{number}")], "{line}");
    }
    desk.refuses("export r --format jsonl --out own5", &["not a JSON Lines export"]);
}

#[test]
fn rate_replaces_only_its_own_tables() {
    let (desk, results) = (desk(), "first,second,result\na,b,1-0\nb,a,1-0\n");
    desk.write("pairings.csv", results);
    desk.refuses("rate pairings.csv --out .", &["pairings.csv", "reads it"]);
    desk.refuses("rate r --out .", &["not a table of pairings"]);
    desk.refuses("rate pairings.csv --out r", &["run's folder"]);
    assert_eq!(desk.read("pairings.csv"), results);
    (0..2).for_each(|_| _ = desk.text("rate pairings.csv --out tables"));
}

#[test]
fn save_replaces_neither_an_export_nor_the_game_that_it_left() {
    let desk = desk();
    desk.text("export r --format text --out all.txt");
    desk.write("game.txt", "torneio-record 1\ngame: hex:size=5\nmoves:\na1 b2\n");
    let play = |typed: &str| {
        let mut command = desk.command("play --record game.txt --agent random --seed 1");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
        assert!(child.wait().unwrap().success());
    };
    let before = desk.files("");
    play("save all.txt\nundo\nsave game.txt\nsave g.sgf\n");
    assert!(desk.files("") == before);
    play("c3\nsave game.txt\nsave own.sgf\n");
    desk.refuses("export r --format sgf --out own.sgf", &["not an SGF export"]);
    assert!(desk.read("game.txt").contains("a1 b2 c3"));
}

#[test]
fn a_writer_clears_the_drafts_of_killed_ones() {
    let desk = desk();
    std::fs::create_dir(desk.path(".torneio-folder.draft")).unwrap();
    for draft in [".torneio-7.draft", ".torneio-folder.draft/1.txt", "r/.torneio-8.draft"] {
        desk.write(draft, "half");
    }
    desk.write(".draft", "The user's own");
    desk.text("export r --format text --out all.txt");
    desk.text("report r");
    assert_eq!(
        Vec::from_iter(desk.files("").into_keys().filter(|name| name.contains("draft"))),
        [".draft"]
    );
}
