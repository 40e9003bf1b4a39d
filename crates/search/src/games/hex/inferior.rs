//! Dead, captured and vulnerable cells, found from their definitions on a colour's graph.
//!
//! - A cell is **dead** if no shortest winning chain of a colour needs it. Its colour then never
//!   changes the winner. That is so when every path through the cell can skip it.
//! - A stone is **killed** by a reply that makes its cell dead; that cell was **vulnerable**.
//! - Two cells are **captured** from a colour if a stone of that colour on either is killed by a
//!   reply on the other. The opponent may as well have both.
//!
//! The well-known local patterns all follow, and so do their versions round groups and edges.

use torneio_rules::hex::{Cells, Rhombus, Stone};

use super::graph::{Graph, at_most_one, within};
use crate::hardware::kernel::fastest;

/// What a cell is worth to the graph's colour.
pub(super) enum CellStatus<B> {
    Dead,
    /// The replies that would kill a stone there; mostly none.
    Live {
        killers: B,
    },
}

impl<B: Cells> CellStatus<B> {
    #[inline(always)]
    pub fn is_killed_by(&self, reply: u32) -> bool {
        match self {
            CellStatus::Dead => true,
            CellStatus::Live { killers } => killers.has(reply),
        }
    }
}

/// A stone is killed by the removal of a neighbour that is in every pair which needs the cell.
#[inline(always)]
pub(super) fn status_of<B: Cells>(graph: &Graph<B>, cell: u32, empty: B) -> CellStatus<B> {
    let neighbours = graph.around[cell as usize] & empty & !B::bit(cell);
    let single = |set: B| if at_most_one(set) { set } else { B::EMPTY };
    let at_edge = match graph.edge_liberties.map(|at_edge| at_edge.has(cell)) {
        [true, true] => return CellStatus::Live { killers: B::EMPTY },
        [true, false] => Some(graph.edge_liberties[0]),
        [false, true] => Some(graph.edge_liberties[1]),
        [false, false] => None,
    };
    if let Some(at_edge) = at_edge {
        let off_edge = neighbours & !at_edge;
        return if off_edge.any() {
            CellStatus::Live { killers: single(off_edge) }
        } else {
            CellStatus::Dead
        };
    }
    let (mut killers, mut needed) = (neighbours, false);
    for neighbour in neighbours.members() {
        let apart = neighbours & !graph.beside(neighbour);
        if apart.any() {
            (killers, needed) = (killers & (B::bit(neighbour) | single(apart)), true);
            if !killers.any() {
                break;
            }
        }
    }
    if needed { CellStatus::Live { killers } } else { CellStatus::Dead }
}

/// The cells of `empty` that the graph's colour may as well give to its opponent: the dead and
/// the captured ones, and those that become so in turn. Only `suspects` are examined at first.
#[inline(always)]
pub(super) fn dead_or_captured<B: Cells>(graph: &Graph<B>, empty: B, mut suspects: B) -> B {
    let mut left = empty;
    while (suspects & left).any() {
        let cell = (suspects & left).lowest();
        suspects ^= B::bit(cell);
        let lost = match status_of(graph, cell, left) {
            CellStatus::Dead => B::bit(cell),
            CellStatus::Live { killers } => {
                let partner =
                    killers.members().find(|&it| status_of(graph, it, left).is_killed_by(cell));
                let Some(partner) = partner else { continue };
                B::bit(cell) | B::bit(partner)
            }
        };
        left ^= lost;
        lost.members().for_each(|cell| suspects |= graph.around[cell as usize]);
    }
    empty ^ left
}

/// Black's and White's `stones`, with `cells` given to `owner`.
#[inline(always)]
pub(super) fn giving<B: Cells>(mut stones: [B; 2], owner: Stone, cells: B) -> [B; 2] {
    stones[owner as usize] |= cells;
    stones
}

/// A position with its dead and captured cells filled in. It has the same winner, whoever moves,
/// and a move that wins here wins there.
#[derive(Clone, Debug, Default)]
pub(super) struct Filled<B> {
    pub empty: B,
    /// Black's and White's, with the cells that each has been given.
    pub stones: [B; 2],
    /// Black's and White's.
    pub graphs: [Graph<B>; 2],
}

impl<B: Cells> Filled<B> {
    pub fn fill(&mut self, board: &Rhombus<B>, stones: [B; 2]) {
        fastest(
            #[inline(always)]
            |_| self.fill_in(board, stones),
        );
    }

    #[inline(always)]
    fn fill_in(&mut self, board: &Rhombus<B>, mut stones: [B; 2]) {
        self.empty = board.cells() ^ stones[0] ^ stones[1];
        let (mut stone, mut settled) = (Stone::Black, 0);
        // A graph that gives nothing up stays as it is until the other graph does.
        while settled < 2 {
            let graph = &mut self.graphs[stone as usize];
            graph.build(board, stone, stones[stone as usize], self.empty);
            let on_a_path = graph.on_a_path(board, self.empty);
            let lost = match graph.joined {
                true => self.empty,
                false => self.empty ^ on_a_path ^ dead_or_captured(graph, on_a_path, on_a_path),
            };
            debug_assert!(within(lost, self.empty));
            stones = giving(stones, stone.other(), lost);
            self.empty ^= lost;
            settled = if lost.any() { 1 } else { settled + 1 };
            if lost.any() {
                graph.build(board, stone, stones[stone as usize], self.empty);
            }
            stone = stone.other();
        }
        self.stones = stones;
    }
}
