//! `uct` against a textbook version, and each technique of `mcts`.

mod support;

use support::{Setting, after, minimax, small_positions};
use torneio_rules::{Dice, Move, Outcome, State};
use torneio_search::{Decision, Random, Registry, Turn};

/// UCT as it is usually written: a node owns its children.
#[derive(Default)]
struct Textbook {
    visits: f64,
    reward: f64,
    children: Vec<(Move, Textbook)>,
}

impl Textbook {
    fn simulate(&mut self, mut state: Box<dyn State>, dice: &mut Dice, new: bool) -> Outcome {
        let outcome = match state.to_move() {
            Some(mover) if !new => {
                if self.children.is_empty() {
                    self.children
                        .extend(state.legal_moves().into_iter().map(|m| (m, Self::default())));
                    dice.shuffle(&mut self.children);
                }
                let score = |child: &Textbook| match child.visits {
                    0.0 => f64::INFINITY,
                    n => child.reward / n + 1.414 * (self.visits.ln() / n).sqrt(),
                };
                let best =
                    self.children.iter_mut().max_by(|a, b| score(&a.1).total_cmp(&score(&b.1)));
                let (played, child) = best.unwrap();
                state.play(*played);
                let outcome = child.simulate(state, dice, child.visits == 0.0);
                child.reward += f64::from(outcome.sign(mover) + 1) / 2.0;
                outcome
            }
            _ => loop {
                match state.outcome() {
                    Some(outcome) => break outcome,
                    None => state.play(state.random_move(dice)),
                }
            },
        };
        self.visits += 1.0;
        outcome
    }
}

#[test]
fn uct_values_a_position_as_the_textbook_search_does() {
    const RUNS: u32 = 150;
    for (game, moves) in [("hex:size=4", "b2"), ("dots:size=2", "a1-a2"), ("pawns:size=3x6", "")] {
        let setting = Setting::new(game, None, moves);
        let differences = (0..RUNS).map(|seed| {
            let (mut root, mut dice) = (Textbook::default(), Dice::new(seed.into()));
            (0..600).for_each(|_| _ = root.simulate(setting.state.fork(), &mut dice, false));
            let children = root.children.iter().map(|(_, child)| (child.visits, child.reward));
            let (visits, reward) = children.max_by(|a, b| a.partial_cmp(b).unwrap()).unwrap();
            2.0 * reward / visits
                - 1.0
                - setting.decide("uct:playouts=600", seed.into()).value.unwrap()
        });
        let (sum, squares) = differences.fold((0.0, 0.0), |(s, q), d| (s + d, q + d * d));
        assert!(sum.abs() < 4.0 * f64::sqrt(squares), "{game}: {sum} against {squares}");
    }
}

/// Published ratings are measured against `uct`, so its games must never change.
#[test]
fn uct_is_pinned_and_plain_mcts_is_uct() {
    let found: Vec<String> = Registry::standard()
        .games()
        .map(|(name, _)| {
            let setting = Setting::new(name, None, "");
            let decision = setting.decide("uct:playouts=2000", 1);
            assert_eq!(decision.nodes, 2000);
            assert_eq!(decision, setting.decide("mcts:plain=true,playouts=2000", 1));
            format!("{} {:.4}", setting.state.notation(decision.best), decision.value.unwrap())
        })
        .collect();
    assert_eq!(
        found,
        [
            "c1-c7(b7) 0.3455",
            "d5-e5 0.2549",
            "h4 0.4400",
            "E 0.0736",
            "f2f4 0.1361",
            "e1-e5 0.6970"
        ]
    );
}

#[test]
fn what_mcts_proves_is_true() {
    let positions = small_positions(25);
    for agent in ["mcts:playouts=20000", "mcts:playouts=20000,plain=true,rave=true,solver=true"] {
        let mut proofs = 0;
        for (setting, outcome) in &positions {
            let Decision { best, proven: Some(proven), .. } = setting.decide(agent, 2) else {
                continue;
            };
            assert_eq!(proven, *outcome, "at {}", setting.state.position_text());
            assert_eq!(minimax(&*after(&*setting.state, best), &mut 3_000_000), Some(proven));
            proofs += 1;
        }
        assert!(proofs > positions.len() * 8 / 10, "{proofs}");
    }
}

