//! The trainer's residual network, run in integers. It is several times as fast as its ONNX file, and
//! gives the same answers on every machine and in every batch.
//!
//! A 3x3 convolution leads from the planes to the *trunk*. Each block adds two more to that. In every
//! second block, a dense layer on the trunk's *pool* (each channel's mean and maximum) shifts the
//! channels between the two. A 1x1 convolution gives the logits that lie on the board, and dense
//! layers on the last pool give the other logits and the value.

mod file;
mod kernel;
mod layer;

use std::io::Read;
use std::path::Path;

use torneio_rules::{InputError, Shape};

use self::file::{MARK, Reader, Sizes};
use self::kernel::{GROUP, Kernel};
use self::layer::{Layer, activate};
use crate::evaluator::Evaluator;
use crate::hardware::kernel::fastest;

/// The integer that stands for 1 in the planes.
const INPUT_SCALE: f32 = 1024.0;
/// The cells that are summed at once. Their ten sums, two weights and an input fit AVX2's registers.
const TILE: usize = 5;
const LARGEST_FILE: u64 = 1 << 30;

/// A network, for one size of board.
pub(crate) struct ResNet {
    sizes: Sizes,
    shape: Shape,
    stem: Layer,
    blocks: Vec<Block>,
    cells: Layer,
    summary: Layer,
    /// The other actions' logits.
    others: Layer,
    value: Layer,
    /// Where each cell lies on a board with a border of zeros. Neighbouring rows share one column of
    /// it. The last cell is repeated, to fill a tile.
    places: Vec<[usize; TILE]>,
    bytes: u64,
}

struct Block {
    first: Layer,
    shift: Option<Layer>,
    second: Layer,
}

impl ResNet {
    /// The network in a file, unless that is of another kind or cannot be opened.
    pub fn load(path: &Path, shape: Shape) -> Option<Result<ResNet, InputError>> {
        // A pipe could block for ever.
        let mut file = std::fs::File::open(path.is_file().then_some(path)?).ok()?;
        let mut bytes = vec![0; MARK.len()];
        file.read_exact(&mut bytes).ok().filter(|()| bytes == MARK.as_bytes())?;
        let loaded = match file.metadata().is_ok_and(|found| found.len() > LARGEST_FILE) {
            true => Err("the network is larger than the limit of 1 GiB".to_owned()),
            false => {
                (file.read_to_end(&mut bytes).map_err(|error| format!("cannot read it: {error}")))
                    .and_then(|_| ResNet::from_bytes(&bytes, shape))
            }
        };
        Some(loaded.map_err(|cause| InputError::new(cause).at(path.display())))
    }

    /// The network whose file holds `bytes`.
    pub fn from_bytes(bytes: &[u8], shape: Shape) -> Result<ResNet, String> {
        let (mut file, sizes) = Reader::open(bytes)?;
        let Sizes { planes, channels, action_planes, other_actions, .. } = sizes;
        let actions = action_planes * shape.area() + other_actions;
        if (planes, actions) != (shape.planes, shape.actions) {
            return Err(format!(
                "it is for another game: on this board it has {planes} planes and {actions} actions, \
                 and this game has {} and {}",
                shape.planes, shape.actions
            ));
        }
        let stem = file.layer(planes, channels, 3)?;
        let mut block = |index: usize| -> Result<Block, &str> {
            let first = file.layer(channels, channels, 3)?;
            let shift =
                (index % 2 == 1).then(|| file.layer(2 * channels, channels, 1)).transpose()?;
            Ok(Block { first, shift, second: file.layer(channels, channels, 3)? })
        };
        let blocks = (0..sizes.blocks).map(&mut block).collect::<Result<_, _>>()?;
        let cells = file.layer(channels, action_planes, 1)?;
        let summary = file.layer(2 * channels, 2 * channels, 1)?;
        let others = file.layer(2 * channels, other_actions, 1)?;
        let value = file.layer(2 * channels, 1, 1)?;
        file.finish()?;

        let place =
            |cell: usize| (cell / shape.width + 1) * (shape.width + 1) + cell % shape.width + 1;
        let tile =
            |first: usize| std::array::from_fn(|at| place((first + at).min(shape.area() - 1)));
        let places = (0..shape.area()).step_by(TILE).map(tile).collect();
        let bytes = bytes.len() as u64;
        Ok(ResNet { sizes, shape, stem, blocks, cells, summary, others, value, places, bytes })
    }

