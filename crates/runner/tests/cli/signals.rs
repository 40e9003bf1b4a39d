//! SIGTERM, and a run that is suspended.

use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::Desk;

fn start(desk: &Desk, line: &str) -> Child {
    desk.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

fn signal(child: &Child, name: &str) {
    let line = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
}

fn wait_for(child: &mut Child, is_ready: impl Fn() -> bool) {
    while !is_ready() {
        assert!(child.try_wait().unwrap().is_none(), "it ended too soon");
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn has_draft(desk: &Desk) -> bool {
    let mut entries = std::fs::read_dir(desk.path("")).unwrap().flatten();
    entries.any(|entry| entry.file_name().to_string_lossy().ends_with(".draft"))
}

#[test]
fn sigterm_ends_a_run_with_its_tables_and_an_export_without_its_draft() {
    let desk = Desk::new();
    let mut run = start(&desk, "match hex random random --opening-plies 0 --pairs 1000000 --out r");
    wait_for(&mut run, || desk.path("r/games.csv").metadata().is_ok_and(|it| it.len() > 2 << 20));
    (0..2).for_each(|_| signal(&run, "TERM"));
    assert_eq!(run.wait().unwrap().code(), Some(130));
    assert_eq!(desk.rows("r/elo.csv").len(), 2);

    for out in ["all.jsonl", "each/"] {
        let mut export = start(&desk, &format!("export r --format jsonl --out {out}"));
        wait_for(&mut export, || has_draft(&desk));
        signal(&export, "TERM");
        assert_eq!(export.wait().unwrap().code(), Some(130));
        assert!(!has_draft(&desk) && !desk.path(out).exists());
    }
}

#[test]
fn sigterm_ends_the_building_of_tables_and_keeps_the_whole_ones() {
    let desk = Desk::new();
    let mut build = start(&desk, "table build ouri --seeds 22 --dir .");
    wait_for(&mut build, || desk.path("ouri-cnjm-own-09.table").exists());
    signal(&build, "TERM");
    assert_eq!(build.wait().unwrap().code(), Some(130));
    assert!(!has_draft(&desk));
    assert!(desk.json("table verify ouri --rebuild --dir .")["seeds"].as_u64() >= Some(9));
}

#[test]
fn a_suspended_run_plays_the_interrupted_game_again() {
    let desk = Desk::new();
    // The first move that it is asked for waits until the run has been suspended for too long.
    let gate = "[ -e asked ] || { : >asked; until [ -e resumed ]; do sleep 0.01; done; }";
    desk.write(
        "mock",
        include_str!("../data/engine.sh").replace("choose() {", &format!("choose() {{ {gate}")),
    );
    let mut run = start(
        &desk,
        "match hex:size=3 random ugi:timeout=2s,cmd=sh_mock --pairs 1 --threads 1 --out r",
    );
    wait_for(&mut run, || desk.path("asked").exists());
    signal(&run, "STOP");
    std::thread::sleep(Duration::from_millis(2200));
    signal(&run, "CONT");
    desk.write("resumed", "");
    assert!(run.wait().unwrap().success());
    let endings: Vec<_> =
        desk.rows("r/games.csv").iter().map(|row| row["ending"].clone()).collect();
    assert_eq!(endings, ["normal"; 2]);
}
