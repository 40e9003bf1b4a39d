//! The agent that stands for another program: its deadlines, its faults and its restarts.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::gtp::Gtp;
use super::pool::{Engine, Pool};
use super::process::{Process, Wait};
use super::settings::{Protocol, Settings};
use super::ugi::Ugi;
use super::{Dialogue, Exchange, crash};
use crate::sources::{self, Watch};
use torneio_rules::State;
use torneio_search::{Agent, Decision, Fault, FaultKind, Turn};

/// A move overruns if it takes a quarter more than `time`, and this besides.
const SLACK: Duration = Duration::from_millis(10);
/// So many overruns earn a warning, if they are also a tenth of the moves.
const OVERRUNS: u64 = 5;

/// What the agents of one recipe have in common.
pub(super) struct Shared {
    settings: Settings,
    moves: AtomicU64,
    overruns: AtomicU64,
    has_warned_of_time: AtomicBool,
    pool: Arc<Pool>,
    /// A copy that is started late must be the same program as the first.
    files: Watch,
}

impl Shared {
    pub fn new(settings: Settings, pool: Arc<Pool>) -> Shared {
        let (moves, overruns, has_warned_of_time) = Default::default();
        let files =
            Watch::new(sources::of_program(&settings.launch.words, &settings.launch.options));
        Shared { settings, moves, overruns, has_warned_of_time, pool, files }
    }

    /// Counts a move, and gives a warning, once, if the program often overruns its time.
    fn watch_time(&self, spent: Duration) -> Option<String> {
        let time = self.settings.budget.time?;
        let moves = self.moves.fetch_add(1, Relaxed) + 1;
        if spent <= time + time / 4 + SLACK {
            return None;
        }
        let overruns = self.overruns.fetch_add(1, Relaxed) + 1;
        let is_due =
            overruns >= OVERRUNS.max(moves / 10) && !self.has_warned_of_time.swap(true, Relaxed);
        is_due.then(|| {
            format!(
                "`{}` overran time={time:?} in {overruns} of {moves} moves, the last taking \
                 {spent:.1?}; only `clock` and `timeout` are enforced",
                self.settings.command
            )
        })
    }
}

pub(super) struct Program {
    shared: Arc<Shared>,
    /// Set up for the present game.
    engine: Option<Engine>,
    warnings: Vec<String>,
    /// Whether it has been asked for a move in the present game.
    has_played: bool,
}

impl Program {
    pub fn new(shared: Arc<Shared>) -> Program {
        Program { shared, engine: None, warnings: Vec::new(), has_played: false }
    }

    /// An engine that is ready for a new game.
    fn engage(&mut self, turn: &mut Turn) -> Result<Engine, Fault> {
        let settings = &self.shared.settings;
        // It fits the signed 32 bits that many engines read it into.
        let seed = (turn.random.dice().word() >> 33) as u32;
        let set_up = |mut engine: Engine, is_new: bool| {
            let wait = Wait::new(settings.startup, "startup", turn.stop);
            let exchange = &mut Exchange { process: &mut engine.process, settings, wait };
            let greeted = if is_new { engine.dialogue.greet(exchange) } else { Ok(()) };
            match greeted.and_then(|()| engine.dialogue.new_game(exchange, seed)) {
                Ok(()) => Ok(engine),
                Err(fault) => Err(engine.process.kill_for(fault)),
            }
        };
        // One that broke down between games has lost none, and is just replaced.
        if let Some(Ok(engine)) =
            self.shared.pool.take(&settings.launch).map(|idle| set_up(idle, false))
        {
            return Ok(engine);
        }
        self.warnings.extend(Ugi::caveat(settings).map(String::from));
        let dialogue: Box<dyn Dialogue> = match settings.launch.protocol {
            Protocol::Gtp => Box::new(Gtp::default()),
            Protocol::Ugi | Protocol::Uci => Box::new(Ugi::default()),
        };
        let launch = settings.launch.clone();
        let start = |()| {
            Process::start(&launch.words, Arc::clone(&self.shared.pool.transcript))
                .map_err(|error| error.to_string())
        };
        let started = self
            .shared
            .files
            .check()
            .map_err(|error| error.to_string())
            .and_then(start)
            .map_err(crash);
        started.and_then(|process| set_up(Engine { launch, process, dialogue }, true)).map_err(
            |mut fault| {
                fault.reason = format!("cannot start `{}`: {}", settings.command, fault.reason);
                fault
            },
        )
    }

    fn ask(&mut self, state: &dyn State, mut turn: Turn) -> Result<Decision, Fault> {
        let mut engine = self.engine.take().map_or_else(|| self.engage(&mut turn), Ok)?;
        let settings = &self.shared.settings;
        // Outside a refereed game the clock is taken to be full.
        turn.clock = turn.clock.or(settings.budget.clock);
        let wait = match turn.clock.filter(|clock| clock.remaining < settings.timeout) {
            Some(clock) => Wait::new(clock.remaining, "clock", turn.stop),
            None => Wait::new(settings.timeout, "timeout", turn.stop),
        };
        let began = Instant::now();
        let exchange = &mut Exchange { process: &mut engine.process, settings, wait };
        match engine.dialogue.choose(exchange, state, &turn) {
            Err(fault) if fault.kind != FaultKind::Resign => Err(engine.process.kill_for(fault)),
            answer => {
                self.warnings.extend(self.shared.watch_time(began.elapsed()));
                self.engine = Some(engine);
                answer
            }
        }
    }
}

impl Agent for Program {
    fn new_game(&mut self) {
        self.end_game();
    }

    fn prepare(&mut self, mut turn: Turn) -> Result<(), Fault> {
        self.end_game();
        self.engine = Some(self.engage(&mut turn)?);
        Ok(())
    }

    fn choose(&mut self, state: &dyn State, turn: Turn) -> Decision {
        let answer = self.ask(state, turn);
        self.has_played = true;
        answer.unwrap_or_else(|fault| Decision::forfeit(state, fault))
    }

    fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    fn end_game(&mut self) {
        if std::mem::take(&mut self.has_played) {
            self.shared.files.game_ended();
        }
        if let Some(engine) = self.engine.take() {
            self.shared.pool.give_back(engine);
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.end_game();
    }
}
