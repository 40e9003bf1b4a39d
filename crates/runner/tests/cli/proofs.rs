//! `solve --proof` and `check`.

use serde_json::json;

use crate::Desk;

/// Black takes b1, and then whichever of a2 and b2 White leaves.
const HEX: &str =
    "torneio proof 1\ngame hex:size=2,swap=none\nvalue 1\nclaim first 1\nb1\n*\na2\nb2\na2\nend\n";

fn prove(desk: &Desk, position: &str) -> String {
    desk.text(&format!("solve {position} --plain --memory 4MB --proof good"));
    desk.read("good")
}

#[track_caller]
fn refuses(desk: &Desk, proof: &str, phrases: &[&str]) {
    desk.write("bad", proof);
    desk.refuses("check bad", phrases);
}

#[test]
fn plain_proofs_of_every_game_rest_on_the_rules_alone() {
    let desk = Desk::new();
    for position in [
        "hex:size=3",
        "hex:size=3,swap=pieces --moves b2",
        "hex:size=2 --moves a1_b1_a2",
        "amazons:size=4 --moves b1-b3(c3)",
        "pawns:size=3x6",
        "pawns --position .../ppp/.../PPP/..._b_- --moves a4a3",
        "dots:size=2",
        "dots:size=2x1",
        "ouri --position 1-0-2-0-1-1-0-1-0-2-1-1-23-15-N --moves d",
        "ouri:rules=abapa --position 1-0-0-0-0-0-1-0-0-0-0-0-23-23-S --moves A_a",
        "geometric:limit=2",
        "geometric:limit=3 --moves a1-a2_a9-a8",
    ] {
        for method in ["dfpn", "alphabeta"] {
            let flags = format!("--method {method} --plain --memory 4MB --proof proof");
            let solved = desk.json(&format!("solve {position} {flags}"));
            let checked = desk.json("check proof");
            for key in ["game", "position", "winner", "margin"] {
                assert_eq!(checked[key], solved[key], "{position}");
            }
            assert_eq!(
                (&checked["conditional"], &checked["knowledge"]),
                (&json!(false), &json!({}))
            );
        }
    }
    assert!(desk.text("check proof").contains("rules of the game alone"));
}

#[test]
fn leaves_of_knowledge_are_counted_and_make_a_proof_conditional() {
    let desk = Desk::new();
    desk.write("proof", HEX.replace("a2\nb2\na2", "!bridge\n!edge\n!bridge"));
    let checked = desk.json("check proof");
    assert_eq!(checked["knowledge"], json!({"bridge": 2, "edge": 1}));
    assert_eq!((&checked["conditional"], &checked["positions"]), (&json!(true), &json!(5)));
    assert!(desk.text("check proof").contains("first wins, if"));
}

#[test]
fn a_sample_confirms_true_leaves_and_refuses_a_false_one() {
    let desk = Desk::new();
    desk.text("solve hex:size=4,swap=none --memory 4MB --proof good");
    let leaves = desk.read("good").matches('!').count();
    let all = desk.json("check good --sample 1000");
    assert_eq!([&all["confirmed"], &all["too_hard"]], [leaves, 0]);
    desk.text("solve hex:size=6,swap=none --memory 4MB --proof large");
    let hurried = desk.json("check large --sample 3 --nodes 1 --seed 5");
    assert_eq!([&hurried["confirmed"], &hurried["too_hard"]], [0, 3]);
    assert!(desk.json("check good").get("confirmed").is_none());

    desk.write("bad", HEX.replace("b1\n*\na2\nb2\na2", "a1\n*\n!x\n!y\n!z"));
    assert_eq!(desk.json("check bad")["conditional"], true);
    desk.refuses("check bad --sample 3", &["bad", "line 7: `!x` is false", "(after a1 a2)"]);
    desk.refuses("check bad --leaf 7", &["line 7: `!x` is false"]);
    desk.refuses("check bad --leaf 6", &["line 6 is not a leaf"]);
}

#[test]
fn a_top_tree_is_a_short_proof_whose_leaves_can_be_solved_again() {
    let desk = Desk::new();
    for position in ["pawns:size=5x6 --plain", "dots:size=2x3", "amazons:size=4 --plain"] {
        desk.text(&format!("solve {position} --memory 16MB --threads 1 --top-tree top"));
        desk.text(&format!("solve {position} --memory 16MB --threads 1 --proof whole"));
        let (top, checked) = (desk.read("top"), desk.json("check top"));
        assert!(checked["knowledge"]["search"].as_u64() > Some(1));
        assert!(top.len() < desk.read("whole").len() / 2, "{position}");
        let line = 1 + top.lines().position(|line| line == "!search").unwrap();
        assert_eq!(desk.json(&format!("check top --leaf {line}"))["leaf"]["line"], line);
    }
}

