//! The encodings of the six games, at every size, and the episodes that play by them.

use torneio_rules::amazons::Amazons;
use torneio_rules::bits::Wide;
use torneio_rules::conformance::check_encoding;
use torneio_rules::dots::{Dots, Lattice};
use torneio_rules::geometric::Geometric;
use torneio_rules::hex::{Hex, Setup, Swap};
use torneio_rules::ouri::{Cycle, Ouri, Rules};
use torneio_rules::pawns::Pawns;
use torneio_rules::{Dice, Episode, Game, GameState, InputError, Seat, Shape, Size, State};

const OURI: Ouri = Ouri { rules: Rules::Cnjm, cycle: Cycle::Own };

fn sizes(sides: &[u32]) -> impl Iterator<Item = Size> {
    sides.iter().flat_map(move |&width| sides.iter().map(move |&height| Size::new(width, height)))
}

/// Checks a game whose planes are boards of `size`, and returns its number of symmetries.
#[track_caller]
fn checked(game: &impl Game, planes: usize, size: Size, actions: u32) -> usize {
    check_encoding(game, 1);
    let (encoding, width, height) = (game.encoding(), size.width as usize, size.height as usize);
    assert_eq!(encoding.shape(), Shape { planes, height, width, actions: actions as usize });
    encoding.symmetries().len()
}

fn isometries(size: Size) -> usize {
    if size.width == size.height { 8 } else { 4 }
}

fn planes(episode: &dyn Episode) -> Vec<f32> {
    let mut planes = vec![f32::NAN; episode.shape().observation_len()];
    episode.observe(&mut planes);
    planes
}

fn plane(episode: &dyn Episode, index: usize) -> Vec<f32> {
    planes(episode).chunks(episode.shape().area()).nth(index).unwrap().to_vec()
}

fn legal_actions(episode: &dyn Episode) -> Vec<usize> {
    let mut mask = vec![true; episode.shape().actions];
    episode.legal_mask(&mut mask);
    (0..mask.len()).filter(|&action| mask[action]).collect()
}

fn after(game: impl Game, moves: &str) -> Box<dyn Episode> {
    let mut state = GameState::new(game);
    state.play_text(moves).unwrap();
    state.episode()
}

#[test]
fn amazons_at_every_size() -> Result<(), InputError> {
    for size in sizes(&[4, 5, 6, 7, 8, 9, 10]) {
        let actions = 9 * size.width * size.height;
        let symmetries = match Amazons::<u64>::new(size) {
            Ok(game) => checked(&game, 5, size, actions),
            Err(_) => checked(&Amazons::<u128>::new(size)?, 5, size, actions),
        };
        assert_eq!(symmetries, isometries(size));
    }
    Ok(())
}

#[test]
fn dots_at_many_sizes() -> Result<(), InputError> {
    let lattices = sizes(&[1, 2, 3, 5, 7, 8, 20]).map(|size| Lattice { size });
    for lattice in lattices.filter(|lattice| lattice.lines() <= 128) {
        let size = lattice.picture();
        let symmetries = match Dots::<u64>::new(lattice) {
            Ok(game) => checked(&game, 7, size, size.width * size.height),
            Err(_) => checked(&Dots::<u128>::new(lattice)?, 7, size, size.width * size.height),
        };
        assert_eq!(symmetries, isometries(size));
    }
    Ok(())
}

#[test]
fn hex_at_many_sizes_under_every_swap_rule() -> Result<(), InputError> {
    for size in sizes(&[2, 3, 8, 9, 11, 12, 19]) {
        let rules = if size.width == size.height { 3 } else { 1 };
        for swap in [Swap::Sides, Swap::Pieces, Swap::None].into_iter().take(rules) {
            let (setup, actions) = (Setup { size, swap }, size.width * size.height + 1);
            let symmetries = match size.width.max(size.height) {
                ..=8 => checked(&Hex::<u64>::new(setup)?, 5, size, actions),
                9..=11 => checked(&Hex::<u128>::new(setup)?, 5, size, actions),
                _ => checked(&Hex::<Wide>::new(setup)?, 5, size, actions),
            };
            assert_eq!(symmetries, 2);
        }
    }
    // A board may be far smaller than its storage.
    check_encoding(&Hex::<Wide>::new(Setup { size: Size::new(2, 3), swap: Swap::None })?, 5);
    Ok(())
}

#[test]
fn pawns_at_every_size() {
    for game in sizes(&[1, 2, 3, 4, 5, 6, 7, 8]).filter_map(|size| Pawns::new(size).ok()) {
        let size = game.size();
        let symmetries = checked(&game, 4, size, 3 * size.width * size.height);
        assert_eq!(symmetries, size.width.min(2) as usize);
    }
}

#[test]
fn ouri_and_geometric() {
    assert_eq!(checked(&OURI, 17, Size::new(6, 2), 6), 1);
    for limit in [1, 400] {
        assert_eq!(checked(&Geometric::new(limit), 22, Size::new(9, 9), 648), 8);
    }
}

