//! `--record` and `show --svg`.

use serde_json::{Value, json};

use crate::Desk;

fn samples() -> Desk {
    let desk = Desk::new();
    desk.write("old.sgf", include_str!("../data/records/hexgui-0.9.sgf"));
    desk.write("new.sgf", include_str!("../data/records/hexgui-0.10.sgf"));
    desk.write("setup.sgf", include_str!("../data/records/setup.sgf"));
    desk.write("amazons.txt", include_str!("../data/records/amazons.txt"));
    desk
}

fn shown(game: &str, contents: impl AsRef<[u8]>) -> Value {
    let desk = Desk::new();
    desk.write("file", contents);
    desk.json(format!("show --record file {game}").trim())
}

#[test]
fn the_samples_read_as_their_games() {
    let desk = samples();
    for (record, same) in [
        ("old.sgf", "hex:size=5,swap=sides --moves b2_swap_c3_d2_c2"),
        ("new.sgf", "hex:size=5,swap=pieces --moves b1_swap_c3_c2"),
        ("setup.sgf", "hex --position ....../..B.../.B..../...W.._w --moves e2_c2"),
        ("amazons.txt amazons", "amazons --moves f1-c4(c7)_a6-e6(e3)"),
    ] {
        let [read, typed] = [format!("--record {record}"), same.to_owned()]
            .map(|arguments| desk.json(&format!("show {arguments}")));
        for key in ["game", "position", "to_move"] {
            assert_eq!(read[key], typed[key], "{record}");
        }
    }
    let old = &desk.json("show --record old.sgf")["record"];
    assert_eq!(old["moves"], json!(["b2", "swap", "c3", "d2", "c2"]));
    assert_eq!((&old["result"], &old["ending"]), (&json!("first"), &json!("resign")));
    assert_eq!(old["players"], json!(["alpha", "beta"]));
}

#[test]
fn a_record_carries_its_game_and_two_digit_ranks() {
    let record =
        |size, moves| format!("torneio-record 1\ngame: amazons:size={size}\nmoves: {moves}");
    assert_eq!(shown("", record(6, "b1-b4(c4)"))["game"], "amazons:size=6");
    assert_eq!(shown("", record(10, "d1-d9(e10)"))["record"]["moves"], json!(["d1-d9(e10)"]));
    assert_eq!(shown("amazons:size=10", "1. d1-d9(e10)")["record"]["moves"], json!(["d1-d9(e10)"]));
}

#[test]
fn every_command_takes_a_record() {
    let desk = samples();
    desk.write("dots", "torneio-record 1\ngame: dots:size=1\nmoves: a1-a2");
    assert_eq!(desk.json("perft --record new.sgf --depth 1")["nodes"], 22);
    assert_eq!(desk.json("solve --record dots --memory 16MiB")["winner"], "second");
    desk.json("analyze --record old.sgf --agent random");
    desk.json("chains --record dots");
    desk.refuses("table probe --record dots", &["uri"]);
    desk.refuses("show", &["GAME"]);
}

#[test]
fn the_command_line_supplies_but_never_overrules() {
    let desk = samples();
    let game = &desk.json("show hex:size=6x4,swap=none --record setup.sgf")["game"];
    assert_eq!(game, "hex:size=6x4,swap=none");
    desk.json("show hex:size=5x5 --record old.sgf");
    for game in ["ouri", "hex:size=7", "hex:swap=pieces"] {
        desk.refuses(&format!("show {game} --record old.sgf"), &["old.sgf", game]);
    }
    desk.refuses("show --record amazons.txt", &["names no game"]);
}

#[test]
fn a_last_swap_is_read_by_the_program_that_wrote_it() {
    for (program, rule) in
        [("HexGui:0.9", "sides"), ("Hex-benzene:0.1", "sides"), ("HexGui:0.10", "pieces")]
    {
        let read = shown("", format!("(;AP[{program}]SZ[3];B[a2];W[swap-pieces])"));
        assert_eq!(read["game"], format!("hex:size=3,swap={rule}"));
    }
}

#[test]
fn colours_out_of_turn_become_the_position() {
    let read = shown("", "(;SZ[3];B[a1];B[b1];AE[a1]AW[b3:c3];W[c2];W[a2])");
    assert_eq!(read["position"], ".WW/W.W/.B. b first");
    assert_eq!(read["record"]["moves"], json!(["a2"]));
}

#[test]
fn a_list_may_be_saved_in_many_ways() {
    for list in [
        "\u{feff}# Final\r\n1.f1–c4 (c7); a6-e6(e3).\r\n\r\n1-0",
        "1\tF1-C4(C7)\tA6-E6(E3)",
        "The final\nNo;White;Black\n1;f1-c4(c7);a6-e6(e3)",
        "1) f1-c4/c7\n1... a6-e6xe3\n2. resigns",
    ] {
        assert_eq!(
            shown("amazons", list)["record"]["moves"],
            json!(["f1-c4(c7)", "a6-e6(e3)"]),
            "{list}"
        );
    }
}

#[test]
fn a_name_loses_its_control_characters() {
    let read = shown("hex", "torneio-record 1\nfirst: Ana\x7f\nmoves:");
    assert_eq!(read["record"]["players"][0], "Ana");
}

#[test]
fn errors_name_the_file_line_and_move() {
    let desk = Desk::new();
    for (contents, phrase) in [
        ("(;SZ[3]\n;B[a1]\n;W[a1])", "line 3: move 2"),
        ("(;SZ[3];B[a1];B[a2]\n;W[d1])", "line 2: move 3"),
        ("(;SZ[3];B[a1];W[a2];B[swap-sides])", "line 1: move 3"),
        ("1. a1, a2\n2. a1", "line 2: move 3"),
        ("(;GM[1])", "line 1: GM[1] is not Hex"),
        ("(;SZ[99999999999])", "line 1: SZ"),
        ("(;SZ[3]\nC[open", "line 2: the value of `C`"),
        ("(;SZ[3];B[a1]", "line 1: the file ends"),
        ("torneio-record 2\n", "line 1: the format is `2`"),
        ("torneio-record 1\ngmae: hex\n", "line 2: unknown key `gmae`; did you mean `game`"),
        ("position: ../.B w\ntorneio-record 1\n", "line 1: `position` must come after"),
        ("1. a1 1-0\n0-1", "line 2: `0-1` comes after the end"),
        ("", "it holds no moves"),
        (&"(;".repeat(5000), "line 1: variations nest deeper"),
        (&" ".repeat(5 << 20), "it is larger"),
    ] {
        desk.write("bad", contents);
        desk.refuses("show hex --record bad", &[&format!("bad: {phrase}")]);
    }
}

#[test]
fn show_draws_every_game() {
    let desk = Desk::new();
    for game in ["amazons", "dots", "hex", "ouri", "pawns", "geometric"] {
        desk.text(&format!("show {game} --svg board.svg"));
        let drawn = desk.read("board.svg");
        assert!(drawn.starts_with("<svg") && drawn.contains(game), "{drawn}");
    }
    desk.refuses("show hex --svg nowhere/board.svg", &["cannot write"]);
}

#[test]
fn a_title_above_a_numbered_list_is_passed_over() {
    let moves = "1. f1-c4(c7), a6-e6(e3)\n";
    assert_eq!(shown("amazons", format!("Final, Évora 2004\n\n{moves}")), shown("amazons", moves));
}
