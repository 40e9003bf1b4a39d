//! The law that a symmetry commutes with play.
//!
//! The test finds the position whose planes are the image of the start's. It then plays a random
//! game from the start and the image of each action from there, and the two must stay images.

use super::walk::Walk;
use crate::encoding::{Isometry, Symmetry};
use crate::{Dice, Game, Size};

pub(super) fn check<G: Game>(start: &Walk<G>, games: u32, dice: &mut Dice) {
    let (symmetries, identity) =
        (start.encoding.symmetries(), Symmetry::identity(start.encoding.shape()));
    assert!(symmetries.first() == Some(&identity), "the first symmetry is not the identity");
    for (index, symmetry) in symmetries.iter().enumerate().skip(1) {
        let mut sorted = symmetry.clone();
        sorted.planes.sort_unstable();
        sorted.actions.sort_unstable();
        assert!(sorted == identity, "symmetry {index} is not a permutation of the shape");
        assert!(!symmetries[..index].contains(symmetry), "symmetry {index} is listed twice");

        let image = image_of_start(start, index, symmetry).unwrap_or_else(|| {
            panic!(
                "symmetry {index} takes the start to planes that no position was found to have; if \
                 one has, give it in `Encoding::image_of_start`"
            )
        });
        for _ in 0..games.div_ceil(symmetries.len() as u32 - 1) {
            play_both(start.clone(), image.clone(), index, symmetry, dice);
        }
    }
}

fn image_of_start<'a, G: Game>(
    start: &Walk<'a, G>,
    index: usize,
    symmetry: &Symmetry,
) -> Option<Walk<'a, G>> {
    let planes = symmetry.apply_to_planes(&start.planes());
    let given = start.encoding.image_of_start(index).into_iter().chain([start.position]);
    let turned = turned_texts(&start.text());
    let read = turned.iter().filter_map(|text| start.game.read_position(text).ok());
    given.chain(read).map(|position| start.at(position)).find(|image| image.planes() == planes)
}

/// `text` with its board in every rotation and reflection, if it begins with a rectangular one.
fn turned_texts(text: &str) -> Vec<String> {
    let Some(size) = Size::of_board_text(text) else { return Vec::new() };
    let (board, rest) = text.split_once(' ').unwrap_or((text, ""));
    let ranks: Vec<Vec<char>> = board.rsplit('/').map(|rank| rank.chars().collect()).collect();
    if ranks.iter().any(|rank| rank.len() != size.width as usize) {
        return Vec::new();
    }
    let turned = |isometry: Isometry| {
        let board = size.write_board(|square| {
            let source = isometry.square(square);
            ranks[source.y as usize][source.x as usize]
        });
        format!("{board} {rest}").trim_end().to_owned()
    };
    Isometry::all(size).map(turned).collect()
}

fn play_both<G: Game>(
    mut walk: Walk<G>,
    mut image: Walk<G>,
    index: usize,
    symmetry: &Symmetry,
    dice: &mut Dice,
) {
    let same_mover = |walk: &Walk<G>, image: &Walk<G>| {
        walk.game.mover(&walk.position) == image.game.mover(&image.position)
    };
    // The image may have the seats exchanged, but then it must keep them so.
    let keeps_seats = same_mover(&walk, &image);
    loop {
        let laws = [
            ("planes", symmetry.apply_to_planes(&walk.planes()) == image.planes()),
            ("legal actions", symmetry.apply_to_actions(&walk.mask()) == image.mask()),
            ("result and score", walk.standing() == image.standing()),
            ("mover", same_mover(&walk, &image) == keeps_seats),
        ];
        for (what, holds) in laws {
            assert!(holds, "symmetry {index} does not take the {what} of {walk} to {image}");
        }
        let steps = walk.steps();
        if steps.is_empty() {
            return;
        }
        let step = steps[dice.below(steps.len() as u32) as usize];
        let mirrored = image.step(symmetry.image_of_action(walk.action(step)));
        walk.play(step);
        image.play(mirrored.expect("the image of a legal action is in the image's mask"));
    }
}