#[test]
fn hex_is_seen_by_a_mover_who_joins_the_first_row_to_the_last() -> Result<(), InputError> {
    let hex = |swap| Hex::<u64>::new(Setup { size: Size::new(3, 3), swap });
    let white = after(hex(Swap::Sides)?, "b1");
    assert_eq!(plane(&*white, 1), [0., 0., 0., 1., 0., 0., 0., 0., 0.]);
    assert_eq!(plane(&*white, 2), [1.0; 9]);
    assert_eq!(legal_actions(&*white), [0, 1, 2, 4, 5, 6, 7, 8, 9]);

    // Either swap leaves the first seat in the same game as one that has no swap rule.
    let plain = planes(&*after(hex(Swap::None)?, "b1"));
    assert_eq!(planes(&*after(hex(Swap::Sides)?, "b1 swap")), plain);
    assert_eq!(planes(&*after(hex(Swap::Pieces)?, "b1 swap")), plain);
    Ok(())
}

#[test]
fn both_sides_of_pawns_move_up() -> Result<(), InputError> {
    let at = |text| GameState::from_text(Pawns::new(Size::new(2, 5))?, text).map(|it| it.episode());
    let (white, black) = (at("../.p/P./../.. w -")?, at("../../p./.P/.. b -")?);
    assert_eq!(planes(&*white), planes(&*black));
    assert_eq!([legal_actions(&*white), legal_actions(&*black)], [[6, 27]; 2]);
    Ok(())
}

#[test]
fn scores_are_the_movers_first() -> Result<(), InputError> {
    let dots = Dots::<u64>::new(Lattice { size: Size::new(2, 2) })?;
    assert_eq!(plane(&*after(dots.clone(), "a1-b1 a1-a2 a2-b2 b1-b2"), 5)[0], 0.125);
    assert_eq!(plane(&*after(dots, "a1-b1 a1-a2 a2-b2 b1-b2 c2-c3"), 5)[0], -0.125);

    let red = after(Geometric::new(200), "a1-a5 i9-i5 e1-e2 h9-h8 e2-e1 h8-e5");
    assert_eq!([16, 17].map(|index| plane(&*red, index)[0]), [0.0, 1.0 / 15.0]);

    let north = GameState::from_text(OURI, "1-0-0-0-0-0-12-0-0-0-0-0-20-15-N")?.episode();
    assert_eq!(plane(&*north, 1), [1., 0., 0., 0., 0., 0., 1., 0., 0., 0., 0., 0.]);
    assert_eq!([12, 13, 14, 15].map(|index| plane(&*north, index)[0]), [1.0, 1.0, 0.6, 0.8]);
    Ok(())
}

#[test]
fn an_episode_plays_the_same_game_as_a_state() -> Result<(), InputError> {
    let mut dice = Dice::new(3);
    for mut episode in [after(OURI, "A b"), after(Amazons::<u64>::new(Size::new(5, 4))?, "")] {
        let first = (planes(&*episode), episode.state().key(), episode.state().moves().len());
        for _ in 0..50 {
            while episode.to_move().is_some() {
                let legal = legal_actions(&*episode);
                episode.apply(legal[dice.below(legal.len() as u32) as usize])?;
            }
            let mut replay = episode.state().rewound();
            for &played in episode.state().moves() {
                assert!(replay.is_legal(played));
                replay.play(played);
            }
            assert_eq!(
                (replay.outcome(), replay.key()),
                (episode.outcome(), episode.state().key())
            );
            assert!(episode.apply(0).unwrap_err().to_string().contains("after the end"));

            episode.reset();
            let state = episode.state();
            assert_eq!((planes(&*episode), state.key(), state.moves().len()), first);
        }
    }
    Ok(())
}

#[test]
fn an_episode_stands_in_the_middle_of_a_move() -> Result<(), InputError> {
    let mut episode = after(Amazons::<u64>::new(Size::new(4, 4))?, "");
    let refusal = |result: Result<(), InputError>| result.unwrap_err().to_string();
    assert_eq!(refusal(episode.apply(0)), "action 0 is not legal here");
    assert_eq!(refusal(episode.apply(144)), "action 144 is not from 0 to 143");

    // An amazon goes north to b3, and then shoots at b1.
    episode.apply(2 * 16 + 9)?;
    assert!(episode.mid_move() && episode.state().moves().is_empty());
    assert_eq!(episode.to_move(), Some(Seat::First));
    assert!(refusal(episode.play("c1-c2(c1)")).contains("finish it first"));
    let mut copy = episode.fork();
    copy.apply(8 * 16 + 1)?;
    assert!(episode.mid_move() && !copy.mid_move());

    episode.reset();
    episode.play("b1-b3(b1)")?;
    assert_eq!(episode.state().moves(), copy.state().moves());
    assert_eq!(planes(&*episode), planes(&*copy));
    Ok(())
}
