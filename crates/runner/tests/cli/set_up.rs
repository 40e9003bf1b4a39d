//! Tournaments whose games begin at given positions.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::Desk;

const CENTRE: &str = "...../...../..B../...../..... w first";
const CORNER: &str = "B..../...../...../...../....W b first";
const RANDOM: &str = "match hex:size=5 random random";

fn at(position: &str) -> String {
    format!("--position={}", position.replace(' ', "_"))
}

/// The position and the first move of each game, by opening.
fn beginnings(desk: &Desk, folder: &str) -> Vec<(String, String)> {
    let mut rows = desk.rows(&format!("{folder}/games.csv"));
    rows.sort_by_key(|row| row["opening"].clone());
    let first_move = |moves: &str| moves.split(' ').next().unwrap().to_owned();
    rows.iter().map(|row| (row["position"].clone(), first_move(&row["moves"]))).collect()
}

#[test]
fn in_every_game_a_position_reaches_the_folder_the_exports_and_the_report() {
    let desk = Desk::new();
    for game in ["amazons:size=6", "dots:size=2", "hex:size=4", "ouri", "pawns", "geometric"] {
        let first = desk.json(&format!("show {game}"))["legal"][1].clone();
        let shown = desk.json(&format!("show {game} --moves={}", first.as_str().unwrap()));
        let (position, out) = (shown["position"].as_str().unwrap(), &game[..3]);
        desk.text(&format!("match {game} random random {} --pairs 1 --out {out}", at(position)));

        let examples = desk.text(&format!("export {out} --format jsonl"));
        let example: Value = serde_json::from_str(examples.lines().next().unwrap()).unwrap();
        assert_eq!([&example["position"], &example["to_move"]], [position, "second"], "{game}");
        let records = desk.text(&format!("export {out} --format text"));
        assert_eq!(records.matches(position).count(), 2, "{records}");
        let report = desk.read(&format!("{out}/report.html"));
        assert!(report.contains("position: ") && !report.contains("cannot be shown"), "{game}");
    }
}

#[test]
fn a_file_mixes_positions_and_moves_however_it_was_saved() {
    let desk = Desk::new();
    let clean = format!("{CENTRE}\na1\n{CORNER} d2\nb2\n");
    let saved = format!(
        "\u{feff}Openings of 2026-12-01\r\n\r\n1;\"{}\";;\r\n2;startpos moves A1\r\n\
         3. position fen {CORNER} moves d2 # sharp\r\n4;b2\r\n",
        CENTRE.trim_end_matches(" first")
    );
    for text in [clean, saved] {
        desk.write("openings", text);
        desk.text(&format!("{RANDOM} --opening-file openings --pairs 4 --out r"));
    }
    let found = beginnings(&desk, "r");
    assert_eq!([&found[0].0, &found[1].0], [CENTRE; 2]);
    let given = [("", "a1"), (CORNER, "d2"), ("", "b2")].map(|(a, b)| (a.to_owned(), b.to_owned()));
    assert_eq!([&found[2], &found[4], &found[6]], given.each_ref());

    desk.write("openings", format!("{CORNER}\na1\n{CORNER} d2\nb2\n"));
    desk.refuses(&format!("{RANDOM} --opening-file openings --pairs 4 --out r"), &["openings"]);
}

#[test]
fn an_arrow_opens_no_comment() {
    let (desk, arrows) = (Desk::new(), ["#BB./B..B/W..W/.WW. b", ".BB./B#.B/W..W/.WW. b"]);
    let [opens, within] = arrows;
    desk.write("openings", format!("#see/a/b/c\n#{within}\n#{opens}\n{opens}\n{within} #a note\n"));
    desk.text("match amazons:size=4 random random --opening-file openings --pairs 3 --out r");
    let found = Vec::from_iter(beginnings(&desk, "r").into_iter().step_by(2).map(|it| it.0));
    assert_eq!(found, [opens, within, opens]);

    desk.write("mistyped", "#BB./B.B/W..W/.WW. w\n1. d2-c2(c3)\n");
    desk.refuses("match amazons:size=4 random random --opening-file mistyped", &["line 1"]);
    desk.refuses("show amazons:size=4 --record mistyped", &["line 1", "not a position"]);
}

