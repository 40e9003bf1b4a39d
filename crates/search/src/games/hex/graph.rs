//! The board as one colour sees it: a graph on the empty cells, in which its own stones have
//! become edges and the opponent's have gone.

use torneio_rules::hex::{Cells, Rhombus, Stone};

#[inline]
pub(super) fn within<B: Cells>(part: B, whole: B) -> bool {
    !(part & !whole).any()
}

#[inline]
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
    /// Whether the stones already join the edges.
    pub joined: bool,
}

impl<B: Cells> Graph<B> {
    pub fn build(&mut self, board: &Rhombus<B>, stone: Stone, stones: B, empty: B) {
        self.around.resize(64 * B::WORDS, B::EMPTY);
        empty.members().for_each(|cell| {
            self.around[cell as usize] = board.spread(B::bit(cell)) & empty;
        });
        let edges = board.edges(stone);
        let rooted = edges.map(|edge| board.flood(edge, stones));
        self.joined = (rooted[0] & rooted[1]).any();
        self.edge_liberties = [0, 1].map(|side| (edges[side] | board.spread(rooted[side])) & empty);
        self.groups.clear();
        let mut loose = stones & !rooted[0] & !rooted[1] & board.spread(empty);
        while loose.any() {
            let group = board.flood(B::bit(loose.lowest()), stones);
            let liberties = board.spread(group) & empty;
            loose &= !group;
            let touch = |cell| within(liberties, board.spread(B::bit(cell)));
            if !liberties.members().all(touch)
                && !self.edge_liberties.iter().any(|&s| within(liberties, s))
            {
                self.groups.push(liberties);
                liberties.members().for_each(|cell| self.around[cell as usize] |= liberties);
            }
        }
    }

    /// The cells that a path can go on to from `cell` without a detour: those around it, and all
    /// the liberties of any edge that it touches.
    #[inline]
    pub fn beside(&self, cell: u32) -> B {
        let at_edge = |side: usize| {
            if self.edge_liberties[side].has(cell) { self.edge_liberties[side] } else { B::EMPTY }
        };
        self.around[cell as usize] | at_edge(0) | at_edge(1)
    }

    /// The cells of `empty` that a path from the edge `side` can reach before it ends at the other
    /// edge.
    pub fn reachable(&self, side: usize, empty: B) -> B {
        let mut reached = self.edge_liberties[side] & empty;
        let mut frontier = reached;
        while frontier.any() {
            let onward = (frontier & !self.edge_liberties[1 - side]).members();
            frontier = onward.fold(B::EMPTY, |all, cell| all | self.around[cell as usize])
                & empty
                & !reached;
            reached |= frontier;
        }
        reached
    }
}
