//! Help for players of Dots-and-Boxes.

use super::{Dots, Position};
use crate::bits::Bits;
use crate::{Colour, Help, Icon, Language, Seat, Square};

impl<B: Bits> Help<Position<B>> for Dots<B> {
    fn rules_in_brief(&self) -> &'static str {
        "Join two neighbouring dots: a1-b1. Whoever closes a box scores it and moves again. \
         More boxes wins."
    }

    fn side(&self, _: &Position<B>, seat: Seat) -> &'static str {
        ["F", "S"][seat]
    }

    fn rules(&self, language: Language) -> Vec<&'static str> {
        match language {
            Language::English => vec![
                "The players take turns to draw a line between two neighbouring dots, across or \
                 down.",
                "Whoever draws the fourth side of a box takes that box, and must draw another \
                 line. You never have to take a box.",
                "When all the lines are drawn, the player with more boxes wins.",
            ],
            Language::Portuguese => vec![
                "Os jogadores traçam, à vez, uma linha entre dois pontos vizinhos, na horizontal \
                 ou na vertical.",
                "Quem traça o quarto lado de um quadrado fica com ele, e tem de traçar outra \
                 linha. Nunca és obrigado a fechar um quadrado.",
                "Quando todas as linhas estiverem traçadas, ganha quem tiver mais quadrados.",
            ],
        }
    }

    fn player(&self, _: &Position<B>, seat: Seat) -> (&'static str, Colour) {
        [("Red", Colour::Red), ("Blue", Colour::Blue)][seat]
    }

    /// The shapes tell the owners apart without colour.
    fn icon(&self, mark: char) -> Option<Icon> {
        match mark {
            'F' => Some(Icon::Solid("M50 20a30 30 0 1 0 .1 0Z")),
            'S' => Some(Icon::Solid("M50 14 86 50 50 86 14 50Z")),
            _ => None,
        }
    }

    fn caption(&self, _: &Position<B>) -> Option<String> {
        Some("Red's boxes have a disc, and Blue's a diamond.".to_owned())
    }

    fn ending(&self, _: &Position<B>) -> Option<&'static str> {
        Some("All the lines are drawn.")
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