#[test]
fn each_fault_is_refused_with_its_line_and_cause() {
    let desk = Desk::new();
    for (old, new, line, cause) in [
        (HEX, "", 1, "ends before `torneio proof`"),
        ("torneio proof 1", "a,b,c", 1, "`torneio proof 1` belongs here"),
        ("proof 1", "proof 2", 1, "format 2"),
        ("game hex:size=2,swap=none\n", "", 2, "`game SPEC`"),
        ("value 1", "value one", 3, "`value N`"),
        ("value 1", "value 0", 3, "the value 0"),
        ("value 1", "value -2147483648", 3, "the value -2147483648"),
        ("value 1", "value -1", 4, "`claim second 1` belongs here"),
        ("claim first 1", "claim first -1", 4, "`claim first 1` belongs here"),
        ("claim first 1\nb1\n*\na2\nb2\na2\nend\n", "", 3, "ends before `claim first 1`"),
        ("b1\n", "*\n", 5, "not a possible move"),
        ("b1\n*\na2", "b1\n*\na1", 7, "is not legal here"),
        ("*\n", "a1\n", 6, "`*` belongs here, not `a1` (after b1)"),
        ("b1\n*\na2\nb2\na2", "a1\n*\nb1\n*", 8, "ends with -1 for first"),
        ("b2\na2\nend", "b2\nend", 9, "(after b1 b2)"),
        ("b2\na2\nend\n", "b2\n", 8, "ends before the proof does"),
        ("end\n", "", 9, "ends before `end`"),
        ("end\n", "a2\nend\n", 10, "`end` belongs here"),
        ("end\n", "end\nclaim second -1\n", 11, "the end of the file"),
        ("a2\nend", "=3\nend", 9, "a different position"),
        ("a2\nend", "=2\nend", 9, "not finished"),
        ("a2\nend", "=5\nend", 9, "earlier position"),
        ("a2\nend", "=0\nend", 9, "earlier position"),
        ("a2\nend", "!\nend", 9, "a rule's name"),
        ("a2\nend", "!\x1b[2J\nend", 9, "a rule's name"),
        ("end\n", &format!("end\n{}", " ".repeat(17 << 20)), 11, "longer than the limit"),
    ] {
        assert!(HEX.contains(old), "{old}");
        refuses(&desk, &HEX.replacen(old, new, 1), &[&format!("bad: line {line}: "), cause]);
    }
    refuses(&desk, &HEX.replace("hex:", "hax:"), &["header", "`hex`"]);
    refuses(&desk, &HEX.replace("value", "moves c7\nvalue"), &["header", "c7"]);
    refuses(&desk, &HEX.replace("2,swap=none", "9,swap=none\nposition ../.. b"), &["size"]);
    // Under the swap rule White has one more reply, and it wins.
    refuses(&desk, &HEX.replace("=none", "=sides"), &["after b1 swap"]);
    let over = "torneio proof 1\ngame hex:size=2\nmoves a1 b1 a2\nvalue -1\nclaim second 1\nend";
    refuses(&desk, over, &["ends with -1 for second"]);
    desk.write("latin1", b"torneio proof 1\ngame h\xe9x\nvalue 1");
    desk.refuses("check latin1", &["`héx`"]);
    desk.refuses("check missing", &["missing", "cannot read"]);
    desk.refuses("check .", &["cannot read"]);
}

#[test]
fn a_margin_needs_both_claims_and_neither_can_be_stretched() {
    let desk = Desk::new();
    let good = prove(&desk, "dots:size=2");
    let (first, second) = good.split_at(good.find("claim second -2").unwrap());
    refuses(&desk, first, &["ends before `claim second -2`"]);
    refuses(&desk, &good.replace("value 2", "value 1"), &["the value 1"]);
    let more = first.replace("value 2", "value 4").replace("first 2", "first 4");
    refuses(&desk, &more, &["ends with 2 for first, not 4"]);
    let less = first.replace("value 2", "value 0").replace("first 2", "first 0");
    let less = less + &second.replace("second -2", "second 0");
    refuses(&desk, &less, &["ends with -2 for second, not 0"]);
    // What the first claim proved of the root is no use to the second.
    refuses(&desk, &format!("{first}claim second -2\n=1\nend\n"), &["earlier position"]);
}

#[test]
fn no_line_of_a_proof_can_be_lost_or_doubled() {
    let desk = Desk::new();
    let good = prove(&desk, "dots:size=2x1 --moves a1-a2_c1-c2_a1-b1");
    assert!(good.contains("\n="), "{good}");
    let lines: Vec<&str> = good.lines().collect();
    for index in 0..lines.len() {
        let (before, after) = (&lines[..index], &lines[index + 1..]);
        for changed in [[before, after].concat(), [&lines[..=index], &lines[index..]].concat()] {
            refuses(&desk, &changed.join("\n"), &["bad: "]);
        }
    }
}

#[test]
fn a_proof_reads_the_same_however_an_editor_saved_it() {
    let desk = Desk::new();
    let windows = format!("\u{feff}{}", HEX.replace('\n', " \r\n\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mac = HEX.replace('\n', "\r");
    let titled = format!("Hex, as solved today\n\n{}", HEX.to_uppercase());
    let texts = [HEX.trim_end(), &windows, &mac, &titled].map(str::as_bytes);
    for saved in texts.into_iter().chain([&utf16[..]]) {
        desk.write("proof", saved);
        assert_eq!(desk.json("check proof")["positions"], 8);
    }
    refuses(&desk, &windows.replace('*', "a1"), &["line 11"]);
}

#[test]
fn a_proof_whose_positions_outgrow_the_memory_is_whole() {
    let desk = Desk::new();
    desk.text("solve dots:size=2x3 --plain --memory 1MB --proof p");
    assert!(desk.read("p").lines().filter(|&line| line == "*").count() > 4096);
    assert_eq!(desk.json("check p")["margin"], -2);
    assert_eq!(Vec::from_iter(desk.files("").into_keys()), ["p"]);
}

#[cfg(unix)]
#[test]
fn the_value_is_printed_although_the_proof_cannot_be_written() {
    let (desk, mut command) = (Desk::new(), std::process::Command::new("sh"));
    let line = "ulimit -f 1; exec \"$0\" solve dots:size=2 --plain --memory 1MB --proof p";
    command.args(["-c", line, env!("CARGO_BIN_EXE_torneio")]).current_dir(desk.path(""));
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stdout).contains("winner    first"));
    assert!(desk.files("").is_empty());
}
