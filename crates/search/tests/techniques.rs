//! Whatever a search prunes, guesses or shares between threads, what it proves is true.

mod support;

use support::{Setting, after, minimax, small_positions};
use torneio_rules::{Dice, Outcome};
use torneio_search::{Random, Registry, Turn};

/// Techniques pushed far past their defaults, without the solver to answer for them.
const RASH: [&str; 14] = [
    "alphabeta:nodes=3000,memory=64kB,exact=false,reductions=true,reduction=3,quiescence=true",
    "alphabeta:nodes=3000,memory=64kB,exact=false,narrowing=true,width=1,priors=true",
    "alphabeta:nodes=3000,memory=64kB,exact=false,futility=true,margin=0,lookahead=true",
    "alphabeta:nodes=6000,memory=1kB,exact=false,threads=3",
    "mcts:playouts=1000,exact=false,eval=true,lookahead=true,minimax=true,widening=true,width=1",
    "mcts:playouts=1000,exact=false,priors=true,widening=true,width=1,widen_visits=1000",
    "mcts:playouts=1000,exact=false,analysis=true,analysis_visits=2,rave=true,eval=true",
    "mcts:playouts=1000,exact=false,memory=2kB,analysis=true,analysis_visits=3",
    "mcts:playouts=2000,exact=false,threads=3",
    "mcts:playouts=2000,exact=false,threads=4,eval=true,lookahead=true,widening=true,width=1",
    "mcts:playouts=2000,exact=false,threads=4,analysis=true,analysis_visits=2,memory=40kB",
    "mcts:playouts=1000,exact=false,batch=8,widening=true,width=1,analysis=true,analysis_visits=2",
    "mcts:playouts=500,exact=false,root=gumbel,batch=3,analysis=true,analysis_visits=2",
    "alphabeta:nodes=6000,memory=64kB,exact=false,threads=3,split_depth=1,narrowing=true,width=1",
];

const WITH_THE_SOLVER: [&str; 2] = [
    "mcts:playouts=20000,exact=true,exact_moves=400",
    "alphabeta:nodes=100000,memory=64kB,exact=true,exact_moves=400,threads=2",
];

/// Plays on from each position with one agent, and random moves between, so that proofs also pass
/// through kept trees and tables.
#[test]
fn proofs_are_true_and_their_moves_keep_the_outcome() {
    let (positions, registry) = (small_positions(12), Registry::standard());
    for spec in RASH.into_iter().chain(WITH_THE_SOLVER) {
        let (mut random, mut proofs) = (Random::seeded(1), 0);
        for (Setting { game, state }, _) in &positions {
            let mut agent = registry.agent(spec, game).unwrap().item.make();
            let mut state = state.fork();
            for _ in 0..4 {
                let Some(truth) = state.to_move().and_then(|_| minimax(&*state, &mut 30_000))
                else {
                    break;
                };
                let found = agent.choose(&*state, Turn::new(&mut random));
                let place = format!("{spec} at {}", state.position_text());
                assert!(state.is_legal(found.best), "{place}");
                if let Some(proven) = found.proven {
                    let kept = minimax(&*after(&*state, found.best), &mut 30_000);
                    assert!(proven == truth && kept.is_none_or(|kept| kept == truth), "{place}");
                    proofs += 1;
                }
                let mut dice = random.dice();
                state.play(if dice.below(3) == 0 {
                    state.random_move(&mut dice)
                } else {
                    found.best
                });
            }
        }
        assert!(proofs > positions.len(), "{spec} proved only {proofs}");
    }
}

/// These positions are too large for minimax, and large enough for the games' knowledge to have
/// something to prune. The judge is the solver with nothing but the rules.
#[test]
fn the_games_knowledge_proves_only_what_the_rules_do() {
    use std::sync::atomic::AtomicBool;
    use torneio_search::solve::{Scope, Settings};

    let mut dice = Dice::new(2);
    for (game, before_end) in [
        ("hex:size=5,swap=none", 9),
        ("amazons:size=5", 6),
        ("dots:size=3", 14),
        ("pawns:size=4x7", 10),
    ] {
        let (start, mut proofs) = (Setting::new(game, None, ""), 0);
        let mut settings = Settings::with_memory(1 << 22);
        settings.plain = true;
        let judge = start.game.solver(&settings).unwrap();
        let winner = |state: &_| judge.solve(state, Scope::Best, &AtomicBool::new(false)).winner;
        for _ in 0..12 {
            let setting = start.near_end(before_end, &mut dice);
            for spec in [RASH[1], RASH[6], RASH[8], "best:nodes=5000"] {
                let found = setting.decide(spec, 3);
                if found.proven.is_some() {
                    let place = format!("{spec} at {}", setting.state.position_text());
                    assert_eq!(found.proven, winner(&*setting.state), "{place}");
                    assert_eq!(
                        found.proven,
                        winner(&*after(&*setting.state, found.best)),
                        "{place}"
                    );
                    proofs += 1;
                }
            }
        }
        assert!(proofs >= 12, "{game}: {proofs}");
    }
}

