//! The records that other programs and sites write for Hex, Amazons and Oware.

use serde_json::json;

use crate::Desk;
use crate::record_files::{moves, refused, shown, shown_with_warnings};

const GOLEM: &str = "(;FF[4]EV[hex.club.3]PB[alpha]PW[beta]SZ[11]RE[B]GC[ game #1]";

#[test]
fn little_golem_opens_with_w_and_names_cells_by_two_letters() {
    let read = shown("", format!("{GOLEM};W[bc];B[ff];W[dh];B[he];W[gg];B[resign])"));
    let moves_played = ["b3", "f6", "d8", "h5", "g7"];
    let record = json!({"moves": moves_played, "players": ["alpha", "beta"], "result": "first", "ending": "resign"});
    assert_eq!(read["record"], record);
    for (rest, played) in [("", "b3 swap"), (";W[bc]", "b3 swap b3")] {
        let read = shown("", format!("{GOLEM};W[bc];B[swap]{rest})"));
        assert_eq!((moves(&read).as_str(), &read["record"]["result"]), (played, &json!("first")));
        assert_eq!(read["game"], "hex:size=11,swap=pieces");
    }
    assert_eq!(shown("", "(;PW[a;]];W[bc])")["record"]["players"][1], "a;]");
    refused("", "(;SZ[19]KM[6.5];B[pd];W[dp])", "`pd` is not a cell");
    refused("", "(;EV[havannah.in.4]SZ[8]SO[http://www.littlegolem.com];W[E1])", "other than Hex");
}

#[test]
fn a_list_of_hex_may_name_the_swap_and_run_its_moves_together() {
    for list in
        ["b2 swap-pieces e5 c7", "1. B2 SWAP-PIECES\n2. E5 C7", "b2:se5c7", "b2swap-piecese5c7"]
    {
        for game in ["hex:size=9,swap=pieces", "hex:size=9"] {
            let read = shown(game, list);
            assert_eq!(moves(&read), "b2 swap e5 c7");
            assert_eq!(read["game"], "hex:size=9,swap=pieces");
        }
        refused("hex:swap=sides", list, "line 1: the record is of `hex:swap=pieces`");
    }
    assert_eq!(
        shown("hex", "swap-sides is allowed\n1. b2 swap-sides a10a11")["game"],
        "hex:size=11,swap=sides"
    );
    assert_eq!(shown("hex:size=3", "a1 pass b2 c3")["position"], "..W/.B./B.. b first");
    let typed = |moves| Desk::new().json(&format!("show hex --moves {moves}"));
    assert_eq!(typed("b2:Se5c7"), typed("b2_swap_e5_c7"));
}

#[test]
fn a_link_gives_the_size_the_moves_and_the_end() {
    for link in [
        "https://hexworld.org/board/#9r9c1,b3:sc6i9:rw",
        "Final\nSee <https://hexworld.org/board/#9,b3%3Asc6i9:rw>\n",
        "9c1,b3:sc6,i9:rw",
        "#9,b3:sc6i9:rw",
    ] {
        let read = shown("", link);
        assert_eq!(moves(&read), "b3 swap c6 i9", "{link}");
        assert_eq!([&read["game"], &read["record"]["result"]], ["hex:size=9,swap=pieces", "first"]);
    }
    let puzzle = shown("", "https://hexworld.org/board/#3x2r9c1,:pc1:pa1b2");
    assert_eq!(puzzle["position"], ".B./W.W w first");
    assert_eq!(shown("", "3c1,a1:Sb2:fb")["record"]["result"], "first");
    refused("", "3c1,a1d4", "line 1: move 2");
    assert_eq!(moves(&shown("hex", "9,a1,b2")), "a1 b2");
}

#[test]
fn amazons_is_read_as_the_championships_write_it() {
    for list in [
        "1.g1–g6,c6; d10–d5,f3;",
        "1. g1-g6,\nc6; d10 - d5, f3\n2.",
        "No;From;To;Arrow\n1;g1;g6;c6\n2;d10;d5;f3\n3;;;",
        "1 G1G6（C6）D10D5(F3) 2",
        "[White \"a\"]\n\n1.g1–g6,c6; d10-d5 (f3) (1... d10-d4(f4)) {good} *",
    ] {
        assert_eq!(moves(&shown("amazons:size=10", list)), "g1-g6(c6) d10-d5(f3)", "{list}");
    }
    refused("amazons:size=10", "1. g1-g6 d10-d5,f3", "move 1: `g1-g6`");
}

