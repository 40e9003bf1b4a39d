//! The Dots theory and the agents' endgames against exhaustive search, and published margins.

mod support;

use std::sync::atomic::AtomicBool;

use support::{Setting, after, audit_scale};
use torneio_rules::bits::Bits;
use torneio_rules::dots::{Dots, Lattice, Position};
use torneio_rules::{Dice, Game, GameState, History, Size, State, Step};
use torneio_search::Ruleset;
use torneio_search::games::dots::DotsTheory;
use torneio_search::games::dots::chains::Analysis;
use torneio_search::solve::{Audit, Scope, Settings, Theory, audit};

fn dots<B: Bits>(width: u32, height: u32) -> Dots<B> {
    Dots::new(Lattice { size: Size::new(width, height) }).unwrap()
}

/// Plays as people do, taking boxes and giving none while that is possible, which makes chains
/// and loops; one move in ten is random.
fn late_position<B: Bits>(game: &Dots<B>, lines_left: u32, dice: &mut Dice) -> Position<B> {
    let mut position = game.start();
    while position.free().count() > lines_left {
        let free = position.free();
        let with_sides = |n| {
            let has =
                |&line: &u32| game.boxes_beside(line).iter().any(|&s| (s & free).count() == n);
            B::of(free.members().filter(has))
        };
        let choices = [with_sides(1), free & !with_sides(2), free];
        let skipped = if dice.below(10) == 0 { 2 } else { 0 };
        let line = choices.into_iter().skip(skipped).find(|set| set.any()).unwrap().pick(dice);
        game.play(&mut position, Step(line as u16), &mut History::default());
    }
    position
}

fn audit_late<B: Bits>(width: u32, height: u32, lines_left: u32, roots: u64) -> Audit {
    let (game, mut dice) = (dots::<B>(width, height), Dice::new(height.into()));
    let roots = (0..roots * audit_scale()).map(|_| late_position(&game, lines_left, &mut dice));
    audit(&game, DotsTheory::new(&game), roots)
}

#[test]
fn every_rule_agrees_with_exhaustive_search() {
    let audits = [
        audit_late::<u64>(2, 2, 12, 1),
        audit_late::<u64>(1, 4, 13, 1),
        audit_late::<u64>(3, 3, 13, 10),
        audit_late::<u64>(4, 3, 13, 10),
        audit_late::<u64>(5, 5, 12, 10),
        audit_late::<u128>(8, 7, 10, 20),
    ];
    for rule in ["boxes-left", "chains-and-loops", "loony-move", "capture-rules-or-inferior-move"] {
        let uses: u64 = audits.iter().filter_map(|audit| audit.rules.get(rule)).sum();
        assert!(uses > 300, "{rule}: {audits:?}");
    }
    assert!(audits.iter().all(|audit| audit.shared_keys > 0 && audit.simplified > 0));
}

/// Two coins end at a joint that is taken too, so the two in the third column are the ones to decline.
#[test]
fn the_cheapest_handout_is_kept_where_many_chains_are_open() {
    let game = dots::<u64>(4, 3);
    let text = "1111/1.0.0.1.0/1010/1.0.1.1.1/1100/1S1S1.0.1/1110 second";
    assert!(audit(&game, DotsTheory::new(&game), game.read_position(text)).simplified > 0);
}

/// Sensible play opens one chain at a time. Random lines open many, and this needs no search.
#[test]
fn simplifying_keeps_the_handout_that_the_chain_analyzer_finds() {
    let (game, mut dice, mut handouts) = (dots::<u128>(5, 5), Dice::new(7), [0; 5]);
    let mut theory = DotsTheory::new(&game);
    let offer = |position: &Position<u128>| {
        let offer = Analysis::of(game.lattice(), position.free(), 0).offer;
        (offer.rest, offer.handout.map_or(0, |handout| handout.boxes))
    };
    for _ in 0..20_000 * audit_scale() {
        let mut position = game.start();
        for _ in 0..25 + dice.below(20) {
            let line = Step(position.free().pick(&mut dice) as u16);
            game.play(&mut position, line, &mut History::default());
        }
        let mut simple = position;
        theory.simplify(&game, &mut simple);
        assert_eq!(offer(&simple), offer(&position), "{}", game.write_position(&position));
        handouts[offer(&simple).1 as usize] += 1;
    }
    assert!([0, 2, 4].iter().all(|&boxes| handouts[boxes] > 100), "{handouts:?}");
}

#[test]
fn published_margins_agree() {
    let strips = (1..=10).map(|length| (1, length, -(length % 2)));
    let boards = [(2, 2, 2), (2, 3, -2), (2, 4, 2), (2, 5, -2), (3, 3, -3), (3, 4, 0)];
    for (width, height, margin) in strips.chain(boards) {
        let Setting { game, state } =
            Setting::new(&format!("dots:size={width}x{height}"), None, "");
        let solver = game.solver(&Settings::with_memory(64 << 20)).unwrap();
        let found = solver.solve(&*state, Scope::Best, &AtomicBool::new(false));
        assert_eq!(found.bounds, [margin; 2], "{width}x{height}");
        assert_eq!(solver.progress().bounds, Some(found.bounds));
    }
}

#[test]
fn agents_keep_the_margin_in_the_endgames_that_they_decide() {
    let (game, mut dice, mut decided) = (dots::<u64>(4, 3), Dice::new(1), 0);
    let plain = Ruleset::new(game.clone()).solver(&Settings::with_memory(32 << 20)).unwrap();
    let solve = |state: &dyn State| plain.solve(state, Scope::Best, &AtomicBool::new(false));
    for round in 0..300 {
        let text = game.write_position(&late_position(&game, 8 + round % 7, &mut dice));
        let setting = Setting::new("dots", Some(&text), "");
        let decision = setting
            .decide(["mcts:playouts=1,exact=false", "alphabeta:nodes=1"][round as usize % 2], 0);
        if decision.nodes == 0 {
            let state = GameState::from_text(game.clone(), &text).unwrap();
            assert_eq!(decision.proven, solve(&state).winner, "{text}");
            assert_eq!(
                solve(&*after(&state, decision.best)).bounds,
                solve(&state).bounds,
                "{text}"
            );
            decided += 1;
        }
    }
    assert!(decided > 100, "{decided}");
}
