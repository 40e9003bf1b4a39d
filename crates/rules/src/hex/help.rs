//! Help for players of Hex.

use super::{Cells, Hex, Position, Stone, Swap};
use crate::{Help, Move, Seat, Square};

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
