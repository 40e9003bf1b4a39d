//! Learned weights, and their file.
//!
//! The file is the line `torneio weights 2 NAME`; the two numbers of its [`Lineage`], in 32 bits
//! each; the [numbers](Weights::numbers), in 16 bits each; and the CRC-32 of all that. All are
//! little-endian. Version 1 has no lineage, and may have [fewer inputs](Layout::first_version_inputs).

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use torneio_rules::InputError;
use torneio_rules::spec::Options;

const VERSION: u32 = 2;

/// One fully connected layer. ReLU is applied to the units of every layer but the last.
#[derive(Clone, Copy, Debug)]
pub struct Layer {
    /// The number of its outputs.
    pub units: usize,
    /// Whether each unit has a constant term.
    pub has_bias: bool,
    /// The stored integer that stands for a weight of 1.
    pub scale: f32,
}

/// The sizes of one network, and the weights that the program comes with.
#[derive(Debug)]
pub struct Layout {
    /// The name in the first line of its files, which is also what `torneio learn` calls it.
    pub name: &'static str,
    /// The number of inputs.
    pub inputs: u32,
    /// The number that a file of version 1 has, if that is less. The inputs after those get no weight,
    /// so such a file gives the outputs that it always did.
    pub first_version_inputs: Option<u32>,
    /// The layers, from the one that takes the inputs to the one that gives the outputs.
    pub layers: &'static [Layer],
    /// The length of a table of [pattern strengths](Weights::patterns) that goes with the network.
    pub patterns: usize,
    /// The contents of the built-in file.
    pub built_in: &'static [u8],
}

impl Layout {
    /// Each layer, with the number of inputs that it takes.
    pub fn layers_with_inputs(&self) -> impl Iterator<Item = (Layer, usize)> {
        let inputs = [self.inputs as usize].into_iter().chain(self.layers.iter().map(|l| l.units));
        self.layers.iter().copied().zip(inputs)
    }

    /// The length of [`Weights::numbers`].
    pub(super) fn numbers(&self) -> usize {
        let size =
            |(layer, inputs): (Layer, _)| (inputs + usize::from(layer.has_bias)) * layer.units;
        self.layers_with_inputs().map(size).sum::<usize>() + self.patterns
    }

    fn header(&self, version: u32) -> String {
        format!("torneio weights {version} {}\n", self.name)
    }

    /// The part of [`Weights::numbers`] that a file of this version lacks.
    fn lacking(&self, version: u32) -> Range<usize> {
        let stored = self.first_version_inputs.filter(|_| version == 1).unwrap_or(self.inputs);
        stored as usize * self.layers[0].units..self.inputs as usize * self.layers[0].units
    }

    fn file_bytes(&self, version: u32) -> usize {
        let lineage = if version == 1 { 0 } else { size_of::<Lineage>() };
        self.header(version).len()
            + lineage
            + 2 * (self.numbers() - self.lacking(version).len())
            + 4
    }
}

/// How weights were learned, so that the same command can go on with them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lineage {
    /// The checksum of the weights that learning began from, or 0.
    pub origin: u32,
    /// The generations that have been learned since.
    pub generations: u32,
}

/// The contents of a file of weights. Clones share the numbers.
///
/// ```
/// use torneio_search::games::hex::network::LAYOUT;
/// use torneio_search::network::Weights;
///
/// let weights = Weights::built_in(&LAYOUT);
/// assert_eq!(weights.patterns().len(), LAYOUT.patterns);
/// assert!(weights.to_bytes().starts_with(b"torneio weights 2 hex\n"));
/// ```
#[derive(Clone, Debug)]
pub struct Weights {
    layout: &'static Layout,
    numbers: Arc<[i16]>,
    /// How they were learned.
    pub lineage: Lineage,
}

/// The part of [`Weights`] that belongs to one layer.
pub(super) struct LayerWeights<'a> {
    pub shape: Layer,
    /// For each input of the layer, a row with a weight for each unit.
    pub rows: &'a [i16],
    biases: &'a [i16],
}

impl LayerWeights<'_> {
    pub fn weight(&self, input: usize, unit: usize) -> i16 {
        self.rows[input * self.shape.units + unit]
    }

    pub fn bias(&self, unit: usize) -> i16 {
        self.biases.get(unit).copied().unwrap_or(0)
    }
}

impl Weights {
    /// Weights with these [numbers](Weights::numbers). Any that are missing at the end are zero.
    pub fn new(layout: &'static Layout, mut numbers: Vec<i16>) -> Weights {
        numbers.resize(layout.numbers(), 0);
        Weights { layout, numbers: numbers.into(), lineage: Lineage::default() }
    }

    /// The weights that the program comes with. Panics if the layout has none.
    pub fn built_in(layout: &'static Layout) -> Weights {
        Weights::from_bytes(layout, layout.built_in).expect("built-in weights are whole")
    }

