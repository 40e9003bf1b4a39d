//! The trainer's residual network, run in integers. It is several times as fast as its ONNX file, and
//! gives the same answers on every machine and in every batch.
//!
//! A 3x3 convolution leads from the planes to the *trunk*. Each block adds two more to that. In every
//! second block, a dense layer on the trunk's *pool* (each channel's mean and maximum) shifts the
//! channels between the two. A 1x1 convolution gives the logits that lie on the board, and dense
//! layers on the last pool give the other logits and the value.

mod convolution;
mod dense;
mod file;
mod kernel;
mod layer;

use std::io::Read;
use std::path::Path;

use torneio_rules::{InputError, Shape};

use self::convolution::{AT_ONCE, Convolution, Points, Tiling};
use self::dense::{Dense, MOST_ACTIVATION, activate};
use self::file::{MARK, Reader, Sizes};
use self::kernel::{GROUP, Group, Kernel, Lanes};
use super::fitting_shape;
use crate::evaluator::Evaluator;

/// The integer that stands for 1 in the planes.
const INPUT_SCALE: f32 = 256.0;
const LARGEST_FILE: u64 = 1 << 30;

/// A network, for one size of board.
pub(crate) struct ResNet {
    sizes: Sizes,
    shape: Shape,
    tiling: Tiling,
    stem: Convolution,
    blocks: Vec<Block>,
    cells: Dense,
    summary: Dense,
    /// The other actions' logits.
    others: Dense,
    value: Dense,
    bytes: u64,
}

struct Block {
    first: Convolution,
    shift: Option<Dense>,
    second: Convolution,
}

/// The working memory of an evaluation. The boards' borders stay zero.
struct Boards {
    input: Vec<Group>,
    trunk: Vec<Group>,
    inner: Vec<Group>,
    points: Points,
}

impl ResNet {
    /// The network in a file, unless that is of another kind or cannot be opened. It takes the
    /// [fitting](fitting_shape) one of `shapes`.
    pub fn load(path: &Path, shapes: &[Shape]) -> Option<Result<ResNet, InputError>> {
        // A pipe could block for ever.
        let mut file = std::fs::File::open(path.is_file().then_some(path)?).ok()?;
        let mut bytes = vec![0; MARK.len()];
        file.read_exact(&mut bytes).ok().filter(|()| bytes == MARK.as_bytes())?;
        let loaded = match file.metadata().is_ok_and(|found| found.len() > LARGEST_FILE) {
            true => Err("the network is larger than the limit of 1 GiB".to_owned()),
            false => {
                (file.read_to_end(&mut bytes).map_err(|error| format!("cannot read it: {error}")))
                    .and_then(|_| ResNet::from_bytes(&bytes, shapes))
            }
        };
        Some(loaded.map_err(|cause| InputError::new(cause).at(path.display())))
    }

    /// The network whose file holds `bytes`.
    pub fn from_bytes(bytes: &[u8], shapes: &[Shape]) -> Result<ResNet, String> {
        let (mut file, sizes) = Reader::open(bytes)?;
        let Sizes { planes, channels, action_planes, other_actions, .. } = sizes;
        let shape = fitting_shape(shapes, Some(planes));
        let actions = action_planes * shape.area() + other_actions;
        if (planes, actions) != (shape.planes, shape.actions) {
            return Err(format!(
                "it is for another game: on this board it has {planes} planes and {actions} actions, \
                 and this game has {} and {}",
                shape.planes, shape.actions
            ));
        }
        let stem = file.convolution(planes, channels)?;
        let mut block = |index: usize| -> Result<Block, &str> {
            let first = file.convolution(channels, channels)?;
            let shift = (index % 2 == 1).then(|| file.dense(2 * channels, channels)).transpose()?;
            Ok(Block { first, shift, second: file.convolution(channels, channels)? })
        };
        let blocks = (0..sizes.blocks).map(&mut block).collect::<Result<_, _>>()?;
        let cells = file.dense(channels, action_planes)?;
        let summary = file.dense(2 * channels, 2 * channels)?;
        let others = file.dense(2 * channels, other_actions)?;
        let value = file.dense(2 * channels, 1)?;
        file.finish()?;
        // A convolution keeps 16 weights for each 9 of the file.
        let (tiling, bytes) = (Tiling::new(shape.width, shape.height), 2 * bytes.len() as u64);
        Ok(ResNet { sizes, shape, tiling, stem, blocks, cells, summary, others, value, bytes })
    }

