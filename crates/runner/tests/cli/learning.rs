//! `torneio learn`, and agents that use what it writes.

use std::fs;

use crate::{Desk, assert_keys};

#[test]
fn the_weights_depend_on_the_seed_alone_and_an_agent_plays_by_them() {
    let desk = Desk::new();
    for game in ["amazons", "hex", "ouri"] {
        let games = if game == "hex" { 1 } else { 4 };
        let learn = |flags: &str| {
            let line =
                format!("learn {game} --generations 2 --games {games} --out w --force {flags}");
            assert_keys(&desk.json(&line), "file generations positions loss");
            fs::read(desk.path("w")).unwrap()
        };
        assert_eq!(learn("--threads 1"), learn("--threads 2"));
        let value = |agent| desk.json(&format!("analyze {game} --agent {agent}"))["value"].clone();
        assert_ne!(value("mcts:playouts=200,weights=w"), value("mcts:playouts=200"));
    }
    let before = fs::read(desk.path("w")).unwrap();
    desk.json("learn ouri --from w --generations 1 --games 2 --out w");
    assert_ne!(fs::read(desk.path("w")).unwrap(), before);
}

#[test]
fn weights_that_only_a_build_uses_say_where_they_go() {
    let desk = Desk::new();
    for (name, source) in [
        ("pawns", "pawns/weights.bin"),
        ("amazons-ordering", "amazons/ordering.bin"),
        ("amazons-proofs", "amazons/proofs.bin"),
        ("hex-ordering", "hex/ordering.bin"),
    ] {
        let printed = desk.text(&format!("learn {name} --generations 1 --games 1 --out {name}"));
        assert!(printed.contains(source), "{printed}");
    }
}

#[test]
fn the_same_command_goes_on_from_its_file() {
    let (desk, learn) = (Desk::new(), "learn ouri --games 2 --out w --generations");
    desk.json(&format!("{learn} 2"));
    let weights = || fs::read(desk.path("w")).unwrap();
    let (before, again) = (weights(), desk.json(&format!("{learn} 2")));
    assert_eq!([&again["generations"], &again["positions"]], [2, 0]);
    assert_eq!(weights(), before);
    assert_eq!(desk.json(&format!("{learn} 3"))["generations"], 3);
    assert_ne!(weights(), before);

    desk.write("origin", before);
    desk.refuses(&format!("{learn} 4 --from origin"), &["other weights", "--force"]);
    desk.refuses("learn hex --out w", &["not weights of hex"]);
    let branch = "learn ouri --games 2 --from origin --out branch --generations 1";
    desk.json(branch);
    assert_eq!(desk.json(branch)["positions"], 0);
}

#[test]
fn what_cannot_be_learned_or_read_is_refused() {
    let desk = Desk::new();
    desk.refuses("learn dots --out w", &["amazons, hex, ouri", "`dots`"]);
    desk.refuses("learn ouri --out no/w", &["cannot write no/w"]);
    desk.refuses("learn ouri --from none --out w", &["none", "cannot read"]);
    desk.json("learn ouri --generations 1 --games 1 --out w");
    desk.refuses("analyze hex --agent mcts:weights=w", &["not weights of hex"]);

    let whole = fs::read(desk.path("w")).unwrap();
    let mut flipped = whole.clone();
    flipped[100] ^= 1;
    for damaged in [&flipped[..], &whole[..whole.len() - 1], &[&whole[..], b"\n"].concat()] {
        desk.write("w", damaged);
        desk.refuses("analyze ouri --agent best:weights=w", &["damaged"]);
    }
}

#[test]
fn any_size_or_rule_set_is_learned_and_from_the_built_in_weights() {
    let desk = Desk::new();
    let learn = |game: &str, from: &str| {
        let learned =
            desk.json(&format!("learn {game} --generations 1 --games 2 --out w --force{from}"));
        assert!(learned["positions"].as_u64() > Some(0), "{game}");
        desk.files("")["w"].clone()
    };
    for game in ["hex:size=7", "amazons:size=9x4", "ouri:rules=abapa", "pawns:size=5x7"] {
        assert_ne!(learn(game, ""), learn(game, " --from built-in"), "{game}");
    }
    assert_ne!(learn("amazons:size=5", ""), learn("amazons:size=6", ""));
    desk.refuses("learn hex:size=99 --out x", &["size"]);
    desk.refuses("learn hex:size=2 --games 2 --out x", &["nothing to learn"]);
    desk.refuses("learn amazons-ordering:size=5 --out x", &["takes no options"]);
}
