//! Help for players of Pawns.

use super::{Pawns, Position, ends};
use crate::bits::{Bits, Grid};
use crate::help::{WHITE_AND_BLACK, why_no_piece_moves};
use crate::{Colour, Help, Icon, Language, Move, Seat, Square, moves};

const PAWN: &str = "M42 41A14 14 0 1 1 58 41Q66 43 66 49H58Q58 65 71 74Q76 78 75 86H25\
                    Q24 78 29 74Q42 65 42 49H34Q34 43 42 41Z";

impl Help<Position> for Pawns {
    fn rules_in_brief(&self) -> &'static str {
        "Pawns step forward, by two from home, and capture diagonally or en passant: a2a3. \
         Reach the far rank, or leave your opponent no move."
    }

    fn side(&self, _: &Position, seat: Seat) -> &'static str {
        ["P, moving up", "p, moving down"][seat]
    }

    fn rules(&self, language: Language) -> Vec<&'static str> {
        match language {
            Language::English => vec![
                "Each player has a row of chess pawns, and White moves first.",
                "A pawn steps one square forward if that is empty, or two from its starting \
                 square. It captures one square diagonally forward. You never have to capture.",
                "A pawn that has just stepped two squares may be captured en passant, as if it \
                 had stepped one, on the very next move.",
                "You win by reaching the far row, or by leaving your opponent without a move.",
            ],
            Language::Portuguese => vec![
                "Cada jogador tem uma fila de peões de xadrez, e as Brancas começam.",
                "Um peão avança uma casa, se estiver vazia, ou duas a partir da casa inicial. \
                 Captura uma casa na diagonal, para a frente. As capturas não são obrigatórias.",
                "Um peão que acabou de avançar duas casas pode ser capturado na passagem, como se \
                 só tivesse avançado uma, mas apenas na jogada seguinte.",
                "Ganhas se chegares à última fila, ou se deixares o adversário sem jogadas.",
            ],
        }
    }

    fn player(&self, _: &Position, seat: Seat) -> (&'static str, Colour) {
        WHITE_AND_BLACK[seat]
    }

    fn icon(&self, mark: char) -> Option<Icon> {
        matches!(mark, 'P' | 'p').then_some(Icon::Solid(PAWN))
    }

    fn caption(&self, _: &Position) -> Option<String> {
        Some(String::new())
    }

    fn ending(&self, position: &Position) -> Option<&'static str> {
        Some(
            match Seat::BOTH.into_iter().any(|seat| position.pawns(seat) & self.goals[seat] != 0) {
                true => "A pawn has reached the far row.",
                false => "The loser has no move left.",
            },
        )
    }

    fn why_illegal(&self, position: &Position, text: &str) -> Option<String> {
        let pawns = position.pawns(Seat::First) | position.pawns(Seat::Second);
        let origin = |legal: Move| u64::square(ends(position.mover, legal.first())[0]);
        let is_empty = |square: Square| !pawns.has(square.index(u64::STRIDE));
        let has_move = |from| moves::legal(self, position).into_iter().any(|m| origin(m) == from);
        why_no_piece_moves(text, self.size(), is_empty, has_move)
    }
}
