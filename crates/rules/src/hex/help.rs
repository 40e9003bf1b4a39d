//! Help for players of Hex.

use super::{Cells, Hex, Position, Stone, Swap};
use crate::help::WHITE_AND_BLACK;
use crate::{Colour, Help, Icon, Language, Move, Seat, Square};

impl<B: Cells> Help<Position<B>> for Hex<B> {
    fn rules_in_brief(&self) -> &'static str {
        "Put a stone on an empty cell: b2. Join your two edges to win."
    }

    fn side(&self, position: &Position<B>, seat: Seat) -> &'static str {
        match position.seat(Stone::Black) == seat {
            true => "B, joining top and bottom",
            false => "W, joining left and right",
        }
    }

    fn special_move(&self, position: &Position<B>) -> Option<&'static str> {
        self.can_swap(position).then(|| match self.swap() {
            Swap::Pieces => "Or type `swap` to make that stone yours, mirrored.",
            _ => "Or type `swap` to take over B and its stone.",
        })
    }

    fn effect(&self, position: &Position<B>, played: Move, seat: Seat) -> Option<String> {
        (played.first() == Self::SWAP).then(|| match self.swap() {
            Swap::Pieces => "The first stone is mirrored, and is now W's.".to_owned(),
            _ => format!("The board stays, and you are now {}.", self.side(position, seat)),
        })
    }

    fn rules(&self, language: Language) -> Vec<&'static str> {
        match language {
            Language::English => vec![
                "The players take turns to put a stone on an empty cell, and Black begins. Stones \
                 never move.",
                "Black wins by joining the two black edges with a chain of black stones, and \
                 White by joining the two white edges. A corner belongs to both of its edges. \
                 There are no draws.",
                match self.swap() {
                    Swap::Sides => {
                        "In place of a first stone, the second player may swap: that player takes \
                         over Black and its stone, and the other goes on as White. So the first \
                         stone should not be too good."
                    }
                    Swap::Pieces => {
                        "In place of a first stone, White may swap: the black stone is mirrored \
                         in the long diagonal and becomes white. So the first stone should not be \
                         too good."
                    }
                    Swap::None => "This game has no swap rule.",
                },
            ],
            Language::Portuguese => vec![
                "Os jogadores colocam, à vez, uma peça numa casa vazia, e as Pretas começam. As \
                 peças nunca se movem.",
                "As Pretas ganham se ligarem as duas margens pretas com uma cadeia de peças suas, \
                 e as Brancas se ligarem as duas margens brancas. Um canto pertence às suas duas \
                 margens. Não há empates.",
                match self.swap() {
                    Swap::Sides => {
                        "Em vez de colocar a sua primeira peça, o segundo jogador pode trocar: \
                         fica com as Pretas e com a peça já colocada, e o outro continua com as \
                         Brancas. Por isso, a primeira jogada não deve ser boa de mais."
                    }
                    Swap::Pieces => {
                        "Em vez de colocarem a sua primeira peça, as Brancas podem trocar: a peça \
                         preta é refletida na diagonal maior e passa a ser branca. Por isso, a \
                         primeira jogada não deve ser boa de mais."
                    }
                    Swap::None => "Este jogo não tem regra de troca.",
                },
            ],
        }
    }

    fn player(&self, position: &Position<B>, seat: Seat) -> (&'static str, Colour) {
        WHITE_AND_BLACK[usize::from(position.seat(Stone::Black) == seat)]
    }

    fn icon(&self, mark: char) -> Option<Icon> {
        matches!(mark, 'B' | 'W').then_some(Icon::Stone)
    }

    fn caption(&self, _: &Position<B>) -> Option<String> {
        Some("Black joins the two black edges, and White the two white ones.".to_owned())
    }

    fn ending(&self, _: &Position<B>) -> Option<&'static str> {
        Some("The winner's stones join both edges.")
    }

    fn why_illegal(&self, _: &Position<B>, text: &str) -> Option<String> {
        let (size, is_swap) = (self.board().size(), text.eq_ignore_ascii_case("swap"));
        Some(if is_swap && self.swap() == Swap::None {
            "This game has no swap.".to_owned()
        } else if is_swap {
            "Only the second move of the game may be a swap.".to_owned()
        } else if Square::parse(text, size).is_some() {
            "That cell is taken.".to_owned()
        } else {
            let last = Square { x: size.width - 1, y: size.height - 1 };
            format!("The cells run from a1 to {last}.")
        })
    }

    fn companion(&self) -> Option<(&'static str, &'static str)> {
        (self.swap() != Swap::None).then_some(("swap", "none"))
    }
}
