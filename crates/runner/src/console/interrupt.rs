//! Ctrl-C and SIGTERM.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use torneio_arena::Control;

/// The exit status of a command that a signal ends.
pub(crate) const INTERRUPTED: u8 = 130;

/// A signal ends the process at once, unless a job is running that will stop in good order.
pub(crate) struct Interrupts {
    is_deferred: Arc<AtomicBool>,
}

impl Interrupts {
    /// Makes the signals stop `control`.
    pub fn install(control: Arc<Control>) -> Interrupts {
        let interrupts = Interrupts { is_deferred: Arc::default() };
        let is_deferred = Arc::clone(&interrupts.is_deferred);
        listen(move |is_ctrl_c| {
            // A second Ctrl-C insists. A second SIGTERM does not: `timeout` and batch systems may
            // send one to the process and one to its group.
            let ends_now =
                if control.is_stopped() { is_ctrl_c } else { !is_deferred.load(Relaxed) };
            if ends_now {
                std::process::exit(INTERRUPTED.into());
            }
            control.stop();
        });
        interrupts
    }

    pub fn deferred<T>(&self, job: impl FnOnce() -> T) -> T {
        self.is_deferred.store(true, Relaxed);
        let result = job();
        self.is_deferred.store(false, Relaxed);
        result
    }
}

/// Calls `handle` on each signal, and tells it whether that was Ctrl-C.
#[cfg(unix)]
fn listen(handle: impl Fn(bool) + Send + 'static) {
    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

    // With SIGXFSZ caught, a file past `ulimit -f` is an error to report, like a full disk.
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ]) else {
        return;
    };
    _ = std::thread::Builder::new().spawn(move || {
        let requests = signals.forever().filter(|&signal| signal != SIGXFSZ);
        requests.for_each(|signal| handle(signal == SIGINT));
    });
}

#[cfg(not(unix))]
fn listen(handle: impl Fn(bool) + Send + 'static) {
    // This fails when the calling program has a handler of its own, which then stays in charge.
    _ = ctrlc::set_handler(move || handle(true));
}
