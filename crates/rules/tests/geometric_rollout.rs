//! The fast rollout of Geometric Chess against the plain one. The test has a process to itself,
//! because it changes the instructions that the whole process uses.

use std::collections::BTreeSet;

use torneio_rules::geometric::{Geometric, Position};
use torneio_rules::{Dice, Game, History, Seat, Trace, bits, moves};

/// Nine pieces each. Red has no move unless Black's first opens the wall.
const CRAMPED: &str =
    "........./........./........./........./........./ppppp..../PPPp...../PPPp...../PPPpp.... b";

/// Checks that both rollouts end alike, play the same steps and leave the dice alike. Returns
/// whether Red moved.
fn compare(game: &Geometric, position: Position, dice: &mut Dice) -> bool {
    let (mut history, text) = (History::default(), game.write_position(&position));
    let [mut fast_dice, mut untraced_dice] = [dice.clone(), dice.clone()];
    let [mut fast, mut plain] = [(); 2].map(|()| Trace::new(game.step_limit()));
    let outcome = moves::plain_rollout(game, position, &mut history, dice, Some(&mut plain));
    let traced = game.rollout(position, &mut history, &mut fast_dice, Some(&mut fast));
    let untraced = game.rollout(position, &mut history, &mut untraced_dice, None);
    assert_eq!([traced, untraced], [outcome; 2], "{text}");
    assert!(Seat::BOTH.iter().all(|&seat| fast.words(seat) == plain.words(seat)), "{text}");
    assert_eq!([fast_dice.word(), untraced_dice.word()], [dice.word(); 2], "{text}");
    plain.words(Seat::First).iter().any(|&word| word != 0)
}

/// A position with so many pieces for each seat, drawn from `letters`.
fn random_position(letters: &str, [red, black]: [usize; 2], dice: &mut Dice) -> String {
    let mut squares = [b'.'; 81];
    for (index, square) in squares[..red + black].iter_mut().enumerate() {
        let letter = letters.as_bytes()[dice.below(letters.len() as u32) as usize];
        *square = if index < red { letter } else { letter.to_ascii_lowercase() };
    }
    dice.shuffle(&mut squares);
    let ranks: Vec<_> = squares.chunks(9).map(String::from_utf8_lossy).collect();
    format!("{} {}", ranks.join("/"), ["r", "b"][dice.below(2) as usize])
}

fn compare_many(dice: &mut Dice) {
    for limit in [1, 2, 31, 32, 33, 64, 200, 10_000] {
        let game = Geometric::new(limit);
        // Along a game the scores, the rounds and the figures already scored vary too.
        let mut position = game.start();
        for _ in 0..400 {
            if dice.below(4) == 0 || limit < 100 {
                compare(&game, position, dice);
            }
            if game.outcome(&position).is_some() {
                break;
            }
            let step = game.random_step(&position, dice);
            game.play(&mut position, step, &mut History::default());
        }
        for letters in ["PPAXRVTQO", "PPPO", "PPAX", "PPPQT", "PAXRV"] {
            for armies in [[0, 0], [1, 1], [4, 4], [9, 9], [16, 16], [17, 17], [9, 8], [0, 3]] {
                let text = random_position(letters, armies, dice);
                compare(&game, game.read_position(&text).unwrap(), dice);
            }
        }
    }
    let game = Geometric::new(200);
    let cramped = game.read_position(CRAMPED).unwrap();
    let red_moved: BTreeSet<bool> = (0..100).map(|_| compare(&game, cramped, dice)).collect();
    assert_eq!(red_moved.len(), 2, "Red must be hemmed in sometimes, but not always");
}

#[test]
fn the_rollout_equals_the_plain_one_with_any_instructions() {
    let mut dice = Dice::new(1);
    compare_many(&mut dice);
    bits::use_portable_instructions();
    compare_many(&mut dice);
}
