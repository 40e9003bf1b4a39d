//! Help for players of Geometric Chess.

use super::geometry::SIZE;
use super::{Geometric, Position, ends};
use crate::bits::{Bits, Grid};
use crate::help::why_no_piece_moves;
use crate::{Colour, Help, Icon, Language, Move, Seat, Square, moves};

impl Help<Position> for Geometric {
    fn rules_in_brief(&self) -> &'static str {
        "Slide a piece like a chess queen, with no jump or capture: b1-b5. Lines, triangles, \
         squares and circles of both colours score. Rounds go to the first to 5, 10 and 15 \
         points, and two rounds win."
    }

    fn side(&self, _: &Position, seat: Seat) -> &'static str {
        ["Red, in capitals", "Black, in small letters"][seat]
    }

    fn rules(&self, language: Language) -> Vec<&'static str> {
        match language {
            Language::English => vec![
                "Red moves first. Every piece slides like a chess queen, over empty squares only. \
                 Nothing is captured.",
                "You score by completing a figure with the piece that you move. It must have \
                 pieces of both colours, at least half of them yours, and must not have scored \
                 before.",
                "A piece's sign shows what it draws. A Point draws nothing. An Axis (+) draws one \
                 side along a row or a column, and a Cross (×) one along a diagonal. A Right \
                 angle and an Acute angle draw the two sides at their corner. A Triangle, a \
                 Quadrilateral and a Round draw a whole triangle, square and circle.",
                "A line is three or more equally spaced pieces with nothing between them: Points \
                 with at least one Axis, or on a diagonal with at least one Cross. Three score 1, \
                 and more score 2.",
                "A triangle scores 1 and a square 2. Each has a piece at every corner, and sides \
                 along rows, columns or diagonals with no piece on them. Each corner piece draws \
                 all that it can, and each side is drawn exactly once.",
                "A circle scores 2. It is a Round with three or four Points at the same distance \
                 from it, along its row and column or along its diagonals, and no other kind of \
                 piece on the circle.",
                "The first to 5 points takes round one, the first to 10 round two, and the first \
                 to 15 round three. Two rounds win. At the limit of moves, or if a player cannot \
                 move, the higher score wins.",
            ],
            Language::Portuguese => vec![
                "As Vermelhas começam. Todas as peças se deslocam como uma dama de xadrez, só por \
                 casas vazias. Não há capturas.",
                "Marcas pontos quando a peça que jogas completa uma figura. A figura tem de ter \
                 peças das duas cores, pelo menos metade tuas, e não pode ter pontuado antes.",
                "O símbolo de uma peça mostra o que ela desenha. Um Ponto não desenha nada. Um \
                 Eixo (+) desenha um lado na horizontal ou na vertical, e uma Cruz (×) um lado na \
                 diagonal. Um Ângulo reto e um Ângulo agudo desenham os dois lados do seu \
                 vértice. Um Triângulo, um Quadrilátero e um Redondo desenham um triângulo, um \
                 quadrado e uma circunferência inteiros.",
                "Uma linha são três ou mais peças igualmente espaçadas, sem nada entre elas: \
                 Pontos com pelo menos um Eixo ou, na diagonal, com pelo menos uma Cruz. Três \
                 peças valem 1, e mais valem 2.",
                "Um triângulo vale 1 e um quadrado 2. Têm uma peça em cada vértice, e lados \
                 horizontais, verticais ou diagonais sem peças. Cada peça desenha tudo o que \
                 pode, e cada lado é desenhado uma só vez.",
                "Uma circunferência vale 2. É um Redondo com três ou quatro Pontos à mesma \
                 distância dele, na horizontal e na vertical ou nas diagonais, sem peças de outro \
                 tipo sobre a circunferência.",
                "O primeiro a chegar a 5 pontos ganha a primeira ronda, a 10 a segunda, e a 15 a \
                 terceira. Ganha o jogo quem ganhar duas rondas. No limite de jogadas, ou se um \
                 jogador não puder jogar, ganha quem tiver mais pontos.",
            ],
        }
    }

    fn player(&self, _: &Position, seat: Seat) -> (&'static str, Colour) {
        [("Red", Colour::Red), ("Black", Colour::Black)][seat]
    }

    fn icon(&self, mark: char) -> Option<Icon> {
        Some(Icon::Token(match mark.to_ascii_uppercase() {
            'P' => "M50 47a3 3 0 1 0 .1 0Z",
            'A' => "M50 28V72M28 50H72",
            'X' => "M34 34 66 66M66 34 34 66",
            'R' => "M36 30V65H70",
            'V' => "M63 31 30 64H72",
            'T' => "M50 28 70 64H30Z",
            'Q' => "M33 33H67V67H33Z",
            'O' => "M50 29a21 21 0 1 0 .1 0Z",
            _ => return None,
        }))
    }

    fn caption(&self, position: &Position) -> Option<String> {
        let [red, black] = Seat::BOTH.map(|seat| position.rounds(seat));
        Some(format!("Rounds won: Red {red}, Black {black}."))
    }

    fn ending(&self, position: &Position) -> Option<&'static str> {
        Some(if position.has_won(position.mover().other()) {
            "The winner has taken two rounds."
        } else if position.moves_left() == 0 {
            "The limit of moves is reached, so the points decide."
        } else {
            "A player has no move, so the points decide."
        })
    }

    fn why_illegal(&self, position: &Position, text: &str) -> Option<String> {
        let pieces = position.pieces(Seat::First) | position.pieces(Seat::Second);
        let origin = |legal: Move| u128::square(ends(legal.first())[0]);
        let is_empty = |square: Square| !pieces.has(square.index(u128::STRIDE));
        let has_move = |from| moves::legal(self, position).into_iter().any(|m| origin(m) == from);
        why_no_piece_moves(text, SIZE, is_empty, has_move)
    }
}
