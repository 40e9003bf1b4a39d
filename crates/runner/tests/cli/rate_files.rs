//! The files that `rate` reads, and those that it refuses.

use crate::Desk;
use crate::rate::{HEADER, assert_warns, rate};

const CLEAN: &str = "first,second,result\nJoão,b,1-0\nb,João,1/2-1/2\nJoão,b,0-1\nb,João,0-1\n";

#[test]
fn csv_as_people_save_it_gives_the_clean_result() {
    let latin1 = |text: &str| text.chars().map(|letter| letter as u8).collect::<Vec<_>>();
    let tabs = format!("\u{feff}{}", CLEAN.replace(',', "\t"));
    let texts = [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace(',', ";").replace("1/2-1/2", "0,5").replace("1-0", "1").replace("0-1", "0"),
        format!("sep=^\n{}", CLEAN.replace(',', "^")),
        format!("The \"best, 2026;;\n\n{}", CLEAN.replace('\n', "\n,,\n\n")),
        CLEAN.replace("first,second,result", "WHITE,Black,Result").replace(',', " , "),
        CLEAN.replace("first,second", "Player 1,player_2").replace("1/2-1/2", "½-½"),
        CLEAN.replace("João", " \"João\"").replace("1/2-1/2", "\"0,5\""),
        CLEAN.replace('\n', ",\"two\nlines, \"\"quoted\"\"\"\n").replacen(
            "\"two\nlines, \"\"quoted\"\"\"",
            "notes",
            1,
        ),
        CLEAN.replacen('ã', "a\u{303}", 2),
        // A game's length is not its moves.
        CLEAN.replace('\n', ",40\n").replacen("40", "moves", 1),
    ];
    let encoded = [
        latin1(CLEAN),
        latin1(&CLEAN.replacen('\n', &"\n".repeat(100_000), 1)),
        tabs.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        tabs.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let clean = rate(CLEAN, "");
    for saved in texts.map(String::into_bytes).into_iter().chain(encoded) {
        assert_eq!(rate(&saved, ""), clean, "{}", String::from_utf8_lossy(&saved));
    }
}

#[test]
fn a_file_that_changes_its_encoding_is_refused_at_that_line() {
    let desk = Desk::new();
    let plain = "b,c,1-0\n".repeat(10_000);
    desk.write("joined.csv", [CLEAN.as_bytes(), plain.as_bytes(), b"Jo\xe3o,b,1-0\n"].concat());
    desk.refuses("rate joined.csv", &["line 10006: it is not in UTF-8"]);
}

#[test]
fn utf16_without_its_mark_is_refused_by_name() {
    let desk = Desk::new();
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        desk.write("bare.csv", Vec::from_iter(CLEAN.encode_utf16().flat_map(order)));
        desk.refuses("rate bare.csv", &["bare.csv: line 1:", "UTF-16 without a byte-order mark"]);
    }
}

#[test]
fn a_pair_is_the_same_in_digits_of_any_width() {
    let pairs = format!("pair,{HEADER}1,a,b,1\n1,b,a,1\n2,a,b,1\n2,b,a,0\n3,a,b,0\n3,b,a,1\n");
    assert_eq!(rate(pairs.replacen("2,", "２,", 1), ""), rate(pairs, ""));
}

#[test]
fn pgn_below_a_title_is_still_pgn() {
    let games = game("a", "b", "1-0", "", "e4") + &game("b", "a", "1-0", "", "d4");
    assert_eq!(rate(format!("Final [2026], 1-0\n\n{games}"), ""), rate(games, ""));
}

