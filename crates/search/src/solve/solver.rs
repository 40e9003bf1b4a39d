//! The [`Solver`] of one game and theory.

use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use torneio_rules::{Game, GameState, InputError, Key, Move, Outcome, Seat, State, moves};

use super::coordinator::{Bounds, Coordinator, UNLIMITED};
use super::helpers::Helpers;
use super::numbering::Space;
use super::question::movers_need;
use super::table::{Table, WAYS};
use super::worker::{SearchLimits, Shared, ThreadData};
use super::{
    Costly, Extent, Limits, MoveValue, Progress, Reason, Scope, Settings, Solution, Solver,
    Standing, Style, Theory,
};
use super::{snapshot, strategy};
use crate::threads::{SOLVER_STACK, Threads};

pub(crate) fn solver<G: Game, T: Theory<G>>(
    game: &G,
    mut theory: T,
    settings: &Settings,
) -> Result<Box<dyn Solver>, InputError> {
    let caches = theory.prepare(game, settings)?;
    let fingerprint = snapshot::fingerprint(game, &mut theory) ^ settings.seed;
    let mut style = theory.style();
    style.method = settings.method.unwrap_or(style.method);
    let proof_space = match &settings.proof_folder {
        Some(folder) => Space { memory: settings.memory / 8, folder: Some(folder.clone()) },
        None => Space::default(),
    };
    let mut table = Table::new(settings.memory.saturating_sub(caches + proof_space.memory))?;
    table.salt = Key(settings.seed.into());
    let costly_nodes = settings.costly_work.map_or(u64::MAX, |work| work / T::COST);
    let shared = Shared::new(table, style, settings.threads, costly_nodes);
    let threads = (ThreadData::new(theory, game.step_limit()), Vec::new());
    Ok(Box::new(TypedSolver {
        game: game.clone(),
        fingerprint,
        proof_space,
        shared,
        helpers: settings.threads.saturating_sub(1),
        threads: Mutex::new(threads),
        bounds: Mutex::default(),
        moves: Mutex::default(),
    }))
}

fn typed<G: Game>(state: &dyn State) -> &GameState<G> {
    state.downcast().expect("a solver solves the game it was made for")
}

struct TypedSolver<G, T> {
    game: G,
    fingerprint: u64,
    proof_space: Space,
    shared: Shared,
    /// The number of threads besides the first.
    helpers: usize,
    /// The data of the first thread, and of the others once they have been needed.
    threads: Mutex<(ThreadData<T>, Vec<ThreadData<T>>)>,
    /// See [`Progress::bounds`].
    bounds: Mutex<Option<[i32; 2]>>,
    /// See [`Progress::moves`].
    moves: Mutex<Option<[usize; 2]>>,
}

impl<G: Game, T: Theory<G>> TypedSolver<G, T> {
    /// Runs `job` on this thread, with a coordinator for `state`.
    fn coordinate<R>(
        &self,
        state: &GameState<G>,
        limits: SearchLimits,
        job: impl FnOnce(&mut Coordinator<G, T>, &GameState<G>) -> R,
    ) -> R {
        let (own, others) = &mut *self.threads.lock().unwrap_or_else(PoisonError::into_inner);
        let (game, shared, done) = (&self.game, &self.shared, &AtomicBool::new(false));
        std::thread::scope(|scope| {
            let helpers =
                Helpers::new((scope, done), (game, shared, limits), (self.helpers, others));
            let history = state.history().clone();
            job(&mut Coordinator { game, shared, own, helpers, limits, history }, state)
        })
    }

    /// Runs a `job` that does not search. The theory builds no tables for it.
    fn consult<R>(
        &self,
        state: &dyn State,
        job: impl FnOnce(&mut Coordinator<G, T>, &G::Position) -> R,
    ) -> R {
        let stopped = AtomicBool::new(true);
        let limits = SearchLimits::on_any_stack(&stopped, None);
        self.coordinate(typed(state), limits, |coordinator, state| {
            job(coordinator, state.position())
        })
    }

    /// Runs `job` on a new thread, whose stack is deep enough for any line.
    fn coordinate_on_deep_stack<R: Send>(
        &self,
        state: &dyn State,
        (stop, until): (&AtomicBool, Option<Instant>),
        job: impl FnOnce(&mut Coordinator<G, T>, &GameState<G>) -> R + Send,
    ) -> R {
        let (state, limits) = (typed(state), SearchLimits::on_deep_stack(stop, until));
        (Threads::new(1).with_stack(SOLVER_STACK))
            .run_on_new_stack(|| self.coordinate(state, limits, job))
            .expect("the system can start one thread")
    }

