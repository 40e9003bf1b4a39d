//! Hex as text. The position `.../.B./... w first` is the rows from the highest down, the colour to
//! move, and the seat that plays Black (`first` if left out).

use super::{Cells, Hex, Position, Stone, Swap};
use crate::board::{fields, read_side};
use crate::{Colour, Diagram, InputError, Layout, Seat, Square};

/// Parts moves that are run together, as in a HexWorld link: `b4:sh4g8`.
pub(super) fn split_moves(words: &[&str]) -> Vec<String> {
    let split = |mut rest: &str| {
        let moves = Vec::from_iter(std::iter::from_fn(|| take_move(&mut rest)));
        rest.is_empty().then_some(moves)
    };
    words.iter().flat_map(|&word| split(word).unwrap_or_else(|| vec![word.to_owned()])).collect()
}

/// Takes a cell or a word of play off the front of `text`. HexWorld's marks for the swaps and a
/// pass become words, and those for a resignation and a forfeit are kept.
fn take_move(text: &mut &str) -> Option<String> {
    for (mark, word) in [(":s", "swap-pieces"), (":S", "swap-sides"), (":p", "pass")] {
        if let Some(rest) = text.strip_prefix(mark) {
            *text = rest;
            return Some(word.to_owned());
        }
    }
    let words = ["swap-pieces", "swap-sides", "swap", "pass", ":rb", ":rw", ":fb", ":fw"];
    let begins =
        |word: &&str| text.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
    let digits = text.bytes().skip(1).take_while(u8::is_ascii_digit).count();
    let is_cell = digits > 0 && text.starts_with(|letter: char| letter.is_ascii_alphabetic());
    let length = if is_cell { 1 + digits } else { words.into_iter().find(begins)?.len() };
    let (word, rest) = text.split_at(length);
    *text = rest;
    Some(word.to_owned())
}

fn stone_on<B: Cells>(position: &Position<B>, cell: Square) -> Option<Stone> {
    let stones = Stone::BOTH;
    stones.into_iter().find(|&stone| position.stones(stone).has(cell.index(B::STRIDE)))
}

pub(super) fn write<B: Cells>(game: &Hex<B>, position: &Position<B>) -> String {
    let letter = |cell| stone_on(position, cell).map_or('.', |stone| ['B', 'W'][stone as usize]);
    let rows = game.board.size().write_board(letter);
    format!("{rows} {} {}", ["b", "w"][position.turn as usize], position.black_seat)
}

pub(super) fn read<B: Cells>(game: &Hex<B>, text: &str) -> Result<Position<B>, InputError> {
    let example = ".../.B./... w first";
    let [rows, turn, black_seat] = match fields(text, example) {
        Ok([rows, turn]) => [rows, turn, "first"],
        Err(_) => fields(text, example)?,
    };
    let mut stones = [B::EMPTY; 2];
    game.board.size().read_board(rows, "BWbw", |cell, letter| {
        stones[usize::from(letter.eq_ignore_ascii_case(&'W'))] |= B::bit(cell.index(B::STRIDE));
    })?;
    let turn = Stone::BOTH[read_side(turn, ["b", "w"])?];
    let seats = Seat::BOTH.map(Seat::name);
    let black_seat = read_side(black_seat, seats)
        .map_err(|_| InputError::unknown("seat for Black", black_seat, seats))?;
    if black_seat == Seat::Second && game.swap != Swap::Sides {
        return Err(InputError::new("the second seat can be Black only under swap=sides"));
    }
    Ok(game.position(stones, turn, black_seat))
}

pub(super) fn diagram<B: Cells>(game: &Hex<B>, position: &Position<B>) -> Diagram {
    let size = game.board.size();
    let mut diagram = Diagram::new(Layout::Hexagons, size);
    for cell in size.squares() {
        match stone_on(position, cell) {
            Some(Stone::Black) => diagram.put(cell, 'B', Colour::Black),
            Some(Stone::White) => diagram.put(cell, 'W', Colour::White),
            None => {}
        }
    }
    let [black, white] = Stone::BOTH.map(|stone| position.seat(stone));
    diagram.with_caption(format!("B ({black}) joins top and bottom, W ({white}) left and right"))
}
