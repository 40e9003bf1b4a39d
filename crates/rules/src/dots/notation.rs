//! Dots positions as text.
//!
//! `01/0.1F1/01 second` is a board of 2x1 boxes, from the top down, and the seat to move. Rows of
//! horizontal lines alternate with rows of vertical lines and boxes. A line is `1` if drawn and `0`
//! if not; a box is `.`, or `F` or `S` for the seat that closed it.

use super::{Lattice, Position};
use crate::bits::Bits;
use crate::board::{fields, read_side};
use crate::{Colour, Diagram, InputError, Layout, Seat, Size, Square, excerpt};

const OWNERS: [char; 2] = ['F', 'S'];

enum Item {
    Line(u32),
    Box(u32),
}

/// The rows of the text, from the top down.
fn rows(lattice: Lattice) -> impl Iterator<Item = Vec<Item>> {
    let picture = lattice.picture();
    let item = move |x: u32, y: u32| {
        let [low, high] = [0, 1].map(|up| Square { x: (x + up) / 2, y: (y + up) / 2 });
        match x % 2 + y % 2 {
            2 => Some(Item::Box(low.index(lattice.size.width))),
            _ => lattice.line([low, high]).map(Item::Line),
        }
    };
    (0..picture.height).rev().map(move |y| (0..picture.width).filter_map(|x| item(x, y)).collect())
}

fn owner<B: Bits>(position: &Position<B>, number: u32) -> Option<Seat> {
    Seat::BOTH.into_iter().find(|&seat| position.boxes[seat].has(number))
}

pub(super) fn measure(text: &str) -> Option<Size> {
    Size::of_board_text(text).map(|rows| Size::new(rows.width, rows.height / 2))
}

pub(super) fn write<B: Bits>(lattice: Lattice, position: &Position<B>) -> String {
    let letter = |item| match item {
        Item::Line(line) => ['1', '0'][usize::from(position.free.has(line))],
        Item::Box(number) => owner(position, number).map_or('.', |seat| OWNERS[seat]),
    };
    let rows: Vec<String> =
        rows(lattice).map(|row| row.into_iter().map(letter).collect()).collect();
    format!("{} {}", rows.join("/"), position.mover)
}

pub(super) fn read<B: Bits>(lattice: Lattice, text: &str) -> Result<Position<B>, InputError> {
    let refuse = |message: String| Err(InputError::new(message));
    let [board, mover] = fields(text, "01/0.1F1/01 second")?;
    let (found, wanted) = (board.split('/').count(), lattice.picture().height as usize);
    if found != wanted {
        return refuse(format!("it needs {wanted} rows, not {found}"));
    }
    let (mut free, mut boxes) = (B::EMPTY, [0u64; 2]);
    for (row, (items, letters)) in (1..).zip(rows(lattice).zip(board.split('/'))) {
        let (found, wanted) = (letters.chars().count(), items.len());
        if found != wanted {
            return refuse(format!("row {row} needs {wanted} characters, not {found}"));
        }
        for (item, letter) in items.into_iter().zip(letters.chars()) {
            match (item, letter.to_ascii_uppercase()) {
                (Item::Line(_), '1') | (Item::Box(_), '.') => {}
                (Item::Line(line), '0') => free |= B::bit(line),
                (Item::Box(number), 'F') => boxes[Seat::First] |= 1 << number,
                (Item::Box(number), 'S') => boxes[Seat::Second] |= 1 << number,
                (item, _) => {
                    let letter = excerpt(&letter.to_string());
                    let valid = if let Item::Line(_) = item { "0 or 1" } else { "F, S or `.`" };
                    return refuse(format!("row {row} has `{letter}` where {valid} belongs"));
                }
            }
        }
    }
    let position = Position { free, boxes, mover: read_side(mover, Seat::BOTH.map(Seat::name))? };
    for number in 0..lattice.boxes() {
        let closed = !(B::of(lattice.sides(number)) & free).any();
        if closed != owner(&position, number).is_some() {
            let corner = Square::from_index(number, lattice.size.width);
            let fault = if closed { "four sides but no owner" } else { "an owner but is open" };
            return refuse(format!("the box above and right of {corner} has {fault}"));
        }
    }
    Ok(position)
}

pub(super) fn diagram<B: Bits>(lattice: Lattice, position: &Position<B>) -> Diagram {
    let mut diagram = Diagram::new(Layout::Dots, lattice.picture());
    for line in (0..lattice.lines()).filter(|&line| !position.free.has(line)) {
        let cell = lattice.line_cell(line);
        diagram.put(cell, if cell.x % 2 == 1 { "---" } else { "|" }, Colour::Grey);
    }
    for (seat, colour) in Seat::BOTH.into_iter().zip([Colour::Red, Colour::Blue]) {
        for number in position.boxes[seat].members() {
            diagram.put(lattice.box_cell(number), OWNERS[seat], colour);
        }
    }
    diagram.with_caption("F marks the first seat's boxes, S the second's")
}