#[test]
fn a_bad_position_is_refused_by_its_line_and_never_taken_for_a_title() {
    let desk = Desk::new();
    for (text, cause) in [
        ("...../...../..Q../...../..... w first\na1", "line 1"),
        (".../.B./... w first\na1", "line 1"),
        ("sharp: ...../...../..B../...../..... w first\na1", "must come first"),
        ("a1\n...../...../..B../...../..... w first c3", "line 2"),
        ("B..../B..../B..../B..../B.WWW w first", "ends the game"),
    ] {
        desk.write("openings", text);
        desk.refuses(&format!("{RANDOM} --opening-file openings"), &[cause]);
    }
    desk.write("openings", CORNER);
    desk.refuses(&format!("{RANDOM} --opening-file openings {}", at(CENTRE)), &["of its own"]);
    desk.refuses(&format!("{RANDOM} {}", at(".../.B./... w")), &["is of `hex:size=3`"]);
    desk.refuses(&format!("{RANDOM} --position nonsense"), &["position"]);
    desk.refuses(&format!("{RANDOM} {}", at("B..../B..../B..../B..../B.WWW w")), &["over"]);
}

#[test]
fn random_moves_and_a_files_lines_follow_the_position() {
    let desk = Desk::new();
    let set_up = format!("match hex alphabeta:depth=1 {} --pairs 6", at(CORNER));
    desk.text(&format!("{set_up} --opening-plies 1 --out drawn"));
    assert_eq!(desk.rows("drawn/games.csv")[0]["game"], "hex:size=5");
    let drawn = beginnings(&desk, "drawn");
    assert!(drawn.iter().all(|(position, _)| position == CORNER));
    assert!(BTreeSet::from_iter(drawn).len() > 2);

    desk.write("openings", "c3\n");
    desk.text(&format!("{set_up} --opening-file openings --out read"));
    assert_eq!(beginnings(&desk, "read"), vec![(CORNER.to_owned(), "c3".to_owned()); 12]);
}

#[test]
fn the_same_moves_from_other_positions_are_other_games() {
    let desk = Desk::new();
    // Both are won at once, by the same moves.
    desk.write("openings", "WW.../W.B../..B../..B../.WBW. b\nWW.../W.B../..B../..B../WWB.. b\n");
    let agents = "alphabeta:depth=1 alphabeta:depth=2";
    let line = format!("match hex:size=5 {agents} --opening-file openings --pairs 2 --sprt 0,10");
    let summary = desk.json(&format!("{line} --out r"));
    assert_eq!(BTreeSet::from_iter(beginnings(&desk, "r").into_iter().map(|it| it.1)).len(), 1);
    assert_eq!(summary["sprt"]["counts"][2], 2);
    assert_eq!(desk.json("rate r")["ratings"][0]["low"], summary["ratings"][0]["low"]);
}

#[test]
fn a_run_gains_a_game_with_a_position_and_is_sharded_and_merged() {
    let desk = Desk::new();
    let agents = "pairs = 2\n[agents]\na = 'random'\nb = 'random'\n";
    desk.write("x.toml", format!("games = ['ouri']\n{agents}"));
    desk.text("run x.toml --figures --out grown");
    let table = format!("[game.hex]\nposition = '{CENTRE}'\n");
    desk.write("x.toml", format!("games = ['ouri', 'hex:size=5']\n{agents}{table}"));
    assert_eq!(desk.json("run x.toml --figures --out grown")["played"], 4);
    for shard in [1, 2] {
        desk.text(&format!("run x.toml --figures --shard {shard}/2 --out s{shard}"));
    }
    desk.text("merge s1 s2 --out merged");
    let [grown, merged] = ["grown", "merged"].map(|folder| {
        let mut rows = desk.rows(&format!("{folder}/games.csv"));
        rows.iter_mut().for_each(|row| _ = row.remove("figures"));
        BTreeSet::from_iter(rows)
    });
    assert_eq!(grown, merged);

    desk.write("merged/games.csv", desk.read("merged/games.csv").replace(",position\n", ",p\n"));
    desk.refuses("export merged --format text --out out.txt", &["has lost its `position`"]);
    desk.write("x.toml", desk.read("x.toml").replace(CENTRE, CORNER));
    desk.refuses("run x.toml --figures --out grown", &["`position` of `hex:size=5`"]);
}
