//! `Symmetry`.

use numpy::PyArray1;
use pyo3::prelude::*;
use torneio::rules::{Shape, encoding};

use crate::errors::{Result, refuse};

/// A symmetry of a game's rules. It turns a training sample into another that is as true.
///
/// >>> game = torneio.Game("hex:size=3,swap=none")
/// >>> half_turn = game.symmetries[1]
/// >>> corner, opposite = game.new_state("a1"), game.new_state("c3")
/// >>> bool((half_turn.apply_to_planes(corner.observation()) == opposite.observation()).all())
/// True
/// >>> bool((half_turn.apply_to_actions(corner.legal_mask()) == opposite.legal_mask()).all())
/// True
#[pyclass(module = "torneio", frozen)]
pub(crate) struct Symmetry {
    /// For each value of the image's flat observation, its index in the original's.
    #[pyo3(get)]
    planes: Py<PyArray1<i64>>,
    /// For each action of the image, the action of the original.
    #[pyo3(get)]
    actions: Py<PyArray1<i64>>,
    shape: Shape,
}

impl Symmetry {
    pub(super) fn new(py: Python, tables: encoding::Symmetry, shape: Shape) -> Symmetry {
        let [planes, actions] = [tables.planes, tables.actions]
            .map(|table| PyArray1::from_iter(py, table.into_iter().map(i64::from)).unbind());
        Symmetry { planes, actions, shape }
    }
}

#[pymethods]
impl Symmetry {
    /// The image of an observation, or of each in a batch.
    fn apply_to_planes<'py>(&self, planes: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
        let Shape { planes: count, height, width, .. } = self.shape;
        gather(planes, &[count, height, width], &self.planes)
    }

    /// The image of a mask or a policy, or of each in a batch.
    fn apply_to_actions<'py>(&self, values: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
        gather(values, &[self.shape.actions], &self.actions)
    }
}

/// Permutes the last axes of an array, which must have the sizes in `last`.
fn gather<'py>(
    values: &Bound<'py, PyAny>,
    last: &[usize],
    sources: &Py<PyArray1<i64>>,
) -> Result<Bound<'py, PyAny>> {
    let values = crate::arrays::array(values)?;
    let shape: Vec<usize> = values.getattr("shape")?.extract()?;
    let Some(batch) = shape.strip_suffix(last) else {
        return refuse(format!("the array's shape is {shape:?}, and must end in {last:?}"));
    };
    let [rows, len] = [batch, last].map(|sizes| sizes.iter().product::<usize>());
    let flat = values.call_method1("reshape", (rows, len))?;
    Ok(flat.call_method1("take", (sources, 1))?.call_method1("reshape", (shape,))?)
}
