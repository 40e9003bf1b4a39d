//! `table`, and the commands that read its files.

use std::fs;

use serde_json::json;

use crate::{Desk, assert_keys};

const POSITION: &str = "--position 1-0-0-1-1-0-0-1-0-2-0-0-21-21-S";

#[test]
fn a_build_goes_on_from_what_is_there() {
    let desk = Desk::new();
    desk.text("table build ouri --seeds 4");
    desk.write("tables/.draft", "left by a stopped build");
    fs::remove_file(desk.path("tables/ouri-cnjm-own-02.table")).unwrap();
    desk.refuses("table verify ouri", &["ouri-cnjm-own-02.table", "missing"]);

    let built = desk.json("table build ouri --seeds 6 --threads 2");
    let tables = built["tables"].as_array().unwrap();
    let is_new: Vec<bool> = tables.iter().map(|table| table["seconds"].is_f64()).collect();
    assert_eq!(is_new, [false, false, true, false, false, true, true]);
    assert_eq!([&tables[6]["positions"], &tables[6]["exact"]], [11914, 7314]);
    assert_eq!(desk.json("table verify ouri --rebuild")["verified"], "rebuild");
    assert!(desk.text("table verify ouri").contains("to 6 seeds"));
}

#[test]
fn a_probe_values_the_position_and_each_move() {
    let desk = Desk::new();
    desk.text("table build ouri --seeds 6 --dir here");
    let probe = |position: &str| desk.json(&format!("table probe ouri --dir here {position}"));
    let found = probe(POSITION);
    assert_keys(&found, "floor ceiling best fresh");
    assert_keys(&found["moves"][2], "move captured floor ceiling");
    assert_eq!(probe("--position 0-1-0-2-0-0-1-0-0-1-1-0-21-21-N")["floor"], found["floor"]);
    assert_eq!(probe(&format!("{POSITION} --moves A"))["fresh"], false);
    // The mover cannot feed, has no seeds, or has already won.
    for (position, value) in [
        ("0-0-0-0-0-0-2-1-0-0-0-0-22-23-N", 3),
        ("0-0-0-0-0-0-2-1-0-0-0-0-22-23-S", -3),
        ("0-0-0-0-0-1-1-0-0-0-0-0-46-0-S", 2),
    ] {
        let found = probe(&format!("--position {position}"));
        assert_eq!([&found["floor"], &found["ceiling"]], [&json!(value); 2], "{position}");
    }
    desk.refuses("table probe ouri --dir here", &["48 seeds", "stop at 6"]);
}

#[test]
fn what_cannot_be_built_is_refused_at_once() {
    let desk = Desk::new();
    desk.refuses("table build ouri --seeds 48", &["of memory", "of disk"]);
    desk.refuses("table build ouri --seeds 49", &["--seeds"]);
    desk.refuses("table build hex --seeds 3", &["only `ouri`"]);
    desk.refuses("solve hex:size=2 --tables tables", &["has no endgame tables"]);
    assert!(!desk.path("tables").exists());
    desk.write("file", "");
    desk.refuses("table build ouri --seeds 1 --dir file", &["file", "cannot write"]);
}

#[test]
fn no_command_takes_a_value_from_a_bad_table() {
    let desk = Desk::new();
    let readers = [
        "table verify ouri".to_owned(),
        format!("table probe ouri {POSITION}"),
        format!("solve ouri {POSITION} --tables tables"),
        format!("analyze ouri {POSITION} --agent mcts:tables=tables"),
        "match ouri alphabeta:depth=1,tables=tables random --pairs 1".to_owned(),
    ];
    desk.text("table build ouri:cycle=split --seeds 6");
    readers.iter().for_each(|line| desk.refuses(line, &["no tables", "cycle=split do not fit"]));
    desk.text("table build ouri --seeds 6");
    readers.iter().for_each(|line| _ = desk.text(line));

    let name = "tables/ouri-cnjm-own-06.table";
    let mut damaged = fs::read(desk.path(name)).unwrap();
    damaged[1000] ^= 1;
    let foreign = fs::read(desk.path("tables/ouri-cnjm-split-06.table")).unwrap();
    for (bytes, fault) in
        [(&damaged[..], "damaged"), (&damaged[..99], "99 bytes"), (&foreign, "own")]
    {
        desk.write(name, bytes);
        readers.iter().for_each(|line| desk.refuses(line, &["own-06.table", fault]));
        desk.refuses("table build ouri --seeds 6", &["own-06.table", fault]);
    }
}
