//! The feature planes of the games that have them.

use torneio_rules::{Dice, Episode, State};
use torneio_search::Registry;

fn start(spec: &str) -> Box<dyn State> {
    Registry::standard().game(spec, None).unwrap().item.start_with_features().unwrap()
}

fn planes(episode: &dyn Episode) -> Vec<f32> {
    let mut planes = vec![0.0; episode.shape().observation_len()];
    episode.observe(&mut planes);
    planes
}

#[test]
fn they_follow_the_games_own_planes_and_keep_its_symmetries() {
    let hex = ["hex:size=5", "hex:size=4x7", "hex:swap=pieces", "hex:size=12"];
    for spec in hex.into_iter().chain(["amazons:size=6", "amazons:size=10"]) {
        let (start, mut dice) = (start(spec), Dice::new(5));
        let first = planes(&*start.episode());
        let mut symmetries = start.symmetries();
        symmetries.retain(|symmetry| symmetry.apply_to_planes(&first) == first);
        assert_eq!(symmetries.len(), 2, "{spec}");

        let mut plain = Registry::standard().game(spec, None).unwrap().item.start().episode();
        let (mut game, mut twin, symmetry) = (start.episode(), start.episode(), &symmetries[1]);
        let mut mask = vec![false; start.shape().actions];
        while game.to_move().is_some() {
            let seen = planes(&*game);
            assert!(seen.starts_with(&planes(&*plain)) && seen.iter().all(|it| it.abs() <= 1.5));
            assert_eq!(symmetry.apply_to_planes(&seen), planes(&*twin), "{spec}");
            game.legal_mask(&mut mask);
            let legal: Vec<_> = (0..mask.len()).filter(|&action| mask[action]).collect();
            let action = legal[dice.below(legal.len() as u32) as usize];
            [&mut game, &mut plain].into_iter().for_each(|it| it.apply(action).unwrap());
            twin.apply(symmetry.image_of_action(action)).unwrap();
        }
    }
}

#[test]
fn in_hex_both_colours_see_a_chain_of_bridges_from_their_own_side() {
    let seen = |moves| {
        let mut state = start("hex:size=6,swap=none");
        state.play_text(moves).unwrap();
        planes(&*state.episode())
    };
    // The second game is the first one mirrored, with the colours exchanged and one more black stone.
    let (black, white) = (seen("d2 a1 c4 b1 c5 c1"), seen("a1 b4 a2 d3 a3 e3 f6"));
    let plane = |planes: &[f32], index: usize| planes[36 * index..][..36].to_vec();
    for planes in [black, white] {
        let joined: Vec<_> = (0..36).filter(|&cell| plane(&planes, 11)[cell] == 1.0).collect();
        assert_eq!(joined, [6 + 3, 18 + 2, 24 + 2]);
        assert_eq!(plane(&planes, 18), [1.0; 36]);
        assert!(plane(&planes, 19)[0] < 0.3);
    }
}

#[test]
fn a_game_without_them_has_no_such_start() {
    assert!(Registry::standard().game("ouri", None).unwrap().item.start_with_features().is_none());
}
