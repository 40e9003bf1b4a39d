//! Reading an experiment's file.

use crate::Desk;

const CLEAN: &str = r#"games = ["hex:size=3"]
pairs = 2

[agents]
"João" = "random"
tree = "uct:playouts=5"
"#;

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let desk = Desk::new();
    let windows = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
    let latin1 = CLEAN.chars().map(|letter| letter as u8).collect();
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    // Each would be refused if it were another experiment than the one in the folder.
    for (saved, played) in [(CLEAN.into(), 4), (windows.into_bytes(), 0), (latin1, 0), (utf16, 0)] {
        desk.write("e.toml", saved);
        assert_eq!(desk.json("run e.toml")["played"], played);
    }
    assert_eq!(desk.rows("runs/e/elo.csv")[0]["agent"], "João");
}

#[test]
fn a_bad_file_is_refused_by_line_before_anything_is_written() {
    let desk = Desk::new();
    for (old, new, phrases) in [
        ("pairs", "pares", ["e.toml, line 2", "did you mean `pairs`"]),
        ("[agents]", "[agent]", ["line 4", "did you mean `agents`"]),
        ("= 2", "= 0", ["line 2", "from 1 to"]),
        ("= 2", "= 2.5", ["line 2", "not `2.5`"]),
        ("pairs = 2", "pairs 2", ["line 2", "`pairs 2`"]),
        ("= 2", "=\u{a0}2", ["line 2", "no-break spaces"]),
        ("hex:", "hax:", ["line 1", "did you mean `hex`"]),
        ("=3\"", "=3\", \"hex:size=3x3\"", ["line 1", "the same game"]),
        ("pairs = 2", "opening_plies = 12", ["line 1", "ended the game"]),
        ("playouts", "playout", ["line 6", "did you mean `playouts`"]),
        ("tree =", "seed = 3\ntree =", ["line 6", "before [agents]"]),
        ("tree =", "\"a\\tb\" =", ["line 6", "control character"]),
        ("tree =", "\"João\" =", ["line 6", "duplicate"]),
        ("tree =", "[game.hex]\ntree =", ["line 7", "`tree`"]),
        ("pairs = 2", "figures = 1", ["line 2", "true or false"]),
        ("2\n\n[agents]", "9000000\n[agents]\nc = \"random\"", ["54,000,000", "limit"]),
        ("pairs", &"#".repeat(1 << 20), ["e.toml", "limit"]),
    ] {
        desk.write("e.toml", CLEAN.replace(old, new));
        desk.refuses("run e.toml", &phrases);
    }
    desk.refuses("run absent.toml", &["absent.toml"]);
    assert!(!desk.path("runs").exists());
}

#[test]
fn an_accent_may_be_saved_apart_from_its_letter() {
    let desk = Desk::new();
    desk.write("e.toml", format!("anchor = \"Joa\u{303}o=7\"\n{CLEAN}"));
    assert_eq!(desk.json("run e.toml --dry-run")["planned"], 4);
}

#[test]
fn a_command_swallows_no_option_of_its_table() {
    let desk = Desk::new();
    for table in [
        r#"{ spec = "ugi", cmd = "run a,b [c]", nodes = [1, 2] }"#,
        r#"{ spec = "ugi:CMD=run a,b [c]", nodes = [1, 2] }"#,
    ] {
        desk.write("e.toml", CLEAN.replace("\"uct:playouts=5\"", table));
        assert_eq!(desk.json("run e.toml --dry-run")["planned"], 3 * 4, "{table}");
    }
}

#[test]
fn a_message_never_passes_on_a_control_character() {
    let desk = Desk::new();
    desk.write("e.toml", CLEAN.replace("=3", "=\\u001b3") + "[game.ouri]");
    desk.refuses("run e.toml", &["unknown game `ouri` (valid: hex:size=\\u{1b}3)"]);
}
