//! The two-distance: how far a cell is from an edge if the opponent always blocks the best way.

use arrayvec::ArrayVec;
use torneio_rules::hex::{Cells, Hex, Position, Rhombus, Stone};

/// Distances from this one on count alike.
pub(super) const FAR: usize = 24;

/// One colour's view of the board.
struct View<'a, B> {
    board: &'a Rhombus<B>,
    empty: B,
    /// For each group of stones, the empty cells around it, which it makes neighbours.
    liberties: ArrayVec<B, 128>,
    /// The empty cells that touch each edge, directly or through a group.
    edge_liberties: [B; 2],
}

impl<'a, B: Cells> View<'a, B> {
    #[inline]
    fn new(board: &'a Rhombus<B>, stone: Stone, mut stones: B, empty: B) -> Self {
        let edges = board.edges(stone);
        let (mut liberties, mut edge_liberties) = (ArrayVec::new(), edges.map(|edge| edge & empty));
        while stones.any() {
            let group = board.flood(B::bit(stones.lowest()), stones);
            let around = board.spread(group) & empty;
            stones ^= group;
            liberties.push(around);
            for (at_edge, edge) in edge_liberties.iter_mut().zip(edges) {
                *at_edge |= if (group & edge).any() { around } else { B::EMPTY };
            }
        }
        View { board, empty, liberties, edge_liberties }
    }

    /// The empty cells with at least one neighbour in `set`, and those with at least two.
    #[inline]
    fn touching(&self, set: B) -> [B; 2] {
        let (mut once, mut twice) = (B::EMPTY, B::EMPTY);
        for shifted in self.board.shifts(set) {
            twice |= once & shifted;
            once |= shifted;
        }
        for &around in &self.liberties {
            let reached = around & set;
            if reached.without_lowest().any() {
                twice |= around;
            } else if reached.any() {
                // A cell that touches this one directly does not get it again through the group.
                twice |= around & once & !self.board.spread(reached);
                once |= around;
            }
        }
        [(once | twice) & self.empty, twice & self.empty]
    }

    /// The cells within two-distance 0, 1, … of an edge, until no more are reached.
    #[inline]
    fn layers(&self, at_edge: B) -> ArrayVec<B, FAR> {
        let mut layers = ArrayVec::new();
        let mut reached = at_edge;
        while layers.try_push(reached).is_ok() {
            let next = reached | self.touching(reached)[1];
            if next == reached {
                break;
            }
            reached = next;
        }
        layers
    }

    /// The stones still needed if the opponent never interferes.
    #[inline]
    fn distance(&self) -> i32 {
        let (mut reached, mut distance) = (self.edge_liberties[0], 1);
        while !(reached & self.edge_liberties[1]).any() && distance < FAR {
            let through_groups = self.liberties.iter().filter(|&&around| (around & reached).any());
            let direct = self.board.spread(reached) & self.empty;
            reached = through_groups.fold(direct, |all, &around| all | around);
            distance += 1;
        }
        distance as i32
    }

    /// How hard it is to connect: the least sum of a cell's two-distances to both edges, less a
    /// little for each cell that has it.
    #[inline]
    fn cost(&self) -> i32 {
        let [near, far] = self.edge_liberties.map(|at_edge| self.layers(at_edge));
        let within = |sum: usize| {
            let pairs = near.iter().take(sum + 1).enumerate();
            pairs.fold(B::EMPTY, |all, (d, &cells)| all | cells & far[(sum - d).min(far.len() - 1)])
        };
        let best = (0..FAR).map(|sum| (sum, within(sum))).find(|(_, cells)| cells.any());
        let (sum, cells) = best.unwrap_or((FAR, B::EMPTY));
        200 * sum as i32 - 8 * cells.count().min(20) as i32 + 60 * self.distance()
    }
}

/// For each of a colour's edges, the cells within two-distance 0, 1, … of it.
#[inline]
pub(super) fn two_distance_layers<B: Cells>(
    game: &Hex<B>,
    position: &Position<B>,
    stone: Stone,
) -> [ArrayVec<B, FAR>; 2] {
    let view = View::new(game.board(), stone, position.stones(stone), game.empty(position));
    view.edge_liberties.map(|at_edge| view.layers(at_edge))
}

/// Finds a colour's two-distance from each of its edges to each cell, up to [`FAR`].
pub(super) fn two_distances<B: Cells>(
    game: &Hex<B>,
    position: &Position<B>,
    stone: Stone,
    distances: &mut [Vec<u8>; 2],
) {
    for (layers, distances) in two_distance_layers(game, position, stone).into_iter().zip(distances)
    {
        distances.clear();
        distances.resize(64 * B::WORDS, FAR as u8);
        let mut nearer = B::EMPTY;
        for (distance, layer) in (0..).zip(layers) {
            (layer ^ nearer).members().for_each(|cell| distances[cell as usize] = distance);
            nearer = layer;
        }
    }
}

/// How much easier it is for the mover to connect than for the opponent.
#[inline]
pub(super) fn evaluation<B: Cells>(game: &Hex<B>, position: &Position<B>) -> i32 {
    const TEMPO: i32 = 150;
    let empty = game.empty(position);
    let cost = |stone| View::new(game.board(), stone, position.stones(stone), empty).cost();
    let value = cost(position.turn().other()) - cost(position.turn()) + TEMPO;
    // A player who may swap takes the better side.
    if game.can_swap(position) { value.abs() } else { value }
}
