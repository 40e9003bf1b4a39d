//! Help for players of Amazons.

use super::{Amazons, Position, ends};
use crate::bits::Grid;
use crate::help::{WHITE_AND_BLACK, why_no_piece_moves};
use crate::{Colour, Help, Icon, Language, Move, Seat, Square, moves};

const CROWN: &str = "M26 72 15 33 34 52 36 22 50 49 64 22 66 52 85 33 74 72Z\
                     M25 76H75Q79 81 75 86H25Q21 81 25 76Z\
                     M15 24a5 5 0 1 0 .1 0ZM36 13a5 5 0 1 0 .1 0Z\
                     M64 13a5 5 0 1 0 .1 0ZM85 24a5 5 0 1 0 .1 0Z";
const ARROW: &str = "M22 14H78Q86 14 86 22V78Q86 86 78 86H22Q14 86 14 78V22Q14 14 22 14Z";

impl<B: Grid> Help<Position<B>> for Amazons<B> {
    fn rules_in_brief(&self) -> &'static str {
        "Slide an amazon like a chess queen, then shoot an arrow from there in the same way: \
         c1-c2(d3), or c1 c2 d3. The last to move wins."
    }

    fn side(&self, _: &Position<B>, seat: Seat) -> &'static str {
        ["W", "B"][seat]
    }

    fn rules(&self, language: Language) -> Vec<&'static str> {
        match language {
            Language::English => vec![
                "Each player has four amazons, and White moves first. A move has two parts.",
                "First, slide one of your amazons like a chess queen: any distance along a row, a \
                 column or a diagonal, over empty squares only.",
                "Then shoot an arrow from where she stopped, in the same way. The square where it \
                 lands is blocked for the rest of the game. Nothing is ever captured.",
                "A player who cannot move loses.",
            ],
            Language::Portuguese => vec![
                "Cada jogador tem quatro amazonas, e as Brancas começam. Uma jogada tem duas \
                 partes.",
                "Primeiro, desloca uma das tuas amazonas como uma dama de xadrez: quantas casas \
                 quiseres, na horizontal, na vertical ou na diagonal, só por casas vazias.",
                "Depois dispara uma flecha a partir da casa onde ela parou, da mesma maneira. A \
                 casa onde a flecha cai fica bloqueada até ao fim do jogo. Não há capturas.",
                "Perde quem não puder jogar.",
            ],
        }
    }

    fn player(&self, _: &Position<B>, seat: Seat) -> (&'static str, Colour) {
        WHITE_AND_BLACK[seat]
    }

    fn icon(&self, mark: char) -> Option<Icon> {
        match mark {
            'W' | 'B' => Some(Icon::Solid(CROWN)),
            '#' => Some(Icon::Solid(ARROW)),
            _ => None,
        }
    }

    fn caption(&self, _: &Position<B>) -> Option<String> {
        Some(String::new())
    }

    fn ending(&self, _: &Position<B>) -> Option<&'static str> {
        Some("The loser has no move left.")
    }

    fn why_illegal(&self, position: &Position<B>, text: &str) -> Option<String> {
        let origin = |legal: Move| B::square(ends(legal.first())[0]);
        let is_empty = |square: Square| position.empty().has(square.index(B::STRIDE));
        let has_move = |from| moves::legal(self, position).into_iter().any(|m| origin(m) == from);
        why_no_piece_moves(text, self.size(), is_empty, has_move)
    }
}
