//! `chains`.

use serde_json::{Value, json};

use crate::{Desk, assert_keys};

/// Two chains of three, the upper one opened at its right end.
const OPENED: &str = "chains dots --position 111/0.0.0.1/111/0.0.0.0/111_second";

#[test]
fn parts_need_no_board() {
    let desk = Desk::new();
    for line in ["chains --parts 3_6_4L_4L", "chains dots --parts 4l,6,_3,4l"] {
        let found = desk.json(line);
        assert_eq!([&found["value"], &found["controlled_value"]], [1, -3]);
        assert_eq!(found["open"], json!(["3"]));
        assert_eq!([&found["chains"], &found["loops"]], [&json!([3, 6]), &json!([4, 4])]);
    }
    let short = desk.json("chains --parts 2_5");
    assert_eq!([&short["value"], &short["controlled_value"]], [&json!(-3), &Value::Null]);
    assert!(desk.text("chains --parts 2_5").contains("hard-hearted"));
}

#[test]
fn the_largest_list_is_answered() {
    let line = format!("chains --parts {}", ["1000000"; 1000].join(","));
    assert_eq!(Desk::new().json(&line)["value"], 1_000_000_000 - 4 * 999);
    Desk::new().refuses(&format!("{line},3"), &["1,001 parts", "1,000"]);
}

#[test]
fn bad_input_is_refused() {
    let desk = Desk::new();
    for (parts, phrase) in [
        ("0", "at least one box"),
        ("3_5L", "`5L` is no loop"),
        ("2L", "at least 4"),
        ("-3", "not a part"),
        ("L", "not a part"),
        ("três", "not a part"),
        ("1000001", "limit"),
        ("99999999999999999999L", "limit"),
        (",", "at least one part"),
    ] {
        desk.refuses(&format!("chains --parts {parts}"), &["--parts", phrase]);
    }
    desk.refuses("chains", &["GAME"]);
    desk.refuses("chains --moves a1-b1", &["GAME"]);
    desk.refuses("chains hex", &["Dots-and-Boxes", "`hex`"]);
    desk.refuses("chains ouri --parts 3", &["Dots-and-Boxes"]);
    desk.refuses("chains dots --parts 3 --moves a1-b1", &["--moves"]);
    desk.refuses("chains --parts 3 --svg parts.svg", &["--svg"]);
    desk.refuses("chains dots --svg missing/board.svg", &["cannot write"]);
}

#[test]
fn control_is_kept_apart_from_the_result() {
    // Leaving two keeps control, but nets 1 − 2 + 3 boxes where taking all nets 3 − 3.
    let desk = Desk::new();
    let found = desk.json(OPENED);
    assert_eq!(found["chains"], json!([3]));
    assert_eq!(found["on_offer"], json!(["a2", "b2", "c2"]));
    assert_eq!(found["handout"], json!({"boxes": 2, "line": "a2-a3"}));
    assert_eq!([&found["nimstring"]["value"], &found["nimstring"]["control"]], ["loony", "second"]);
    let ending = &found["endgame"];
    assert_keys(ending, "value controlled_value open winner");
    assert_eq!([&ending["reply"], &ending["best"]], ["leave_two", "c2-c3"]);
    assert_eq!(ending["final_score"], json!([2, 4]));
    assert_eq!(ending["margin"], desk.json(&OPENED.replace("chains", "solve"))["margin"]);

    // With a loop of four and a chain of four, control only draws.
    let found = desk.json("chains dots --position 1111/1.0.1.0.1/0000/1.0.1.1.1/1100_first");
    assert_eq!([&found["chains"], &found["loops"]], [&json!([4]), &json!([4])]);
    assert_eq!(found["long_chain_rule"]["control"], "second");
    assert_eq!(found["nimstring"]["control"], "second");
    assert_eq!(found["endgame"]["winner"], "draw");

    // The second seat has the last chain, and so control, but is too far behind.
    let found = desk.json("chains dots --position 1111/1F1F1F1F1/1111/0.0.0.1F1/1101_first");
    assert_eq!([&found["nimstring"]["control"], &found["endgame"]["winner"]], ["second", "first"]);
}

#[test]
fn a_region_past_the_budget_is_said_to_be_too_large() {
    let desk = Desk::new();
    let found = desk.json("chains dots:size=2");
    assert_eq!(found["nimstring"]["value"], 0);
    assert_eq!(found["safe"].as_array().unwrap().len(), 12);
    assert!(found["endgame"].is_null() && found["long_chain_rule"]["control"].is_null());
    let line = "chains dots:size=7x8 --budget 100";
    let found = &desk.json(line)["nimstring"];
    assert!(found["value"].is_null() && found["control"].is_null() && found["moves"].is_null());
    assert!(desk.text(line).contains("too large"));
}

#[test]
fn the_board_is_marked_in_text_and_svg() {
    let desk = Desk::new();
    let text = desk.text(&format!("{OPENED} --svg board.svg"));
    assert!(text.contains("$   $ ! $ |") && text.contains("C   C   C"), "{text}");
    let drawn = desk.read("board.svg");
    assert!(drawn.starts_with("<svg") && drawn.contains("long chain"), "{drawn}");
}

#[test]
fn a_finished_game_has_nothing_to_explain() {
    let (desk, line) = (Desk::new(), "chains dots --position 1/1F1/1_first");
    let found = desk.json(line);
    assert!(found["to_move"].is_null() && found["nimstring"].is_null());
    assert_eq!(found["chains"], json!([]));
    assert!(desk.text(line).contains("the game is over"));
}

#[test]
fn the_help_has_examples() {
    assert!(Desk::new().text("chains --help").contains("Examples:\n  torneio chains"));
}
