//! What each game tells a person who plays it.

use torneio_rules::amazons::Amazons;
use torneio_rules::dots::{Dots, Lattice};
use torneio_rules::geometric::Geometric;
use torneio_rules::hex::{Hex, Setup, Swap};
use torneio_rules::ouri::{Cycle, Ouri, Rules};
use torneio_rules::pawns::Pawns;
use torneio_rules::spec::Options;
use torneio_rules::{Game, GameState, Seat, Size, State};

fn after<G: Game>(game: G, moves: &str) -> GameState<G> {
    let mut state = GameState::new(game);
    state.play_text(moves).unwrap();
    state
}

fn hex(swap: Swap, moves: &str) -> GameState<Hex<u64>> {
    after(Hex::new(Setup { size: Size::new(3, 4), swap }).unwrap(), moves)
}

/// An empty cause means that the game has nothing to add to its rules.
#[track_caller]
fn assert_causes(state: &dyn State, causes: &[(&str, &str)]) {
    assert!(!state.rules_in_brief().is_empty());
    for &(text, cause) in causes {
        assert_eq!(state.why_illegal(text).unwrap_or_default(), cause, "{text}");
    }
}

#[test]
fn hex_offers_and_explains_the_swap() {
    assert_eq!(hex(Swap::Sides, "").special_move(), None);
    assert_eq!(hex(Swap::None, "a1").special_move(), None);
    assert!(hex(Swap::Sides, "a1").special_move().unwrap().contains("take over B"));
    assert_eq!(hex(Swap::Sides, "a1").effect_of_last_move(Seat::First), None);

    let swapped = hex(Swap::Sides, "a1 swap");
    assert_eq!(swapped.side(Seat::Second), "B, joining top and bottom");
    let effect = swapped.effect_of_last_move(Seat::First).unwrap();
    assert_eq!(effect, "The board stays, and you are now W, joining left and right.");
    assert_causes(
        &swapped,
        &[
            ("swap", "Only the second move of the game may be a swap."),
            ("a1", "That cell is taken."),
            ("d1", "The cells run from a1 to c4."),
            ("b1", ""),
        ],
    );
    assert_causes(&hex(Swap::None, "a1"), &[("SWAP", "This game has no swap.")]);
}

#[test]
fn games_with_pieces_say_what_is_wrong_with_the_first_square() {
    assert_causes(
        &after(
            Amazons::<u128>::new(Size::new(10, 10)).unwrap(),
            "d1-d2(d1) d10-a10(b10) d2-d3(d4)",
        ),
        &[
            ("a1-a2(a3)", "There is no piece on a1."),
            ("d1-e1(d1)", "You have no piece on d1 that can move."),
            ("a10-a1(a2)", ""),
        ],
    );
    assert_causes(
        &after(Pawns::new(Size::new(3, 5)).unwrap(), "a2a3"),
        &[("a4a3", "You have no piece on a4 that can move."), ("b4b1", ""), ("é", "")],
    );
    let geometric = Geometric::from_options(&mut Options::new(&"geometric".parse().unwrap()));
    assert_causes(&after(geometric.unwrap(), ""), &[("e5-e6", "There is no piece on e5.")]);
}

#[test]
fn dots_tells_drawn_lines_from_lines_off_the_board() {
    assert_causes(
        &after(Dots::<u64>::new(Lattice { size: Size::new(2, 2) }).unwrap(), "a1-b1"),
        &[
            ("b1-a1", "That line is drawn already."),
            ("c1-d1", "That is off the board."),
            ("a1-b2", ""),
        ],
    );
}

#[test]
fn ouri_names_the_rule_that_a_house_breaks() {
    let game = Ouri { rules: Rules::Cnjm, cycle: Cycle::Own };
    let at = |text| GameState::from_text(game, text).unwrap();
    assert_causes(
        &at("0-0-0-0-0-0-2-0-0-0-0-2-22-22-N"),
        &[("a", "You must feed your opponent's empty row."), ("B", "That house is empty.")],
    );
    let single = "A single seed may be sown only when none of your houses has more.";
    assert_causes(&at("1-2-0-0-0-0-1-0-0-0-0-0-22-22-S"), &[("A", single), ("g", "")]);
}
