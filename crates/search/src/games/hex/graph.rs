//! The board as one colour sees it: a graph on the empty cells, in which its own stones have
//! become edges and the opponent's have gone.

use torneio_rules::hex::{Cells, Rhombus, Stone};

#[inline(always)]
pub(super) fn within<B: Cells>(part: B, whole: B) -> bool {
    !(part & !whole).any()
}

#[inline(always)]
pub(super) fn at_most_one<B: Cells>(set: B) -> bool {
    !set.without_lowest().any()
}

#[derive(Clone, Debug, Default)]
pub(super) struct Graph<B> {
    /// For each empty cell, itself and the cells that it touches, directly or through a group that
    /// is not on an edge. Cells that have been filled since the graph was built are still in here.
    pub around: Vec<B>,
    /// The cells that touch the near and the far edge, directly or through a group.
    pub edge_liberties: [B; 2],
    /// The cells around each group that is not on an edge, if it joins any that are apart.
    pub groups: Vec<B>,
    /// The stones that are not joined to an edge.
    loose: B,
    /// Whether the stones already join the edges.
    pub joined: bool,
    /// The cells of the last board, and for each bit itself and its neighbours there.
    neighbourhoods: (B, Vec<B>),
}

impl<B: Cells> Graph<B> {
    #[inline(always)]
    pub fn build(&mut self, board: &Rhombus<B>, stone: Stone, stones: B, empty: B) {
        if self.neighbourhoods.0 != board.cells() {
            let near = (0..B::STRIDE * B::STRIDE).map(|cell| board.spread(B::bit(cell)));
            self.neighbourhoods = (board.cells(), near.collect());
            self.around.resize(64 * B::WORDS, B::EMPTY);
        }
        let neighbourhoods = &self.neighbourhoods.1;
        for (around, &near) in self.around.iter_mut().zip(neighbourhoods) {
            *around = near & empty;
        }
        let edges = board.edges(stone);
        let rooted = edges.map(|edge| board.flood(edge, stones));
        self.joined = (rooted[0] & rooted[1]).any();
        self.edge_liberties = [0, 1].map(|side| (edges[side] | board.spread(rooted[side])) & empty);
        self.groups.clear();
        self.loose = stones & !rooted[0] & !rooted[1];
        let mut loose = self.loose & board.spread(empty);
        while loose.any() {
            let group = board.flood(B::bit(loose.lowest()), stones);
            let liberties = board.spread(group) & empty;
            loose &= !group;
            let touch = |cell| within(liberties, neighbourhoods[cell as usize]);
            if !liberties.members().all(touch)
                && !self.edge_liberties.iter().any(|&s| within(liberties, s))
            {
                self.groups.push(liberties);
                liberties.members().for_each(|cell| self.around[cell as usize] |= liberties);
            }
        }
    }

    /// The cells around an edge, which is 0 or 1, or around a group, which are numbered on from 2.
    #[inline(always)]
    pub fn liberties(&self, source: usize) -> B {
        if source < 2 { self.edge_liberties[source] } else { self.groups[source - 2] }
    }

    /// The cells that a path can go on to from `cell` without a detour: those around it, and all
    /// the liberties of any edge that it touches.
    #[inline(always)]
    pub fn beside(&self, cell: u32) -> B {
        let at_edge = |side: usize| {
            if self.edge_liberties[side].has(cell) { self.edge_liberties[side] } else { B::EMPTY }
        };
        self.around[cell as usize] | at_edge(0) | at_edge(1)
    }

    /// The cells of `empty` that a path from each edge can reach before it ends at the other edge.
    #[inline(always)]
    pub fn on_a_path(&self, board: &Rhombus<B>, empty: B) -> B {
        let [near, far] = self.edge_liberties.map(|cells| cells & empty);
        let (mut reached, open) = ([near, far], empty | self.loose);
        loop {
            let onward = [reached[0] & !far, reached[1] & !near];
            let next = [0, 1].map(|side| reached[side] | board.spread(onward[side]) & open);
            if next == reached {
                return reached[0] & reached[1] & empty;
            }
            reached = next;
        }
    }
}

#[cfg(test)]
mod tests {
    use torneio_rules::bits::Bits;
    use torneio_rules::hex::{Hex, Setup, Swap};
    use torneio_rules::{Dice, Size};

    use super::*;

    #[test]
    fn the_flood_finds_the_cells_that_a_walk_on_the_graph_does() {
        let (mut dice, mut graph, mut cut_off) = (Dice::new(1), Graph::<u64>::default(), 0);
        for round in 0..3000 {
            let size = Size::new(4 + round % 5, 4 + round % 3);
            let game = Hex::<u64>::new(Setup { size, swap: Swap::None }).unwrap();
            let (board, stone) = (game.board(), Stone::BOTH[round as usize % 2]);
            let empty = board.cells() & dice.word();
            graph.build(board, stone, board.cells() & !empty & dice.word(), empty);
            let walk = |side: usize| {
                (0..empty.count()).fold(graph.edge_liberties[side], |reached, _| {
                    let onward = (reached & !graph.edge_liberties[1 - side]).members();
                    onward.fold(reached, |all, cell| all | graph.around[cell as usize])
                })
            };
            assert_eq!(graph.on_a_path(board, empty), walk(0) & walk(1));
            cut_off += (empty & !(walk(0) & walk(1))).count();
        }
        assert!(cut_off > 3000);
    }
}
