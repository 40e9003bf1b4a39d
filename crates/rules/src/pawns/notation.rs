//! Pawns positions as text: `.../ppp/.../PPP/... w -`, ending with the en passant square.

use super::{Pawns, Position, attacks, forward};
use crate::bits::{Bits, Grid};
use crate::board::{fields, read_side};
use crate::{Colour, Diagram, InputError, Layout, Seat, Square, excerpt};

const LETTERS: [char; 2] = ['P', 'p'];

fn owner(position: &Position, square: Square) -> Option<Seat> {
    Seat::BOTH.into_iter().find(|&seat| position.pawns[seat].has(square.index(8)))
}

pub(super) fn write(game: &Pawns, position: &Position) -> String {
    let ranks = game.size.write_board(|square| owner(position, square).map_or('.', |s| LETTERS[s]));
    let en_passant = position.en_passant.members().next().map(|bit| u64::square(bit).to_string());
    format!("{ranks} {} {}", ["w", "b"][position.mover], en_passant.as_deref().unwrap_or("-"))
}

pub(super) fn read(game: &Pawns, text: &str) -> Result<Position, InputError> {
    let [ranks, side, en_passant] = fields(text, ".../ppp/.../PPP/... w -")?;
    let mut pawns = [0u64; 2];
    game.size.read_board(ranks, "Pp", |square, letter| {
        pawns[usize::from(letter == 'p')] |= u64::bit(square.index(8));
    })?;
    if Seat::BOTH.into_iter().all(|seat| pawns[seat] & game.goals[seat] != 0) {
        return Err(InputError::new("both sides have a pawn on their far rank"));
    }
    let mover = read_side(side, ["w", "b"])?;
    let passed = match en_passant {
        "-" => 0,
        _ => read_passed_square(game, pawns, mover.other(), en_passant)?,
    };
    Ok(Position { pawns, en_passant: passed & attacks(mover, pawns[mover]), mover })
}

fn read_passed_square(
    game: &Pawns,
    pawns: [u64; 2],
    stepper: Seat,
    text: &str,
) -> Result<u64, InputError> {
    let empty = !(pawns[0] | pawns[1]);
    let behind_pawns = forward(stepper.other(), pawns[stepper]);
    let possible = game.passed[stepper] & empty & forward(stepper, empty) & behind_pawns;
    let passed = Square::parse(text, game.size).map(|square| u64::bit(square.index(8)));
    passed.filter(|passed| passed & possible != 0).ok_or_else(|| {
        let text = excerpt(text);
        InputError::new(format!("no double step can just have passed over `{text}`; write `-`"))
    })
}

pub(super) fn diagram(game: &Pawns, position: &Position) -> Diagram {
    let mut diagram = Diagram::new(Layout::Squares, game.size);
    for square in game.size.squares() {
        if let Some(seat) = owner(position, square) {
            diagram.put(square, LETTERS[seat], [Colour::White, Colour::Black][seat]);
        }
    }
    diagram.with_caption("P (first) moves up, p (second) moves down")
}
