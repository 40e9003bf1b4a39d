//! The engines that are between games. Any thread may take one, so a program never has more copies
//! than it once had games at the same time.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::Dialogue;
use super::process::Process;
use super::settings::Launch;
use super::transcript::Transcript;
use crate::lock;
use crate::sources::Copies;
use torneio_rules::InputError;

const MOST_IDLE: usize = 256;
/// The time to obey `quit`.
const GRACE: Duration = Duration::from_secs(1);

/// It ends its engines when it is dropped.
#[derive(Default)]
pub(crate) struct Pool {
    /// The longest unused comes first.
    idle: Mutex<Vec<Engine>>,
    pub(super) transcript: Arc<Transcript>,
    /// The copies among which programs are started, if they are not started where we work.
    pub copies: OnceLock<Copies>,
}

/// A running program that has been greeted.
pub(super) struct Engine {
    pub launch: Launch,
    pub process: Process,
    pub dialogue: Box<dyn Dialogue>,
    /// The games for which it has had a warm-up. A network may be loaded for each size of board.
    pub warm_for: Vec<String>,
}

impl Pool {
    pub fn log_to(&self, path: &Path) -> Result<(), InputError> {
        self.transcript.open(path)
    }

    pub(super) fn take(&self, launch: &Launch) -> Option<Engine> {
        let mut idle = lock(&self.idle);
        let place = idle.iter().rposition(|engine| engine.launch == *launch)?;
        Some(idle.remove(place))
    }

    pub(super) fn give_back(&self, engine: Engine) {
        let mut idle = lock(&self.idle);
        idle.push(engine);
        let surplus = idle.len().saturating_sub(MOST_IDLE);
        let oldest = idle.drain(..surplus).collect();
        drop(idle);
        dismiss(oldest);
    }

    /// Ends the engines that are in no game.
    pub fn dismiss_idle(&self) {
        let engines = std::mem::take(&mut *lock(&self.idle));
        dismiss(engines);
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.dismiss_idle();
    }
}

fn dismiss(mut engines: Vec<Engine>) {
    engines.iter_mut().for_each(|engine| _ = engine.process.send("quit"));
    let deadline = Instant::now() + GRACE;
    engines.into_iter().for_each(|engine| engine.process.finish(deadline));
}
