//! Permanently inferior cells (Henderson, Arneson and Hayward). Such a cell is neither dead nor
//! captured, but a colour may as well have it: wherever the opponent first plays near it, one reply
//! makes its colour irrelevant.

use torneio_rules::hex::{Cells, Rhombus, Stone};

use super::graph::{Graph, within};
use super::inferior::{CellStatus, Filled, giving, status_of};

/// The stones after one such cell, or one acute corner, has been filled in.
pub(super) fn with_inferior_filled<B: Cells>(
    board: &Rhombus<B>,
    filled: &Filled<B>,
) -> Option<[B; 2]> {
    Stone::BOTH.into_iter().find_map(|owner| {
        let (victim, empty) = (&filled.graphs[owner.other() as usize], filled.empty);
        with_acute_corner(board, filled, owner).or_else(|| {
            let cell = empty.members().find(|&cell| is_in_strait(victim, cell, empty))?;
            Some(giving(filled.stones, owner, B::bit(cell)))
        })
    })
}

/// Whether `cell` serves the graph's colour only to join two neighbours, which also share a *key*.
///
/// If that colour takes the key, the cell is dead. If it takes one of the three, the opponent takes
/// the key. The two neighbours are then of use only through the cell, so a path needs all three, and
/// the opponent can stop it.
#[inline(always)]
fn is_in_strait<B: Cells>(graph: &Graph<B>, cell: u32, empty: B) -> bool {
    let CellStatus::Live { killers: ends } = status_of(graph, cell, empty) else { return false };
    // With two killers, those are the only neighbours that are apart, so any other touches both.
    let keys = graph.around[cell as usize] & empty & !ends & !B::bit(cell);
    let needs_the_cell = |key: u32| {
        ends.members().all(|end| status_of(graph, end, empty ^ B::bit(key)).is_killed_by(cell))
    };
    ends.count() == 2 && keys.members().any(needs_the_cell)
}

/// A stone on b3 with its whole 4-3-2 template settles the acute corner: its colour may as well have
/// a1, b1 and c1, and the opponent a2 and a3. Those are Black's names for the near corner.
///
/// Black gains nothing by this. He can answer any intrusion into the template with c2, which leaves him
/// as well off as those three cells would, and c2 itself with b2, as he would have to anyway. Nor does
/// he lose anything: once he has the three, White can answer a2 with a3 or a3 with a2, and kill it.
fn with_acute_corner<B: Cells>(
    board: &Rhombus<B>,
    filled: &Filled<B>,
    owner: Stone,
) -> Option<[B; 2]> {
    let size = board.size();
    if size.width.min(size.height) < 4 {
        return None;
    }
    let [own, other] = [owner, owner.other()].map(|stone| filled.stones[stone as usize]);
    [false, true].into_iter().find_map(|is_far| {
        let at = |&(x, y): &(u32, u32)| {
            let cell = if owner == Stone::Black { y * B::STRIDE + x } else { x * B::STRIDE + y };
            if is_far { board.half_turn(cell) } else { cell }
        };
        if !own.has(at(&(1, 2))) || !filled.empty.has(at(&(0, 0))) {
            return None;
        }
        let cells = |named: &[(u32, u32)]| B::of(named.iter().map(at));
        let (taken, given_up) = (cells(&[(0, 0), (1, 0), (2, 0)]), cells(&[(0, 1), (0, 2)]));
        let template = taken | cells(&[(3, 0), (1, 1), (2, 1)]);
        (within(given_up, filled.empty) && !(template & other).any())
            .then(|| giving(giving(filled.stones, owner, taken), owner.other(), given_up))
    })
}
