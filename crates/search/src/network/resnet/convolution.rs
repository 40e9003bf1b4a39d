//! A 3x3 convolution by Winograd's minimal filtering, F(2x2, 3x3) (Lavin and Gray, 2016).
//!
//! The board is cut into *tiles* of 2x2 cells. The 4x4 inputs round a tile are added and subtracted
//! into 16 *points*, each point is multiplied by weights of its own, and the products are added and
//! subtracted into the tile's outputs. That takes 16 multiplications where the definition takes 36.
//!
//! The method halves some weights. Here all are doubled in both directions instead, so the sums are
//! exactly four times those of the definition.

use super::dense::activate;
use super::kernel::{GROUP, Group, Kernel, Matrix, Sums};
use super::layer::Layer;

/// The largest weight. Nine of them must add up within 16 bits.
pub(super) const MOST_WEIGHT: i16 = i16::MAX / 9;

const POINTS: usize = 16;
/// The tiles that are multiplied at once. Their eight sums leave AVX2 registers for the factors.
pub(super) const AT_ONCE: usize = 4;

/// What each of a row's three weights brings to each of its four points.
const WEIGHT_TRANSFORM: [[i16; 3]; 4] = [[2, 0, 0], [1, 1, 1], [1, -1, 1], [0, 0, 2]];

/// Where the cells lie in the array of one group of channels. A border of zeros surrounds them, and
/// fills the tiles that reach past an odd side. A last place takes those tiles' unwanted outputs.
pub(super) struct Tiling {
    /// The places from one row to the next.
    row: usize,
    /// The number of places.
    pub len: usize,
    /// The place of each cell.
    pub places: Vec<usize>,
    tiles: Vec<[Tile; AT_ONCE]>,
}

#[derive(Clone, Copy)]
struct Tile {
    /// The place of the first of its 4x4 inputs.
    corner: usize,
    outputs: [usize; 4],
}

impl Tiling {
    pub fn new(width: usize, height: usize) -> Tiling {
        let row = width.next_multiple_of(2) + 2;
        let spare = row * (height.next_multiple_of(2) + 2);
        let place = |x, y| if x < width && y < height { (y + 1) * row + x + 1 } else { spare };
        let mut tiles = Vec::new();
        for y in (0..height).step_by(2) {
            tiles.extend((0..width).step_by(2).map(|x| Tile {
                corner: y * row + x,
                outputs: std::array::from_fn(|at| place(x + at % 2, y + at / 2)),
            }));
        }
        tiles
            .resize(tiles.len().next_multiple_of(AT_ONCE), Tile { corner: 0, outputs: [spare; 4] });
        let places = (0..width * height).map(|cell| place(cell % width, cell / width)).collect();
        Tiling { row, len: spare + 1, places, tiles: tiles.as_chunks().0.to_vec() }
    }
}

/// The working memory of a convolution. Each of the products is in a cache line of its own.
#[repr(C, align(64))]
pub(super) struct Points {
    products: [[Sums; AT_ONCE]; POINTS],
    /// By point and group of channels.
    inputs: Vec<[Group; AT_ONCE]>,
}

impl Points {
    /// For inputs of up to so many groups.
    pub fn new(groups: usize) -> Points {
        let inputs = vec![[Group::default(); AT_ONCE]; POINTS * groups];
        Points { inputs, products: [[Sums::default(); AT_ONCE]; POINTS] }
    }
}

pub(super) struct Convolution {
    /// By group of outputs, point and group of inputs.
    matrices: Vec<Matrix>,
    pub biases: Vec<Sums>,
    /// A sum is so many bits larger than the output.
    pub shift: u32,
}

