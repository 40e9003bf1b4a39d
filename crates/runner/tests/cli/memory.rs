//! Commands under `ulimit -v`, the one limit on memory that a test can set.

use std::process::Command;

use crate::Desk;

/// The status, and all that was said on standard error.
fn capped(desk: &Desk, kib: u64, line: &str) -> (Option<i32>, String) {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit -v {kib}; exec \"$0\" {line}")]);
    let output = command.arg(env!("CARGO_BIN_EXE_torneio")).current_dir(desk.path("")).output();
    let output = output.unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn fewer_games_are_played_at_once_and_they_are_the_same_games() {
    let desk = Desk::new();
    for (line, log) in [
        ("match ouri alphabeta:depth=2,memory=400MB random --pairs 4", "games.csv"),
        ("match hex:size=3 random uct:playouts=9 --pairs 40", "games.csv"),
        ("tune ouri alphabeta:depth=2,memory=400MB margin --pairs 3", "tune.csv"),
    ] {
        let (status, said) = capped(&desk, 2_000_000, &format!("{line} --threads 64 --out capped"));
        assert!(status == Some(0) && said.contains("at once, not"), "`{line}`: {said}");
        desk.text(&format!("{line} --threads 1 --out free"));
        assert_eq!(desk.rows(&format!("capped/{log}")), desk.rows(&format!("free/{log}")));
        ["capped", "free"].iter().for_each(|folder| desk.restore(folder, &Default::default()));
    }
}

#[test]
fn other_work_takes_fewer_threads_and_the_solver_a_smaller_default() {
    let desk = Desk::new();
    for (kib, line, phrase) in [
        (2_000_000, "solve hex:size=3 --threads 64", "threads at once, not 64"),
        (2_000_000, "table build ouri --seeds 5 --threads 64", "threads at once, not 64"),
        (2_000_000, "table verify ouri --rebuild --threads 64", "threads at once, not 64"),
        (2_000_000, "learn ouri --games 2 --generations 1 --threads 64 --out w", "at once, not 64"),
        (1_000_000, "solve hex:size=3", "memory is short"),
        (2_000_000, "solve pawns:size=3x5 --memory 1536MiB", ""),
        (2_000_000, "analyze hex:size=3 --agent uct:playouts=100,memory=60GB", ""),
    ] {
        let (status, said) = capped(&desk, kib, line);
        assert!(status == Some(0) && said.contains(phrase), "`{line}`: {said}");
    }
}

/// The board is solved at once, so the time is never used.
#[test]
fn trees_that_fit_as_a_rule_are_allowed_with_a_warning() {
    let desk = Desk::new();
    for (kib, line) in [
        (1_000_000, "match hex:size=2 mcts:time=1s mcts:clock=10s --pairs 1 --opening-plies 1"),
        (600_000, "analyze hex:size=2 --agent mcts:time=1s"),
    ] {
        let (status, said) = capped(&desk, kib, line);
        assert!(status == Some(0) && said.contains("could run out of memory"), "`{line}`: {said}");
    }
}

#[test]
fn files_that_are_within_the_limits_but_too_large_for_memory_are_refused() {
    let desk = Desk::new();
    let results = |rows: String| format!("first,second,result\n{rows}");
    desk.write("long.csv", results("a,b,1\n".repeat(1_500_000)));
    desk.write("wide.csv", results((1..4000).map(|player| format!("p0,p{player},1\n")).collect()));
    desk.write("openings", "a1\n".repeat(1_000_000));
    let values = Vec::from_iter(1..=400);
    desk.write(
        "many.toml",
        format!("games='hex:size=[3,4,5]'\npairs=1\nagents.a='uct:nodes={values:?}'"),
    );
    for (kib, line, phrase) in [
        (300_000, "rate long.csv", "long.csv: line"),
        (800_000, "rate wide.csv --out tables", "rating these results"),
        (200_000, "match hex random random --opening-file openings", "holding its openings"),
        (600_000, "run many.toml", "most is for the ratings"),
    ] {
        let (status, said) = capped(&desk, kib, line);
        let is_told = said.contains(phrase) && said.contains("of memory");
        assert!(status == Some(2) && is_told, "`{line}`: {said}");
    }
    assert_eq!(desk.files("").len(), 4);
}

#[test]
fn what_cannot_fit_is_refused_before_anything_is_written() {
    let desk = Desk::new();
    for line in [
        "match ouri alphabeta:depth=1,memory=3GB random",
        "match hex uct:time=1h,memory=1GB uct:time=1h,memory=1GB",
        "match hex:size=3 random random --pairs 10000000",
        "match ouri random random --opening-filter alphabeta:depth=1,memory=3GB",
        "match ouri random random --opening-filter uct:playouts=900000000,memory=3GB",
        "tune ouri alphabeta:depth=1,memory=1GB margin",
        "analyze ouri --agent alphabeta:depth=1,memory=3GB",
        "engine ouri --agent alphabeta:depth=1,memory=3GB",
        "play ouri --agent mcts:time=1h,memory=3GB",
        "solve hex:size=3 --memory 3GB --checkpoint saved",
        "learn hex --games 20000 --out weights",
        "table build ouri --seeds 21",
    ] {
        let (status, said) = capped(&desk, 2_000_000, line);
        // A table that the system will not even map is refused as its agent is loaded.
        let is_told = said.contains("of memory") || said.contains("for the table");
        assert!(status == Some(2) && is_told, "`{line}`: {said}");
    }
    assert!(desk.files("").is_empty());
}
