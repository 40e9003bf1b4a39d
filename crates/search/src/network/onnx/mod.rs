//! A user's own network, read from an ONNX file and run by `rten`.
//!
//! The runtime sets no limit on memory or time. A network that asks for a huge tensor gets it, or
//! ends the process as any failed allocation does.

mod confine;
mod file;
mod mish;
mod proto;
mod signature;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rten::{LoadError, LoadErrorKind, Model, ModelOptions, NodeId, Value};
use rten_onnx::onnx::ModelProto;
use rten_tensor::{AsView, Layout, Tensor};
use torneio_rules::{InputError, Shape, excerpt};

use super::fitting_shape;

/// The sizes that are tried when a network declares any batch size but fails on a batch of one.
/// Tracing `len(x)` fixes the size of the exporter's example inside the network.
const HIDDEN_BATCHES: [usize; 10] = [2, 3, 4, 5, 6, 7, 8, 16, 32, 64];

/// A network that is known to fit one game. Several threads may run it at once.
pub(crate) struct Onnx {
    model: Arc<Model>,
    input: NodeId,
    outputs: [NodeId; 2],
    shape: Shape,
    /// The only batch size that the network takes, if it does not take all.
    fixed_batch: Option<usize>,
    path: PathBuf,
    files: Vec<PathBuf>,
    bytes: u64,
}

