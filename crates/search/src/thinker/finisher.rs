//! The switch `exact`: near the end, an agent gives part of its budget to the game's solver.

use std::sync::atomic::AtomicBool;

use torneio_rules::spec::Options;
use torneio_rules::{InputError, Move, Outcome, State};

use super::budget::{Deadline, Timing};
use crate::Ruleset;
use crate::solve::{Limits, Settings, Solver};

/// Ordinary nodes in a second. It only sizes the table and the reach, so it need not be right.
const PACE: f64 = 5e6;

/// The budget, in ordinary nodes, for which `exact_moves` is stated: a tenth of a second.
const USUAL_WORK: f64 = PACE / 10.0;

#[derive(Clone)]
pub(crate) struct Config {
    ruleset: Ruleset,
    settings: Settings,
    /// The solver is tried with this many moves left, or fewer.
    reach: u32,
    share: f64,
    work: u64,
}

impl Config {
    /// `work` is the search's budget in ordinary nodes, apart from time.
    pub fn read(
        options: &mut Options,
        ruleset: &Ruleset,
        timing: Timing,
        work: u64,
    ) -> Result<Option<Config>, InputError> {
        let is_on = options.value("exact", false, "Near the end, try the exact solver first")?;
        let help = "Moves left at which `exact` begins at 100ms; one more for each doubling";
        let moves: u32 = options.number("exact_moves", 30, 0..=10_000, help)?;
        let help = "The share of a move's budget that `exact` may take";
        let share = options.number("exact_share", 0.3, 0.01..=0.9, help)?;

        let by_time = timing.usual().map_or(f64::INFINITY, |time| time.as_secs_f64() * PACE);
        // Under `depth` alone nothing says how much is too much.
        let work = if work == u64::MAX && timing.usual().is_none() { 1 << 20 } else { work };
        let usual = by_time.min(work as f64);
        let reach = (f64::from(moves) + libm::log2(usual / USUAL_WORK)).max(0.0) as u32;
        let mut settings = Settings::with_memory((usual * 32.0).clamp(2.5e5, 2.5e8) as u64);
        settings.threads = timing.threads as usize;
        let work = (work as f64 * share) as u64;
        Ok(is_on.then(|| Config { ruleset: ruleset.clone(), settings, reach, share, work }))
    }
}

pub(crate) struct Finisher {
    config: Config,
    /// Made at a game's first need, so that no game depends on those before.
    solver: Option<Box<dyn Solver>>,
}

impl Finisher {
    pub fn new(config: Config) -> Finisher {
        Finisher { config, solver: None }
    }

    pub fn new_game(&mut self) {
        self.solver = None;
    }

    /// See [`Solver::attempt`]. In a game that cannot tell the moves left, it always tries.
    pub fn solve(
        &mut self,
        state: &dyn State,
        moves_left: Option<u32>,
        deadline: &Deadline,
        stop: &AtomicBool,
    ) -> Option<(Outcome, Option<Move>)> {
        let Config { ruleset, settings, reach, share, work } = &self.config;
        if moves_left.is_some_and(|moves| moves > *reach) {
            return None;
        }
        // To play on without it would be another agent, so this fails as any allocation does.
        let make = || ruleset.solver(settings).unwrap_or_else(|error| panic!("`exact`: {error}"));
        let limits = Limits { work: *work, until: deadline.after(*share), stop };
        self.solver.get_or_insert_with(make).attempt(state, limits)
    }

    pub fn memory(&self) -> u64 {
        if self.solver.is_some() { self.config.settings.memory } else { 0 }
    }
}
