//! `--record` and `show --svg`.

use assert_cmd::assert::OutputAssertExt;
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

pub fn shown(game: &str, contents: impl AsRef<[u8]>) -> Value {
    shown_with_warnings(game, contents).0
}

pub fn shown_with_warnings(game: &str, contents: impl AsRef<[u8]>) -> (Value, String) {
    let desk = Desk::new();
    desk.write("file", contents);
    let assert =
        desk.command(format!("show --json --record file {game}").trim()).assert().success();
    let output = assert.get_output();
    (
        serde_json::from_slice(&output.stdout).unwrap(),
        String::from_utf8_lossy(&output.stderr).into(),
    )
}

#[track_caller]
pub fn refused(game: &str, contents: impl AsRef<[u8]>, phrase: &str) {
    let desk = Desk::new();
    desk.write("file", contents);
    desk.refuses(format!("show --record file {game}").trim(), &[phrase]);
}

/// A record's moves, with spaces between them.
pub fn moves(shown: &Value) -> String {
    let moves = shown["record"]["moves"].as_array().unwrap().iter();
    Vec::from_iter(moves.map(|played| played.as_str().unwrap())).join(" ")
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
        "```\n1.0,f1-c4(c7)\n2.0,a6-e6(e3)\n```",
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

#[test]
fn a_position_above_a_list_is_where_it_starts() {
    for line in [
        "...../...../..B../...../..... w first",
        "Position: ...../...../..B../...../..... w",
        "[FEN \"...../...../..B../...../..... w\"]",
    ] {
        for list in ["a1 b2", "1. a1 b2"] {
            let read = shown("hex", format!("Final\n{line}\n{list}"));
            assert_eq!(read["position"], "...../...../..B../.B.../W.... w first", "{line}");
        }
    }
    let blocked = shown("amazons", "#BB./B..B/W..W/.WW. w\nb1-b2(b1)");
    assert_eq!(blocked["position"], "#BB./B..B/WW.W/.#W. b");
}

#[test]
fn a_title_that_could_change_the_game_is_not_passed_over() {
    for (title, phrase) in [
        ("Size: 9", "line 1: `Size: 9` speaks of `hex:size=9"),
        ("Swap = pieces", "speaks of `hex:size=11,swap=pieces`"),
        ("Handicap: c3", "names moves"),
        ("Opening c3 d4", "names moves"),
        ("FEN: 3/1b1/3 w", "line 1: game `hex` at `3/1b1/3 w`"),
        ("xyz/xyz/xyz/xyz white", "is not a position"),
        ("#[DB][a][b][][][];", "a format that is not read"),
        ("[BoardSize \"9\"]", "line 1: this tag speaks of"),
        ("[SetUp \"1\"]", "no FEN tag"),
        ("[Variant \"Kalah\"]", "line 1: the record is of `kalah`"),
        ("[FEN \"../.. w]", "is not a tag"),
    ] {
        refused("hex", format!("{title}\n1. a1 b2"), phrase);
    }
    for (title, is_doubtful) in [
        ("Final on 9x9", true),
        ("White moves first", true),
        ("Handicap at c3", true),
        ("Final: A1 vs B2", true),
        ("Size: 11", false),
        ("Start: 26/11/2004", false),
        ("1 Final", false),
        ("Final, 2004/11/26", false),
    ] {
        let (read, warnings) = shown_with_warnings("hex", format!("{title}\n1. a1 b2"));
        assert_eq!(
            (moves(&read).as_str(), warnings.contains("for a title")),
            ("a1 b2", is_doubtful),
            "{title}"
        );
    }
}

#[test]
fn prose_is_refused_past_a_thousand_lines() {
    refused("hex", "Remark\n".repeat(1001) + "1. a1", "line 1001: more than the limit of 1000");
}

#[test]
fn sgf_loses_no_move_to_a_misplaced_bracket() {
    refused("", "(;SZ[3];B[a1]);W[b2])", "line 1: `;W[b2])` stands outside");
    refused("", ";SZ[3];B[a1]\n(;W[b2])(;W[c3]))", "stands outside");
    refused("", "(;SZ[3];B[a1]C[oops\\];W[b2];B[c3])", "runs into the next move");
}

#[test]
fn sgf_is_read_in_the_encoding_that_it_names() {
    let japanese = b"(;FF[4]GM[11]CA[Shift_JIS]SZ[5];B[a1]C[\x89\xc2\x94\\];W[b2];B[c3])";
    assert_eq!(moves(&shown("", japanese)), "a1 b2 c3");
    for (name, file) in [
        ("功", &b"(;PB[\xa5\\]\r\nca [big5];B[a1])"[..]),
        ("慮", b"(;CA[GBK]PB[\x91]];B[a1])"),
        ("能", b"(;CA[CP932]PB[\x94\\];B[a1])"),
        ("Иван", b"(;CA[KOI8-R]PB[\xe9\xd7\xc1\xce];B[a1])"),
        // These were saved again by an editor, which left the name as it was.
        ("João", b"(;CA[UTF-8]PB[Jo\xe3o];B[a1])"),
        ("能", "\u{feff}(;CA[Shift_JIS]PB[能];B[a1])".as_bytes()),
        ("张三丰", "(;CA[GB2312]PB[张三丰]SZ[5];B[a1])".as_bytes()),
        ("João", "(;CA[ISO-8859-1]PB[João];B[a1])".as_bytes()),
        ("Ana", b"(;CA[unheard-of]PB[Ana];B[a1])"),
    ] {
        assert_eq!(shown("", file)["record"]["players"][0], name);
        let joined = [file, b"\n", japanese].concat();
        assert!(name == "能" || moves(&shown("--game-number 2", joined)) == "a1 b2 c3", "{name}");
    }
    refused("", b"(;CA[unheard-of]PB[\xe3])", "the encoding `unheard-of` is not known");
    refused("", b"(;CA[Shift_JIS]\nPB[\x81 ])", "line 2: it is not in Shift_JIS");
}