impl Convolution {
    /// No weight of `layer` may be larger than [`MOST_WEIGHT`].
    pub fn new(layer: &Layer) -> Convolution {
        let weight = |output: usize, point: usize, input: usize| {
            let [down, across] = [point / 4, point % 4].map(|at| WEIGHT_TRANSFORM[at]);
            (0..9).map(|at| down[at / 3] * across[at % 3] * layer.weight(output, at, input)).sum()
        };
        let (biases, mut matrices) = (layer.grouped_biases(), Vec::new());
        for (group, point) in (0..biases.len() * POINTS).map(|at| (at / POINTS, at % POINTS)) {
            matrices.extend((0..layer.inputs).step_by(GROUP).map(|inputs| {
                Matrix::new(|output, input| weight(GROUP * group + output, point, inputs + input))
            }));
        }
        Convolution { matrices, biases, shift: layer.shift }
    }

    /// Convolves and applies ReLU. If it `ADDS`, what `output` held goes into the sum. Both boards
    /// have the places of one group of channels, and then those of the next.
    #[inline(always)]
    pub fn apply<const ADDS: bool>(
        &self,
        biases: &[Sums],
        (tiling, points): (&Tiling, &mut Points),
        (input, output): (&[Group], &mut [Group]),
        kernel: Kernel,
    ) {
        let groups = input.len() / tiling.len;
        let inputs = &mut points.inputs[..POINTS * groups];
        for tiles in &tiling.tiles {
            for group in 0..groups {
                for (at, tile) in tiles.iter().enumerate() {
                    let found = to_points(&input[group * tiling.len + tile.corner..], tiling.row);
                    for (point, found) in found.as_flattened().iter().enumerate() {
                        inputs[point * groups + group][at] = *found;
                    }
                }
            }
            for (group, biases) in biases.iter().enumerate() {
                let matrices = &self.matrices[group * inputs.len()..][..inputs.len()];
                kernel.multiply(matrices, inputs, &mut points.products);
                let output = &mut output[group * tiling.len..][..tiling.len];
                for (at, tile) in tiles.iter().enumerate() {
                    let cells = to_cells(&points.products, at);
                    for (sums, place) in cells.as_flattened().iter().zip(tile.outputs) {
                        let sums = sums.zip(*biases, |sum, bias| bias.wrapping_add(sum >> 2));
                        let skip = if ADDS { output[place] } else { Group::default() };
                        output[place] = activate(sums, self.shift, skip);
                    }
                }
            }
        }
    }
}

/// The points of the 4x4 inputs with which `board` begins.
#[inline(always)]
fn to_points(board: &[Group], row: usize) -> [[Group; 4]; 4] {
    #[inline(always)]
    fn along([a, b, c, d]: [Group; 4]) -> [Group; 4] {
        let (add, subtract) = (i16::wrapping_add, i16::wrapping_sub);
        [a.zip(c, subtract), b.zip(c, add), c.zip(b, subtract), b.zip(d, subtract)]
    }
    let mut rows = [[Group::default(); 4]; 4];
    for (y, found) in rows.iter_mut().enumerate() {
        let cells = &board[y * row..][..4];
        *found = along([cells[0], cells[1], cells[2], cells[3]]);
    }
    let mut points = rows;
    for x in 0..4 {
        [points[0][x], points[1][x], points[2][x], points[3][x]] =
            along([rows[0][x], rows[1][x], rows[2][x], rows[3][x]]);
    }
    points
}

/// Four times the sums of the cells of the tile at this index.
#[inline(always)]
fn to_cells(products: &[[Sums; AT_ONCE]; POINTS], tile: usize) -> [[Sums; 2]; 2] {
    #[inline(always)]
    fn along([a, b, c, d]: [Sums; 4]) -> [Sums; 2] {
        let (add, subtract) = (i32::wrapping_add, i32::wrapping_sub);
        [a.zip(b, add).zip(c, add), b.zip(c, subtract).zip(d, subtract)]
    }
    let mut rows = [[Sums::default(); 2]; 4];
    for (found, row) in rows.iter_mut().zip(products.as_chunks::<4>().0) {
        *found = along([row[0][tile], row[1][tile], row[2][tile], row[3][tile]]);
    }
    let mut cells = [[Sums::default(); 2]; 2];
    for x in 0..2 {
        [cells[0][x], cells[1][x]] = along([rows[0][x], rows[1][x], rows[2][x], rows[3][x]]);
    }
    cells
}