    /// About the memory of its weights.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Evaluates one position, and gives its value.
    #[inline(always)]
    fn run(&self, planes: &[f32], boards: &mut Boards, logits: &mut [f32], kernel: Kernel) -> f32 {
        let (tiling, Boards { input, trunk, inner, points }) = (&self.tiling, boards);
        self.write_input(planes, input);
        self.stem.apply::<false>(&self.stem.biases, (tiling, points), (input, trunk), kernel);
        for Block { first, shift, second } in &self.blocks {
            let shifted = shift.as_ref().map(
                #[inline(always)]
                |shift| {
                    let mut biases = shift.sums(&self.pool(trunk), kernel);
                    for (amounts, own) in biases.iter_mut().zip(&first.biases) {
                        *amounts = amounts.zip(*own, |amount, bias| {
                            bias.wrapping_add(amount >> shift.shift << first.shift)
                        });
                    }
                    biases
                },
            );
            let biases = shifted.as_ref().unwrap_or(&first.biases);
            first.apply::<false>(biases, (tiling, points), (trunk, inner), kernel);
            second.apply::<true>(&second.biases, (tiling, points), (inner, trunk), kernel);
        }

        let (on_board, off_board) =
            logits.split_at_mut(self.sizes.action_planes * self.shape.area());
        self.write_cell_logits(trunk, on_board, kernel);
        let sums = self.summary.sums(&self.pool(trunk), kernel);
        let summary = Vec::from_iter(
            sums.iter().map(|&it| activate(it, self.summary.shift, Group::default())),
        );
        let others = self.others.sums(&summary, kernel);
        for (logit, sum) in off_board.iter_mut().zip(others.iter().flat_map(|sums| sums.0)) {
            *logit = self.others.real(sum);
        }
        libm::tanhf(self.value.real(self.value.sums(&summary, kernel)[0].0[0]))
    }

    #[inline(always)]
    fn write_input(&self, planes: &[f32], input: &mut [Group]) {
        /// After this is added to a small float, its low bits hold the nearest integer. The compiler
        /// can do that in vectors, which it cannot with a cast.
        const ROUNDER: f32 = (3 << 22) as f32;
        let most = f32::from(MOST_ACTIVATION);
        let rounded =
            |value: &f32| ((value * INPUT_SCALE).clamp(-most, most) + ROUNDER).to_bits() as i16;
        let mut integers = vec![0; planes.len()];
        for (integer, value) in integers.iter_mut().zip(planes) {
            *integer = rounded(value);
        }
        for (index, plane) in integers.chunks_exact(self.shape.area()).enumerate() {
            let board = &mut input[index / GROUP * self.tiling.len..];
            for (&place, &value) in self.tiling.places.iter().zip(plane) {
                board[place].0[index % GROUP] = value;
            }
        }
    }

    #[inline(always)]
    fn write_cell_logits(&self, trunk: &[Group], logits: &mut [f32], kernel: Kernel) {
        let area = self.shape.area();
        let mut inputs = vec![[Group::default(); AT_ONCE]; self.sizes.channels / GROUP];
        for (run, places) in self.tiling.places.chunks(AT_ONCE).enumerate() {
            for (group, inputs) in inputs.iter_mut().enumerate() {
                for (input, place) in inputs.iter_mut().zip(places) {
                    *input = trunk[group * self.tiling.len + place];
                }
            }
            for group in 0..self.sizes.action_planes.div_ceil(GROUP) {
                let sums = self.cells.group_sums(group, &inputs, kernel);
                for plane in GROUP * group..self.sizes.action_planes.min(GROUP * (group + 1)) {
                    let logits = &mut logits[plane * area + AT_ONCE * run..][..places.len()];
                    for (logit, sums) in logits.iter_mut().zip(&sums) {
                        *logit = self.cells.real(sums.0[plane % GROUP]);
                    }
                }
            }
        }
    }

    /// Each channel's mean, and then each one's maximum.
    #[inline(always)]
    fn pool(&self, trunk: &[Group]) -> Vec<Group> {
        let (groups, area) = (self.sizes.channels / GROUP, self.shape.area() as i32);
        let mut pool = vec![Group::default(); 2 * groups];
        for (group, board) in trunk.chunks_exact(self.tiling.len).enumerate() {
            let (mut totals, mut most) = (Lanes([area / 2; GROUP]), Group::default());
            for &place in &self.tiling.places {
                totals = totals.zip(board[place], |total, value| total + i32::from(value));
                most = most.zip(board[place], i16::max);
            }
            (pool[group], pool[groups + group]) =
                (most.zip(totals, |_, total| (total / area) as i16), most);
        }
        pool
    }

    fn run_all(&self, planes: &[f32], logits: &mut [f32], values: &mut [f32], kernel: Kernel) {
        let [first, later] = [self.sizes.planes, self.sizes.channels].map(|it| it.div_ceil(GROUP));
        let [input, trunk, inner] =
            [first, later, later].map(|groups| vec![Group::default(); groups * self.tiling.len]);
        let mut boards = Boards { input, trunk, inner, points: Points::new(first.max(later)) };
        let rows = planes
            .chunks_exact(self.shape.observation_len())
            .zip(logits.chunks_exact_mut(self.shape.actions));
        for ((planes, logits), value) in rows.zip(values) {
            kernel.compiled(
                #[inline(always)]
                || *value = self.run(planes, &mut boards, logits, kernel),
            );
        }
    }
}

impl Evaluator for ResNet {
    fn evaluate(
        &self,
        planes: &[f32],
        logits: &mut [f32],
        values: &mut [f32],
    ) -> Result<(), InputError> {
        let kernel = Kernel::available().next_back().expect("the portable one always is");
        self.run_all(planes, logits, values, kernel);
        Ok(())
    }
}

#[cfg(test)]
mod tests;
