//! Moves and positions as text, and the diagram.

use super::geometry::SIZE;
use super::pieces::{Kind, Pieces};
use super::{Position, ends, step};
use crate::bits::{Bits, Grid};
use crate::board::{fields, read_side};
use crate::{Colour, Diagram, InputError, Layout, Seat, Square, Step};

pub(super) const START: &str =
    "pxqtovrap/........./........./........./........./........./........./........./PARVOTQXP r";

/// Red's letters in the order of [`Kind::ALL`], then Black's.
const LETTERS: &str = "PAXRVTQOpaxrvtqo";

const SIDES: [&str; 2] = ["r", "b"];

pub(super) fn write_step(step: Step, text: &mut String) {
    let [from, to] = ends(step).map(u128::square);
    from.write(text);
    text.push('-');
    to.write(text);
}

pub(super) fn read_step(mut text: &str) -> Option<Step> {
    let [from, to] = Square::take_two(&mut text, SIZE, &['-'])?.map(index);
    text.is_empty().then(|| step(from, to))
}

pub(super) fn write_position(position: &Position) -> String {
    let board = SIZE.write_board(|square| piece(position, square).map_or('.', |piece| piece.1));
    format!("{board} {}", SIDES[position.mover()])
}

pub(super) fn read_position(text: &str, moves_left: u16) -> Result<Position, InputError> {
    let [board, side] = fields(text, START)?;
    let mut pieces = Pieces::default();
    SIZE.read_board(board, LETTERS, |square, letter| {
        let number = LETTERS.find(letter).expect("only these letters are placed");
        pieces.put(index(square), Seat::BOTH[number / 8], Kind::ALL[number % 8]);
    })?;
    Ok(Position::new(pieces, read_side(side, SIDES)?, moves_left))
}

pub(super) fn diagram(position: &Position) -> Diagram {
    let mut diagram = Diagram::new(Layout::Squares, SIZE);
    for square in SIZE.squares() {
        if let Some((seat, letter)) = piece(position, square) {
            diagram.put(square, letter, [Colour::Red, Colour::Black][seat]);
        }
    }
    let [red, black] = Seat::BOTH.map(|seat| position.rounds(seat));
    diagram.with_caption(format!("Red (first) is in capitals. Rounds: Red {red}, Black {black}"))
}

fn index(square: Square) -> u32 {
    square.index(u128::STRIDE)
}

/// The owner and the letter of the piece on `square`.
fn piece(position: &Position, square: Square) -> Option<(Seat, char)> {
    let square = index(square);
    let seat = Seat::BOTH.into_iter().find(|&seat| position.pieces(seat).has(square))?;
    Some((seat, LETTERS.as_bytes()[8 * seat as usize + position.kind(square) as usize].into()))
}
