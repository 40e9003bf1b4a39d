//! The libraries' errors as exceptions, with the command line's messages.

use pyo3::PyErr;
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError, PyRuntimeError, PyValueError};
use torneio::arena;
use torneio::board::NoMove;
use torneio::rules::InputError;

pub(crate) type Result<T> = std::result::Result<T, Exception>;

/// What `?` makes of any of them.
pub(crate) struct Exception(pub PyErr);

pub(crate) fn refuse<T>(message: impl Into<String>) -> Result<T> {
    Err(InputError::new(message).into())
}

impl From<Exception> for PyErr {
    fn from(exception: Exception) -> PyErr {
        exception.0
    }
}

impl From<PyErr> for Exception {
    fn from(error: PyErr) -> Exception {
        Exception(error)
    }
}

impl From<InputError> for Exception {
    fn from(error: InputError) -> Exception {
        Exception(PyValueError::new_err(error.to_string()))
    }
}

impl From<NoMove> for Exception {
    fn from(error: NoMove) -> Exception {
        Exception(PyValueError::new_err(error.to_string()))
    }
}

impl From<arena::Error> for Exception {
    fn from(error: arena::Error) -> Exception {
        let message = error.to_string();
        Exception(match error {
            arena::Error::Input(_) | arena::Error::Agent(_) => PyValueError::new_err(message),
            // With the system's number, Python picks the subclass, such as `PermissionError`.
            arena::Error::Io { cause, .. } => match cause.raw_os_error() {
                Some(number) => PyOSError::new_err((number, message)),
                None => PyOSError::new_err(message),
            },
            arena::Error::Stopped => PyKeyboardInterrupt::new_err(()),
            _ => PyRuntimeError::new_err(message),
        })
    }
}
