//! The option `net`.

use std::path::Path;
use std::sync::Arc;

use torneio_rules::spec::Options;
use torneio_rules::{InputError, Shape};

use crate::evaluator::Evaluator;
use crate::network::{Onnx, ResNet};

/// The network that a spec names.
#[derive(Clone)]
pub(super) struct Net {
    pub name: String,
    pub evaluator: Arc<dyn Evaluator>,
    /// The memory of its weights.
    pub bytes: u64,
    /// Whether it reads the game's feature planes too.
    pub has_features: bool,
    /// Whether it evaluates several positions together in less time than one by one.
    pub likes_batches: bool,
}

impl Net {
    /// `shape` gives the game's tensors, with or without its feature planes.
    pub fn read(
        options: &mut Options,
        shape: impl Fn(bool) -> Shape,
    ) -> Result<Option<Net>, InputError> {
        let help = "An ONNX or .resnet file, whose policy and value replace the game's knowledge";
        let Some(name) = options.optional::<String>("net", help)? else { return Ok(None) };
        let (plain, rich) = (shape(false), shape(true));
        // A network that fits neither is told of the game's own planes, which most are made for.
        let net = Net::load(&name, (plain, false), options).or_else(|error| match rich == plain {
            true => Err(error),
            false => Net::load(&name, (rich, true), options).map_err(|_| error),
        });
        net.map(Some)
    }

    fn load(
        name: &str,
        (shape, has_features): (Shape, bool),
        options: &mut Options,
    ) -> Result<Net, InputError> {
        let path = Path::new(name);
        let (bytes, likes_batches, evaluator): (_, _, Arc<dyn Evaluator>) =
            match ResNet::load(path, shape).transpose()? {
                Some(network) => (network.bytes(), false, Arc::new(network)),
                None => {
                    let network = Onnx::load(path, shape)?;
                    network.files().iter().for_each(|file| options.depend_on(file));
                    (network.bytes(), true, Arc::new(network))
                }
            };
        Ok(Net { name: name.to_owned(), evaluator, bytes, has_features, likes_batches })
    }
}

impl Evaluator for Onnx {
    fn evaluate(
        &self,
        planes: &[f32],
        logits: &mut [f32],
        values: &mut [f32],
    ) -> Result<(), InputError> {
        self.run(planes, logits, values)
    }
}
