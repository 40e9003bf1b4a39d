//! Our agents as engines for other programs, over standard input and output.

pub(crate) mod gtp;
mod input;
mod served;
pub(crate) mod ugi;

pub(crate) use served::Served;

use crate::rules::InputError;

fn refuse<T>(message: impl Into<String>) -> Result<T, InputError> {
    Err(InputError::new(message))
}