impl Onnx {
    /// Reads the network and tries it, so that its faults come before any game. The numbers that
    /// it gives are not judged here. It takes the [fitting](fitting_shape) one of `shapes`,
    /// or, if it does not declare its planes, the first on which it runs.
    pub fn load(path: &Path, shapes: &[Shape]) -> Result<Onnx, InputError> {
        let read = || {
            confine::catch(|| file::read(path)).map_err(|cause| refusal(path, shapes[0], &cause))
        };
        let load = |file, shape| {
            confine::catch(|| Onnx::new(path, file, shape)?.tried())
                .map_err(|cause| refusal(path, shape, &cause))
        };
        let file = read()?;
        let declared = file.0.graph.as_ref().and_then(signature::planes);
        load(file, fitting_shape(shapes, declared)).or_else(|error| {
            let mut others = shapes.iter().filter(|&&it| declared.is_none() && it != shapes[0]);
            others.find_map(|&shape| load(read().ok()?, shape).ok()).ok_or(error)
        })
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The other files that the model is made of, as canonical paths.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The bytes of the weights and of the graph.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Evaluates `values.len()` observations on the calling thread. `logits` has room for as many
    /// rows of actions.
    pub fn run(
        &self,
        planes: &[f32],
        logits: &mut [f32],
        values: &mut [f32],
    ) -> Result<(), InputError> {
        assert_eq!(planes.len(), values.len() * self.shape.observation_len());
        let logits = &mut logits[..values.len() * self.shape.actions];
        let batch = self.fixed_batch.unwrap_or(values.len().max(1));
        self.run_in_batches(batch, planes, logits, values)
            .map_err(|cause| refusal(&self.path, self.shape, &cause))
    }

    fn new(
        path: &Path,
        (mut proto, files): (ModelProto, Vec<PathBuf>),
        shape: Shape,
    ) -> Result<Onnx, String> {
        let graph = proto.graph.get_or_insert_default();
        let fixed_batch = signature::check(graph, shape)?;
        mish::expand(graph);
        let encoded = proto.write_buf().map_err(|error| error.to_string())?;
        drop(proto);
        let bytes = encoded.len() as u64;
        // The optimiser would start a global pool with a thread for each core.
        let model = ModelOptions::with_all_ops().enable_optimization(false).load(encoded);
        let model = model.map_err(|error| unloadable(&error))?;
        let node = |name| model.node_id(name).map_err(|error| error.to_string());
        let (input, outputs) = (node("planes")?, [node("policy")?, node("value")?]);
        let (model, path) = (Arc::new(model), path.to_owned());
        Ok(Onnx { model, input, outputs, shape, fixed_batch, path, files, bytes })
    }

    /// The same network, once it has run and its true batch size is known.
    fn tried(mut self) -> Result<Onnx, String> {
        if let Some(batch) = self.fixed_batch {
            return self.trial(1, batch).map(|_| self);
        }
        // A network may also run on a batch and yet mix its rows, so the results are compared.
        let agree = |(a, b): (&f32, &f32)| {
            a == b || a.is_nan() && b.is_nan() || (a - b).abs() <= 1e-3 * a.abs().max(1.0)
        };
        self.fixed_batch = match self.trial(3, 1) {
            Ok(alone) => {
                let same = |together: Vec<f32>| alone.iter().zip(&together).all(agree);
                let takes = |batch| self.trial(3, batch).is_ok_and(same);
                (!(takes(2) && takes(3))).then_some(1)
            }
            Err(cause) => {
                let takes = |&batch: &usize| self.trial(1, batch).is_ok();
                Some(HIDDEN_BATCHES.into_iter().find(takes).ok_or(cause)?)
            }
        };
        Ok(self)
    }

    /// The logits and then the values of so many made-up observations, which differ.
    fn trial(&self, count: usize, batch: usize) -> Result<Vec<f32>, String> {
        let row =
            |row| (0..self.shape.observation_len()).map(move |at| f32::from(at % (row + 2) == 0));
        let planes: Vec<f32> = (0..count).flat_map(row).collect();
        let mut results = vec![0.0; count * (self.shape.actions + 1)];
        let (logits, values) = results.split_at_mut(count * self.shape.actions);
        self.run_in_batches(batch, &planes, logits, values)?;
        Ok(results)
    }

    fn run_in_batches(
        &self,
        batch: usize,
        planes: &[f32],
        logits: &mut [f32],
        values: &mut [f32],
    ) -> Result<(), String> {
        let actions = self.shape.actions;
        let rooms = logits.chunks_mut(batch * actions).zip(values.chunks_mut(batch));
        for (planes, (logits, values)) in
            planes.chunks(batch * self.shape.observation_len()).zip(rooms)
        {
            let [policy, value] = self.forward(batch, planes)?;
            // `squeeze()` removes the batch's axis too when that has a length of one.
            let squeezed = batch == 1;
            if !(policy.shape() == [batch, actions] || squeezed && policy.shape() == [actions]) {
                return Err(misshapen("policy", &policy, batch));
            }
            let shape = value.shape();
            if !(shape == [batch] || shape == [batch, 1] || squeezed && shape.is_empty()) {
                return Err(misshapen("value", &value, batch));
            }
            logits.copy_from_slice(&policy.to_slice()[..logits.len()]);
            values.copy_from_slice(&value.to_slice()[..values.len()]);
        }
        Ok(())
    }

    /// The two outputs for one batch, which is filled up with copies if `planes` falls short.
    fn forward(&self, batch: usize, planes: &[f32]) -> Result<[Tensor; 2], String> {
        let length = batch * self.shape.observation_len();
        let mut padded = planes.repeat(length.div_ceil(planes.len()));
        padded.truncate(length);
        let Shape { planes, height, width, .. } = self.shape;
        let planes = Tensor::from_data(&[batch, planes, height, width], padded);
        let (model, input, outputs) = (Arc::clone(&self.model), self.input, self.outputs);
        let [policy, value] = confine::on_this_thread(move |options| {
            model.run_n(vec![(input, planes.into())], outputs, Some(options)).map_err(|error| {
                format!("the network fails on a batch of {batch}: {}", quoted(&error))
            })
        })?;
        let floats = |name, output: Value| {
            output.into_tensor().ok_or_else(|| format!("the output `{name}` is not float32"))
        };
        Ok([floats("policy", policy)?, floats("value", value)?])
    }
}

fn refusal(path: &Path, shape: Shape, cause: &str) -> InputError {
    let Shape { planes, height, width, actions } = shape;
    InputError::new(format!(
        "{cause}. This game needs an ONNX network with the input `planes`, float32 \
         [batch, {planes}, {height}, {width}], and the outputs `policy`, [batch, {actions}], and \
         `value`, [batch] or [batch, 1]"
    ))
    .at(path.display())
}

fn misshapen(name: &str, output: &Tensor, batch: usize) -> String {
    format!("the output `{name}` has the shape {:?} for a batch of {batch}", output.shape())
}

fn unloadable(error: &LoadError) -> String {
    // The runtime names the operator only in its message, which a test holds it to.
    let text = error.to_string();
    let before = text.split_once(" operator not ").map(|(before, _)| before);
    match before.and_then(|before| before.rsplit_once(": ")) {
        Some((_, name)) if error.kind() == LoadErrorKind::OperatorInvalid => format!(
            "unknown operator `{}`: the runtime, rten 0.28, cannot run it, so build the network \
             without it",
            excerpt(name)
        ),
        _ => format!("the network cannot be loaded: {}", quoted(error)),
    }
}

/// A message of the runtime's, which may hold any text from the file, made fit to show.
fn quoted(error: &dyn std::fmt::Display) -> String {
    error.to_string().chars().filter(|letter| !letter.is_control()).take(400).collect()
}

#[cfg(test)]
mod tests;
