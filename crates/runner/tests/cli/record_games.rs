//! Files that hold several games, and `--game-number`.

use crate::Desk;
use crate::record_files::{moves, refused, shown, shown_with_warnings};

#[test]
fn games_are_never_joined_and_each_can_be_chosen() {
    for file in [
        "1. a1 b2\n2. c3\n1. d4 e5",
        "Game 1\n1. a1 b2 2. c3\n\nGame: 2\n1. d4 e5\n",
        "1;a1;b2\n2;c3\n1;d4;e5",
        "a1 b2 c3 1-0\nd4 e5",
        "a1 b2 c3\n...../...../...../...../..... b\nd4 e5",
        "5c1,a1b2c3\n5c1,d4e5",
        "(;SZ[5];B[a1]C[(;)];W[b2](;B[c3])(;B[c4]))\nGame 2\n(;SZ[5];B[d4];W[e5])",
        "[Event \"x\"]\n\n1. a1 b2 {\n[Event \"y\"]} 2. c3\n\nGame 2\n[Event \"x\"]\n\n1. d4 e5",
        "torneio-record 1\n\nmoves: a1 b2\n\nc3\n\nGame 2\ntorneio-record 1\nmoves:\nd4 e5",
    ] {
        for (option, played) in
            [("", "a1 b2 c3"), ("--game-number 1", "a1 b2 c3"), ("--game-number 2", "d4 e5")]
        {
            let (read, warnings) = shown_with_warnings(&format!("hex:size=5 {option}"), file);
            assert_eq!(moves(&read), played, "{file}");
            assert_eq!(warnings.contains("it holds 2 games"), option.is_empty(), "{file}");
        }
        refused("hex:size=5 --game-number 3", file, "it holds 2 games, so there is no game 3");
    }
}

#[test]
fn lines_that_may_be_another_game_are_pointed_out() {
    for file in ["1. a1 b2\n1. c3 d4", "1. a1 b2 1. c3 d4", "a1b2\nc3d4"] {
        let (read, warnings) = shown_with_warnings("hex", file);
        assert_eq!(moves(&read), "a1 b2 c3 d4");
        assert!(warnings.contains("is taken to continue the game above"), "{file}");
    }
}

#[test]
fn a_damaged_game_hides_no_other_and_is_refused_at_its_own_line() {
    for file in [
        "(;B[a1])\n\n(;B[z1])\n(;B[b2])",
        "a1 *\n\nz1 *\nb2",
        "torneio-record 1\nmoves:\ntorneio-record 9\ntorneio-record 1\nmoves: b2",
    ] {
        assert_eq!(moves(&shown("hex --game-number 3", file)), "b2");
        refused("hex --game-number 2", file, "file: line 3:");
    }
}

#[test]
fn a_game_number_needs_a_record_and_counts_from_one() {
    refused("hex --game-number 0", "a1", "from 1");
    Desk::new().refuses("show hex --game-number 1", &["--record"]);
}

#[test]
fn every_game_of_an_export_reads_back() {
    for (game, format) in [
        ("hex:size=4", "sgf"),
        ("amazons:size=4 --position #BB./B..B/W..W/.WW._b", "sgf"),
        ("ouri:rules=abapa --position 1-5-5-0-6-2-3-7-1-4-4-2-5-3-N", "ogn"),
        ("dots:size=2", "text"),
    ] {
        let desk = Desk::new();
        desk.text(&format!(
            "match {game} random random --opening-plies 0 --pairs 2 --threads 1 --out run"
        ));
        for _ in 0..2 {
            desk.text(&format!("export run --format {format} --out all"));
        }
        desk.text("export run --format text --out each/");
        for number in 1..=4 {
            let [mut chosen, mut alone] =
                [format!("all --game-number {number}"), format!("each/{number}.txt")]
                    .map(|record| desk.json(&format!("show --record {record}")));
            // SGF has no word for a game that was played out.
            chosen["record"]["ending"].take();
            alone["record"]["ending"].take();
            assert_eq!(chosen, alone, "{game}");
        }
        assert_eq!(desk.json("perft --record all --game-number 4 --depth 1")["nodes"], 0);
        desk.refuses("show hex --save all", &["not a saved game"]);
    }
}

#[test]
fn a_file_may_be_larger_than_a_game() {
    let game = |comment: usize| format!("torneio-record 1\n#{}\nmoves: a1\n", "x".repeat(comment));
    let file = game(3 << 20).repeat(2) + &game(4 << 20);
    assert_eq!(moves(&shown("hex --game-number 2", &file)), "a1");
    refused(
        "hex --game-number 3",
        &file,
        "the game at line 7: it is larger than the limit of 4MiB",
    );
    let desk = Desk::new();
    std::fs::File::create(desk.path("big")).unwrap().set_len(65 << 20).unwrap();
    desk.refuses("show --record big", &["larger than the limit of 64MiB"]);
}

#[test]
fn a_chinese_header_begins_a_game_also_after_a_missing_newline() {
    let file = "#[AM][a][b][先手胜];\n1 D1D6(F6) G10G5(I5)#[AM][c][d][后手胜];\n1 A4C4(C8)";
    assert_eq!(moves(&shown("--game-number 1", file)), "d1-d6(f6) g10-g5(i5)");
    let second = shown("--game-number 2", file);
    assert!(moves(&second) == "a4-c4(c8)" && second["record"]["players"][0] == "c");
}
