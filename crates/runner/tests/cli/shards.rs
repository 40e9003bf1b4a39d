//! Shards, and what `merge` refuses.

use std::collections::BTreeSet;

use crate::Desk;

const EXPERIMENT: &str = "games = ['hex:size=4', 'ouri']\npairs = 5\n\
    [agents]\n'=1+1' = 'random'\n'<b>' = 'uct:playouts=9'\n\"'João\" = 'alphabeta:depth=1'\n\
    [game.ouri]\npairs = 2\n";

fn three_shards() -> Desk {
    let desk = Desk::new();
    desk.write("x.toml", EXPERIMENT);
    for shard in 1..=3 {
        desk.text(&format!("run x.toml --shard {shard}/3 --out s{shard}"));
    }
    desk
}

#[test]
fn merged_shards_are_the_unbroken_run_and_can_be_extended() {
    let desk = three_shards();
    desk.text("run x.toml --out whole");
    for _ in 0..2 {
        let merged = desk.json("merge s3 s1 s2 --out merged");
        assert!(merged["ratings"].as_array().unwrap().iter().any(|row| row["agent"] == "=1+1"));
        for file in ["games.csv", "elo.csv", "pairings.csv"] {
            assert_eq!(desk.rows(&format!("merged/{file}")), desk.rows(&format!("whole/{file}")));
        }
    }
    let openings = |shard: &str| -> BTreeSet<_> {
        desk.rows(&format!("{shard}/games.csv"))
            .iter()
            .map(|game| game["opening"].clone())
            .collect()
    };
    assert!(openings("s1").is_disjoint(&openings("s2")));
    desk.write("x.toml", EXPERIMENT.replace("pairs = 5", "pairs = 6"));
    assert_eq!(desk.json("run x.toml --out merged")["played"], 6);
}

#[test]
fn more_shards_than_openings_still_merge() {
    let desk = Desk::new();
    for shard in 1..=2 {
        desk.text(&format!("match ouri random random --pairs 1 --shard {shard}/2 --out s{shard}"));
    }
    assert_eq!(desk.json("merge s1 s2 --out merged")["finished"], 2);
}

#[test]
fn gaps_conflicts_and_foreign_shards_are_refused() {
    let desk = three_shards();
    desk.refuses("merge s1 s3 --out merged", &["shard 2/3 is missing"]);
    desk.refuses("merge s1 s1 s3 --out merged", &["shard 2/3 is missing"]);
    desk.refuses("merge s1 s2 nowhere --out merged", &["nowhere", "not a shard"]);
    desk.refuses("merge s1 s2 s3 --out s1", &["s1", "different experiment"]);
    desk.refuses("run x.toml --shard 0/3", &["I from 1 to N"]);

    desk.text("run x.toml --shard 2/2 --out half");
    desk.refuses("merge s1 half s3 --out merged", &["half", "shard 2/2"]);
    desk.write("y.toml", format!("seed = 2\n{EXPERIMENT}"));
    desk.text("run y.toml --shard 2/3 --out foreign");
    desk.refuses("merge s1 foreign s3 --out merged", &["foreign", "another experiment", "`seed`"]);

    desk.text("run x.toml --shard 2/3 --out again");
    let games = desk.read("again/games.csv");
    desk.write("again/games.csv", &games[..games.len() - 9]);
    desk.refuses("merge s1 again s3 --out merged", &["again", "1 of its 18 games"]);
    desk.write("again/games.csv", games.replacen(",1-0,", ",0-1,", 1));
    desk.refuses("merge s1 s2 again s3 --out merged", &["again", "conflicts"]);
    desk.write("again/games.csv", games);
    let record = desk.read("again/run.json");
    desk.write("again/run.json", record.replace("\"signature\": \"", "\"signature\": \"old"));
    desk.refuses("merge s1 again s3 --out merged", &["--accept-signature"]);
    assert!(!desk.path("merged").exists());
    desk.text("merge s1 s2 again s3 --out merged --accept-signature");
}

#[test]
fn the_reasons_for_forfeits_are_merged_once() {
    let desk = three_shards();
    desk.write("s1/forfeits.jsonl", "{\"opening\":1}\n");
    desk.write("s3/forfeits.jsonl", "{\"opening\":3}\n{\"cut");
    for _ in 0..2 {
        desk.text("merge s1 s2 s3 --out merged");
        assert_eq!(desk.read("merged/forfeits.jsonl"), "{\"opening\":1}\n{\"opening\":3}\n");
    }
}