    /// About the memory of its weights.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    fn cell_places(&self) -> &[usize] {
        &self.places.as_flattened()[..self.shape.area()]
    }

    /// Evaluates one position, and gives its value. The boards' borders must be zero.
    #[inline(always)]
    fn run(
        &self,
        planes: &[f32],
        [input, trunk, inner]: &mut [Vec<i16>; 3],
        logits: &mut [f32],
        kernel: Kernel,
    ) -> f32 {
        let (area, depth) = (self.shape.area(), self.sizes.planes.next_multiple_of(2));
        for (index, plane) in planes.chunks_exact(area).enumerate() {
            for (&place, value) in self.cell_places().iter().zip(plane) {
                input[place * depth + index] = (value * INPUT_SCALE) as i16;
            }
        }
        self.convolve::<false>(&self.stem, &self.stem.biases, input, trunk, kernel);
        for Block { first, shift, second } in &self.blocks {
            let mut biases = first.biases.clone();
            if let Some(shift) = shift {
                let amounts = dense(shift, &self.pool(trunk), kernel);
                for (bias, amount) in
                    biases.as_flattened_mut().iter_mut().zip(amounts.as_flattened())
                {
                    *bias = bias.wrapping_add(amount >> shift.shift << first.shift);
                }
            }
            self.convolve::<false>(first, &biases, trunk, inner, kernel);
            self.convolve::<true>(second, &second.biases, inner, trunk, kernel);
        }

        let (on_board, off_board) = logits.split_at_mut(self.sizes.action_planes * area);
        self.write_cell_logits(trunk, on_board, kernel);
        let sums = dense(&self.summary, &self.pool(trunk), kernel);
        let summary =
            Vec::from_iter(sums.iter().map(|it| activate(it, self.summary.shift, &[0; GROUP])));
        let others = dense(&self.others, summary.as_flattened(), kernel);
        for (logit, &sum) in off_board.iter_mut().zip(others.as_flattened()) {
            *logit = real(sum, &self.others);
        }
        libm::tanhf(real(dense(&self.value, summary.as_flattened(), kernel)[0][0], &self.value))
    }

    /// A 3x3 convolution and ReLU. If it `ADDS`, what `output` held goes into the sum.
    #[inline(always)]
    fn convolve<const ADDS: bool>(
        &self,
        layer: &Layer,
        biases: &[[i32; GROUP]],
        input: &[i16],
        output: &mut [i16],
        kernel: Kernel,
    ) {
        let (row, groups) = (self.shape.width + 1, biases.len());
        let (pairs, output) =
            (input.len() / self.board_len() / 2, output.as_chunks_mut::<GROUP>().0);
        for (group, &biases) in biases.iter().enumerate() {
            for places in &self.places {
                let (mut corners, mut cells) = ([0; TILE], [[0; GROUP]; TILE]);
                for at in 0..TILE {
                    corners[at] = (places[at] - row - 1) * pairs;
                }
                let sums = layer.sums(
                    (group, biases),
                    input.as_chunks().0,
                    (corners, row * pairs),
                    kernel,
                );
                // All are read before any is written, because the last cell may be there twice.
                for at in 0..TILE {
                    let skip = if ADDS { output[places[at] * groups + group] } else { [0; GROUP] };
                    cells[at] = activate(&sums[at], layer.shift, &skip);
                }
                for at in 0..TILE {
                    output[places[at] * groups + group] = cells[at];
                }
            }
        }
    }

    #[inline(always)]
    fn write_cell_logits(&self, trunk: &[i16], logits: &mut [f32], kernel: Kernel) {
        let (area, pairs) = (self.shape.area(), self.sizes.channels / 2);
        for (group, planes) in logits.chunks_mut(GROUP * area).enumerate() {
            for (tile, places) in self.places.iter().enumerate() {
                let mut starts = *places;
                starts.iter_mut().for_each(|start| *start *= pairs);
                let sums = self.cells.sums(
                    (group, self.cells.biases[group]),
                    trunk.as_chunks().0,
                    (starts, 0),
                    kernel,
                );
                for (index, plane) in planes.chunks_exact_mut(area).enumerate() {
                    for (logit, sums) in plane[TILE * tile..].iter_mut().zip(&sums) {
                        *logit = real(sums[index], &self.cells);
                    }
                }
            }
        }
    }

    /// Each channel's mean, and then each one's maximum.
    #[inline(always)]
    fn pool(&self, trunk: &[i16]) -> Vec<i16> {
        let (groups, area) = (self.sizes.channels / GROUP, self.shape.area() as i32);
        let mut pool = vec![[0; GROUP]; 2 * groups];
        for group in 0..groups {
            let (mut totals, mut most) = ([area / 2; GROUP], [0; GROUP]);
            for &place in self.cell_places() {
                let cell: [i16; GROUP] = trunk.as_chunks().0[place * groups + group];
                for at in 0..GROUP {
                    (totals[at], most[at]) =
                        (totals[at] + i32::from(cell[at]), cell[at].max(most[at]));
                }
            }
            (pool[group], pool[groups + group]) = (totals.map(|total| (total / area) as i16), most);
        }
        pool.into_flattened()
    }

    /// The cells of a board with its border.
    fn board_len(&self) -> usize {
        (self.shape.height + 2) * (self.shape.width + 1) + 1
    }

    #[inline(always)]
    fn run_all(&self, planes: &[f32], logits: &mut [f32], values: &mut [f32], kernel: Kernel) {
        let Sizes { planes: count, channels, .. } = self.sizes;
        let mut boards = [count.next_multiple_of(2), channels, channels]
            .map(|depth| vec![0; depth * self.board_len()]);
        let rows = planes
            .chunks_exact(self.shape.observation_len())
            .zip(logits.chunks_exact_mut(self.shape.actions));
        for ((planes, logits), value) in rows.zip(values) {
            *value = self.run(planes, &mut boards, logits, kernel);
        }
    }
}

#[inline(always)]
fn dense(layer: &Layer, inputs: &[i16], kernel: Kernel) -> Vec<[i32; GROUP]> {
    let mut sums = layer.biases.clone();
    for (group, sums) in sums.iter_mut().enumerate() {
        [*sums] = layer.sums((group, *sums), inputs.as_chunks().0, ([0], 0), kernel);
    }
    sums
}

/// The number that a sum of a last layer stands for.
#[inline(always)]
fn real(sum: i32, layer: &Layer) -> f32 {
    sum as f32 / (1 << layer.shift) as f32
}

impl Evaluator for ResNet {
    fn evaluate(
        &self,
        planes: &[f32],
        logits: &mut [f32],
        values: &mut [f32],
    ) -> Result<(), InputError> {
        fastest(
            #[inline(always)]
            |avx2| {
                let kernel =
                    Kernel::available(avx2).next_back().expect("the portable one always is");
                self.run_all(planes, logits, values, kernel)
            },
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests;
