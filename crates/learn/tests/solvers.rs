//! Weights that only a solver uses are judged by the nodes that it takes with them.

use std::sync::atomic::AtomicBool;

use torneio_learn::Learner;
use torneio_rules::amazons::Amazons;
use torneio_rules::hex::{Hex, Setup, Swap};
use torneio_rules::pawns::Pawns;
use torneio_rules::{Dice, Size};
use torneio_search::games::amazons::{AmazonsTheory, ordering, proofs};
use torneio_search::games::hex::{self, HexTheory};
use torneio_search::games::pawns::{PawnsTheory, network};
use torneio_search::network::{Layout, Weights};
use torneio_search::solve::Method::{self, AlphaBeta, ProofNumber};
use torneio_search::solve::{Scope, Settings};
use torneio_search::threads::Threads;
use torneio_search::{RulesOnly, Ruleset};

fn learn(name: &str, plan: Option<(u32, u32)>) -> Weights {
    let mut learner = Learner::new(name).unwrap();
    if let Some(plan) = plan {
        (learner.plan.generations, learner.plan.games) = plan;
    }
    while learner.advance(Threads::new(2), || false).is_some() {}
    learner.weights().unwrap().clone()
}

fn pawns(size: Size, weights: &Weights) -> Ruleset {
    Ruleset::with_theory(Pawns::new(size).unwrap(), RulesOnly, PawnsTheory::with_weights(weights))
}

fn ordered_amazons(size: Size, weights: &Weights) -> Ruleset {
    // The theory's own search of endgames would count as one node, however long it took.
    let theory = AmazonsTheory::with_endgames(0).ordered_by(weights);
    Ruleset::with_theory(Amazons::<u64>::new(size).unwrap(), RulesOnly, theory)
}

fn guided_amazons(size: Size, weights: &Weights) -> Ruleset {
    // With small endgames, most of the work is counted.
    let theory = AmazonsTheory::with_endgames(8).guided_by(weights);
    Ruleset::with_theory(Amazons::<u64>::new(size).unwrap(), RulesOnly, theory)
}

/// The geometric mean of the nodes that solve `positions` positions, each `moves` random moves
/// from the start.
fn nodes(game: &Ruleset, method: Method, moves: u32, positions: u32) -> f64 {
    let (mut dice, mut settings) = (Dice::new(99), Settings::with_memory(64 << 20));
    settings.method = Some(method);
    let logarithms = (0..positions).map(|_| {
        let (mut state, solver) = (game.start(), game.solver(&settings).unwrap());
        for _ in 0..moves {
            if state.outcome().is_none() {
                state.play(state.random_move(&mut dice));
            }
        }
        solver.solve(&*state, Scope::Best, &AtomicBool::new(false));
        (solver.progress().nodes as f64).ln_1p()
    });
    (logarithms.sum::<f64>() / f64::from(positions)).exp()
}

#[test]
fn a_little_learning_shortens_the_proofs_of_pawns() {
    let [none, learned] = [Weights::new(&network::LAYOUT, vec![]), learn("pawns", Some((1, 3000)))]
        .map(|weights| nodes(&pawns(Size::new(5, 6), &weights), AlphaBeta, 2, 10));
    assert!(learned < 0.7 * none, "{learned} and {none}");
}

#[test]
fn a_little_learning_shortens_the_proofs_of_amazons() {
    let both = [Weights::new(&ordering::LAYOUT, vec![]), learn("amazons-ordering", Some((1, 2)))];
    let [none, learned] =
        both.map(|weights| nodes(&ordered_amazons(Size::new(4, 5), &weights), AlphaBeta, 2, 8));
    assert!(learned < 0.7 * none, "{learned} and {none}");
}

#[test]
fn a_little_learning_of_proof_sizes_shortens_the_proofs_of_amazons() {
    let both = [Weights::new(&proofs::LAYOUT, vec![]), learn("amazons-proofs", Some((1, 3000)))];
    let [none, learned] = both.map(|weights| {
        let unordered =
            AmazonsTheory::with_endgames(0).ordered_by(&Weights::new(&ordering::LAYOUT, vec![]));
        let game = Amazons::<u64>::new(Size::new(5, 6)).unwrap();
        nodes(
            &Ruleset::with_theory(game, RulesOnly, unordered.guided_by(&weights)),
            AlphaBeta,
            8,
            16,
        )
    });
    assert!(learned < 0.7 * none, "{learned} and {none}");
}

/// Without weights, the moves come in the order of resistance.
#[test]
fn the_built_in_order_shortens_the_proofs_of_hex() {
    let game = Hex::<u64>::new(Setup { size: Size::new(7, 7), swap: Swap::None }).unwrap();
    let layout = &hex::ordering::LAYOUT;
    let [none, built_in] =
        [Weights::new(layout, vec![]), Weights::built_in(layout)].map(|weights| {
            let theory = HexTheory::with_weights(&weights);
            nodes(&Ruleset::with_theory(game.clone(), RulesOnly, theory), ProofNumber, 5, 12)
        });
    assert!(built_in < 0.7 * none, "{built_in} and {none}");
}

/// Learns by the default plan, and prints the nodes of each trial with the built-in weights and
/// with the learned ones. A trial is a board's width and height, and the arguments of [`nodes`].
fn compare(
    layout: &'static Layout,
    game: fn(Size, &Weights) -> Ruleset,
    trials: &[(u32, u32, Method, u32, u32)],
) {
    let both = [Weights::built_in(layout), learn(layout.name, None)];
    for &(width, height, method, moves, positions) in trials {
        let size = Size::new(width, height);
        let [built_in, learned] =
            both.each_ref().map(|weights| nodes(&game(size, weights), method, moves, positions));
        println!("{} {size} {method:?}: built in {built_in:.0}, learned {learned:.0}", layout.name);
        assert!(learned < 1.5 * built_in);
    }
}

#[test]
#[ignore = "takes minutes"]
fn the_default_plan_of_pawns_comes_near_the_built_in_weights() {
    compare(&network::LAYOUT, pawns, &[(6, 8, AlphaBeta, 4, 100), (8, 8, AlphaBeta, 8, 30)]);
}

#[test]
#[ignore = "takes minutes"]
fn the_default_plan_of_amazons_comes_near_the_built_in_weights() {
    let trials = [(5, 6, AlphaBeta, 6, 40), (6, 6, AlphaBeta, 12, 40), (5, 6, ProofNumber, 6, 40)];
    compare(&ordering::LAYOUT, ordered_amazons, &trials);
}

#[test]
#[ignore = "takes minutes"]
fn the_default_plan_of_proof_sizes_comes_near_the_built_in_weights() {
    compare(
        &proofs::LAYOUT,
        guided_amazons,
        &[(5, 6, AlphaBeta, 6, 40), (6, 6, AlphaBeta, 12, 40)],
    );
}
