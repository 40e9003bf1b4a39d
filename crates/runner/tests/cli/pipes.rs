//! Every command, with nobody left to read what it prints.

use std::fs::File;
use std::io::{self, PipeWriter};

use crate::Desk;

/// In an order in which each finds the files that it needs.
const COMMANDS: [&str; 31] = [
    "--help",
    "--version",
    "help table build",
    "completions bash",
    "init",
    "run experiment.toml --dry-run",
    "match hex:size=3 random uct:playouts=5 --pairs 3 --out run",
    "merge run --out merged",
    "report merged",
    "export merged --format jsonl",
    "rate merged/games.csv",
    "tune hex:size=3 uct:playouts=5 c --pairs 2 --out tuning",
    "learn ouri --games 1 --generations 1 --out weights",
    "selfplay hex:size=3 --agent uct:playouts=5 --games 2 --out samples",
    "sprt --counts 1,2,3 --elo0 0 --elo1 5",
    "list",
    "show hex",
    "play hex:size=3 --agent random",
    "play hex:size=3 --agent random --json",
    "perft ouri --depth 2",
    "analyze ouri --agent random --json",
    "review hex:size=2 --moves a1 --agent alphabeta:depth=4",
    // A server that started would never end.
    "ui --help",
    "engine hex --agent random --protocol gtp",
    "engine hex --agent random --protocol ugi",
    "solve hex:size=2 --memory 4MB --proof proof",
    "check proof",
    "chains --parts 3_4L",
    "table build ouri --seeds 2",
    "table verify ouri",
    "bench",
];

fn closed() -> PipeWriter {
    io::pipe().unwrap().1
}

fn status(desk: &Desk, line: &str, closes_both: bool) -> (Option<i32>, String) {
    let mut command = desk.command(line);
    command.stdin(File::open(desk.path("typed")).unwrap()).stdout(closed());
    if closes_both {
        command.stderr(closed());
    }
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_closed_pipe_is_no_failure_and_loses_nothing() {
    for closes_both in [false, true] {
        let desk = Desk::new();
        desk.write("typed", "name\nugi\nisready\nb2\n");
        for line in COMMANDS {
            let (code, said) = status(&desk, line, closes_both);
            assert!(code == Some(0) && !said.contains("error"), "`{line}`: {code:?} {said}");
        }
        for refused in ["show hax", "no-such-command"] {
            assert_eq!(status(&desk, refused, closes_both).0, Some(2));
        }
        assert_eq!(desk.rows("merged/games.csv").len(), 6);
        assert_eq!(desk.rows("run/elo.csv").len(), 2);
        assert_eq!(desk.rows("tuning/tune.csv").len(), 2);
        assert!(desk.read("run/report.html").contains("6 games"));
    }
}

#[test]
fn no_command_is_left_out() {
    let help = Desk::new().text("--help");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names: Vec<&str> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"run"));
    for name in names {
        assert!(COMMANDS.iter().any(|line| line.split(' ').next() == Some(name)), "{name}");
    }
}
