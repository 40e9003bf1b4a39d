//! The registry's games against answers from separate implementations of the rules.

mod support;

use serde_json::{Value, json};
use support::{Setting, cases};
use torneio_search::Registry;

#[test]
fn positions_agree() {
    for case in cases("positions") {
        let state = Setting::of_case(&case).state;
        let mut legal: Vec<_> =
            state.legal_moves().into_iter().map(|m| state.notation(m)).collect();
        legal.sort();
        let found = json!({
            "to_move": state.to_move().map(|seat| seat.name()),
            "winner": state.outcome().map(|outcome| outcome.name()),
            "score": state.score(),
            "legal_count": legal.len(),
            "legal": legal,
        });
        for (key, value) in found.as_object().unwrap() {
            assert!(case.get(key).is_none_or(|expected| expected == value), "{found} for {case}");
        }
    }
}

#[test]
fn perft_agrees() {
    for case in cases("perft") {
        let nodes = Setting::of_case(&case).state.perft(case["depth"].as_u64().unwrap() as u32);
        assert_eq!(Value::from(nodes), case["nodes"], "{case}");
    }
}

#[test]
fn other_spellings_of_a_move_are_read() {
    let spellings = [
        ("amazons", "f1-c4(c7)", "f1-c4/c7 f1-c4xc7 f1c4c7 F1-C4(C7)"),
        ("amazons:size=10", "d1-d9(e10)", "d1d9e10"),
        ("dots", "a1-b1", "b1-a1 a1b1 B1A1"),
        ("hex:size=19", "s19", "S19"),
        ("ouri", "C", "c"),
        ("pawns", "e2e4", "e2-e4 E2E4"),
        ("geometric", "b1-b5", "b1b5"),
    ];
    for (game, written, others) in spellings {
        let state = Setting::new(game, None, "").state;
        for other in others.split(' ') {
            assert_eq!(state.notation(state.read_move(other).unwrap()), written);
        }
    }
}

#[test]
fn bad_input_names_its_place_and_cause() {
    let refusal = |spec: &str, position: Option<&str>, moves: &str| {
        let game = Registry::standard().game(spec, position)?.item;
        position.map_or(Ok(game.start()), |text| game.start_at(text))?.play_text(moves)
    };
    let cases = [
        ("hexx", None, "", "did you mean `hex`"),
        ("hex:sise=5", None, "", "did you mean `size`"),
        ("hex:swap=side", None, "", "did you mean `sides`"),
        ("hex:size=5,size=6", None, "", "given twice"),
        ("hex:size=20", None, "", "2 to 19"),
        ("hex:size=3x4,swap=pieces", None, "", "square"),
        ("amazons:size=11", None, "", "4 to 10"),
        ("dots:size=8", None, "", "128 lines"),
        ("dots:size=4000000000", None, "", "128 lines"),
        ("pawns:size=4", None, "", "5 to 8 ranks"),
        ("hex", None, "a1 b1 swap", "move 3: `swap` is not legal"),
        ("hex:size=2", None, "a1 b1 a2 b2", "after the end"),
        ("pawns", None, "e2e5", "nearest legal move is `e2e"),
        ("amazons", None, "f1-f1(f2)", "not legal"),
        ("amazons", Some(".BB./B..B/W.?W/.WW. w"), "", "`?` on c2"),
        ("amazons", Some(".BB./B..B/W.W/.WW. w"), "", "rank 2 needs 4 squares, not 3"),
        ("pawns", Some(".../ppp/.../PPP/... w b3"), "", "double step"),
        ("dots", Some("1/1.1/1 first"), "", "no owner"),
        ("ouri", Some("4-4-4-4-4-4-4-4-4-4-4-4-0-1-S"), "", "add up to 49"),
    ];
    for (spec, position, moves, expected) in cases {
        let message = refusal(spec, position, moves).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn damaged_text_never_panics() {
    let mut dice = torneio_rules::Dice::new(7);
    let letters: Vec<char> = "0159/-.x( é#BWPpFSab".chars().collect();
    let mut damaged = |text: String| {
        let mut text: Vec<char> = text.chars().collect();
        let place = dice.below(text.len() as u32) as usize;
        let new = (0..dice.below(3)).map(|_| letters[dice.below(letters.len() as u32) as usize]);
        text.splice(place..=place, new);
        String::from_iter(text)
    };
    let registry = Registry::standard();
    for (name, _) in registry.games() {
        let state =
            Setting::new(name, None, "").near_end(9, &mut torneio_rules::Dice::new(8)).state;
        let mut refused = 0;
        for _ in 0..500 {
            let text = damaged(state.position_text());
            match registry.game(name, Some(&text)).and_then(|game| game.item.start_at(&text)) {
                Ok(read) => assert_eq!(read.perft(1) == 0, read.outcome().is_some(), "{text}"),
                Err(_) => refused += 1,
            }
            let read = state.read_move(&damaged(state.notation(state.legal_moves()[0])));
            assert!(read.ok().is_none_or(|read| state.legal_moves().contains(&read)));
        }
        assert!(refused > 100);
    }
}
