//! Reading a call's options. A value of the right type that is out of range is a `ValueError`.

use std::fmt::Display;
use std::ops::RangeInclusive;

use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use torneio::rules::excerpt;

use crate::errors::{Result, refuse};

/// The options by their names. One that is missing or `None` is not given.
#[derive(FromPyObject)]
pub(crate) struct Keywords<'py>(Bound<'py, PyDict>);

impl<'py> Keywords<'py> {
    pub fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> Result<Option<T>> {
        let extract = |value: Bound<'py, PyAny>| {
            value.extract::<T>().map_err(|error| named(name, value.py(), error.into()).into())
        };
        self.value(name)?.map(extract).transpose()
    }

    pub fn flag(&self, name: &str) -> Result<bool> {
        Ok(self.get(name)?.unwrap_or(false))
    }

    pub fn whole<T>(&self, name: &str, range: RangeInclusive<T>) -> Result<Option<T>>
    where
        T: FromPyObjectOwned<'py> + PartialOrd + Display,
    {
        self.value(name)?.map(|value| whole(name, &value, range)).transpose()
    }

    pub fn seed(&self) -> Result<Option<u64>> {
        self.whole("seed", 0..=u64::MAX)
    }

    pub fn threads(&self) -> Result<Option<usize>> {
        self.whole("threads", 1..=1024)
    }

    pub fn batch_games(&self) -> Result<Option<usize>> {
        self.whole("batch_games", 1..=65_536)
    }

    fn value(&self, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        Ok(self.0.get_item(name)?.filter(|value| !value.is_none()))
    }
}

pub(crate) fn whole<'py, T>(
    name: &str,
    value: &Bound<'py, PyAny>,
    range: RangeInclusive<T>,
) -> Result<T>
where
    T: FromPyObjectOwned<'py> + PartialOrd + Display,
{
    match value.extract::<T>().map_err(Into::<PyErr>::into) {
        Ok(number) if range.contains(&number) => Ok(number),
        Err(error) if !error.is_instance_of::<PyOverflowError>(value.py()) => {
            Err(named(name, value.py(), error).into())
        }
        _ => {
            let ((least, most), given) = (range.into_inner(), excerpt(&value.str()?.to_string()));
            refuse(format!("`{name}` must be from {least} to {most}, not {given}"))
        }
    }
}

/// A `TypeError` does not say which option it is about.
fn named(name: &str, py: Python, error: PyErr) -> PyErr {
    match error.is_instance_of::<PyTypeError>(py) {
        true => PyTypeError::new_err(format!("`{name}`: {}", error.value(py))),
        false => error,
    }
}