#[test]
fn proofs_stay_true_in_a_reused_tree() {
    let (mut random, mut reused) = (Random::seeded(3), 0);
    for (Setting { game, mut state }, _) in small_positions(25) {
        let mut agent = Registry::standard().agent("mcts:playouts=300", &game).unwrap().item.make();
        while state.outcome().is_none() {
            let Decision { best, proven, nodes, .. } =
                agent.choose(&*state, Turn::new(&mut random));
            assert!(state.is_legal(best));
            if let Some(truth) = proven.and_then(|_| minimax(&*state, &mut 50_000)) {
                assert_eq!(proven, Some(truth), "at {}", state.position_text());
                reused += u32::from(nodes == 0);
            }
            state.play(if random.dice().below(4) == 0 {
                state.random_move(&mut random.dice())
            } else {
                best
            });
        }
    }
    assert!(reused > 100, "{reused}");
}

#[test]
fn a_full_tree_goes_on_searching() {
    let setting = Setting::new("hex:size=5,swap=none", None, "c1 a1 c2 a2 c4 a3 c5 a4");
    for agent in
        ["uct:playouts=5000,memory=1kB", "mcts:playouts=5000,memory=1kB,solver=false,exact=false"]
    {
        let decision = setting.decide(agent, 4);
        assert_eq!((decision.nodes, &*setting.state.notation(decision.best)), (5000, "c3"));
    }
}

#[test]
fn an_agent_reports_the_memory_that_its_tree_has_taken() {
    let Setting { game, state } = Setting::new("hex", None, "");
    let held = |spec| {
        let mut agent = Registry::standard().agent(spec, &game).unwrap().item.make();
        assert_eq!(agent.memory(), 0);
        agent.choose(&*state, Turn::new(&mut Random::seeded(6)));
        agent.memory()
    };
    assert!((24 * 10_000..2_000_000).contains(&held("uct:playouts=10000")));
    assert!((90_000..101_000).contains(&held("mcts:playouts=10000,memory=100kB")));
}

#[test]
fn a_kept_agent_plays_as_a_new_one() {
    let registry = Registry::standard();
    for spec in ["mcts:playouts=200", "alphabeta:nodes=500"] {
        for game in ["amazons:size=5", "hex:size=5", "ouri"] {
            let game = registry.game(game, None).unwrap().item;
            let mut agent = registry.agent(spec, &game).unwrap().item.make();
            let [one, other] = [(); 2].map(|()| {
                let (mut state, mut random) = (game.start(), Random::seeded(5));
                agent.new_game();
                while state.outcome().is_none() {
                    state.play(agent.choose(&*state, Turn::new(&mut random)).best);
                }
                state.moves().to_vec()
            });
            assert_eq!(one, other, "{spec}");
        }
    }
}

#[test]
fn a_budget_of_another_search_is_refused() {
    let game = Setting::new("hex", None, "").game;
    for spec in
        ["uct:depth=4", "mcts:depth=4", "alphabeta:playouts=9", "random:time=1s", "uct:playouts=0"]
    {
        let message = Registry::standard().agent(spec, &game).err().unwrap().to_string();
        assert!(message.contains(spec), "{message}");
    }
}

/// Threads hold results back near the root, and the tree's arrays grow between their rounds.
#[test]
fn threads_count_every_simulation_once_and_value_a_position_as_one_thread_does() {
    let Setting { game, state } = Setting::new("hex:size=4,swap=none", None, "a1");
    let decide = |spec: &str| {
        let mut random = Random::seeded(1);
        let mut turn = Turn::new(&mut random);
        turn.wants_visits = true;
        Registry::standard().agent(spec, &game).unwrap().item.make().choose(&*state, turn)
    };
    for more in ["rave=false", "rave=true", "eval=true,minimax=true"] {
        let spec = format!("mcts:plain=true,playouts=40000,{more}");
        let (alone, shared) = (decide(&spec), decide(&format!("{spec},threads=4")));
        assert_eq!(shared.visits.iter().map(|visited| visited.1).sum::<u32>(), 40_000, "{more}");
        assert!((alone.value.unwrap() - shared.value.unwrap()).abs() < 0.2, "{more}");
    }
}

/// `uct` has a simulation of its own, which must not differ near a game's end or in a full tree.
#[test]
fn uct_and_plain_mcts_decide_alike_throughout_a_game() {
    for (name, _) in Registry::standard().games() {
        let mut setting = Setting::new(name, None, "");
        while setting.state.outcome().is_none() {
            let seed = setting.state.moves().len() as u64;
            let options = format!("playouts=120,memory={}", ["2kB", "1MB"][seed as usize % 2]);
            let found = setting.decide(&format!("uct:{options}"), seed);
            assert_eq!(found, setting.decide(&format!("mcts:plain=true,{options}"), seed));
            setting.state.play(found.best);
        }
    }
}
