//! The file of a residual network, which `python -m torneio.train` writes.
//!
//! It is the line `torneio resnet 1`; the five [`Sizes`], in 32 bits each; the layers; and the CRC-32
//! of all that. A layer is its shift and then its biases, in 32 bits each, and its weights in 16 bits,
//! by output, row, column and input. All numbers are little-endian. No weight of a 3x3 convolution is
//! larger than [`MOST_WEIGHT`].

use super::convolution::{Convolution, MOST_WEIGHT};
use super::dense::Dense;
use super::kernel::GROUP;
use super::layer::Layer;

pub(super) const MARK: &str = "torneio resnet ";
const HEADER: &str = "torneio resnet 1\n";
const DAMAGED: &str = "it is damaged: its length or checksum is wrong";

#[derive(Clone, Copy)]
pub(super) struct Sizes {
    pub planes: usize,
    /// A multiple of [`GROUP`].
    pub channels: usize,
    pub blocks: usize,
    /// The actions are so many planes of the board, and then the others.
    pub action_planes: usize,
    pub other_actions: usize,
}

/// What is left of a file whose checksum is right.
pub(super) struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    pub fn open(bytes: &[u8]) -> Result<(Reader<'_>, Sizes), &'static str> {
        let (body, sum) = bytes.split_last_chunk().ok_or(DAMAGED)?;
        let rest = body.strip_prefix(HEADER.as_bytes());
        let mut reader =
            Reader(rest.ok_or("it has an unknown format; use a newer version of Torneio")?);
        if crc32fast::hash(body).to_le_bytes() != *sum {
            return Err(DAMAGED);
        }
        let numbers = reader.numbers(5, u32::from_le_bytes)?;
        let [planes, channels, blocks, action_planes, other_actions] =
            std::array::from_fn(|at| numbers[at] as usize);
        let is_sound = numbers.iter().all(|&number| number <= 4096)
            && planes * channels * action_planes > 0
            && channels.is_multiple_of(GROUP);
        let sizes = Sizes { planes, channels, blocks, action_planes, other_actions };
        if is_sound { Ok((reader, sizes)) } else { Err("it is damaged: its sizes make no network") }
    }

    pub fn convolution(
        &mut self,
        inputs: usize,
        outputs: usize,
    ) -> Result<Convolution, &'static str> {
        let layer = self.layer(inputs, outputs, 9)?;
        let fits = layer.weights.iter().all(|weight| (-MOST_WEIGHT..=MOST_WEIGHT).contains(weight));
        fits.then(|| Convolution::new(&layer)).ok_or("it is damaged: a weight is too large")
    }

    pub fn dense(&mut self, inputs: usize, outputs: usize) -> Result<Dense, &'static str> {
        self.layer(inputs, outputs, 1).map(|layer| Dense::new(&layer))
    }

    fn layer(
        &mut self,
        inputs: usize,
        outputs: usize,
        cells: usize,
    ) -> Result<Layer, &'static str> {
        let shift = self.numbers(1, u32::from_le_bytes)?[0];
        let biases = self.numbers(outputs, i32::from_le_bytes)?;
        let weights = self.numbers(outputs * cells * inputs, i16::from_le_bytes)?;
        (shift < 31).then_some(Layer { inputs, shift, cells, biases, weights }).ok_or(DAMAGED)
    }

    pub fn finish(self) -> Result<(), &'static str> {
        if self.0.is_empty() { Ok(()) } else { Err(DAMAGED) }
    }

    fn numbers<T, const N: usize>(
        &mut self,
        count: usize,
        read: fn([u8; N]) -> T,
    ) -> Result<Vec<T>, &'static str> {
        let bytes = self.0.split_off(..count * N).ok_or(DAMAGED)?;
        Ok(bytes.as_chunks().0.iter().copied().map(read).collect())
    }
}
