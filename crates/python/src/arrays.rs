//! Numpy arrays from Python, as slices.

use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyReadonlyArrayDyn};
use pyo3::prelude::*;

/// Anything that numpy can make an array of, or a PyTorch tensor on any device.
pub(crate) fn array<'py>(value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let mut value = value.clone();
    if value.hasattr("detach")? {
        value = value.call_method0("detach")?.call_method0("cpu")?;
        // Numpy has no `bfloat16`.
        if value.call_method0("is_floating_point")?.is_truthy()? {
            value = value.call_method0("float")?;
        }
    }
    value.py().import("numpy")?.call_method1("asarray", (value,))
}

/// The array itself, if it has this type and lies in memory as a slice does.
pub(crate) fn as_is<'py, T: Element>(
    value: &Bound<'py, PyAny>,
) -> Option<PyReadonlyArrayDyn<'py, T>> {
    let array = value.cast::<PyArrayDyn<T>>().ok()?;
    (array.is_c_contiguous() && array.is_aligned()).then(|| array.try_readonly().ok())?
}

/// An [`array`] of this type that lies in memory as a slice does. It is copied only if it must be.
pub(crate) fn converted<'py, T: Element>(
    value: &Bound<'py, PyAny>,
) -> PyResult<PyReadonlyArrayDyn<'py, T>> {
    if let Some(array) = as_is(value) {
        return Ok(array);
    }
    let arguments = (array(value)?, numpy::dtype::<T>(value.py()), "CA");
    value.py().import("numpy")?.call_method1("require", arguments)?.extract()
}
