//! What `rate` makes of the games that it has read.

use serde_json::{Value, json};

use crate::{Desk, assert_keys};

pub(crate) const HEADER: &str = "first,second,result\n";

pub(crate) fn sample(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../arena/tests/data/ratings");
    std::fs::read_to_string(format!("{folder}/{name}")).unwrap()
}

/// The JSON for one file's contents. `flags` is empty or starts with a space.
pub(crate) fn rate(contents: impl AsRef<[u8]>, flags: &str) -> Value {
    let desk = Desk::new();
    desk.write("games", contents);
    desk.json(&format!("rate games{flags}"))
}

#[track_caller]
pub(crate) fn assert_warns(found: &Value, phrase: &str) {
    assert!(found["warnings"].to_string().contains(phrase), "{}", found["warnings"]);
}

fn line<'a>(found: &'a Value, agent: &str) -> &'a Value {
    found["ratings"].as_array().unwrap().iter().find(|line| line["agent"] == agent).unwrap()
}

fn near(found: &Value, expected: &Value) -> bool {
    (found.as_f64().unwrap() - expected.as_f64().unwrap()).abs() < 1e-3
}

#[test]
fn ratings_are_the_joint_fit() {
    let expected: Value = serde_json::from_str(&sample("expected.json")).unwrap();
    for (file, plain) in expected.as_object().unwrap() {
        for (flags, expected) in [("", plain), (" --first-move", &plain["with_first_move"])] {
            let found = rate(sample(file), flags);
            for (agent, elo) in expected["elo"].as_object().unwrap() {
                assert!(near(&line(&found, agent)["elo"], elo), "{file}{flags}: {agent}");
            }
            match expected.get("first_move") {
                Some(advantage) => assert!(near(&found["first_move"], advantage)),
                None => assert!(found.get("first_move").is_none()),
            }
            assert_eq!(found["warnings"], json!([]));
        }
    }
    let uneven = rate(sample("04_unbalanced_8.csv"), "");
    assert_eq!(uneven["ratings"][4]["agent"], "p06");
    assert_keys(&uneven["ratings"][0], "game agent elo low high games wins draws losses");
    assert_keys(&uneven["pairings"][0], "game agent opponent games score elo low high los");
}

#[test]
fn what_is_not_finite_gets_a_bound_and_a_cause() {
    let sweep = rate(sample("no-finite-fit/perfect_10_0.csv"), "");
    assert!(line(&sweep, "B")["elo"].is_null() && line(&sweep, "B")["high"].is_f64());
    assert_warns(&sweep, "B lost all 10 games");

    let games = sample("01_two_players.csv");
    let pointless = rate(games.clone() + "p01,zero,1-0\nzero,p02,0-1\n", "");
    assert_eq!(line(&pointless, "p01")["elo"], line(&rate(games, ""), "p01")["elo"]);
    assert_warns(&pointless, "zero lost all 2 games");

    let seat = rate(sample("no-finite-fit/second_always_wins.csv"), " --first-move");
    assert!(seat["first_move"].is_null() && seat["first_moves"][0]["high"].is_f64());
    assert_warns(&seat, "the second seat won every game");
}

#[test]
fn pools_that_never_met_are_shown_apart() {
    let desk = Desk::new();
    desk.write("a.csv", sample("no-finite-fit/disconnected.csv"));
    assert_warns(&desk.json("rate a.csv"), "(A and B) and (C and D)");
    let text = desk.text("rate a.csv");
    assert!(text.contains("pool 2") && text.contains("likelihood of superiority"), "{text}");
}

#[test]
fn repeated_games_and_split_pairs_are_pointed_out() {
    let pairs = |count: u32| {
        let pair = |pair| format!("{pair},a,b,1-0,a1 b1\n{pair},b,a,1-0,a2 b2\n");
        rate(
            "pair,first,second,result,moves\n".to_owned()
                + &(0..count).map(pair).collect::<String>(),
            "",
        )
    };
    let repeated = pairs(50);
    assert_warns(&repeated, "2 distinct games");
    assert_warns(&repeated, "the openings decide the result");
    assert!(near(&line(&repeated, "a")["high"], &line(&pairs(1), "a")["high"]));
}

#[test]
fn an_anchor_sets_the_scale_of_the_games_that_it_plays() {
    let desk = Desk::new();
    let rows = "hex,-u:n=1,b,1\nhex,-u:n=1,b,0\nouri,c,d,1\nouri,c,d,0\n";
    desk.write("a.csv", format!("game,{HEADER}{rows}"));
    let found = desk.json("rate a.csv --anchor -u:n=1=-20 --first-move");
    assert_eq!([&line(&found, "b")["elo"], &line(&found, "c")["elo"]], [-20.0, 0.0]);
    assert_warns(&found, "ouri: the anchor -u:n=1 has no games here");
    assert_eq!(found["first_moves"][1]["game"], "ouri");
    desk.refuses("rate a.csv --anchor -u:m=1=0", &["did you mean `-u:n=1`"]);
    desk.refuses("rate a.csv --anchor stranger=0", &["has no games (valid: -u:n=1, "]);
    desk.refuses("rate a.csv --anchor b", &["baseline=0"]);
    desk.refuses("rate a.csv --anchor b=inf", &["must be a number"]);
    desk.refuses("rate a.csv --ancor b=0", &["--anchor"]);
}

