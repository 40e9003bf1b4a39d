//! Alpha-beta, with any switches, against plain minimax.

mod support;

use support::{Setting, after, cases, minimax, small_positions};
use torneio_rules::ouri::Ouri;
use torneio_rules::{Dice, Outcome, Seat, State};
use torneio_search::{Random, Registry, Turn};

const SWITCHES: [&str; 8] = [
    "",
    ",memory=1kB",
    ",plain=true",
    ",plain=true,deepening=true",
    ",plain=true,pvs=true",
    ",plain=true,table=true",
    ",plain=true,killers=true,history=true",
    ",plain=true,ordering=true,eval=false",
];

/// The start of a spec that always searches. Within its tables, an Ouri agent does not.
fn searching(state: &dyn State) -> &'static str {
    if state.downcast::<Ouri>().is_some() { "alphabeta:endgames=false," } else { "alphabeta:" }
}

#[test]
fn is_exact_with_enough_depth() {
    for (setting, outcome) in small_positions(25) {
        // A win needs only the depth of its line, but a draw may need that of any line.
        let agent = searching(&*setting.state);
        let needed = setting.decide(&format!("{agent}depth=200,table=false"), 0).depth.unwrap();
        let enough = if outcome == Outcome::Draw { 200 } else { needed + 2 };
        for switches in SWITCHES {
            let decision = setting.decide(&format!("{agent}depth={enough}{switches}"), 0);
            let place = format!("{switches} at {}", setting.state.position_text());
            assert_eq!(decision.proven, Some(outcome), "{place}");
            let kept = minimax(&*after(&*setting.state, decision.best), &mut 50_000);
            assert!(kept.is_none_or(|kept| kept == outcome), "{place}");
        }
    }
}

#[test]
fn stays_exact_with_the_table_of_earlier_moves() {
    for (Setting { game, mut state }, outcome) in small_positions(25) {
        let spec = format!("{}depth=200", searching(&*state));
        let mut agent = Registry::standard().agent(&spec, &game).unwrap().item.make();
        while state.outcome().is_none() {
            let decision = agent.choose(&*state, Turn::new(&mut Random::seeded(0)));
            assert_eq!(decision.proven, Some(outcome), "at {}", state.position_text());
            state.play(decision.best);
        }
        assert_eq!(state.outcome(), Some(outcome));
    }
}

/// In these games a position is always the same number of moves from the root, so the table
/// cannot bring in a deeper result.
#[test]
fn switches_leave_the_value_at_a_fixed_depth_alone() {
    let mut dice = Dice::new(9);
    for (game, depth) in [("amazons:size=5", 2), ("dots:size=3", 5), ("hex:size=5,swap=none", 3)] {
        for _ in 0..10 {
            let setting = Setting::new(game, None, "").near_end(12, &mut dice);
            let value =
                |switches| setting.decide(&format!("alphabeta:depth={depth}{switches}"), 0).value;
            let plain = value(",plain=true");
            assert!(SWITCHES[..7].iter().all(|switches| value(switches) == plain), "{game}");
        }
    }
}

#[test]
fn keeps_the_solved_values() {
    for case in cases("solved") {
        let setting = Setting::of_case(&case);
        let decision = setting.decide("alphabeta:nodes=300000", 0);
        let winner = decision.proven.map(|outcome| outcome.name());
        assert!(winner.is_none_or(|winner| winner == case["winner"]), "{case}");
    }
}

#[test]
fn a_node_budget_is_kept_and_gives_a_legal_move() {
    for (name, _) in Registry::standard().games() {
        let setting = Setting::new(name, None, "");
        for nodes in [1, 2, 50, 3000] {
            let decision = setting.decide(&format!("alphabeta:nodes={nodes}"), 0);
            assert_eq!(decision.nodes, nodes);
            assert!(setting.state.is_legal(decision.best));
        }
    }
}

#[test]
fn the_evaluation_is_the_same_with_colours_exchanged() {
    let exchange = |text: &str, pairs: &str| -> String {
        let pairs: Vec<char> = pairs.chars().collect();
        text.chars()
            .map(|c| pairs.iter().position(|&p| p == c).map_or(c, |i| pairs[i ^ 1]))
            .collect()
    };
    let flip = |board: &str| board.split('/').rev().collect::<Vec<_>>().join("/");
    let transpose = |board: &str| {
        let rows: Vec<Vec<char>> = board.split('/').map(|row| row.chars().collect()).collect();
        let column = |x: usize| rows.iter().rev().map(|row| row[x]).collect::<String>();
        (0..rows.len()).rev().map(column).collect::<Vec<_>>().join("/")
    };
    let mut dice = Dice::new(10);
    for game in ["amazons", "dots", "hex:swap=none", "ouri", "pawns", "geometric"] {
        for _ in 0..20 {
            let setting =
                Setting::new(game, None, "").near_end(10 + dice.below(30) as usize, &mut dice);
            let text = setting.state.position_text();
            let side = |names: [&'static str; 2]| names[setting.state.to_move().unwrap().other()];
            let board = text.split(' ').next().unwrap();
            let mirrored = match game {
                "amazons" => exchange(&text, "WBwb"),
                "dots" => format!("{} {}", exchange(board, "FS"), side(Seat::BOTH.map(Seat::name))),
                "hex:swap=none" => {
                    format!("{} {}", exchange(&transpose(board), "BW"), side(["b", "w"]))
                }
                "pawns" if !text.ends_with('-') => continue,
                "pawns" => format!("{} {} -", exchange(&flip(board), "Pp"), side(["w", "b"])),
                "geometric" => {
                    format!("{} {}", exchange(board, "PpAaXxRrVvTtQqOo"), side(["r", "b"]))
                }
                _ => {
                    let n: Vec<&str> = text.split('-').collect();
                    [&n[6..12], &n[..6], &[n[13], n[12], side(["S", "N"])]].concat().join("-")
                }
            };
            let value =
                |text| Setting::new(game, Some(text), "").decide("alphabeta:depth=1", 0).value;
            assert_eq!(value(&text), value(&mirrored), "{text}");
        }
    }
}
