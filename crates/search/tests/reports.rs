//! What a search tells of its best moves, at its end and as it goes.

mod support;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use support::{Setting, after, minimax, small_positions};
use torneio_rules::State;
use torneio_search::{Decision, Random, Registry, Turn};

fn with_top(setting: &Setting, spec: &str, top: usize) -> Decision {
    let mut agent = Registry::standard().agent(spec, &setting.game).unwrap().item.make();
    let mut random = Random::seeded(1);
    let mut turn = Turn::new(&mut random);
    turn.top = top;
    agent.choose(&*setting.state, turn)
}

fn assert_playable(state: &dyn State, found: &Decision, top: usize) {
    let candidates = found.candidates(top);
    assert_eq!(candidates[0].line[0], found.best);
    for (index, candidate) in candidates.iter().enumerate() {
        assert!(candidates[..index].iter().all(|other| other.line[0] != candidate.line[0]));
        candidate.line.iter().fold(state.fork(), |state, &played| {
            assert!(state.is_legal(played), "at {}", state.position_text());
            after(&*state, played)
        });
    }
}

#[test]
fn each_of_alphabetas_best_moves_has_the_value_of_its_own_search() {
    for game in ["amazons:size=4", "dots:size=2", "hex:size=4", "ouri", "pawns:size=4x6"] {
        for more in ["", ",threads=3,split_depth=1"] {
            let setting = Setting::new(game, None, "");
            let (spec, mover) =
                (format!("alphabeta:plain=true,pvs=true{more},depth="), setting.state.to_move());
            let value_of = |played| {
                let next =
                    Setting { game: setting.game.clone(), state: after(&*setting.state, played) };
                let value = next.decide("alphabeta:plain=true,depth=2", 0).value.unwrap();
                if next.state.to_move() == mover { value } else { -value }
            };
            let mut expected: Vec<f64> =
                setting.state.legal_moves().into_iter().map(value_of).collect();
            expected.sort_by(|a, b| b.total_cmp(a));
            expected.truncate(5);
            let found = with_top(&setting, &format!("{spec}3,table=true,deepening=true"), 5);
            assert_playable(&*setting.state, &found, 5);
            assert_eq!(
                Vec::from_iter(found.top.iter().map(|it| it.value.unwrap())),
                expected,
                "{game}"
            );
            assert!(
                found
                    .top
                    .iter()
                    .all(|it| it.value == Some(value_of(it.line[0])) && it.depth == Some(3))
            );
        }
    }
}

#[test]
fn what_is_proven_of_any_of_the_best_moves_is_true() {
    let positions = small_positions(8);
    for spec in [
        "alphabeta:nodes=4000,exact=false,memory=64kB,narrowing=true,width=1,reductions=true,reduction=3",
        "alphabeta:nodes=300,exact=false,memory=64kB,futility=true,margin=0",
        "alphabeta:nodes=9000,exact=false,memory=64kB,threads=3,split_depth=1",
        "mcts:playouts=500,exact=false",
        "mcts:playouts=5000,exact=true,exact_moves=400",
    ] {
        let mut proofs = 0;
        for (setting, outcome) in &positions {
            let (found, state) = (with_top(setting, spec, 4), &*setting.state);
            assert_playable(state, &found, 4);
            assert!(found.proven.is_none_or(|proven| proven == *outcome), "{spec}");
            for candidate in found.candidates(4).iter().filter(|it| it.proven.is_some()) {
                let truth = minimax(&*after(state, candidate.line[0]), &mut 100_000);
                assert!(
                    truth.is_none() || truth == candidate.proven,
                    "{spec} at {}",
                    state.position_text()
                );
                proofs += 1;
            }
        }
        assert!(proofs > positions.len() / 2, "{spec} proved only {proofs}");
    }
}

#[test]
fn the_solvers_move_heads_a_full_list_of_the_best_moves() {
    let setting = Setting::new("hex:size=5,swap=none", None, "c3 a1");
    for spec in ["mcts:playouts=5000,exact=true", "alphabeta:nodes=50000,exact=true"] {
        let (alone, found) = (with_top(&setting, spec, 1), with_top(&setting, spec, 4));
        assert!(alone.nodes == 0 && alone.proven.is_some(), "{spec}");
        assert_eq!((found.best, found.proven), (alone.best, alone.proven));
        assert_playable(&*setting.state, &found, 4);
        assert!(found.candidates(4).len() > 1, "{spec}");
    }
}

#[test]
fn mcts_lists_its_most_visited_moves_and_searches_as_it_would_unasked() {
    for (game, _) in Registry::standard().games() {
        let setting = Setting::new(game, None, "");
        let found = with_top(&setting, "uct:playouts=600", 4);
        assert_playable(&*setting.state, &found, 4);
        assert!(found.top.len() == 4 && found.top[1..].is_sorted_by(|a, b| a.visits >= b.visits));

        let unasked = setting.decide("uct:playouts=600", 1);
        assert_eq!((found.line, found.value), (unasked.line, unasked.value));
    }
}

#[test]
fn an_endless_search_reports_until_it_is_stopped() {
    let setting = Setting::new("amazons", None, "");
    for spec in ["mcts:time=1h", "mcts:time=1h,threads=2,batch=4", "alphabeta:time=1h,threads=2"] {
        let (stop, heard) = (AtomicBool::new(false), Mutex::new(Vec::new()));
        let report = |found: Decision| {
            let mut heard = heard.lock().unwrap();
            heard.push(found);
            stop.store(heard.len() >= 2, Relaxed);
        };
        let mut agent = Registry::standard().agent(spec, &setting.game).unwrap().item.make();
        let mut random = Random::seeded(1);
        let mut turn = Turn::new(&mut random);
        (turn.stop, turn.top) = (&stop, 2);
        turn.report = Some(&report);
        let last = agent.choose(&*setting.state, turn);
        let heard = heard.into_inner().unwrap();
        heard.iter().for_each(|found| assert_playable(&*setting.state, found, 2));
        assert!(heard[0].nodes < heard[1].nodes && heard[1].nodes <= last.nodes, "{spec}");
        assert!(heard[1].top.len() == 2 && heard[1].value.is_some(), "{spec}");
    }
}

#[test]
fn alphabetas_moves_are_in_order_wherever_its_budget_ends() {
    for (game, moves) in [("hex:size=3", "b3"), ("pawns:size=4x6", ""), ("dots:size=2", "")] {
        let setting = Setting::new(game, None, moves);
        for nodes in (20..3000).step_by(37) {
            let spec = format!("alphabeta:nodes={nodes},exact=false,memory=64kB");
            let top = with_top(&setting, &spec, 4).candidates(4);
            assert!(top.is_sorted_by(|a, b| a.value >= b.value), "{game}, {spec}: {top:?}");
        }
    }
}

#[test]
fn a_move_that_the_search_did_not_prefer_has_only_its_own_value() {
    let setting = Setting::new("hex:size=7", None, "");
    for spec in ["mcts:playouts=300,exact=false", "uct:playouts=300,temperature=50"] {
        let (all, few) = (with_top(&setting, spec, 49), with_top(&setting, spec, 1));
        let own = all.top.iter().position(|listed| listed.line[0] == all.best);
        assert_ne!(own, Some(0), "{spec} played its favourite");
        assert_eq!(all.candidates(1)[0].value, own.and_then(|place| all.top[place].value));
        assert_eq!(few.candidates(1)[0].value, None);
    }
}
