//! `torneio play`, with its input piped in.

use serde_json::{Value, json};

use crate::Desk;

/// The JSON result, and the dialogue on one line.
fn play(desk: &Desk, arguments: &str, typed: &str) -> (Value, String) {
    let command = desk.command(&format!("play {arguments} --agent random --seed 1 --json"));
    let assert = assert_cmd::Command::from_std(command).write_stdin(typed).assert().success();
    let output = assert.get_output();
    let said = String::from_utf8_lossy(&output.stderr).replace('\n', " ");
    (serde_json::from_slice(&output.stdout).unwrap(), said)
}

#[test]
fn every_game_is_saved_and_resumed_in_the_same_seat() {
    let desk = Desk::new();
    for game in ["amazons", "dots", "hex", "ouri", "pawns", "geometric"] {
        let typed = "help\nhint\nlegal\nnonsense\nundo\nsave game.txt\nquit";
        let (saved, said) =
            play(&desk, &format!("{game} --seat second --hints best:nodes=50"), typed);
        for phrase in ["Hint: ", "legal moves: ", "not allowed", "no move to take back", "Saved"] {
            assert!(said.contains(phrase), "{said}");
        }
        assert_eq!(play(&desk, "--record game.txt", "").0, saved);
    }
}

#[test]
fn what_is_saved_reads_back_in_both_formats() {
    for start in [
        "hex:size=4 --moves b1_swap_c3",
        "hex:size=4 --moves b1_swap",
        "hex:size=4,swap=pieces --moves b1_swap",
        "hex:size=4x3,swap=none --moves b1",
        "hex --position .../.B./W.._b_second --moves a2",
        "hex --position .../.../..._b_second",
    ] {
        let desk = Desk::new();
        let (played, _) = play(&desk, start, "resign\nsave game.txt\nsave game.sgf");
        let read = desk.json("show --record game.txt");
        assert_eq!(read, desk.json("show --record game.sgf"), "{start}");
        assert_eq!(
            (&read["position"], &read["record"]["result"]),
            (&played["position"], &played["winner"])
        );
    }
}

#[test]
fn a_hint_is_strong_whoever_the_opponent_is() {
    let (_, said) = play(&Desk::new(), "hex:size=3,swap=none --moves a1", "hint");
    assert!(said.contains("Hint: b2 (wins)"), "{said}");
}

#[test]
fn undo_takes_back_the_reply_and_a_win() {
    let desk = Desk::new();
    assert_eq!(play(&desk, "pawns", "e2 e4\nundo").0["moves"], json!([]));
    let (result, said) = play(&desk, "hex:size=2 --moves a1_b1", "a2\nb2\nundo");
    assert!(said.contains("You win!") && said.contains("The game is over"), "{said}");
    assert_eq!(result["winner"], Value::Null);
}

#[test]
fn refusals_swaps_and_extra_moves_are_explained() {
    for (start, typed, phrase) in [
        ("hex:size=3 --moves a1", "a1", "That cell is taken"),
        ("hex:size=3 --moves a1", "swap", "you are now B"),
        ("dots:size=2 --moves a1-a2_a1-b1_b1-b2", "a2-b2", "and move again"),
        ("dots:size=2 --moves a1-a2", "a2-a1", "drawn already"),
        ("ouri --position 1-7-4-4-4-4-4-4-4-4-4-4-0-0-S", "A", "A single seed"),
        ("pawns", "e4e5", "no piece on e4"),
    ] {
        let (_, said) = play(&Desk::new(), start, typed);
        assert!(said.contains(phrase), "{said}");
    }
}

#[test]
fn save_leaves_other_files_alone() {
    let desk = Desk::new();
    desk.write("notes.txt", "mine");
    assert!(play(&desk, "hex", "save notes.txt").1.contains("Not saved"));
    assert_eq!(desk.read("notes.txt"), "mine");
}
