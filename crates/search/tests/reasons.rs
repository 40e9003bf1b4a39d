//! What the theories show of a position is true.

use std::sync::atomic::AtomicBool;

use torneio_rules::{Dice, Outcome, Seat, Square, State};
use torneio_search::solve::{Reason, Scope, Settings, Solver};
use torneio_search::{Registry, Ruleset};

static GO_ON: AtomicBool = AtomicBool::new(false);

fn solver(game: &Ruleset, plain: bool) -> Box<dyn Solver> {
    let mut settings = Settings::with_memory(1 << 24);
    settings.plain = plain;
    game.solver(&settings).unwrap()
}

fn explain(game: &str, position: &str) -> Reason {
    let game = Registry::standard().game(game, Some(position)).unwrap().item;
    solver(&game, false).explain(&*game.start_at(position).unwrap(), &GO_ON)
}

fn cells(reason: &Reason, sign: &str) -> String {
    let areas = reason.areas.iter().filter(|area| area.sign == sign);
    Vec::from_iter(areas.flat_map(|area| &area.cells).map(Square::to_string)).join(" ")
}

#[test]
fn a_virtual_connection_holds_when_the_opponent_has_every_other_cell() {
    let game = Registry::standard().game("hex:size=4,swap=none", None).unwrap().item;
    let (theory, plain, mut dice) = (solver(&game, false), solver(&game, true), Dice::new(3));
    let winner = |state: &dyn State| plain.solve(state, Scope::Best, &GO_ON).winner;
    let (mut connections, mut threats) = (0, 0);
    for round in 0..900 {
        let mut state = game.start();
        (0..2 + round % 5).for_each(|_| state.play(state.random_move(&mut dice)));
        let (reason, diagram) = (theory.explain(&*state, &GO_ON), state.diagram());
        let is_marked = |cell| reason.areas.iter().any(|area| area.cells.contains(&cell));
        let mover = state.to_move().unwrap();
        if reason.sentences[0].contains("has a virtual connection") {
            let seat = Seat::BOTH[usize::from(reason.sentences[0].starts_with("White"))];
            let letter = |cell| match diagram.mark(cell) {
                Some(mark) => mark.text.chars().next().unwrap(),
                None if is_marked(cell) => '.',
                None => ['W', 'B'][seat],
            };
            let text = format!("{} {}", diagram.size().write_board(letter), ["b", "w"][mover]);
            assert_eq!(winner(&*game.start_at(&text).unwrap()), Some(Outcome::Win(seat)), "{text}");
            connections += 1;
        } else if reason.sentences[0].contains("threatens") {
            for legal in
                state.legal_moves().into_iter().filter(|&it| !is_marked(state.spot(it).unwrap()))
            {
                let mut next = state.fork();
                next.play(legal);
                assert_eq!(
                    winner(&*next),
                    Some(Outcome::Win(mover.other())),
                    "{}",
                    next.position_text()
                );
            }
            threats += 1;
        }
    }
    assert!(connections > 100 && threats > 10, "{connections} and {threats}");
}

#[test]
fn a_connection_that_needs_the_settled_areas_belongs_to_the_winner() {
    let game = Registry::standard().game("hex:size=5,swap=none", None).unwrap().item;
    let (theory, plain, mut dice) = (solver(&game, false), solver(&game, true), Dice::new(4));
    let mut found = 0;
    for round in 0..4000 {
        let mut state = game.start();
        (0..7 + round % 2).for_each(|_| state.play(state.random_move(&mut dice)));
        let sentence = theory.explain(&*state, &GO_ON).sentences.remove(0);
        if found < 10 && sentence.contains("once the settled areas are filled in") {
            let seat = Seat::BOTH[usize::from(sentence.starts_with("White"))];
            let winner = plain.solve(&*state, Scope::Best, &GO_ON).winner;
            assert_eq!(winner, Some(Outcome::Win(seat)), "{}", state.position_text());
            found += 1;
        }
    }
    assert_eq!(found, 10);
}

#[test]
fn the_territories_of_amazons_are_counted_in_moves() {
    let reason = explain("amazons", "W.#../..#B./###../.B#W./..#.. b");
    assert_eq!([cells(&reason, "O"), cells(&reason, "X")], ["a4 b4 b5", "a1 b1 a2"]);
    assert_eq!([cells(&reason, "o"), cells(&reason, "x")], ["d1 e1 e2", "e4 d5 e5"]);

    let moves = |reason: &Reason| reason.sentences[0].clone();
    assert_eq!(moves(&reason), "Moves in White's own territory: 3.");
    // Whichever of these two squares she goes to, her arrow cuts her off from the other.
    assert_eq!(
        moves(&explain("amazons", ".#.#/#W##/####/B### w")),
        "Moves in White's own territory: 1."
    );
}

#[test]
fn the_chains_of_dots_and_the_tables_of_ouri_give_their_values() {
    let dots = explain("dots", "111/0.0.0.0/111 first");
    assert_eq!(cells(&dots, "C"), "b2 d2 f2");
    assert!(dots.sentences.contains(&"Of the boxes left, Blue gains 3 with best play.".to_owned()));
    assert!(dots.sentences.contains(&"By the long-chain rule, Blue has control.".to_owned()));

    // F captures both seeds that it leaves in a, and North keeps the one in b.
    let ouri = explain("ouri", "0-0-0-0-0-1-1-1-0-0-0-0-22-23-S");
    assert_eq!(ouri.sentences, ["The table's value for South, in seeds from the board: +1."]);
    assert_eq!(cells(&ouri, "+1"), "g1");
    assert!(explain("ouri", "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S").areas.is_empty());
}
