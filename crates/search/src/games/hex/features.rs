//! The feature planes of Hex: how far each cell is from each edge, for each colour.
//!
//! A convolution sees only its neighbours, so a small network cannot follow a chain across the board.
//! These planes do that for it.
//!
//! The *two-distance* of a cell is one more than that of its second-nearest neighbour.

use arrayvec::ArrayVec;
use torneio_rules::hex::{Cells, Hex, Position, Rhombus, Stone};
use torneio_rules::{Game, Square};

use super::distance::{FAR, two_distance_layers};
use crate::FeaturePlanes;
use crate::hardware::kernel::fastest;

/// A colour's planes by one measure of distance: each cell's nearness to the first edge and to the
/// last, and how nearly it lies on a shortest path.
const PATHS: usize = 3;
/// The paths of the mover and of the opponent by the two-distance, and then by the bridge distance.
/// The last three planes are constant: who leads by the first measure, and how near each colour is to
/// winning by the second.
const PLANES: usize = 4 * PATHS + 3;

/// The powers of `base`.
const fn falling(base: f32) -> [f32; 2 * FAR + 1] {
    let (mut powers, mut at) = ([1.0; 2 * FAR + 1], 1);
    while at < powers.len() {
        powers[at] = powers[at - 1] * base;
        at += 1;
    }
    powers
}

/// The small distances matter most, so a distance d is given as a number to the power d.
const NEARNESS: [f32; 2 * FAR + 1] = falling(0.8);
const HALVES: [f32; 2 * FAR + 1] = falling(0.5);

/// The cells within distance 0, 1, … of an edge.
type Layers<B> = ArrayVec<B, FAR>;

pub(super) struct Distances<B> {
    game: Hex<B>,
    /// For each colour to move, the place in a plane of each cell's bit.
    places: [Vec<u16>; 2],
}

impl<B: Cells> Distances<B> {
    pub fn new(game: &Hex<B>) -> Self {
        let size = game.board().size();
        let places = [false, size.width == size.height].map(|transposes| {
            let place = |bit| match Square::from_index(bit, B::STRIDE) {
                Square { x, y } if transposes => x * size.width + y,
                Square { x, y } => y * size.width + x,
            };
            (0..B::STRIDE * B::STRIDE).map(|bit| place(bit) as u16).collect()
        });
        Distances { game: game.clone(), places }
    }

    /// Writes one colour's [`PATHS`], and gives the length of its shortest path. A cell of
    /// `counted_twice` counts towards its distance from both edges.
    #[inline(always)]
    fn write_paths(
        &self,
        from_edges: [Layers<B>; 2],
        counted_twice: B,
        places: &[u16],
        planes: &mut [f32],
    ) -> usize {
        let area = planes.len() / PATHS;
        let (mut lengths, mut on_paths) = ([0u8; 512], self.game.board().cells());
        for (layers, plane) in from_edges.iter().zip(planes.chunks_exact_mut(area)) {
            let mut nearer = B::EMPTY;
            for (distance, &layer) in layers.iter().enumerate() {
                for cell in (layer ^ nearer).members().map(|cell| cell as usize) {
                    plane[usize::from(places[cell])] = NEARNESS[distance];
                    lengths[cell % 512] += distance as u8;
                }
                nearer = layer;
            }
            on_paths &= nearer;
        }
        let length = |cell: u32| lengths[cell as usize % 512] - u8::from(counted_twice.has(cell));
        let least = on_paths.members().map(length).min().unwrap_or(FAR as u8);
        for cell in on_paths.members() {
            let place = 2 * area + usize::from(places[cell as usize]);
            planes[place] = HALVES[usize::from(length(cell) - least)];
        }
        least.into()
    }
}

impl<B: Cells> FeaturePlanes<Position<B>> for Distances<B> {
    fn count(&self) -> usize {
        PLANES
    }

    fn write(&self, position: &Position<B>, planes: &mut [f32]) {
        let (game, mover, area) = (&self.game, position.turn(), planes.len() / PLANES);
        if game.outcome(position).is_some() {
            return;
        }
        let (places, empty) = (&self.places[mover as usize], game.empty(position));
        let (paths, constants) = planes.split_at_mut(4 * PATHS * area);
        let mut least = [0; 4];
        fastest(
            #[inline(always)]
            |_| {
                for (index, planes) in paths.chunks_exact_mut(PATHS * area).enumerate() {
                    let stone = if index % 2 == 0 { mover } else { mover.other() };
                    let (layers, counted_twice) = match index < 2 {
                        true => (two_distance_layers(game, position, stone), B::EMPTY),
                        false => (
                            bridge_layers(game.board(), stone, position.stones(stone), empty),
                            empty,
                        ),
                    };
                    least[index] = self.write_paths(layers, counted_twice, places, planes);
                }
            },
        );
        let lead = (least[1] as f32 - least[0] as f32).clamp(-6.0, 6.0) / 4.0;
        let values = [lead, HALVES[least[2]], HALVES[least[3]]];
        constants.chunks_exact_mut(area).zip(values).for_each(|(plane, value)| plane.fill(value));
    }