#[test]
fn what_may_be_a_misreading_is_pointed_out() {
    for (text, phrase) in [
        (format!("{CLEAN}JOÃO,b,1-0\n"), "differ only in case"),
        (format!("{CLEAN}João,b.,1-0\n"), "`b` and `b.` differ only"),
        (format!("{CLEAN}João,ｂ,1-0\n"), "`b` and `ｂ` differ only"),
        (format!("{CLEAN}João,b,*\n"), "1 unfinished game"),
        (format!("game,{HEADER}1,a,b,1\n2,a,b,0\n"), "counting the rows"),
        (format!("Opening ID,{HEADER}1,a,b,1\n1,a,b,0\n"), "name it `opening`"),
    ] {
        assert_warns(&rate(text, ""), phrase);
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_its_line() {
    let desk = Desk::new();
    let crowd: String = (0..4000).map(|player| format!("a,{player},1\n")).collect();
    for (text, phrase) in [
        (String::new(), "it is empty"),
        (HEADER.to_owned(), "no finished games"),
        ("Title\nfirst,secnd,result\n".to_owned(), "line 2: expected a header"),
        ("first,second,result,Result\n".to_owned(), "line 1: two columns"),
        (format!("a,b,1\n{HEADER}"), "line 1: a game stands above"),
        (format!("{HEADER}\r\n\r\na,b,Jan-00\r\n"), "line 4: `Jan-00` is not a result"),
        (format!("{HEADER}a,b,\n"), "line 2: the result is empty"),
        (format!("{HEADER}a,b,0,5\n"), "line 2: the comma of 0,5"),
        ("first,second,result,notes\na,b,0,5,\n".to_owned(), "line 2: the comma of 0,5"),
        (format!("{HEADER}a,b\n"), "line 2: the header has 3 cells"),
        (format!("{HEADER}a,,1\n"), "line 2: a player has no name"),
        (format!("{HEADER}a,b\x1bc,1\n"), "control character"),
        ("first,second,result,notes\na,b,1,\"oops\na,b,0,\n".to_owned(), "line 2: a quote opens"),
        (
            "first,second,result,notes\na,b,1,\"oops\na,b,0,\"x\"\n".to_owned(),
            "line 2: a quote opens",
        ),
        (format!("{HEADER}{crowd}"), "line 4001: there are more than the limit of 4,000"),
        (format!("{HEADER}{}", "x".repeat(17 << 20)), "line 2: it is longer"),
        ("PK\x03\x04\x14\0".to_owned(), "a workbook"),
        (
            game("a", "b", "1-0", "", "1. e4 {oops") + &game("a", "b", "1-0", "", "{}"),
            "line 6: a comment",
        ),
        (
            game("a", "b", "1-0", "", "e4").replace("e4 1-0", "e4 0-1"),
            "line 1: the game that starts",
        ),
        ("[White \"a\"]\n[Result \"1-0\"]\n".to_owned(), "no Black tag"),
        ("[White \"a\"]\n[Black \"b\n".to_owned(), "line 2: `[Black \"b` is not a tag"),
    ] {
        desk.write("bad", text);
        desk.refuses("rate bad", &["bad", phrase]);
    }
    desk.refuses("rate absent.csv", &["absent.csv: cannot read it"]);
}

fn game(white: &str, black: &str, result: &str, tags: &str, moves: &str) -> String {
    format!(
        "[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n{tags}\n\n{moves} {result}\n\n"
    )
}

#[test]
fn pgn_gives_the_result_of_the_same_games_in_csv() {
    let results = ["1-0", "1-0", "1-0", "0-1", "0-1", "0-1", "1/2-1/2", "0-1", "1-0", "1-0"];
    let games = || {
        (0..).zip(results).map(|(index, result)| {
            (index, if index % 2 == 0 { ["a", "b"] } else { ["b", "a"] }, result)
        })
    };
    let csv = |column: &str| {
        let row = |(index, [a, b], result): (u32, [&str; 2], &str)| {
            format!("{},{a},{b},{result}\n", index / 2)
        };
        rate(format!("{column},{HEADER}{}", games().map(row).collect::<String>()), "")
    };
    let (paired, apart) = (csv("pair"), csv("unused"));
    assert_ne!(paired, apart);
    for (tags, expected) in [
        ("[Round \"N\"]", &paired),
        ("[Round \"N.I\"]", &paired),
        ("[FEN \"N/8 w - - 0 I\"]", &paired),
        ("[Round \"I\"] [Opening \"line N\"]", &paired),
        ("[Round \"1\"]", &apart),
        ("[Round \"?\"]", &apart),
        ("[Round \"I\"]", &apart),
    ] {
        let pgn: String = games()
            .map(|(index, [a, b], result)| {
                let tags = tags
                    .replace("\"N", &format!("\"{}", index / 2))
                    .replace(" N", &format!(" {}", index / 2));
                let moves = format!("1. a{index} {{0-1\n[%clk 1]}} (1. d4 0-1) $1 ; 0-1\n");
                game(a, b, result, &tags.replace('I', &index.to_string()), &moves)
            })
            .collect();
        assert_eq!(&rate(&pgn, ""), expected, "{tags}");
    }
}

#[test]
fn pgn_may_be_headers_alone_or_unfinished_or_repeated() {
    let headers = "[White \"\\\"J\\\"\"]\n[Black \"b\"]\n[Result \"1-0\"]\n".repeat(3);
    let found = rate(headers + &game("a", "b", "*", "", "1. e4"), "");
    assert_eq!(found["ratings"][0]["agent"], "\"J\"");
    assert_eq!(found["ratings"][0]["games"], 3);
    assert_warns(&found, "skipped 1 unfinished game (result *), the first at games, line 10");

    let pair = |time| {
        game("a", "b", "1-0", "", &format!("1.e4 {{{time}}}")) + &game("b", "a", "1-0", "", "1. d4")
    };
    assert_warns(&rate((0..50).map(pair).collect::<String>(), ""), "2 distinct games");
}
