//! What can go wrong.

use std::fmt::Display;
use std::io;
use std::ops::RangeInclusive;
use std::path::Path;

use torneio_rules::InputError;

use crate::Control;
use crate::rating::RatingError;

/// The result of a job.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job was refused, or ended early. What it had stored by then is whole.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A spec, a setting or a file cannot be accepted.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The system refused something, such as a write or a thread.
    #[error("{}{cause}", action.as_ref().map_or(String::new(), |it| format!("cannot {it}: ")))]
    Io {
        /// What was tried, such as `write runs/a/games.csv`.
        action: Option<String>,
        /// What the system said.
        cause: io::Error,
    },
    /// An agent cannot start, keeps failing, panicked, or has had a file changed during the run.
    #[error("{0}")]
    Agent(String),
    /// The results cannot be rated.
    #[error(transparent)]
    Rating(#[from] RatingError),
    /// The solver ended without the full answer, although nothing stopped it.
    #[error("the solver gave up without the full answer")]
    Unsolved,
    /// The [`Control`] stopped a job that has no partial result to give.
    #[error("interrupted")]
    Stopped,
}

impl Error {
    /// For `map_err`: says what was being tried, if the error is the system's and does not yet say.
    pub(crate) fn trying<E: Into<Error>>(action: impl ToString) -> impl FnOnce(E) -> Error {
        move |error| match error.into() {
            Error::Io { action: None, cause } => {
                Error::Io { action: Some(action.to_string()), cause }
            }
            other => other,
        }
    }

    /// The same for the writing of a file.
    pub(crate) fn writing<E: Into<Error>>(path: &Path) -> impl FnOnce(E) -> Error {
        move |error| Error::trying(format_args!("write {}", path.display()))(error)
    }
}

impl Control {
    /// Fails once the job has been asked to stop.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_stopped() { Err(Error::Stopped) } else { Ok(()) }
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Error {
        Error::Io { action: None, cause }
    }
}

impl From<csv::Error> for Error {
    fn from(error: csv::Error) -> Error {
        io::Error::from(error).into()
    }
}

/// Refuses a setting that is given and lies outside its range.
pub(crate) fn within<T: PartialOrd + Display>(
    name: &str,
    value: Option<T>,
    range: RangeInclusive<T>,
) -> Result<(), InputError> {
    let Some(value) = value.filter(|value| !range.contains(value)) else { return Ok(()) };
    let (least, most) = range.into_inner();
    Err(InputError::new(format!("`{name}` must be from {least} to {most}, not {value}")))
}
