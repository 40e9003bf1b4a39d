//! A result on its way to Python.

use std::fmt::Display;

use serde::Serialize;

/// What the command prints with `--json`, and without.
pub(crate) type Printed = (String, String);

pub(crate) fn printed(result: &(impl Serialize + Display)) -> Printed {
    (serde_json::to_string(result).expect("every result has a form in JSON"), result.to_string())
}
