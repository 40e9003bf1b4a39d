//! Learned weights, and their file.
//!
//! The file is the line `torneio weights 2 GAME`; the two numbers of its [`Lineage`], in 32 bits
//! each; the network's and the patterns' numbers, in 16 bits each; and the CRC-32 of all that. All
//! are little-endian. Version 1 has no lineage.

use std::io::Read;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use torneio_rules::InputError;
use torneio_rules::spec::Options;

use super::network::{HIDDEN, Network};

const VERSION: u32 = 2;

/// The sizes of one game's weights, and those that the program comes with.
pub(crate) struct Shape {
    pub game: &'static str,
    pub inputs: u32,
    pub patterns: usize,
    built_in: &'static [u8],
    loaded: OnceLock<Arc<Weights>>,
}

/// How a file of weights was learned, so that the same command can go on with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Lineage {
    /// The checksum of the weights that learning began from, or 0.
    pub origin: u32,
    /// The generations since.
    pub generations: u32,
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
            let (weights, _) = Weights::open(self, Path::new(&path))?;
            return Ok(is_needed.then(|| Arc::new(weights)));
        }
        let parse =
            || Weights::from_bytes(self, self.built_in).expect("built-in weights are whole").0;
        let built_in = || self.loaded.get_or_init(|| Arc::new(parse())).clone();
        Ok(is_needed.then(|| preset.unwrap_or_else(built_in)))
    }

    fn header(&self, version: u32) -> String {
        format!("torneio weights {version} {}\n", self.game)
    }

    pub(super) fn network_numbers(&self) -> usize {
        (self.inputs as usize + 2) * HIDDEN
    }

    fn file_bytes(&self, version: u32) -> usize {
        let lineage = if version == 1 { 0 } else { size_of::<Lineage>() };
        self.header(version).len() + lineage + 2 * (self.network_numbers() + self.patterns) + 4
    }
}

impl Weights {
    pub(super) fn open(shape: &Shape, path: &Path) -> Result<(Weights, Lineage), InputError> {
        let mut bytes = Vec::new();
        let most = shape.file_bytes(VERSION) as u64 + 1;
        std::fs::File::open(path)
            .and_then(|file| file.take(most).read_to_end(&mut bytes))
            .map_err(|error| format!("cannot read it: {error}"))
            .and_then(|_| Weights::from_bytes(shape, &bytes))
            .map_err(|fault| InputError::new(fault).at(path.display()))
    }

    fn from_bytes(shape: &Shape, bytes: &[u8]) -> Result<(Weights, Lineage), String> {
        let is_its = |&version: &u32| bytes.starts_with(shape.header(version).as_bytes());
        let Some(version) = (1..=VERSION).find(is_its) else {
            let (game, header) = (shape.game, shape.header(VERSION));
            return Err(format!(
                "it is not weights of {game} in a known format, which begin as `{}`",
                header.trim()
            ));
        };
        let whole = bytes.split_last_chunk().filter(|(body, sum)| {
            bytes.len() == shape.file_bytes(version) && crc32fast::hash(body).to_le_bytes() == **sum
        });
        let (body, _) = whole.ok_or("it is damaged: its length or checksum is wrong")?;
        let body = &body[shape.header(version).len()..];
        let (lineage, body) = body.split_at(if version == 1 { 0 } else { size_of::<Lineage>() });
        let pairs = body.as_chunks().0.iter();
        let mut numbers: Vec<i16> = pairs.copied().map(i16::from_le_bytes).collect();
        let patterns = numbers.split_off(shape.network_numbers());
        let weights = Weights { network: Network::new(&numbers), patterns };
        let lineage = match *lineage.as_chunks().0 {
            [origin, generations] => Lineage {
                origin: u32::from_le_bytes(origin),
                generations: u32::from_le_bytes(generations),
            },
            _ => weights.as_origin(),
        };
        Ok((weights, lineage))
    }

    /// The lineage of learning that begins from these weights. They are known by their checksum.
    pub(super) fn as_origin(&self) -> Lineage {
        Lineage { origin: crc32fast::hash(&Vec::from_iter(self.bytes())), generations: 0 }
    }

    fn bytes(&self) -> impl Iterator<Item = u8> {
        self.network.numbers().chain(self.patterns.iter().copied()).flat_map(i16::to_le_bytes)
    }

    pub(super) fn to_bytes(&self, shape: &Shape, lineage: Lineage) -> Vec<u8> {
        let mut bytes = shape.header(VERSION).into_bytes();
        bytes.extend([lineage.origin, lineage.generations].into_iter().flat_map(u32::to_le_bytes));
        bytes.extend(self.bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}
