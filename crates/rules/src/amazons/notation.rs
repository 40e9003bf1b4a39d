//! Amazons as text: the move `f1-c4(c7)` and the position `.BB./B..B/W..W/.WW. w`.

use super::{Amazons, Position, arrow, ends, slide};
use crate::bits::Grid;
use crate::board::{fields, read_side};
use crate::{Colour, Diagram, InputError, Layout, Move, Seat, Size, Square};

const LARGEST: Size = Size::new(10, 10);

#[inline]
pub(super) fn write_move<B: Grid>(played: Move, text: &mut String) {
    let ([from, to], [_, target]) = (ends(played.first()), ends(played.steps()[1]));
    for (square, after) in [(from, '-'), (to, '('), (target, ')')] {
        B::square(square).write(text);
        text.push(after);
    }
}

pub(super) fn parse_move<B: Grid>(game: &Amazons<B>, mut text: &str) -> Option<Move> {
    let [from, to] = Square::take_two(&mut text, game.size, &['-'])?;
    let target = match text.strip_prefix('(') {
        Some(bracketed) => bracketed.strip_suffix(')')?,
        None => text.strip_prefix(['/', ',', '-', 'x', 'X']).unwrap_or(text),
    };
    let [from, to, target] =
        [from, to, Square::parse(target, game.size)?].map(|square| square.index(B::STRIDE));
    Some(Move::from(slide(from, to)).then(arrow(target)))
}

/// Joins the parts of a move that a comma or a space has cut up, as in `d1-d5,g8`, and parts moves
/// that follow an arrow's bracket with no space.
pub(super) fn split_moves(words: &[&str]) -> Vec<String> {
    let mut moves = Vec::<String>::new();
    for word in words.iter().flat_map(|word| word.split_inclusive(')')) {
        let fits = |last: &&mut String| {
            squares(last).zip(squares(word)).is_some_and(|(own, more)| own > 0 && own + more <= 3)
        };
        match moves.last_mut().filter(fits) {
            Some(last) => {
                let is_bare = last.ends_with(|letter: char| letter.is_ascii_digit())
                    && Square::take(&mut { word }, LARGEST).is_some();
                if is_bare {
                    last.push(if squares(last) == Some(1) { '-' } else { ',' });
                }
                last.push_str(word);
            }
            None => moves.push(word.to_owned()),
        }
    }
    moves
}

/// How many squares a word names, unless it holds something other than a move's marks.
fn squares(mut word: &str) -> Option<usize> {
    for count in 0..=3 {
        word = word.trim_start_matches(['-', '(', ')', '/', ',', 'x', 'X']);
        if word.is_empty() {
            return Some(count);
        }
        Square::take(&mut word, LARGEST)?;
    }
    None
}

fn occupant<B: Grid>(position: &Position<B>, square: Square) -> Option<(char, Colour)> {
    match square.index(B::STRIDE) {
        index if position.empty.has(index) => None,
        index if position.amazons[Seat::First].has(index) => Some(('W', Colour::White)),
        index if position.amazons[Seat::Second].has(index) => Some(('B', Colour::Black)),
        _ => Some(('#', Colour::Grey)),
    }
}

pub(super) fn write<B: Grid>(game: &Amazons<B>, position: &Position<B>) -> String {
    let ranks = game.size.write_board(|square| occupant(position, square).map_or('.', |o| o.0));
    format!("{ranks} {}", ["w", "b"][position.mover])
}

pub(super) fn read<B: Grid>(game: &Amazons<B>, text: &str) -> Result<Position<B>, InputError> {
    let [ranks, side] = fields(text, ".BB./B..B/W..W/.WW. w")?;
    let (mut amazons, mut empty) = ([B::EMPTY; 2], game.board);
    game.size.read_board(ranks, "WB#wb", |square, letter| {
        let bit = B::bit(square.index(B::STRIDE));
        empty ^= bit;
        match letter {
            'W' | 'w' => amazons[Seat::First] |= bit,
            'B' | 'b' => amazons[Seat::Second] |= bit,
            _ => {}
        }
    })?;
    Ok(Position::new(amazons, empty, read_side(side, ["w", "b"])?))
}

pub(super) fn diagram<B: Grid>(game: &Amazons<B>, position: &Position<B>) -> Diagram {
    let mut diagram = Diagram::new(Layout::Squares, game.size);
    for square in game.size.squares() {
        if let Some((letter, colour)) = occupant(position, square) {
            diagram.put(square, letter, colour);
        }
    }
    diagram.with_caption("W is first, B is second, # is blocked")
}
