//! The agent that stands for another program: its deadlines, its faults and its restarts.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::gtp::Gtp;
use super::pool::{Engine, Pool};
use super::process::{Process, Wait};
use super::settings::{Protocol, Settings};
use super::ugi::Ugi;
use super::warm_up::warm_up;
use super::{Dialogue, Exchange, Warnings, crash};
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
    has_failed_warm_up: AtomicBool,
    pool: Arc<Pool>,
    /// A copy that is started late must be the same program as the first.
    files: Watch,
}

impl Shared {
    pub fn new(settings: Settings, pool: Arc<Pool>) -> Shared {
        let (moves, overruns, has_warned_of_time, has_failed_warm_up) = Default::default();
        let files =
            Watch::new(sources::of_program(&settings.launch.words, &settings.launch.options));
        Shared { settings, moves, overruns, has_warned_of_time, has_failed_warm_up, pool, files }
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

/// What an engine is set up with.
struct NewGame<'a> {
    origin: Box<dyn State>,
    seed: u32,
    stop: &'a AtomicBool,
}

impl<'a> NewGame<'a> {
    fn of(state: &dyn State, turn: &mut Turn<'a>) -> NewGame<'a> {
        // It fits the signed 32 bits that many engines read it into.
        let seed = (turn.random.dice().word() >> 33) as u32;
        NewGame { origin: state.rewound(), seed, stop: turn.stop }
    }
}

pub(super) struct Program {
    shared: Arc<Shared>,
    /// Set up for the present game.
    engine: Option<Engine>,
    warnings: Warnings,
    /// Whether it has been asked for a move in the present game.
    has_played: bool,
}

impl Program {
    pub fn new(shared: Arc<Shared>) -> Program {
        Program { shared, engine: None, warnings: Warnings::default(), has_played: false }
    }

    /// An engine that is ready for a new game.
    fn engage(&mut self, game: &NewGame) -> Result<Engine, Fault> {
        let idle = self.shared.pool.take(&self.shared.settings.launch);
        // One that broke down between games has lost none, and is just replaced.
        if let Some(Ok(engine)) = idle.map(|idle| self.set_up(idle, game, false)) {
            return Ok(engine);
        }
        if let Some(caveat) = Ugi::caveat(&self.shared.settings) {
            self.warnings.add(caveat.to_owned());
        }
        self.start().and_then(|engine| self.set_up(engine, game, true)).map_err(|mut fault| {
            let command = &self.shared.settings.command;
            fault.reason = format!("cannot start `{command}`: {}", fault.reason);
            fault
        })
    }

    fn start(&self) -> Result<Engine, Fault> {
        let Shared { settings, files, pool, .. } = &*self.shared;
        files.check().map_err(|error| crash(error.to_string()))?;
        let launch = settings.launch.clone();
        let process =
            Process::start(&launch.words, pool.copies.get(), Arc::clone(&pool.transcript))
                .map_err(|error| crash(error.to_string()))?;
        let dialogue: Box<dyn Dialogue> = match launch.protocol {
            Protocol::Gtp => Box::new(Gtp::default()),
            Protocol::Ugi | Protocol::Uci => Box::new(Ugi::default()),
        };
        Ok(Engine { launch, process, dialogue, warm_for: Vec::new() })
    }

    fn set_up(
        &mut self,
        mut engine: Engine,
        game: &NewGame,
        is_new: bool,
    ) -> Result<Engine, Fault> {
        let wait = Wait::new(self.shared.settings.startup, "startup", game.stop);
        let exchange = &mut self.exchange(&mut engine.process, wait);
        let greeted = if is_new { engine.dialogue.greet(exchange) } else { Ok(()) };
        match greeted.and_then(|()| engine.dialogue.new_game(exchange, &*game.origin, game.seed)) {
            Ok(()) => Ok(engine),
            Err(fault) => Err(engine.process.kill_for(fault)),
        }
    }

    /// Gives an engine its first search off the clock, if its moves are timed, and sets the game up
    /// again. A failure in that search loses no game: the engine is restarted, and plays without.
    fn warmed_up(&mut self, mut engine: Engine, game: &NewGame) -> Result<Engine, Fault> {
        let Settings { budget, startup, .. } = self.shared.settings;
        let rules = self.shared.settings.game.to_string();
        if budget.time.is_none() && budget.clock.is_none()
            || engine.warm_for.contains(&rules)
            || game.origin.outcome().is_some()
            || self.shared.has_failed_warm_up.load(Relaxed)
        {
            return Ok(engine);
        }
        engine.warm_for.push(rules);
        // An engine that hangs in every search holds the run up for this long.
        let wait = Wait::new(startup / 2, "startup", game.stop);
        let exchange = &mut self.exchange(&mut engine.process, wait);
        let warmed = match warm_up(&mut *engine.dialogue, exchange, &*game.origin, game.seed) {
            Ok(()) => self.set_up(engine, game, false),
            Err(fault) => Err(engine.process.kill_for(fault)),
        };
        warmed.or_else(|fault| {
            if game.stop.load(Relaxed) {
                return Err(fault);
            }
            if !self.shared.has_failed_warm_up.swap(true, Relaxed) {
                let (command, reason) = (&self.shared.settings.command, fault.reason);
                self.warnings
                    .add(format!("`{command}` failed its warm-up, and plays without: {reason}"));
            }
            self.engage(game)
        })
    }

    fn ask(&mut self, state: &dyn State, mut turn: Turn) -> Result<Decision, Fault> {
        let mut engine = match self.engine.take() {
            Some(engine) => engine,
            None => self.engage(&NewGame::of(state, &mut turn))?,
        };
        let Settings { budget, timeout, .. } = self.shared.settings;
        // Outside a refereed game the clock is taken to be full.
        turn.clock = turn.clock.or(budget.clock);
        let wait = match turn.clock.filter(|clock| clock.remaining < timeout) {
            Some(clock) => Wait::new(clock.remaining, "clock", turn.stop),
            None => Wait::new(timeout, "timeout", turn.stop),
        };
        let began = Instant::now();
        let exchange = &mut self.exchange(&mut engine.process, wait);
        match engine.dialogue.choose(exchange, state, &turn) {
            Err(fault) if fault.kind != FaultKind::Resign => Err(engine.process.kill_for(fault)),
            answer => {
                if let Some(warning) = self.shared.watch_time(began.elapsed()) {
                    self.warnings.add(warning);
                }
                self.engine = Some(engine);
                answer
            }
        }
    }

    fn exchange<'a>(&'a mut self, process: &'a mut Process, wait: Wait<'a>) -> Exchange<'a> {
        let settings = &self.shared.settings;
        Exchange { process, settings, budget: settings.budget, wait, warnings: &mut self.warnings }
    }
}

impl Agent for Program {
    fn new_game(&mut self) {
        self.end_game();
    }

    fn prepare(&mut self, state: &dyn State, mut turn: Turn) -> Result<(), Fault> {
        self.end_game();
        let game = NewGame::of(state, &mut turn);
        let engine = self.engage(&game)?;
        self.engine = Some(self.warmed_up(engine, &game)?);
        Ok(())
    }

    fn choose(&mut self, state: &dyn State, turn: Turn) -> Decision {
        let answer = self.ask(state, turn);
        self.has_played = true;
        answer.unwrap_or_else(|fault| Decision::forfeit(state, fault))
    }

    fn take_warnings(&mut self) -> Vec<String> {
        self.warnings.take_new()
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