    /// Reads a file, and refuses one that is damaged or belongs to another network.
    pub fn open(layout: &'static Layout, path: &Path) -> Result<Weights, InputError> {
        let mut bytes = Vec::new();
        let most = layout.file_bytes(VERSION) as u64 + 1;
        std::fs::File::open(path)
            .and_then(|file| file.take(most).read_to_end(&mut bytes))
            .map_err(|error| format!("cannot read it: {error}"))
            .and_then(|_| Weights::from_bytes(layout, &bytes))
            .map_err(|fault| InputError::new(fault).at(path.display()))
    }

    /// Reads an agent's option `weights`. If it is not given, `preset` is used, or else the
    /// built-in weights. A file that is named is checked even if the agent needs no weights.
    pub(crate) fn read_option(
        layout: &'static Layout,
        options: &mut Options,
        preset: Option<Weights>,
        is_needed: bool,
    ) -> Result<Option<Weights>, InputError> {
        let help = "A file that `torneio learn` wrote, in place of the built-in weights";
        let path = options.optional::<String>("weights", help)?;
        let given = path.map(|path| Weights::open(layout, Path::new(&path))).transpose()?;
        Ok(is_needed.then(|| given.or(preset).unwrap_or_else(|| Weights::built_in(layout))))
    }

    fn from_bytes(layout: &'static Layout, bytes: &[u8]) -> Result<Weights, String> {
        let is_its = |&version: &u32| bytes.starts_with(layout.header(version).as_bytes());
        let Some(version) = (1..=VERSION).find(is_its) else {
            let (name, header) = (layout.name, layout.header(VERSION));
            return Err(format!(
                "it is not weights of {name} in a known format, which begin as `{}`",
                header.trim()
            ));
        };
        let whole = bytes.split_last_chunk().filter(|(body, sum)| {
            bytes.len() == layout.file_bytes(version)
                && crc32fast::hash(body).to_le_bytes() == **sum
        });
        let (body, _) = whole.ok_or("it is damaged: its length or checksum is wrong")?;
        let body = &body[layout.header(version).len()..];
        let (lineage, body) = body.split_at(if version == 1 { 0 } else { size_of::<Lineage>() });
        let mut numbers =
            Vec::from_iter(body.as_chunks().0.iter().copied().map(i16::from_le_bytes));
        let lacking = layout.lacking(version);
        numbers.splice(lacking.start..lacking.start, lacking.map(|_| 0));
        let weights = Weights::new(layout, numbers);
        let lineage = match *lineage.as_chunks().0 {
            [origin, generations] => Lineage {
                origin: u32::from_le_bytes(origin),
                generations: u32::from_le_bytes(generations),
            },
            _ => weights.as_origin(),
        };
        Ok(Weights { lineage, ..weights })
    }

    /// The contents of their file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Lineage { origin, generations } = self.lineage;
        let mut bytes = self.layout.header(VERSION).into_bytes();
        bytes.extend([origin, generations].into_iter().flat_map(u32::to_le_bytes));
        bytes.extend(self.number_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The lineage of learning that begins from these weights.
    pub fn as_origin(&self) -> Lineage {
        Lineage { origin: crc32fast::hash(&Vec::from_iter(self.number_bytes())), generations: 0 }
    }

    fn number_bytes(&self) -> impl Iterator<Item = u8> {
        self.numbers.iter().flat_map(|number| number.to_le_bytes())
    }

    /// The numbers of each layer in turn, and then the pattern strengths. A layer has a row of
    /// weights for each of its inputs, with one for each unit, and then a row of biases if any.
    pub fn numbers(&self) -> &[i16] {
        &self.numbers
    }

    /// For each pattern, 256 times the logarithm of its strength. An average move has 0.
    pub fn patterns(&self) -> &[i16] {
        &self.numbers[self.numbers.len() - self.layout.patterns..]
    }

    pub(super) fn layers(&self) -> impl Iterator<Item = LayerWeights<'_>> {
        let mut rest = self.numbers();
        self.layout.layers_with_inputs().map(move |(shape, inputs)| {
            let (rows, biases);
            (rows, rest) = rest.split_at(inputs * shape.units);
            (biases, rest) = rest.split_at(usize::from(shape.has_bias) * shape.units);
            LayerWeights { shape, rows, biases }
        })
    }

    /// The network's outputs for some inputs, each with its amount. This is the plain definition
    /// of what the weights mean; searches use faster code, which is tested against it.
    pub fn outputs(&self, features: impl IntoIterator<Item = (u32, u32)>) -> Vec<f32> {
        let mut values = vec![0.0; self.layout.inputs as usize];
        features.into_iter().for_each(|(input, amount)| values[input as usize] += amount as f32);
        self.layers().fold(values, |values, layer| {
            let output = |unit| {
                let terms = values.iter().enumerate();
                let terms =
                    terms.map(|(i, value)| value.max(0.0) * f32::from(layer.weight(i, unit)));
                (terms.sum::<f32>() + f32::from(layer.bias(unit))) / layer.shape.scale
            };
            (0..layer.shape.units).map(output).collect()
        })
    }
}
