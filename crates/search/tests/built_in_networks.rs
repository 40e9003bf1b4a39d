//! The networks that come with a game, and when `best` uses one.

use torneio_rules::hex::{Hex, Setup, Swap};
use torneio_rules::spec::Resolved;
use torneio_rules::{Outcome, Seat, Size};
use torneio_search::games::hex::HexKnowledge;
use torneio_search::{BuiltInNetwork, FeaturePlanes, Knowledge, Random, Registry, Ruleset, Turn};

/// Hex's network and its planes, with none of the game's other knowledge.
#[derive(Clone)]
struct OnlyNetwork {
    is_strongest: bool,
}

type Planes = std::sync::Arc<dyn FeaturePlanes<torneio_rules::hex::Position<u64>>>;

impl Knowledge<Hex<u64>> for OnlyNetwork {
    fn feature_planes(&self, game: &Hex<u64>) -> Option<Planes> {
        HexKnowledge::default().feature_planes(game)
    }

    fn network(&self, game: &Hex<u64>) -> Option<BuiltInNetwork> {
        let network = HexKnowledge::default().network(game)?;
        Some(BuiltInNetwork { defaults: "c=2", is_strongest: self.is_strongest, ..network })
    }
}

fn resolved(spec: &str, is_strongest: bool) -> Resolved {
    let hex = Hex::<u64>::new(Setup { size: Size::new(5, 5), swap: Swap::None }).unwrap();
    let game = Ruleset::with_knowledge(hex, OnlyNetwork { is_strongest });
    Registry::standard().agent(spec, &game).unwrap().spec
}

fn game(spec: &str) -> Ruleset {
    Registry::standard().game(spec, None).unwrap().item
}

#[test]
fn best_takes_the_network_where_it_is_strongest() {
    let best = resolved("best", true);
    assert_eq!(best.short, "best");
    assert_eq!(best.full, resolved("best:net=built-in", false).full);
    assert!(["net=built-in", "playouts=1000,", ",c=2,"].iter().all(|it| best.full.contains(it)));
    assert!(!resolved("mcts", true).full.contains("net="));
    assert!(resolved("best:net=built-in,plain=true", true).full.contains(",c=1.25,"));
}

#[test]
fn without_it_best_has_the_full_spec_that_stored_runs_have() {
    let former = resolved("best", false).full;
    for spec in ["best:net=none", "best:net=NONE", "best:rave=false", &former] {
        let found = resolved(spec, true);
        assert_eq!((&*found.short, &found.full), ("best:net=none", &former), "{spec}");
    }
    assert_eq!(resolved("best:net=none", false).short, "best");
}

#[test]
fn a_full_spec_with_the_network_means_itself() {
    let best = resolved("best:time=5ms", true);
    let again = resolved(&best.full, true);
    assert_eq!((again.short, again.full), (best.short, best.full));
}

#[test]
fn a_game_or_size_without_one_is_refused() {
    for spec in ["hex:size=5x7", "ouri"] {
        let error = Registry::standard().agent("mcts:net=built-in", &game(spec)).err().unwrap();
        assert!(error.to_string().contains("no built-in network"), "{error}");
    }
}

#[test]
fn in_hex_its_policy_alone_beats_uct_from_either_seat() {
    for spec in ["hex:size=7,swap=none", "hex:size=9,swap=pieces", "hex", "hex:size=13"] {
        let (game, mut random) = (game(spec), Random::seeded(3));
        for seat in [Seat::First, Seat::Second] {
            let [mut network, mut uct] =
                ["mcts:net=built-in,playouts=1,exact=false", "uct:playouts=200"]
                    .map(|spec| Registry::standard().agent(spec, &game).unwrap().item.make());
            let mut state = game.start();
            while state.outcome().is_none() {
                let agent = if state.to_move() == Some(seat) { &mut network } else { &mut uct };
                let played = agent.choose(&*state, Turn::new(&mut random)).best;
                state.play(played);
            }
            assert_eq!(state.outcome(), Some(Outcome::Win(seat)), "{spec}");
        }
    }
}

#[test]
fn the_cache_changes_no_search() {
    let ouri = concat!("net=", env!("CARGO_MANIFEST_DIR"), "/tests/data/onnx/ouri.onnx");
    for (spec, net, options) in [
        ("hex:size=5", "net=built-in", "batch=1"),
        ("hex:size=5,swap=pieces", "net=built-in", "batch=8,reuse=false"),
        ("hex:size=4", "net=built-in", "root=gumbel,noise=1,memory=200kB"),
        ("ouri", ouri, "batch=1"),
    ] {
        let game = game(spec);
        let [with, without] = [true, false].map(|cache| {
            let spec = format!("mcts:{net},playouts=200,exact=false,cache={cache},{options}");
            let mut agent = Registry::standard().agent(&spec, &game).unwrap().item.make();
            let (mut state, mut random, mut found) = (game.start(), Random::seeded(5), Vec::new());
            while state.outcome().is_none() && found.len() < 12 {
                let mut turn = Turn::new(&mut random);
                turn.wants_visits = true;
                let decision = agent.choose(&*state, turn);
                state.play(decision.best);
                found.push((decision.best, decision.value, decision.visits));
            }
            found
        });
        assert_eq!(with, without, "{spec} {options}");
    }
}