    /// Solves a game that is not over.
    fn solve_open(
        &self,
        coordinator: &mut Coordinator<G, T>,
        state: &GameState<G>,
        scope: Scope,
    ) -> Solution {
        let (root, most) = (state.position(), self.game.stakes().most());
        let mover = self.game.mover(root);
        // The first question is who wins, and the next ones move outwards one value at a time.
        // Margins are mostly small, and the table makes a neighbouring question cheap.
        let mut bounds = Bounds { least: -most, most };
        let of_first = |Bounds { least, most }| [[least, most], [-most, -least]][mover];
        let tell = |proved| *self.bounds.lock().unwrap_or_else(PoisonError::into_inner) = proved;
        tell(None);
        while bounds.value().is_none()
            && coordinator.narrow(root, mover, &mut bounds, 1, UNLIMITED).is_some()
        {
            tell(Some(of_first(bounds)));
        }
        let line = bounds.value().map_or(Vec::new(), |value| coordinator.best_line(root, value));
        coordinator.history.clone_from(state.history());
        let mut open = Vec::new();
        let moves = match scope {
            Scope::AllMoves => self.solve_moves(coordinator, root, bounds, &mut open),
            Scope::Best => Vec::new(),
        };
        // What is asked of the moves depends on the value.
        if bounds.value().is_none() {
            open = vec![(None, bounds.next_need(1, self.game.stakes()))];
        }
        let for_first = |need| movers_need(&self.game, root, Seat::First, need);
        let settled = |found: &MoveValue| found.winner.is_some() && found.optimal.is_some();
        Solution {
            winner: bounds.winner(mover),
            bounds: of_first(bounds),
            complete: !line.is_empty() && moves.iter().all(settled),
            open: open.into_iter().map(|(played, need)| (played, for_first(need))).collect(),
            line,
            moves,
        }
    }

    /// Finds each move's winner, and whether it keeps the root's `value`. The moves take turns with
    /// growing budgets, so that a solve which is stopped has settled the easy ones. The table keeps
    /// what an unfinished turn found. `open` gets the next question about each move that is left.
    fn solve_moves(
        &self,
        coordinator: &mut Coordinator<G, T>,
        root: &G::Position,
        value: Bounds,
        open: &mut Vec<(Option<Move>, i32)>,
    ) -> Vec<MoveValue> {
        let mover = self.game.mover(root);
        let unknown = Bounds { least: -self.game.stakes().most(), most: value.most };
        let mut moves: Vec<_> =
            moves::legal(&self.game, root).into_iter().map(|m| (m, unknown)).collect();
        let optimal = |bounds: Bounds| match () {
            () if bounds.most < value.least => Some(false),
            () => (bounds.least >= value.most).then_some(true),
        };
        let wanted = |bounds: Bounds| match (optimal(bounds), bounds.winner(mover)) {
            _ if bounds.value().is_some() => None,
            (None, _) => Some(value.most),
            (_, winner) => winner.is_none().then_some(1),
        };
        let (mut budget, mut settled, count) = (0, 0, moves.len());
        // The first round has no budget: even a stopped solver reports what its table holds.
        while budget == 0 || settled < count && budget < UNLIMITED / 4 && !coordinator.stopped() {
            for (played, bounds) in
                moves.iter_mut().filter(|(_, bounds)| budget == 0 || wanted(*bounds).is_some())
            {
                let next = moves::after(&self.game, root, *played, &mut coordinator.history);
                while let Some(need) = wanted(*bounds)
                    && (budget == 0 || !coordinator.stopped())
                    && coordinator.narrow(&next, mover, bounds, need, budget).is_some()
                {
                }
                settled += usize::from(wanted(*bounds).is_none());
                *self.moves.lock().unwrap_or_else(PoisonError::into_inner) = Some([settled, count]);
            }
            budget = (4 * budget).max(256 * Coordinator::<G, T>::SMALL_BUDGET);
        }
        for &(played, bounds) in &moves {
            open.extend(
                wanted(bounds).map(|it| (Some(played), bounds.next_need(it, self.game.stakes()))),
            );
        }
        let deadline = coordinator.deadline_for_extras();
        let value = |(played, bounds): (Move, Bounds)| {
            let is_bad = bounds.most < 0 || optimal(bounds) == Some(false);
            let refute = || coordinator.refutation(root, (played, bounds.most), deadline);
            let refutation = is_bad.then(refute).flatten();
            MoveValue { played, winner: bounds.winner(mover), optimal: optimal(bounds), refutation }
        };
        moves.into_iter().map(value).collect()
    }
}

