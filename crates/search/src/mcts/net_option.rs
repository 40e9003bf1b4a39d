//! The option `net`.

use std::path::Path;
use std::sync::Arc;

use torneio_rules::spec::Options;
use torneio_rules::{InputError, Shape};

use crate::BuiltInNetwork;
use crate::evaluator::Evaluator;
use crate::network::{Onnx, ResNet};

const BUILT_IN: &str = "built-in";

/// The options that steer the search by a game's hand-made knowledge. With one of them `best` has a
/// network only if its spec says so, since a network would leave most of them without effect.
const WITHOUT_NETWORK: [&str; 21] = [
    "plain",
    "weights",
    "network",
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
    "patterns",
    "bridges",
    "sharpness",
    "locality",
    "select",
    "minimax",
    "minimax_weight",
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

    /// `shape` gives the game's tensors, with or without its feature planes.
    pub fn read(
        options: &mut Options,
        built_in: Option<BuiltInNetwork>,
        shape: impl Fn(bool) -> Shape,
    ) -> Result<Option<Net>, InputError> {
        let help = "An ONNX or .resnet file, `built-in` or `none`: its policy and value replace the \
                    game's knowledge";
        let is_overruled =
            !options.is_given("net") && WITHOUT_NETWORK.iter().any(|name| options.is_given(name));
        let name = options.optional::<String>("net", help)?;
        let Some(name) = name.filter(|name| !is_overruled && !name.eq_ignore_ascii_case("none"))
        else {
            options.unset("net");
            return Ok(None);
        };
        let mut load = |has_features| {
            match (name.eq_ignore_ascii_case(BUILT_IN), built_in) {
                (false, _) => Net::load(&name, shape(has_features), options),
                (true, Some(network)) => Net::of(network, shape(has_features)),
                (true, None) => {
                    Err(InputError::new("there is no built-in network for this game and size"))
                }
            }
            .map(|net| Net { has_features, ..net })
        };
        // A network that fits neither is told of the game's own planes, which most are made for.
        let net = load(false).or_else(|error| match shape(true) == shape(false) {
            true => Err(error),
            false => load(true).map_err(|_| error),
        });
        net.map(Some)
    }

    fn new(name: &str, evaluator: Arc<dyn Evaluator>, bytes: u64) -> Net {
        let (name, has_features, likes_batches) = (name.to_owned(), false, false);
        Net { name, evaluator, bytes, has_features, likes_batches, defaults: None }
    }

    fn of(built_in: BuiltInNetwork, shape: Shape) -> Result<Net, InputError> {
        let network = ResNet::from_bytes(built_in.file, shape)
            .map_err(|cause| InputError::new(cause).at("the built-in network"))?;
        let net = Net::new(BUILT_IN, Arc::new(network), built_in.file.len() as u64);
        Ok(Net { defaults: Some(built_in.defaults), ..net })
    }

    fn load(name: &str, shape: Shape, options: &mut Options) -> Result<Net, InputError> {
        let path = Path::new(name);
        if let Some(network) = ResNet::load(path, shape).transpose()? {
            let bytes = network.bytes();
            return Ok(Net::new(name, Arc::new(network), bytes));
        }
        let network = Onnx::load(path, shape)?;
        network.files().iter().for_each(|file| options.depend_on(file));
        let bytes = network.bytes();
        Ok(Net { likes_batches: true, ..Net::new(name, Arc::new(network), bytes) })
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
