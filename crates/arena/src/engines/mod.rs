//! Other programs as agents: `ugi`, `gtp` and `uci`.
//!
//! An [`agent`] borrows an engine from the [`pool`] for each game. An engine is a [`process`] and
//! the state of its dialogue, in the protocol of [`ugi`] or [`gtp`].

mod agent;
mod group;
mod gtp;
mod pool;
mod process;
mod settings;
mod transcript;
mod ugi;
mod warm_up;

use std::sync::Arc;
use std::time::Instant;

pub(crate) use pool::Pool;

use self::agent::{Program, Shared};
use self::process::{Process, Wait};
use self::settings::{Budget, Protocol, Settings};
use crate::memory;
use torneio_rules::State;
use torneio_search::{Decision, Fault, FaultKind, Footprint, Recipe, Registry, Turn};

/// Adds the three agents. One of the same name that the caller added stays.
pub(crate) fn register(registry: Registry, pool: &Arc<Pool>) -> Registry {
    let agents = [
        ("ugi", "Another program, over UGI", Protocol::Ugi),
        ("gtp", "Another program that plays Hex, over HexGui's GTP", Protocol::Gtp),
        ("uci", "Another program that plays Oware, over Aalina's UCI", Protocol::Uci),
    ];
    agents.into_iter().fold(registry, |registry, (name, about, protocol)| {
        if registry.agents().any(|(taken, _)| taken == name) {
            return registry;
        }
        let pool = Arc::clone(pool);
        registry.with_agent(name, about, move |options, game| {
            Ok(recipe(Settings::read(protocol, options, game)?, &pool))
        })
    })
}

fn recipe(settings: Settings, pool: &Arc<Pool>) -> Recipe {
    let (budget, instances) = (settings.budget, settings.instances);
    let shared = Arc::new(Shared::new(settings, Arc::clone(pool)));
    // The program's own memory is unknown. Each of its three pipes has a thread here.
    let pipes = Footprint { used: 0, mapped: 3 * memory::STACK };
    let recipe = Recipe::new(move || Program::new(shared.clone())).with_footprint(move |_| pipes);
    recipe.timed(budget.time.is_some()).clocked(budget.clock).limited(instances)
}

/// Our side of a protocol, with what it remembers of one process.
trait Dialogue: Send {
    /// Greets a process that has just started.
    fn greet(&mut self, exchange: &mut Exchange) -> Result<(), Fault>;

    /// Sets up a game that begins at `origin`, and waits until the engine is ready for it.
    fn new_game(
        &mut self,
        exchange: &mut Exchange,
        origin: &dyn State,
        seed: u32,
    ) -> Result<(), Fault>;

    /// Asks for a move, and checks that it is legal.
    fn choose(
        &mut self,
        exchange: &mut Exchange,
        state: &dyn State,
        turn: &Turn,
    ) -> Result<Decision, Fault>;
}

/// One exchange with a process, under one deadline.
struct Exchange<'a> {
    process: &'a mut Process,
    settings: &'a Settings,
    /// That of the settings, except in a warm-up.
    budget: Budget,
    wait: Wait<'a>,
    warnings: &'a mut Warnings,
}

impl Exchange<'_> {
    fn send(&mut self, lines: &str) -> Result<(), Fault> {
        self.process.send(lines)
    }

    fn receive(&mut self) -> Result<String, Fault> {
        loop {
            if let Some(line) = self.receive_by(None)? {
                return Ok(line);
            }
        }
    }

    /// The next line, or `None` if `moment` comes first.
    fn receive_by(&mut self, moment: Option<Instant>) -> Result<Option<String>, Fault> {
        self.process.receive(&mut self.wait, moment)
    }

    /// Warns the user in a sentence whose subject is the engine.
    fn warn(&mut self, predicate: String) {
        self.warnings.add(format!("`{}` {predicate}", self.settings.command));
    }
}

/// An agent's warnings, each of which it gives once.
#[derive(Default)]
struct Warnings {
    all: Vec<String>,
    given: usize,
}

impl Warnings {
    /// Some warnings quote the engine, which could go on for ever.
    const MOST: usize = 10;

    fn add(&mut self, warning: String) {
        let warning = warning.replace(char::is_control, " ");
        if self.all.len() < Warnings::MOST && !self.all.contains(&warning) {
            self.all.push(warning);
        }
    }

    fn take_new(&mut self) -> Vec<String> {
        let given = std::mem::replace(&mut self.given, self.all.len());
        self.all[given..].to_vec()
    }
}

fn crash(reason: impl Into<String>) -> Fault {
    Fault::new(FaultKind::Crash, reason)
}

/// Says of a fault that it arose when the engine was given the position `origin`.
fn unplayable(origin: &dyn State, mut fault: Fault) -> Fault {
    let position = origin.position_text();
    fault.reason = format!("it cannot be given the position `{position}`: {}", fault.reason);
    fault
}

/// The decision that an engine's word for its move stands for.
fn read_move(state: &dyn State, word: &str) -> Result<Decision, Fault> {
    if word.eq_ignore_ascii_case("resign") {
        return Err(Fault::new(FaultKind::Resign, "it resigned"));
    }
    let illegal = |error| Fault::new(FaultKind::Illegal, format!("its move {error}"));
    state.read_move(word).map(Decision::new).map_err(illegal)
}