impl<G: Game, T: Theory<G>> Solver for TypedSolver<G, T> {
    fn style(&self) -> Style {
        self.shared.style
    }

    fn solve(&self, state: &dyn State, scope: Scope, stop: &AtomicBool) -> Solution {
        *self.moves.lock().unwrap_or_else(PoisonError::into_inner) = None;
        let Some(outcome) = state.outcome() else {
            return self.coordinate_on_deep_stack(state, (stop, None), |coordinator, state| {
                self.solve_open(coordinator, state, scope)
            });
        };
        let bounds = [state.stakes().value(outcome, state.score(), Seat::First); 2];
        let (line, moves, open) = Default::default();
        Solution { winner: Some(outcome), bounds, line, moves, complete: true, open }
    }

    fn attempt(&self, state: &dyn State, limits: Limits) -> Option<(Outcome, Option<Move>)> {
        let nodes = limits.work.min(UNLIMITED / 4).div_ceil(T::COST);
        self.coordinate(
            typed(state),
            SearchLimits::on_any_stack(limits.stop, limits.until),
            |coordinator, state| {
                state
                    .outcome()
                    .map(|end| (end, None))
                    .or_else(|| coordinator.attempt(state.position(), nodes))
            },
        )
    }

    fn reaches(&self, state: &dyn State, least: i32, limits: Limits) -> Option<bool> {
        let nodes = limits.work.min(UNLIMITED).div_ceil(T::COST);
        self.coordinate_on_deep_stack(state, (limits.stop, limits.until), |coordinator, state| {
            coordinator.ask(state.position(), Seat::First, least, nodes)
        })
    }

    fn standing(&self, state: &dyn State, least: i32) -> Standing {
        self.consult(state, |coordinator, position| coordinator.standing(position, least))
    }

    fn options(&self, state: &dyn State, least: i32) -> Option<Vec<Move>> {
        let mut options = Vec::new();
        let succeeds = self.consult(state, |coordinator, position| {
            coordinator.list_options(position, (Move::default(), least), &mut options)
        });
        (!succeeds).then_some(options)
    }

    fn explain(&self, state: &dyn State, stop: &AtomicBool) -> Reason {
        self.consult(state, |coordinator, position| {
            let theory = &mut coordinator.own.theory;
            let is_ready = theory.get_ready(&self.game, position, stop);
            if is_ready { theory.explain(&self.game, position) } else { Reason::default() }
        })
    }

    fn learn(&self, state: &dyn State, least: i32, holds: bool, nodes: u64) {
        self.consult(state, |coordinator, position| {
            coordinator.learn(position, least, holds, nodes)
        });
    }

    fn take_costly(&self) -> Vec<Costly> {
        std::mem::take(&mut self.shared.costly.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn write_proof(
        &self,
        state: &dyn State,
        value: i32,
        extent: Extent,
        out: &mut (dyn Write + Send),
        stop: &AtomicBool,
    ) -> io::Result<()> {
        self.coordinate_on_deep_stack(state, (stop, None), |coordinator, state| {
            strategy::write(coordinator, state.position(), value, (&self.proof_space, extent), out)
        })
    }

    fn progress(&self) -> Progress {
        let comparisons = self.shared.lookups.load(Relaxed) as f64 * WAYS as f64;
        Progress {
            nodes: self.shared.nodes.load(Relaxed),
            bounds: *self.bounds.lock().unwrap_or_else(PoisonError::into_inner),
            moves: *self.moves.lock().unwrap_or_else(PoisonError::into_inner),
            settled: f32::from_bits(self.shared.settled.load(Relaxed)),
            table_bytes: self.shared.table.bytes(),
            table_use: self.shared.table.use_sample(),
            collision_chance: comparisons / 2f64.powi(64),
        }
    }

    fn save(&self, out: &mut dyn Write) -> io::Result<()> {
        snapshot::save(&self.shared.table, self.fingerprint, out)
    }

    fn load(&self, input: &mut dyn Read) -> io::Result<()> {
        snapshot::load(&self.shared.table, self.fingerprint, input)
    }
}
