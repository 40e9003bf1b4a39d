//! A registered agent or evaluation gets the whole command line.

use std::path::Path;

use assert_cmd::Command;

const FLAT: &str = env!("CARGO_BIN_EXE_flat");
const HOARDER: &str = env!("CARGO_BIN_EXE_hoarder");
const TUNED: &str = env!("CARGO_BIN_EXE_tuned");

fn printed(program: &str, line: &str, input: &str) -> String {
    let mut command = Command::new(program);
    command.current_dir(env!("CARGO_TARGET_TMPDIR")).args(line.split(' ')).write_stdin(input);
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

fn games(program: &str, entrants: &str, out: &str) -> usize {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(out);
    let _ = std::fs::remove_dir_all(&folder);
    printed(program, &format!("match {entrants} --pairs 3 --out {out}"), "");
    std::fs::read_to_string(folder.join("games.csv")).unwrap().matches(",normal,").count()
}

#[test]
fn the_agent_is_listed_served_and_matched() {
    assert!(printed(FLAT, "list", "").contains("tries"));
    let input = "position startpos moves a1 a2\ngo\n";
    let served = printed(FLAT, "engine hex:size=2,swap=none --agent flat", input);
    assert!(served.starts_with("bestmove b"), "{served}");
    assert_eq!(games(FLAT, "hex:size=4 flat:tries=5 random", "flat-match"), 6);
}

#[test]
fn the_evaluation_guides_the_search() {
    // `F` captures nothing, and gives four seeds to the other row.
    let value = |hoard| {
        let line = format!("analyze ouri --moves F --agent alphabeta:depth=1,hoard={hoard}");
        printed(HOARDER, &line, "").lines().find(|line| line.starts_with("value")).map(String::from)
    };
    assert_ne!(value(0), value(50));
    let entrants = "ouri alphabeta:depth=2,hoard=20 alphabeta:depth=2";
    assert_eq!(games(HOARDER, entrants, "hoarder-match"), 6);
}

#[test]
fn the_selection_rule_enters_a_tournament_in_every_game() {
    for game in [
        "amazons:size=5",
        "dots:size=3",
        "hex:size=5",
        "ouri",
        "pawns:size=4x6",
        "geometric:limit=8",
    ] {
        let entrants = format!("{game} tuned:playouts=50 uct:playouts=50 --opening-plies 2");
        assert_eq!(games(TUNED, &entrants, "tuned-match"), 6);
    }
    let won = printed(TUNED, "analyze hex:size=3,swap=none --agent tuned:playouts=3000", "");
    assert!(won.starts_with("best    b2"), "{won}");
}

#[cfg(unix)]
#[test]
fn a_run_notices_that_the_program_of_an_agent_was_rebuilt() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rebuilt");
    let _ = std::fs::remove_dir_all(&folder);
    let line = "match hex:size=3 flat:tries=2 random --out rebuilt --pairs";
    printed(FLAT, &format!("{line} 1"), "");
    let record = std::fs::read_to_string(folder.join("run.json")).unwrap();
    let older = record.replace("\"(this program)\": \"", "\"(this program)\": \"0");
    std::fs::write(folder.join("run.json"), older).unwrap();
    let mut command = Command::new(FLAT);
    command
        .current_dir(env!("CARGO_TARGET_TMPDIR"))
        .args(line.split(' '))
        .arg("2")
        .assert()
        .code(2);
    assert!(printed(FLAT, &format!("{line} 2 --accept-signature"), "").contains("Played 2 games"));
}
