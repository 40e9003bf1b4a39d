//! Calling a Python function from planes to logits and values.

use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use numpy::PyArray1;
use numpy::prelude::*;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use torneio::rules::Shape;

use crate::arrays;
use crate::errors::{Result, refuse};

/// A Python evaluator, for one game.
pub(crate) struct Network {
    pub function: Arc<Py<PyAny>>,
    pub shape: Shape,
}

/// Some positions that wait for a network.
pub(crate) struct Request {
    pub network: Arc<Network>,
    pub planes: Vec<f32>,
    /// It gets the logits and the values.
    pub reply: SyncSender<[Vec<f32>; 2]>,
}

/// Answers the requests, with one call for all that have the same function and shape.
pub(crate) fn answer(py: Python, mut requests: Vec<Request>) -> Result<()> {
    while let Some(network) = requests.first().map(|first| Arc::clone(&first.network)) {
        let is_alike = |Request { network: other, .. }: &mut Request| {
            Arc::ptr_eq(&other.function, &network.function) && other.shape == network.shape
        };
        let (mut planes, mut askers) = (Vec::new(), Vec::new());
        for request in requests.extract_if(.., is_alike) {
            askers.push((request.planes.len() / network.shape.observation_len(), request.reply));
            if planes.is_empty() { planes = request.planes } else { planes.extend(request.planes) }
        }
        let [logits, values] = network.call(py, planes)?;
        let [mut logits, mut values] =
            [logits.as_slice(), values.as_slice()].map(|it| it.expect("contiguous"));
        for (rows, reply) in askers {
            let own = [(&mut logits, rows * network.shape.actions), (&mut values, rows)];
            _ = reply.send(own.map(|(all, len)| all.split_off(..len).unwrap_or_default().to_vec()));
        }
    }
    Ok(())
}

impl Network {
    fn call<'py>(
        &self,
        py: Python<'py>,
        planes: Vec<f32>,
    ) -> Result<[numpy::PyReadonlyArrayDyn<'py, f32>; 2]> {
        let Shape { planes: count, height, width, actions } = self.shape;
        let rows = planes.len() / self.shape.observation_len();
        let planes = PyArray1::from_vec(py, planes).reshape([rows, count, height, width])?;
        let answer = self.function.bind(py).call1((planes,))?;
        let is_pair = (answer.is_instance_of::<PyTuple>() || answer.is_instance_of::<PyList>())
            && answer.len()? == 2;
        if !is_pair {
            let kind = answer.get_type().name()?;
            return refuse(format!(
                "the evaluator must return two arrays, the logits and the values; it returned a {kind}"
            ));
        }
        let logits = arrays::converted::<f32>(&answer.get_item(0)?)?;
        let values = arrays::converted::<f32>(&answer.get_item(1)?)?;
        if logits.shape() != [rows, actions] || ![&[rows][..], &[rows, 1]].contains(&values.shape())
        {
            return refuse(format!(
                "the evaluator gave logits of shape {:?} and values of shape {:?}; for planes of \
                 {:?}, this game needs [{rows}, {actions}], and [{rows}] or [{rows}, 1]",
                logits.shape(),
                values.shape(),
                [rows, count, height, width]
            ));
        }
        Ok([logits, values])
    }
}
