//! Ctrl-C and SIGTERM, and the one flag that tells every search to stop.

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

/// Makes Ctrl-C and SIGTERM set the stop flag.
#[cfg(unix)]
pub(crate) fn install() {
    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

    // With SIGXFSZ caught, a file past `ulimit -f` is an error to report, like a full disk.
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ]) else {
        return;
    };
    let listen = move || {
        let wishes = signals.forever().filter(|&signal| signal != SIGXFSZ);
        // `timeout` and batch systems may send SIGTERM twice, to the process and to its group.
        wishes.for_each(|signal| stop(signal == SIGINT));
    };
    _ = std::thread::Builder::new().spawn(listen);
}

/// Makes Ctrl-C set the stop flag.
#[cfg(not(unix))]
pub(crate) fn install() {
    // This fails when the calling program has a handler of its own, which then stays in charge.
    _ = ctrlc::set_handler(|| stop(true));
}

/// Sets the flag. If no command watches it, or the user insists, this ends the process at once.
fn stop(may_insist: bool) {
    if STOP.swap(true, Relaxed) && may_insist || !WATCHED.load(Relaxed) {
        let _no_more_drafts = crate::files::abandon_drafts();
        std::process::exit(Interrupted::STATUS.into());
    }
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
