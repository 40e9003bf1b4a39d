//! An agent against itself, its temperature, and the figures that a run records.

use std::collections::BTreeSet;

use crate::Desk;

const WARM: &str = "match hex:size=4 uct:playouts=60,temperature=1 --opening-plies 0";

fn moves(desk: &Desk, run: &str) -> BTreeSet<String> {
    desk.rows(&format!("{run}/games.csv")).iter().map(|row| row["moves"].clone()).collect()
}

#[test]
fn a_lone_agent_plays_itself_unrated_and_figures_change_no_game() {
    let desk = Desk::new();
    let summary = desk.json(&format!("{WARM} --pairs 5 --out plain"));
    assert_eq!((&summary["finished"], &summary["self_play"]), (&10.into(), &true.into()));
    assert!(summary["ratings"].as_array().unwrap().is_empty());
    assert!(!desk.read("plain/games.csv").contains("figures"));
    desk.text(&format!("{WARM} --pairs 5 --out full --figures"));
    assert_eq!(moves(&desk, "plain"), moves(&desk, "full"));
    assert_eq!(moves(&desk, "plain").len(), 10);
    desk.refuses(&format!("{WARM} --pairs 5 --out full"), &["`figures`"]);
    desk.refuses(&format!("{WARM} --pairs 5 --out plain --figures"), &["`figures`"]);
    desk.refuses(&format!("{WARM} --sprt 0,5"), &["two agents"]);
}

#[test]
fn the_temperature_strays_from_the_most_visited_move_only_while_it_lasts() {
    let desk = Desk::new();
    let agent = "uct:playouts=100,temperature=1,temperature_moves=3";
    desk.command("match hex:size=4 --opening-plies 0 --pairs 5 --figures --out run")
        .arg(agent)
        .output()
        .unwrap();
    let strays = desk.examples("run").into_iter().filter(|example| {
        let visits = example["visits"].as_object().unwrap();
        let most = visits.values().map(|count| count.as_u64()).max().unwrap();
        visits[example["move"].as_str().unwrap()].as_u64() != most
    });
    let plies: BTreeSet<_> = strays.map(|example| example["ply"].as_u64().unwrap()).collect();
    assert_eq!(plies, [0, 1, 2].into());
}

#[test]
fn figures_survive_a_cut_an_extension_and_a_merge() {
    let desk = Desk::new();
    let experiment = |name, more| {
        let head = "games = ['hex:size=3']\npairs = 2\nfigures = true\n[agents]";
        desk.write(name, format!("{head}\n{more}a = 'mcts:playouts=30'\nb = 'alphabeta:depth=2'"));
    };
    experiment("small.toml", "");
    experiment("large.toml", "c = 'random'\n");
    desk.text("run large.toml --out whole");

    desk.text("run small.toml --out grown");
    let text = desk.read("grown/games.csv");
    desk.write("grown/games.csv", &text[..text.len() - 5]);
    assert_eq!(desk.json("run large.toml --out grown")["played"], 9);

    desk.text("run large.toml --shard 1/2 --out one");
    desk.text("run large.toml --shard 2/2 --out two");
    desk.text("merge one two --out merged");

    let untimed = |run| {
        let mut examples = desk.examples(run);
        examples.iter_mut().for_each(|example| example["seconds"] = 0.into());
        BTreeSet::from_iter(examples.iter().map(ToString::to_string))
    };
    assert!(untimed("whole").iter().any(|example| example.contains(r#""depth":2"#)));
    assert_eq!(untimed("grown"), untimed("whole"));
    assert_eq!(untimed("merged"), untimed("whole"));
    desk.text("rate merged");
}

#[test]
fn no_temperature_draws_a_proven_loss() {
    let threat = "hex:size=7,swap=none --moves a1_g1_a2_g2_a3_g3_a4_g4_a5_g5_a6";
    let agent = "mcts:plain=true,solver=true,playouts=3000,temperature=100";
    for seed in 0..8 {
        let found = Desk::new().json(&format!("analyze {threat} --agent {agent} --seed {seed}"));
        assert!(found["best"] == "a7" && found["proven"].is_null(), "{found}");
    }
}

#[test]
fn an_export_says_what_chose_each_move_and_has_no_visits_that_point_elsewhere() {
    let desk = Desk::new();
    desk.text("match hex:size=5 mcts:playouts=100 --opening-plies 0 --pairs 3 --figures --out run");
    let examples = desk.examples("run");
    let sources = BTreeSet::from_iter(examples.iter().map(|it| it["source"].as_str().unwrap()));
    assert_eq!(sources, ["proof", "rule", "search"].into());
    for example in &examples {
        let visits = example["visits"].as_object().unwrap();
        let has_move = visits.contains_key(example["move"].as_str().unwrap());
        assert!(
            if example["source"] == "search" { has_move } else { visits.is_empty() },
            "{example}"
        );
    }
}

#[test]
fn a_temperature_overrules_the_rule_for_the_first_move() {
    let desk = Desk::new();
    desk.text(
        "match hex:size=5 mcts:playouts=100,temperature=1 --opening-plies 0 --pairs 5 --out run",
    );
    let first_moves = moves(&desk, "run").into_iter().map(|game| game[..2].to_owned());
    assert!(BTreeSet::from_iter(first_moves).len() > 2);
}