/// A header of China's championship in GBK. `winner` is the word for first, second, or both.
fn chinese_header(winner: &[u8]) -> Vec<u8> {
    let before = b"#[AM][\xbc\xd7\xb6\xd3][\xd2\xd2\xb6\xd3][";
    [before, winner, b"\xca\xd6\xca\xa4][2030/1/1 09:00 \xc4\xb3\xb5\xd8][\xc1\xb7\xcf\xb0];\r\n"]
        .concat()
}

#[test]
fn a_chinese_file_gives_each_game_with_its_players_and_winner() {
    let [first, second] = [b"\xcf\xc8", b"\xba\xf3"].map(|winner| chinese_header(winner));
    let file =
        [&first[..], b"1 D1D6(F6) G10G5(I5)\r\n", &second, b"1 A4C4(C8) J7H7(H9)\r\n"].concat();
    let (read, warnings) = shown_with_warnings("amazons:size=10", &file);
    let record = json!({"moves": ["d1-d6(f6)", "g10-g5(i5)"], "players": ["甲队", "乙队"], "result": "first", "ending": null});
    assert_eq!(read["record"], record);
    assert!(warnings.contains("it holds 2 games"), "{warnings}");
    let read = shown("--game-number 2", &file);
    assert_eq!(
        (moves(&read).as_str(), &read["record"]["result"]),
        ("a4-c4(c8) j7-h7(h9)", &json!("second"))
    );

    let unfinished =
        [&chinese_header(b"\xcf\xc8\xba\xf3")[..], b"1  A4B4(B8)  J7I7(I3)\r\n2  "].concat();
    let read = shown("amazons:size=10", unfinished);
    assert_eq!(
        (moves(&read).as_str(), &read["record"]["result"]),
        ("a4-b4(b8) j7-i7(i3)", &json!(null))
    );
}

#[test]
fn in_sgf_for_amazons_black_opens_from_the_bottom() {
    let read = shown("", "(;FF[4]GM[18]SZ[10];B[gjgeee];W[dadffh])");
    assert_eq!(
        [read["game"].as_str().unwrap(), &moves(&read)],
        ["amazons:size=10", "g1-g6(e6) d10-d5(f3)"]
    );
    let read = shown("", "(;GM[18]SZ[4]AB[ad]AW[da]AA[bb:cb]PB[a]PW[b];W[dadbda];B[resign])");
    assert_eq!(read["position"], "...#/.##B/..../W... w");
    assert_eq!(
        (&read["record"]["players"], &read["record"]["result"]),
        (&json!(["a", "b"]), &json!("second"))
    );
    refused("", "(;GM[18];B[gjgeee]\n;B[dadffh])", "line 2: move 2: `B` moves out of turn");
    refused("", "(;GM[18];B[gjgeee];AA[aa])", "after the first move");
    refused("", "(;GM[18]SZ[8];B[gjgeee])", "`gj` is not a point");
}

const OGN: &str = "[Variant \"Oware Abapa\"]\n[Event \"?\"]\n[Site \"?\"]\n[Date \"?\"]\n[Round \"?\"]\n\
                   [South \"alpha\"]\n[North \"beta\"]\n[Result \"*\"]\n";
const CAPTURES: &str = "1. B e 2. A c 3. A e 4. E d 5. D+3 b 6. A e 7. B d 8. F e+2";

