//! Learned weights, and their file.
//!
//! The file is the line `torneio weights 1 GAME`, then little-endian 16-bit numbers (the network's
//! and the patterns'), then the CRC-32 of all that.

use std::io::Read;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use torneio_rules::InputError;
use torneio_rules::spec::Options;

use super::network::{HIDDEN, Network};

/// The sizes of one game's weights, and those that the program comes with.
pub(crate) struct Shape {
    pub game: &'static str,
    pub inputs: u32,
    pub patterns: usize,
    built_in: &'static [u8],
    loaded: OnceLock<Arc<Weights>>,
}

#[derive(Debug)]
pub(crate) struct Weights {
    pub network: Network,
    /// By pattern: 256 times the logarithm of its strength, where that of an average move is 0.
    pub patterns: Vec<i16>,
}

impl Shape {
    pub const fn new(
        game: &'static str,
        inputs: u32,
        patterns: usize,
        file: &'static [u8],
    ) -> Shape {
        Shape { game, inputs, patterns, built_in: file, loaded: OnceLock::new() }
    }

    /// Reads the option `weights`. If it is not given, `preset` stands, or else the built-in ones.
    pub fn read_option(
        &self,
        options: &mut Options,
        preset: Option<Arc<Weights>>,
        is_needed: bool,
    ) -> Result<Option<Arc<Weights>>, InputError> {
        let help = "A file that `torneio learn` wrote, in place of the built-in weights";
        if let Some(path) = options.optional::<String>("weights", help)? {
            let weights = Weights::open(self, Path::new(&path))?;
            return Ok(is_needed.then(|| Arc::new(weights)));
        }
        let parse =
            || Weights::from_bytes(self, self.built_in).expect("built-in weights are whole");
        let built_in = || self.loaded.get_or_init(|| Arc::new(parse())).clone();
        Ok(is_needed.then(|| preset.unwrap_or_else(built_in)))
    }

    fn header(&self) -> String {
        format!("torneio weights 1 {}\n", self.game)
    }

    pub(super) fn network_numbers(&self) -> usize {
        (self.inputs as usize + 2) * HIDDEN
    }

    fn file_bytes(&self) -> usize {
        self.header().len() + 2 * (self.network_numbers() + self.patterns) + 4
    }
}

impl Weights {
    pub(super) fn open(shape: &Shape, path: &Path) -> Result<Weights, InputError> {
        let mut bytes = Vec::new();
        let most = shape.file_bytes() as u64 + 1;
        std::fs::File::open(path)
            .and_then(|file| file.take(most).read_to_end(&mut bytes))
            .map_err(|error| format!("cannot read it: {error}"))
            .and_then(|_| Weights::from_bytes(shape, &bytes))
            .map_err(|fault| InputError::new(fault).at(path.display()))
    }

    fn from_bytes(shape: &Shape, bytes: &[u8]) -> Result<Weights, String> {
        let header = shape.header();
        if !bytes.starts_with(header.as_bytes()) {
            return Err(format!("it does not begin with `{}`", header.trim()));
        }
        let whole = bytes.split_last_chunk().filter(|(body, sum)| {
            bytes.len() == shape.file_bytes() && crc32fast::hash(body).to_le_bytes() == **sum
        });
        let (body, _) = whole.ok_or("it is damaged: its length or checksum is wrong")?;
        let pairs = body[header.len()..].as_chunks().0.iter();
        let mut numbers: Vec<i16> = pairs.copied().map(i16::from_le_bytes).collect();
        let patterns = numbers.split_off(shape.network_numbers());
        Ok(Weights { network: Network::new(&numbers), patterns })
    }

    pub(super) fn to_bytes(&self, shape: &Shape) -> Vec<u8> {
        let mut bytes = shape.header().into_bytes();
        let numbers = self.network.numbers().chain(self.patterns.iter().copied());
        bytes.extend(numbers.flat_map(i16::to_le_bytes));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}
