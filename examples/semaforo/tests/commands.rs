//! Registering the game gives it the whole command line.

use assert_cmd::Command;

fn printed(args: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_semaforo"));
    String::from_utf8(command.args(args).assert().success().get_output().stdout.clone()).unwrap()
}

#[test]
fn positions_are_shown_and_searched() {
    let shown = printed(&["show", "semaforo", "--moves", "a1 b2 c3", "--json"]);
    assert!(shown.contains(r#""winner":"first""#), "{shown}");
    let position = ["semaforo", "--position", "..../.Y../Y.G. first", "--moves", "c3 d3"];
    let found = printed(&[&["analyze", "--agent", "alphabeta", "--json"], &position[..]].concat());
    assert!(found.contains(r#""proven":"first""#), "{found}");
}

#[test]
fn a_match_is_rated() {
    let out = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("semaforo-match");
    let _ = std::fs::remove_dir_all(&out);
    let agents = ["match", "semaforo", "random", "uct:playouts=100", "--pairs", "5"];
    printed(&[&agents[..], &["--out", out.to_str().unwrap()]].concat());
    assert_eq!(std::fs::read_to_string(out.join("elo.csv")).unwrap().lines().count(), 3);
}
