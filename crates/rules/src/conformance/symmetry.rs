//! The law that a symmetry commutes with play.
//!
//! The test finds the position whose planes are the image of the start's. It then plays a random
//! game from the start and the image of each action from there, and the two must stay images.

use super::walk::Walk;
use crate::encoding::{Isometry, Symmetry};
use crate::{Dice, Size};

pub(super) fn check(start: &dyn Walk, games: u32, dice: &mut Dice) {
    let (symmetries, identity) = (start.symmetries(), Symmetry::identity(start.shape()));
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
            play_both(start.fork(), image.fork(), index, symmetry, dice);
        }
    }
}

fn image_of_start(start: &dyn Walk, index: usize, symmetry: &Symmetry) -> Option<Box<dyn Walk>> {
    let planes = symmetry.apply_to_planes(&start.planes());
    let given = start.image_of_start(index).into_iter().chain([start.fork()]);
    let turned = turned_texts(&start.text()).into_iter().filter_map(|text| start.read(&text));
    given.chain(turned).find(|image| image.planes() == planes)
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

fn play_both(
    mut walk: Box<dyn Walk>,
    mut image: Box<dyn Walk>,
    index: usize,
    symmetry: &Symmetry,
    dice: &mut Dice,
) {
    // The image may have the seats exchanged, but then it must keep them so.
    let keeps_seats = walk.mover() == image.mover();
    loop {
        let laws = [
            ("planes", symmetry.apply_to_planes(&walk.planes()) == image.planes()),
            ("legal actions", symmetry.apply_to_actions(&walk.mask()) == image.mask()),
            ("result and score", walk.standing() == image.standing()),
            ("mover", (walk.mover() == image.mover()) == keeps_seats),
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
