//! The option `net`.

use std::path::Path;
use std::sync::Arc;

use torneio_rules::spec::Options;
use torneio_rules::{InputError, Shape};

use crate::BuiltInNetwork;
use crate::evaluator::Evaluator;
use crate::network::{Onnx, ResNet};

const BUILT_IN: &str = "built-in";

/// The options of `mcts` that steer it by a game's hand-made knowledge. With one of them, or of the
/// game's [own](BuiltInNetwork::replaces), `best` has a network only if its spec says so, since a
/// network would leave most of them without effect.
const WITHOUT_NETWORK: [&str; 13] = [
    "plain",
    "priors",
    "bias",
    "rave",
    "rave_visits",
    "expand_visits",
    "eval",
    "eval_scale",
    "lookahead",
    "widening",
    "width",
    "widen_visits",
    "select",
];

/// The network that a spec names.
#[derive(Clone)]
pub(crate) struct Net {
    pub name: String,
    pub evaluator: Arc<dyn Evaluator>,
    /// The memory of its weights.
    pub bytes: u64,
    /// Whether it reads the game's feature planes too.
    pub has_features: bool,
    /// Whether it evaluates several positions together in less time than one by one.
    pub likes_batches: bool,
    /// The options that come with a built-in network.
    pub defaults: Option<&'static str>,
}

impl Net {
    /// Makes the built-in network the default, as it is for `best`.
    pub fn prefer_built_in(options: &mut Options) {
        options.set_defaults("net=built-in");
    }

    pub fn is_built_in(&self) -> bool {
        self.defaults.is_some()
    }

    /// `shape` gives the game's tensors, with or without its feature planes.
    pub fn read(
        options: &mut Options,
        built_in: Option<BuiltInNetwork>,
        shape: impl Fn(bool) -> Shape,
    ) -> Result<Option<Net>, InputError> {
        let help = "An ONNX or .resnet file, `built-in` or `none`: its policy and value replace the \
                    game's knowledge";
        let mut replaced = WITHOUT_NETWORK.iter().chain(built_in.map_or(&[][..], |it| it.replaces));
        let is_overruled = !options.is_given("net") && replaced.any(|name| options.is_given(name));
        let name = options.optional::<String>("net", help)?;
        let Some(name) = name.filter(|name| !is_overruled && !name.eq_ignore_ascii_case("none"))
        else {
            options.unset("net");
            return Ok(None);
        };
        let shapes = [false, true].map(shape);
        match (name.eq_ignore_ascii_case(BUILT_IN), built_in) {
            (false, _) => Net::load(&name, &shapes, options).map(Some),
            (true, Some(network)) => Net::of(network, &shapes).map(Some),
            (true, None) => {
                Err(InputError::new("there is no built-in network for this game and size"))
            }
        }
    }

    fn of(built_in: BuiltInNetwork, shapes: &[Shape]) -> Result<Net, InputError> {
        let network = ResNet::from_bytes(built_in.file, shapes)
            .map_err(|cause| InputError::new(cause).at("the built-in network"))?;
        Ok(Net { defaults: Some(built_in.defaults), ..Net::in_integers(BUILT_IN, network, shapes) })
    }

    fn in_integers(name: &str, network: ResNet, shapes: &[Shape]) -> Net {
        Net {
            name: name.to_owned(),
            bytes: network.bytes(),
            has_features: network.shape() != shapes[0],
            evaluator: Arc::new(network),
            likes_batches: false,
            defaults: None,
        }
    }

    fn load(name: &str, shapes: &[Shape], options: &mut Options) -> Result<Net, InputError> {
        let path = Path::new(name);
        if let Some(network) = ResNet::load(path, shapes).transpose()? {
            return Ok(Net::in_integers(name, network, shapes));
        }
        let network = Onnx::load(path, shapes)?;
        network.files().iter().for_each(|file| options.depend_on(file));
        Ok(Net {
            name: name.to_owned(),
            bytes: network.bytes(),
            has_features: network.shape() != shapes[0],
            evaluator: Arc::new(network),
            likes_batches: true,
            defaults: None,
        })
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
