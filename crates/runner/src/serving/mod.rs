//! Our agents as engines for other programs, over standard input and output.

pub(crate) mod gtp;
mod served;
pub(crate) mod ugi;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use served::Served;

use crate::rules::InputError;

/// The longest time that a search accepts.
const FOR_EVER: Duration = Duration::from_secs(7 * 24 * 3600);

/// Sends the controller a reply, which needs no last newline.
pub(crate) type Reply = Arc<dyn Fn(&str) -> anyhow::Result<()> + Send + Sync>;

fn refuse<T>(message: impl Into<String>) -> Result<T, InputError> {
    Err(InputError::new(message))
}
