//! Ctrl-C, and the one flag that tells every search to stop.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static STOP: AtomicBool = AtomicBool::new(false);
static WATCHED: AtomicBool = AtomicBool::new(false);

/// A command stopped early at the user's wish, and has already said what it had.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub(crate) struct Interrupted;

impl Interrupted {
    pub const STATUS: u8 = 130;
}

/// A command reached its time limit without the full answer, and has already said what it had.
#[derive(Debug, thiserror::Error)]
#[error("out of time")]
pub(crate) struct OutOfTime;

impl OutOfTime {
    pub const STATUS: u8 = 3;
}

/// Makes Ctrl-C set the stop flag. If no command watches the flag, or the user insists with a
/// second Ctrl-C, it ends the process at once.
pub(crate) fn install() {
    // This fails when the calling program has a handler of its own, which then stays in charge.
    let _ = ctrlc::set_handler(|| {
        if STOP.swap(true, Relaxed) || !WATCHED.load(Relaxed) {
            std::process::exit(Interrupted::STATUS.into());
        }
    });
}

/// The stop flag. The caller undertakes to finish soon after it is set.
pub(crate) fn watch() -> &'static AtomicBool {
    WATCHED.store(true, Relaxed);
    &STOP
}

/// Fails if the stop flag is set.
pub(crate) fn check() -> Result<(), Interrupted> {
    if STOP.load(Relaxed) { Err(Interrupted) } else { Ok(()) }
}