#[test]
fn several_anchors_stay_as_given_in_the_games_that_they_play() {
    let desk = Desk::new();
    desk.write("a.csv", format!("{HEADER}a,b,1-0\nb,a,1-0\na,c,0-1\nc,a,0-1\nb,c,1-0\nc,b,1-0\n"));
    desk.write("b.csv", format!("game,{HEADER}ouri,d,e,1\nouri,d,e,0\n"));
    let found = desk.json("rate a.csv b.csv --anchor a=0 --anchor b=100 --anchor d=7");
    assert_eq!(
        ["a", "b", "c", "e"].map(|name| &line(&found, name)["elo"]),
        [0.0, 100.0, 50.0, 7.0]
    );
    assert_warns(&found, "ouri: the anchor b has no games here");
    desk.refuses("rate a.csv --anchor a=0 --anchor a=1", &["`a` is given twice"]);
    desk.refuses("rate a.csv --anchor a=0 --anchor d=1", &["`d` has no games"]);
}

#[test]
fn a_run_gives_its_own_table_and_its_names_come_back() {
    let desk = Desk::new();
    let agents =
        ["=1+1", "<b>", "'tis", "a, \\\"b\\\""].map(|name| format!("\"{name}\" = \"random\"\n"));
    let settings = "games = [\"hex:size=2\", \"ouri\"]\npairs = 12\nopening_plies = 1\n[agents]\n";
    desk.write("e.toml", settings.to_owned() + &agents.concat());
    let run = desk.json("run e.toml --out run");
    for input in ["run", "run/games.csv"] {
        let found = desk.json(&format!("rate {input} --out again"));
        for name in ["=1+1", "<b>", "'tis", "a, \"b\""] {
            assert_eq!(line(&found, name)["games"], line(&run, name)["games"]);
        }
        for file in ["elo.csv", "pairings.csv"] {
            let (again, own) =
                (desk.rows(&format!("again/{file}")), desk.rows(&format!("run/{file}")));
            assert_eq!(again.len(), own.len());
            for row in again {
                assert!(
                    own.iter().any(|own| row.iter().all(|(key, cell)| own[key] == *cell)),
                    "{row:?}"
                );
            }
        }
    }
    assert!(desk.read("again/elo.csv").contains(",'=1+1,"));
    desk.refuses("rate run --out run", &["run's folder"]);

    let games = desk.read("run/games.csv");
    assert_warns(&rate(&games[..games.len() - 5], ""), "may be cut short");
}

#[test]
fn numbers_of_different_files_are_different_units() {
    let desk = Desk::new();
    let rows = |labels: std::ops::Range<u32>, results: &str| -> String {
        labels
            .zip(results.chars())
            .map(|(label, result)| format!("{label},a,b,{result}\n"))
            .collect()
    };
    for column in ["pair", "opening"] {
        let (one, two) =
            (format!("{column},{HEADER}{}", rows(0..6, "110101")), rows(0..6, "011110"));
        desk.write("one", &one);
        desk.write("two", format!("{column},{HEADER}{two}"));
        let whole = rate(one.clone() + &rows(6..12, "011110"), "");
        assert_eq!(desk.json("rate one two")["ratings"], whole["ratings"]);
        assert_eq!(rate(one + &desk.read("two"), "")["ratings"], whole["ratings"]);
    }
}

#[test]
fn games_given_twice_do_not_pass_unnoticed() {
    let desk = Desk::new();
    let games = sample("03_draws_6.csv");
    let rows: Vec<_> = games.lines().skip(1).map(|row| format!("{row}\n")).collect();
    desk.write("a", &games);
    desk.write("copy", games.replace(',', ";").replace("1/2-1/2", "0,5"));
    desk.write("early", HEADER.to_owned() + &rows[..200].concat());
    desk.write("late", HEADER.to_owned() + &rows[200..].concat());
    desk.write("reversed", HEADER.to_owned() + &rows.iter().rev().cloned().collect::<String>());
    let once = desk.json("rate a");
    for files in ["a ./a", "a copy"] {
        let found = desk.json(&format!("rate {files}"));
        assert_eq!(found["ratings"], once["ratings"]);
        assert_warns(&found, "once");
    }
    assert_eq!(desk.json("rate early late"), once);
    assert_warns(&desk.json("rate early a"), "a repeats at least 200 games of early");
    assert_warns(&desk.json("rate a reversed"), "the same results");
    assert_warns(&rate(games + &rows[300..].concat(), ""), "of its own");
    assert_warns(&rate(format!("id,{HEADER}1,a,b,1\n2,a,b,0\n1,a,b,1\n"), ""), "the same id");
}

#[test]
fn a_bound_below_a_rating_is_not_printed_above_it() {
    let desk = Desk::new();
    let games =
        "strong,weak,1-0\n".repeat(99) + "weak,strong,1-0\n" + &"unbeaten,weak,1-0\n".repeat(10);
    desk.write("games.csv", format!("first,second,result\n{games}"));
    let printed = desk.text("rate games.csv");
    let lines: Vec<Vec<&str>> =
        printed.lines().map(|line| line.split_whitespace().take(5).collect()).collect();
    assert_eq!([lines[2][0], lines[3][0], lines[4][1]], ["strong", "weak", "ranked,"]);
    assert_eq!([lines[5][0], lines[5][1], lines[5][4]], ["unbeaten", "?", "more"]);
}
