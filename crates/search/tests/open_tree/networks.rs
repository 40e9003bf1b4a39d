//! What a search makes of a network's answers, good or bad.

use torneio_rules::{Game, History, Move};
use torneio_search::mcts::highest;
use torneio_search::{GameVisitor, Random};

use crate::support::{Setting, after, minimax, small_positions};
use crate::{ARBITRARY, GAMES, Network, agent, choose, decide, with};

/// The move whose every step has the highest logit.
struct Likeliest;

impl GameVisitor for Likeliest {
    type Output = Move;

    fn visit<G: Game>(self, game: &G) -> Move {
        let (encoding, mut position, mut begun) = (game.encoding(), game.start(), Move::default());
        while begun.steps().is_empty() || game.mid_move(&position) {
            let shape = encoding.shape();
            let (mut planes, mut logits) =
                (vec![0.0; shape.observation_len()], vec![0.0; shape.actions]);
            encoding.observe(&position, &mut planes);
            ARBITRARY.0(&planes, &mut logits);
            let mut steps = Vec::new();
            game.steps(&position, |step| steps.push(step));
            let best =
                steps[highest(steps.iter().map(|&step| logits[encoding.action(&position, step)]))];
            game.play(&mut position, best, &mut History::default());
            begun = begun.then(best);
        }
        begun
    }
}

#[test]
fn one_playout_plays_the_policys_best_move() {
    for setting in GAMES.map(|game| Setting::new(game, None, "")) {
        for more in ["", "root=gumbel", "select=ucb", "threads=2,batch=8", "temperature=1"] {
            let found = decide(&setting, &with(ARBITRARY), &format!("playouts=1,{more}"));
            assert_eq!(
                (found.best, found.nodes),
                (setting.game.visit(Likeliest).unwrap(), 1),
                "{more}"
            );
            assert!(found.value.is_some() && found.policy.len() == found.best.steps().len());
        }
    }
}

#[test]
fn a_network_that_is_sure_and_wrong_makes_no_false_proof() {
    let liars = [
        Network(|planes, logits| {
            let value = ARBITRARY.0(planes, logits).signum();
            logits
                .iter_mut()
                .filter(|logit| **logit < 1.0)
                .for_each(|logit| *logit = f32::NEG_INFINITY);
            value
        }),
        Network(|_, logits| {
            logits.fill(f32::NEG_INFINITY);
            1.0
        }),
    ];
    let options = [
        "batch=1",
        "batch=16,minimax=true,noise=0.5",
        "root=gumbel,batch=5",
        "select=ucb,threads=3,analysis=true,analysis_visits=2",
        "memory=6kB,batch=4,widening=true,width=1",
        "eval=true,lookahead=true,rave=true,batch=3",
    ];
    let positions = small_positions(4);
    for (liar, options) in liars.into_iter().cycle().zip(options) {
        let mut proofs = 0;
        for (setting, outcome) in &positions {
            let found = decide(setting, &with(liar), &format!("playouts=400,{options}"));
            let place = format!("{options} at {}", setting.state.position_text());
            assert!(setting.state.is_legal(found.best), "{place}");
            assert!(found.proven.is_none_or(|proven| proven == *outcome), "{place}");
            for candidate in found.candidates(3).iter().filter(|it| it.proven.is_some()) {
                let truth = minimax(&*after(&*setting.state, candidate.line[0]), &mut 300_000);
                assert!(truth.is_none() || truth == candidate.proven, "{place}");
            }
            proofs += usize::from(found.proven.is_some());
        }
        assert!(proofs > positions.len() / 4, "{options} proved only {proofs}");
    }
}

#[test]
fn an_answer_that_is_no_number_or_out_of_range_is_a_fatal_fault() {
    let bad = [
        (Network(|_, _| f32::NAN), "`value` is NaN"),
        (Network(|_, _| -1.5), "`value` is -1.5"),
        (
            Network(|_, logits| std::mem::replace(&mut logits[7], f32::NAN)),
            "`policy` is NaN for action 7",
        ),
        (Network(|_, logits| std::mem::replace(&mut logits[2], f32::INFINITY)), "`policy` is inf"),
    ];
    for (network, phrase) in bad {
        let setting = Setting::new("hex:size=3,swap=none", None, "b2");
        let fault = decide(&setting, &with(network), "playouts=9").fault.unwrap();
        assert!(fault.is_fatal && fault.reason.contains(phrase), "{fault}");
        assert!(fault.reason.contains(&setting.state.position_text()), "{fault}");
    }
}

#[test]
fn root_noise_varies_the_visits_with_the_seed() {
    let setting = Setting::new("hex:size=5", None, "");
    let visits = |options, seed| {
        let mut agent = agent(&setting.game, &with(ARBITRARY), options);
        choose(&mut *agent, &*setting.state, &mut Random::seeded(seed)).visits
    };
    assert_eq!(visits("playouts=200", 1), visits("playouts=200", 2));
    assert_ne!(visits("playouts=200,noise=0.25", 1), visits("playouts=200,noise=0.25", 2));
    assert_eq!(visits("playouts=200,noise=0.25", 1), visits("playouts=200,noise=0.25", 1));
}

#[test]
fn a_kept_tree_keeps_its_logits_and_a_kept_agent_plays_as_a_new_one() {
    let setting = Setting::new("dots:size=4", None, "");
    let mut kept = agent(&setting.game, &with(ARBITRARY), "playouts=150,batch=1");
    let (mut state, mut random) = (setting.state.fork(), Random::seeded(1));
    let first = choose(&mut *kept, &*state, &mut random);
    // A second search of the same position goes on as if it were one search.
    let longer = decide(&setting, &with(ARBITRARY), "playouts=300,batch=1");
    let again = choose(&mut *kept, &*state, &mut random);
    assert_eq!((again.best, again.visits.len()), (longer.best, longer.visits.len()));
    state.play(again.best);
    let visits = choose(&mut *kept, &*state, &mut random).visits;
    assert_eq!(visits.iter().map(|visited| visited.1).sum::<u32>(), 150 + again.visits[0].1 - 1);
    kept.new_game();
    assert_eq!(choose(&mut *kept, &*setting.state, &mut Random::seeded(1)), first);
}

#[test]
fn without_a_search_the_best_moves_are_the_policys() {
    let (setting, parts) = (Setting::new("hex:size=5", None, "b2"), with(ARBITRARY));
    let found = decide(&setting, &parts, "playouts=1");
    let mut policy = found.policy[0].clone();
    policy.sort_by(|a, b| b.1.total_cmp(&a.1));
    let listed = found.candidates(3).into_iter().map(|candidate| candidate.line[0].first());
    assert_eq!(Vec::from_iter(listed), Vec::from_iter(policy[..3].iter().map(|it| it.0)));
}