#[test]
fn ogn_starts_at_its_fen_and_marks_its_captures() {
    for game in ["ouri:rules=abapa", "ouri", ""] {
        for (rest, position) in [
            ("[FEN \"1-5-5-0-6-2-3-7-1-4-4-2-5-3-S\"]\n\n1. B d", "2-1-6-1-7-3-4-7-1-0-5-3-5-3-S"),
            (&format!("\n{CAPTURES}"), "0-1-11-1-2-0-8-2-4-1-0-13-3-2-S"),
            (
                "1. E { a\n[bad] face } c (1... d (f)) 2. B! $1 f ; a remark\n3. D; a",
                "7-0-6-0-1-7-0-7-2-7-6-1-0-4-S",
            ),
        ] {
            let (read, warnings) = shown_with_warnings(game, format!("{OGN}{rest}"));
            assert_eq!([&read["position"], &read["record"]["players"][0]], [position, "alpha"]);
            assert_eq!(warnings, "");
        }
    }
    let won = shown("", OGN.replace('*', "20-28") + "1. B 20-28");
    assert_eq!(won["record"]["result"], "second");
    refused("", OGN.replace('*', "20-28") + "1. B 28-20", "line 9: `28-20` is not the result");
    refused("", format!("{OGN}1. B {{ e\n"), "line 9: a comment");
    refused("ouri:rules=cnjm", OGN, "the record is of `ouri:rules=abapa`");
}

#[test]
fn marks_and_case_that_do_not_fit_the_game_are_pointed_out() {
    for (list, phrase) in [
        (CAPTURES.replace("+3", "+5"), "move 9: `D+5` captures 3"),
        ("B A c".to_owned(), "North plays it"),
    ] {
        let (_, warnings) = shown_with_warnings("ouri:rules=abapa", list);
        assert!(warnings.contains(phrase), "{warnings}");
    }
}

#[test]
fn aalina_writes_no_spaces() {
    for list in [
        "EcBfDa\n",
        "ecbfda",
        "Decade\nEcBf Da",
        "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S moves EcBfDa",
        "position startpos moves EcBfDa",
    ] {
        assert_eq!(
            shown("ouri:rules=abapa", list)["position"],
            "7-0-6-0-1-7-0-7-2-7-6-1-0-4-S",
            "{list}"
        );
    }
}

#[test]
fn what_is_saved_reads_back_from_any_position() {
    for (ending, start) in [
        ("sgf", "amazons:size=10 --moves d1-d9(e10)"),
        ("sgf", "amazons:size=5x6"),
        ("sgf", "amazons --position #BB./B..B/W..W/.WW._b --moves b4-b3(b4)"),
        ("sgf", "amazons --position ..../..../..../...._w"),
        ("sgf", "hex --position .../.B./W.._b_second --moves a2"),
        ("ogn", "ouri:rules=abapa --moves BeAcAeEdDbAeBdFe"),
        ("ogn", "ouri:rules=abapa --position 1-0-0-0-0-0-0-0-0-0-0-1-23-23-N --moves f"),
    ] {
        let desk = Desk::new();
        let typed = desk.json(&format!("show {start} --save a.txt"));
        desk.text(&format!("show --record a.txt --save b.{ending}"));
        desk.text(&format!("show --record b.{ending} --save c.txt"));
        assert_eq!(desk.json("show --record c.txt")["position"], typed["position"], "{start}");
        assert_eq!(desk.read("a.txt"), desk.read("c.txt"));
    }
    let desk = Desk::new();
    for _ in 0..2 {
        desk.text("show ouri:rules=abapa --moves BeAcAeEdDbAeBdFe --save a.ogn");
    }
    assert!(desk.read("a.ogn").ends_with(&format!("{CAPTURES} *\n")));
    desk.refuses("show --record a.ogn --save a.ogn", &["this command reads it"]);
    desk.refuses("show ouri --save b.ogn", &["OGN is for `ouri:rules=abapa`"]);
    desk.refuses("show pawns --save b.sgf", &["SGF is for Hex and Amazons"]);
}

#[test]
fn awkward_names_read_back_and_keep_their_seats_after_a_swap() {
    for (ending, game, moves) in [
        ("sgf", "hex:size=3", "b2 swap a1"),
        ("sgf", "amazons", ""),
        ("ogn", "ouri:rules=abapa", "A"),
    ] {
        let desk = Desk::new();
        let names = "first: a](;B[c3]\\\nsecond: #João: \"] [2 \"x\" ;W[a1";
        desk.write(
            "a",
            format!(
                "torneio-record 1\ngame: {game}\n{names}\nresult: 0-1\nending: time\nmoves: {moves}"
            ),
        );
        let read = desk.json(&format!("show --record a --save b.{ending}"));
        assert_eq!(desk.json(&format!("show --record b.{ending}")), read);
    }
}
