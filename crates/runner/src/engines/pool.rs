//! The engines that are between games. Any thread may take one, so a program never has more copies
//! than it once had games at the same time.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::Dialogue;
use super::process::Process;
use super::settings::Launch;

const MOST_IDLE: usize = 256;
/// The time to obey `quit`.
const GRACE: Duration = Duration::from_secs(1);

/// The longest unused comes first.
static IDLE: Mutex<Vec<Engine>> = Mutex::new(Vec::new());

/// A running program that has been greeted.
pub(super) struct Engine {
    pub launch: Launch,
    pub process: Process,
    pub dialogue: Box<dyn Dialogue>,
}

pub(super) fn take(launch: &Launch) -> Option<Engine> {
    let mut idle = idle();
    let place = idle.iter().rposition(|engine| engine.launch == *launch)?;
    Some(idle.remove(place))
}

pub(super) fn give_back(engine: Engine) {
    let mut idle = idle();
    idle.push(engine);
    let surplus = idle.len().saturating_sub(MOST_IDLE);
    let oldest = idle.drain(..surplus).collect();
    drop(idle);
    dismiss(oldest);
}

/// Ends the idle engines when it is dropped.
pub(crate) struct Closer;

impl Drop for Closer {
    fn drop(&mut self) {
        dismiss_idle();
    }
}

/// Ends the engines that are in no game.
pub(crate) fn dismiss_idle() {
    let engines = std::mem::take(&mut *idle());
    dismiss(engines);
}

fn dismiss(mut engines: Vec<Engine>) {
    engines.iter_mut().for_each(|engine| _ = engine.process.send("quit"));
    let deadline = Instant::now() + GRACE;
    engines.into_iter().for_each(|engine| engine.process.finish(deadline));
}

fn idle() -> MutexGuard<'static, Vec<Engine>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}
