//! Runs that a sequential test stops.

use crate::Desk;

const TEST: &str = "match hex:size=4 uct:playouts=40 uct:playouts=10 --sprt 0,50";

#[test]
fn the_stopping_point_depends_on_neither_threads_nor_resumes() {
    let desk = Desk::new();
    let verdict = desk.json(&format!("{TEST} --threads 1 --out one"))["sprt"].clone();
    assert_eq!(
        (&verdict["decision"], &verdict["agent"]),
        (&"H1".into(), &"uct:playouts=40".into())
    );
    assert_eq!(verdict["pairs"], desk.rows("one/games.csv").len() / 2);
    assert_eq!(desk.json(&format!("{TEST} --threads 7 --out many"))["sprt"], verdict);
    assert_eq!(desk.rows("many/games.csv"), desk.rows("one/games.csv"));

    let games = desk.read("many/games.csv");
    desk.write("many/games.csv", &games[..games.len() / 2]);
    assert_eq!(desk.json(&format!("{TEST} --out many"))["sprt"], verdict);
    assert_eq!(desk.read("many/sprt.csv"), desk.read("one/sprt.csv"));
    assert_eq!(desk.json(&format!("{TEST} --out many"))["played"], 0);

    let counts = verdict["counts"].to_string().replace(['[', ']'], "");
    let alone = desk.json(&format!("sprt --counts {counts} --elo0 0 --elo1 50"));
    assert!((alone["llr"].as_f64().unwrap() - verdict["llr"].as_f64().unwrap()).abs() < 1e-3);
}

#[test]
fn at_its_cap_it_is_inconclusive_and_more_pairs_extend_it() {
    let desk = Desk::new();
    let text = desk.text(&format!("{TEST} --pairs 2 --out run"));
    for phrase in ["inconclusive", "uct:playouts=40 minus uct:playouts=10", "logistic"] {
        assert!(text.contains(phrase), "{text}");
    }
    assert_eq!(desk.json(&format!("{TEST} --out run"))["sprt"]["decision"], "H1");
}

#[test]
fn it_ends_when_one_side_never_wins_and_reads_toml() {
    let desk = Desk::new();
    let agents = "[agents]\nweak = 'random'\nstrong = 'alphabeta:depth=3'";
    let test = "sprt = { elo0 = -5, elo1 = 20, model = 'normalized' }";
    desk.write("x.toml", format!("games = 'pawns:size=5x6'\n{test}\n{agents}"));
    assert_eq!(desk.json("run x.toml")["sprt"]["decision"], "H0");
    desk.refuses("run x.toml --shard 1/2", &["cannot be sharded"]);
    desk.refuses("match ouri random random random --sprt 0,5", &["two agents"]);
}

#[test]
fn repeated_pairs_are_no_evidence() {
    let command = "match hex:size=4 alphabeta:depth=4 alphabeta:depth=1 --opening-plies 0";
    let found = Desk::new().json(&format!("{command} --sprt 0,50 --pairs 50"));
    assert_eq!(found["sprt"]["decision"], "inconclusive");
    assert!(found["warnings"].to_string().contains("2 distinct games"), "{found}");
}
