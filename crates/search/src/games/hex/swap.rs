//! The first move and the swap, by a rule of thumb that fits the boards that have been solved.

use torneio_rules::hex::{Cells, Hex, Position, Stone};
use torneio_rules::{Size, Square, Step};

/// Whether a first stone is worth more than the turn. Those that are not lie along Black's edges,
/// away from the obtuse corners, where they do little to hinder White.
fn is_strong(size: Size, cell: Square) -> bool {
    let turned = Square { x: size.width - 1 - cell.x, y: size.height - 1 - cell.y };
    let Square { x, y } = if turned.y < cell.y { turned } else { cell };
    match y {
        0 => x + 1 == size.width,
        1 => x + 2 >= size.width || x > 0 && size.height < 7,
        2 => x > 0 || size.height < 7,
        _ => true,
    }
}

/// A first stone that is about as good to keep as to give away, or the swap of a strong one.
/// On a board that is not square one colour wins whoever starts, so the search is left to find it.
pub(super) fn advice<B: Cells>(game: &Hex<B>, position: &Position<B>) -> Option<Step> {
    let size = game.board().size();
    if !game.before_swap(position) || size.width != size.height || size.width < 5 {
        return None;
    }
    match position.stones(Stone::Black).members().next() {
        None => Some(Step(Square { x: 2, y: 1 }.index(B::STRIDE) as u16)),
        Some(cell) => {
            is_strong(size, Square::from_index(cell, B::STRIDE)).then_some(Hex::<B>::SWAP)
        }
    }
}