    /// The half turn exchanges each colour's edges.
    fn source(&self, symmetry: usize, plane: usize) -> usize {
        match plane % PATHS {
            0 if symmetry == 1 && plane < 4 * PATHS => plane + 1,
            1 if symmetry == 1 && plane < 4 * PATHS => plane - 1,
            _ => plane,
        }
    }
}

/// The *bridge distance* from each edge: the fewest empty cells on a path to a cell, itself included,
/// if the path may jump a bridge whose two cells are empty. Bridges may overlap, so 0 is no proof.
#[inline(always)]
fn bridge_layers<B: Cells>(board: &Rhombus<B>, stone: Stone, own: B, empty: B) -> [Layers<B>; 2] {
    let beside_empty = board.shifts(empty);
    // A bridge goes one step in each of two neighbouring directions, and both orders must be free.
    let linked = |set: B| {
        let (steps, mut all) = (board.shifts(set), board.spread(set));
        for way in 0..6 {
            all |= board.shifts(steps[way] & empty)[(way + 1) % 6] & beside_empty[way];
        }
        all
    };
    let mut found = [Layers::new(), Layers::new()];
    for (layers, edge) in found.iter_mut().zip(board.edges(stone)) {
        // A cell with two empty neighbours on the edge has a bridge to it.
        let (mut frontier, mut once) = (edge, B::EMPTY);
        for shifted in board.shifts(edge & empty) {
            (frontier, once) = (frontier | once & shifted, once | shifted);
        }
        let mut reached = B::EMPTY;
        loop {
            let stones = frontier & own & !reached;
            let new = if stones.any() { stones } else { frontier & empty & !reached };
            if !stones.any() && layers.try_push(reached).is_err() || !new.any() {
                break;
            }
            (reached, frontier) = (reached | new, frontier | linked(new));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use torneio_rules::bits::Wide;
    use torneio_rules::hex::{Setup, Swap};
    use torneio_rules::{Dice, Size};

    use super::*;

    /// The bridge distances from Black's first edge, by coordinates and repeated relaxation.
    fn plain_distances<B: Cells>(size: Size, own: B, empty: B) -> Vec<(u32, usize)> {
        const AROUND: [[i32; 2]; 6] = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];
        let bit = |[x, y]: [i32; 2]| {
            let square = Square { x: x as u32, y: y as u32 };
            size.contains(square).then(|| square.index(B::STRIDE))
        };
        let is_empty = |cell| bit(cell).is_some_and(|bit| empty.has(bit));
        let plus = |a: [i32; 2], b: [i32; 2]| [a[0] + b[0], a[1] + b[1]];
        let mut distances = [99; 512];
        for cell in (0..60).flat_map(|_| (own | empty).members()) {
            let Square { x, y } = Square::from_index(cell, B::STRIDE);
            let at = [x as i32, y as i32];
            let is_at_edge = y == 0 || y == 1 && is_empty([at[0], 0]) && is_empty([at[0] + 1, 0]);
            let mut least = if is_at_edge { 0 } else { 99 };
            for way in 0..6 {
                let (next, later) = (plus(at, AROUND[way]), AROUND[(way + 1) % 6]);
                let is_bridge = is_empty(next) && is_empty(plus(at, later));
                for other in
                    bit(next).into_iter().chain(bit(plus(next, later)).filter(|_| is_bridge))
                {
                    least = least.min(distances[other as usize]);
                }
            }
            distances[cell as usize] = least + usize::from(empty.has(cell));
        }
        let found = (own | empty).members().map(|cell| (cell, distances[cell as usize]));
        found.filter(|&(_, distance)| distance < FAR).collect()
    }

    fn check<B: Cells>(size: Size) {
        let game = Hex::<B>::new(Setup { size, swap: Swap::None }).unwrap();
        let (mut dice, cells) = (Dice::new(3), game.board().cells());
        for _ in 0..20 {
            let taken = B::from_words(|_| dice.word() & dice.word()) & cells;
            let (own, empty) = (B::from_words(|_| dice.word()) & taken, cells ^ taken);
            let [layers, _] = bridge_layers(game.board(), Stone::Black, own, empty);
            let distance = |cell| Some((cell, layers.iter().position(|layer| layer.has(cell))?));
            let found: Vec<_> = cells.members().filter_map(distance).collect();
            assert_eq!(found, plain_distances(size, own, empty));
        }
    }

    #[test]
    fn bridge_distances_agree_with_plain_ones() {
        check::<u64>(Size::new(8, 8));
        check::<u64>(Size::new(3, 7));
        check::<u128>(Size::new(11, 11));
        check::<Wide>(Size::new(13, 12));
    }
}
