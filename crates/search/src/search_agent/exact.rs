//! The switch `exact`: near the end of a game, an agent gives part of its budget to the solver.
//!
//! Budgets here are in ordinary nodes, whose cost is that of a node of a plain solver.

use std::sync::atomic::AtomicBool;

use torneio_rules::spec::Options;
use torneio_rules::{InputError, Move, Outcome, State};

use crate::solve::{Limits, Settings, Solver, SolverMaker};
use crate::tree_search::limits::{BYTES_PER_NODE, Deadline, Timing};
use crate::{Footprint, Growth};

/// Ordinary nodes in a second. This only sizes the table and decides how early the solver is tried,
/// so it need not be accurate.
const NODES_PER_SECOND: f64 = 5e6;

/// The budget for which the option `exact_moves` is stated: a tenth of a second.
const USUAL_WORK: f64 = NODES_PER_SECOND / 10.0;

/// The budget that is assumed under `depth` alone, which sets no limit on work.
const WORK_UNDER_DEPTH: u64 = 1 << 20;

/// The options `exact`, `exact_moves` and `exact_share`, and what follows from them.
#[derive(Clone)]
pub(super) struct Config {
    make_solver: SolverMaker,
    settings: Settings,
    /// The solver is tried when this many moves are left, or fewer.
    most_moves_left: u32,
    /// The share of a move's time that the solver may take.
    share: f64,
    /// The nodes that the solver may take for a move.
    work: u64,
}

impl Config {
    /// Gives `None` if the switch is off. `work` is the search's budget for a move, if it has one
    /// besides time.
    pub fn read(
        options: &mut Options,
        make_solver: &SolverMaker,
        timing: Timing,
        work: Option<u64>,
    ) -> Result<Option<Config>, InputError> {
        let is_on = options.value("exact", false, "Near the end, try the exact solver first")?;
        let help = "Moves left at which `exact` begins at 100ms; one more for each doubling";
        let moves: u32 = options.number("exact_moves", 30, 0..=10_000, help)?;
        let help = "The share of a move's budget that `exact` may take";
        let share = options.number("exact_share", 0.3, 0.01..=0.9, help)?;

        let by_time = timing.usual().map(|time| time.as_secs_f64() * NODES_PER_SECOND);
        let work = work.unwrap_or(if by_time.is_some() { u64::MAX } else { WORK_UNDER_DEPTH });
        let usual = by_time.unwrap_or(f64::INFINITY).min(work as f64);
        let mut settings = Settings::with_memory((usual * 32.0).clamp(2.5e5, 2.5e8) as u64);
        (settings.threads, settings.is_brief) = (timing.threads as usize, true);
        Ok(is_on.then(|| Config {
            make_solver: make_solver.clone(),
            settings,
            most_moves_left: (f64::from(moves) + libm::log2(usual / USUAL_WORK)).max(0.0) as u32,
            share,
            work: (work as f64 * share) as u64,
        }))
    }
}

/// The solver's table, in an agent whose own search has these limits.
pub(super) fn footprint(timing: Timing, nodes: Option<u64>, growth: Growth) -> Footprint {
    let bytes = timing.allocation(nodes, BYTES_PER_NODE, growth);
    Footprint::used(bytes.unwrap_or(32 * WORK_UNDER_DEPTH).min(256 << 20))
}

/// An agent's solver.
pub(super) struct EndgameSolver {
    config: Config,
    /// It is made when a game first needs it, so that no game depends on those before.
    solver: Option<Box<dyn Solver>>,
}

impl EndgameSolver {
    pub fn new(config: Config) -> EndgameSolver {
        EndgameSolver { config, solver: None }
    }

    pub fn new_game(&mut self) {
        self.solver = None;
    }

    /// The result of [`Solver::attempt`], if the end is near enough to try. In a game that cannot
    /// tell the moves left, it always tries.
    pub fn attempt(
        &mut self,
        state: &dyn State,
        moves_left: Option<u32>,
        deadline: &Deadline,
        stop: &AtomicBool,
    ) -> Option<(Outcome, Option<Move>)> {
        let Config { make_solver, settings, most_moves_left, share, work } = &self.config;
        if moves_left.is_some_and(|moves| moves > *most_moves_left) {
            return None;
        }
        // An agent that played on without its solver would be another agent. So a table that the
        // system refuses ends the game, as any other failed allocation does.
        let make = || make_solver(settings).unwrap_or_else(|error| panic!("`exact`: {error}"));
        let limits = Limits { work: *work, until: deadline.after(*share), stop };
        self.solver.get_or_insert_with(make).attempt(state, limits)
    }

    pub fn memory(&self) -> u64 {
        if self.solver.is_some() { self.config.settings.memory } else { 0 }
    }
}