#[test]
fn threads_share_a_budget_and_mark_the_agent_as_unrepeatable() {
    for (name, _) in Registry::standard().games() {
        let setting = Setting::new(name, None, "");
        for search in ["uct", "mcts", "alphabeta"] {
            let spec = format!("{search}:nodes=301,threads=3");
            let recipe = Registry::standard().agent(&spec, &setting.game).unwrap().item;
            assert!(recipe.is_timed() && recipe.threads() == 3);
            let found = setting.decide(&spec, 4);
            assert!(found.nodes == 301 && setting.state.is_legal(found.best), "{spec} in {name}");
        }
    }
}

#[test]
fn best_beats_random_from_both_seats_on_the_least_and_the_largest_boards() {
    let games = [
        "amazons:size=5x6",
        "amazons:size=10",
        "dots:size=4x2",
        "dots:size=7",
        "dots:size=20x2",
        "hex:size=5,swap=pieces",
        "hex:size=12x11",
        "hex:size=19",
        "ouri:rules=abapa,cycle=split",
        "pawns:size=7x6",
        "geometric:limit=20",
    ];
    let registry = Registry::standard();
    for spec in games {
        let game = registry.game(spec, None).unwrap().item;
        let mut best = registry.agent("best:nodes=200", &game).unwrap().item.make();
        for seat in torneio_rules::Seat::BOTH {
            let (mut state, mut random) = (game.start(), Random::seeded(5));
            best.new_game();
            while let Some(mover) = state.to_move() {
                state.play(match mover == seat {
                    true => best.choose(&*state, Turn::new(&mut random)).best,
                    false => state.random_move(&mut random.dice()),
                });
            }
            assert_eq!(state.outcome(), Some(Outcome::Win(seat)), "{spec}");
        }
    }
}

#[test]
fn best_is_one_of_the_two_searches_with_its_defaults() {
    let registry = Registry::standard();
    for (name, _) in registry.games() {
        let game = registry.game(name, None).unwrap().item;
        let options = |agent| {
            let options = registry.agent(agent, &game).unwrap().spec.options;
            Vec::from_iter(options.into_iter().map(|option| (option.name, option.value)))
        };
        let (best, has_network) =
            (options("best:time=1s"), game.network().is_some_and(|it| it.is_strongest));
        let mcts = if has_network { "mcts:time=1s,net=built-in" } else { "mcts:time=1s" };
        assert!(best == options(mcts) || best == options("alphabeta:time=1s"), "{name}");
    }
}

#[test]
fn the_budget_chooses_the_search_of_best_in_amazons_unless_an_option_does() {
    let registry = Registry::standard();
    let game = registry.game("amazons", None).unwrap().item;
    let resolved = |spec: &str| registry.agent(spec, &game).unwrap().spec;
    for (options, search) in [
        ("", "mcts"),
        (":time=49ms", "mcts"),
        (":time=50ms", "alphabeta"),
        (":time=1s,threads=2,exact=false", "alphabeta"),
        (":clock=1s+10ms", "mcts"),
        (":clock=60s+1s", "alphabeta"),
        (":time=1s,nodes=100", "mcts"),
        (":time=1s,c=0.1", "mcts"),
        (":time=1s,batch=1", "mcts"),
        (":time=1ms,table=true", "alphabeta"),
        (":depth=2", "alphabeta"),
    ] {
        let best = resolved(&format!("best{options}"));
        let same = resolved(&best.full.replacen("best", search, 1));
        assert_eq!(same.full, resolved(&format!("{search}{options}")).full);
        // Runs and records keep these two specs, and must get the same agent from them.
        assert_eq!(resolved(&best.short).full, best.full);
        assert_eq!(resolved(&best.full).full, best.full);
    }
    let error = registry.agent("best:time=1s,c=-1", &game).err().unwrap();
    assert!(error.to_string().contains("option `c` must be"), "{error}");
}
