//! Help for players of Dots-and-Boxes.

use super::{Dots, Position};
use crate::bits::Bits;
use crate::{Help, Seat, Square};

impl<B: Bits> Help<Position<B>> for Dots<B> {
    fn rules_in_brief(&self) -> &'static str {
        "Join two neighbouring dots: a1-b1. Whoever closes a box scores it and moves again. \
         More boxes wins."
    }

    fn side(&self, _: &Position<B>, seat: Seat) -> &'static str {
        ["F", "S"][seat]
    }

    fn why_illegal(&self, position: &Position<B>, mut text: &str) -> Option<String> {
        // The picture is about twice as wide as the grid of dots, so this also reads dots that lie
        // a little off the board. In the picture, a line lies at the sum of its ends.
        let picture = self.lattice().picture();
        let [from, to] = Square::take_two(&mut text, picture, &['-'])?;
        if !picture.contains(Square { x: from.x + to.x, y: from.y + to.y }) {
            return Some("That is off the board.".to_owned());
        }
        let line = self.lattice().line([from, to]).filter(|_| text.is_empty())?;
        (!position.free().has(line)).then(|| "That line is drawn already.".to_owned())
    }
}
