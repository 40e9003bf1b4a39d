//! What `rate` makes of the tags that cutegames, TCEC and Aualé write.

use serde_json::Value;

use crate::Desk;
use crate::rate::{HEADER, assert_warns, rate};

/// The table of a file, which must be that of these rows of CSV, seats included.
#[track_caller]
fn rated_as(file: &str, rows: &str) -> Value {
    let [found, expected] =
        [file, &format!("{HEADER}{rows}")].map(|text| rate(text, " --first-move"));
    let lines =
        |table: &Value| {
            let lines = table["ratings"].as_array().unwrap().iter();
            Vec::from_iter(lines.map(|line| {
                ["agent", "elo", "wins", "draws", "losses"].map(|key| line[key].clone())
            }))
        };
    assert_eq!(
        (lines(&found), &found["first_move"]),
        (lines(&expected), &expected["first_move"]),
        "{file}"
    );
    found
}

#[test]
fn cutegames_lists_the_first_seat_first_whatever_it_calls_it() {
    let games = [
        ("strong", "weak", "1-0"),
        ("weak", "strong", "0-1"),
        ("strong", "weak", "1-0"),
        ("weak", "strong", "1-0"),
    ];
    let drawn = [("strong", "weak", "1/2-1/2")];
    for (site, [one, two], more) in [
        ("CuteGames", ["Black", "White"], &[][..]),
        ("CuteGames", ["Black", "White"], &drawn),
        ("CuteGames", ["white", "black"], &drawn),
        ("CuteGames", ["Red", "Black"], &drawn),
        ("CuteGames", ["Player 1", "Player 2"], &drawn),
        ("?", ["Black", "White"], &[]),
    ] {
        let (mut file, mut rows) = (String::new(), String::new());
        for (index, &(first, second, result)) in games.iter().chain(more).enumerate() {
            let verdict = match result {
                "1-0" => format!("[Winner \"{first}\"]\n[Loser \"{second}\"]\n"),
                "0-1" => format!("[Winner \"{second}\"]\n[Loser \"{first}\"]\n"),
                _ => String::new(),
            };
            file += &format!(
                "[Event \"?\"]\n[Site \"{site}\"]\n[Round \"{}\"]\n[{one} \"{first}\"]\n[{two} \"{second}\"]\n\
                 [Result \"{result}\"]\n[FEN \"startpos\"]\n{verdict}\n1. a1 b{index} {result}\n\n",
                index / 2 + 1
            );
            rows += &format!("{first},{second},{result}\n");
        }
        let best = &rated_as(&file, &rows)["ratings"][0];
        assert!(best["agent"] == "strong" && best["wins"] == 3);
    }
}

#[test]
fn the_order_of_tags_alone_moves_nobody_and_a_winner_must_fit() {
    rated_as("[Black \"b\"]\n[Result \"1-0\"]\n[White \"a\"]\n", "a,b,1\n");
    let desk = Desk::new();
    desk.write("a.pgn", "[White \"a\"]\n[Black \"b\"]\n[Result \"1-0\"]\n[Winner \"b\"]\n");
    desk.refuses("rate a.pgn", &["line 1", "the Winner `b`, which its Result contradicts"]);
}

const WON: &str = "[White \"alpha\"]\n[Black \"beta\"]\n[Result \"1-0\"]\n\n1. e4 e5 1-0\n\n";
const DRAWN: &str = "[Event \"x\"]\n[White \"beta\"]\n[Black \"alpha\"]\n[Result \"1/2-1/2\"]\n\n1. d4 d5 1/2-1/2\n\n";
const BOTH: &str = "alpha,beta,1\nbeta,alpha,0.5\n";

#[test]
fn an_unknown_result_is_skipped() {
    for unknown in
        ["[White \"?\"]\n[Black \"?\"]\n[Result \"?\"]\n\n\n", "[Result \"?\"]\n\n1. e4 ?\n"]
    {
        let found = rated_as(&format!("{WON}[Event \"x\"]\n{unknown}{DRAWN}"), BOTH);
        assert_warns(&found, "skipped 1 unfinished game (result ?)");
    }
}

#[test]
fn a_malformed_tag_stops_only_what_needs_it() {
    for tag in [
        "[Event \"Spring \\\"]",
        "[Event \"Spring]",
        "[Date 2004]",
        "[Site \"a\"",
        "[Annotator]",
        "[]",
        "[Site \"a\nb\nc\"]",
    ] {
        for gap in ["\n", " "]
            .into_iter()
            .filter(|&gap| gap == "\n" || tag.ends_with(']') && !tag.contains('\n'))
        {
            rated_as(&format!("{tag}{gap}{WON}{DRAWN}"), BOTH);
            rated_as(
                &format!("{DRAWN}{}", WON.replace("[Black", &format!("{tag}{gap}[Black"))),
                BOTH,
            );
        }
    }
    rated_as(&WON.replace("beta", "C:\\"), "alpha,C:\\,1\n");
    let desk = Desk::new();
    desk.write("a.pgn", WON.replace("\"1-0\"", "1-0"));
    desk.refuses("rate a.pgn", &["line 3: `[Result 1-0]` is not a tag"]);
}

#[test]
fn ogn_counts_its_result_in_seeds() {
    let game = |(south, north, result): (&str, &str, &str)| {
        let ending = result.replace('*', "");
        format!(
            "[Variant \"Oware Abapa\"]\n[South \"{south}\"]\n[North \"{north}\"]\n[Result \"{result}\"]\n\n1. D+3 e+2 {ending}\n"
        )
    };
    let games = [
        ("a", "b", "27-14"),
        ("b", "a", "24-24"),
        ("a", "b", "*"),
        ("b", "a", "9-25"),
        ("b", "a", "1-0"),
    ];
    let found = rated_as(&games.map(game).concat(), "a,b,1\nb,a,0.5\nb,a,0\nb,a,1\n");
    assert_eq!(found["ratings"][0]["game"], "Oware Abapa");
}

#[test]
fn a_remark_after_a_tag_begins_no_game() {
    let game = |result| {
        format!(
            "[Date \"2020\"] or so\n[White \"a\"]\n[Black \"b\"]\n[Result \"{result}\"]\n\n{result}\n"
        )
    };
    rated_as(&(game("1-0") + &game("0-1")), "a,b,1-0\na,b,0-1\n");
}
