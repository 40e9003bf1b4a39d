//! The [`Solver`] of one game and theory.

use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use torneio_rules::{Game, GameState, InputError, Move, Outcome, Seat, State, moves};

use super::coordinator::{Bounds, Coordinator, UNLIMITED};
use super::numbering::Space;
use super::table::{Table, WAYS};
use super::worker::{SearchLimits, Shared, ThreadData};
use super::{Limits, Method, MoveValue, Progress, Scope, Settings, Solution, Solver, Theory};
use super::{snapshot, strategy};
use crate::threads::{SOLVER_STACK, Threads};

pub(crate) fn solver<G: Game, T: Theory<G>>(
    game: &G,
    mut theory: T,
    settings: &Settings,
) -> Result<Box<dyn Solver>, InputError> {
    let caches = theory.prepare(game, settings)?;
    let fingerprint = snapshot::fingerprint(game, &mut theory);
    let mut style = theory.style();
    style.method = settings.method.unwrap_or(style.method);
    let proof_space = match &settings.proof_folder {
        Some(folder) => Space { memory: settings.memory / 8, folder: Some(folder.clone()) },
        None => Space::default(),
    };
    let shared = Shared {
        table: Table::new(settings.memory.saturating_sub(caches + proof_space.memory))?,
        style,
        parallel: settings.threads > 1,
        nodes: 0.into(),
        lookups: 0.into(),
        busy: std::iter::repeat_with(AtomicU32::default).take(1 << 16).collect(),
    };
    let data = |theory| ThreadData::new(theory, game.step_limit());
    let threads = std::iter::repeat_n(theory, settings.threads.max(1)).map(data).collect();
    Ok(Box::new(TypedSolver {
        game: game.clone(),
        fingerprint,
        proof_space,
        shared,
        threads: Mutex::new(threads),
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
    threads: Mutex<Vec<ThreadData<T>>>,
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
        let threads = &mut **self.threads.lock().unwrap_or_else(PoisonError::into_inner);
        let history = state.history().clone();
        job(
            &mut Coordinator { game: &self.game, shared: &self.shared, threads, limits, history },
            state,
        )
    }

    /// Runs `job` on a new thread, whose stack is deep enough for any line.
    fn coordinate_on_deep_stack<R: Send>(
        &self,
        state: &dyn State,
        stop: &AtomicBool,
        job: impl FnOnce(&mut Coordinator<G, T>, &GameState<G>) -> R + Send,
    ) -> R {
        let state = typed(state);
        (Threads::new(1).with_stack(SOLVER_STACK))
            .run_on_new_stack(|| self.coordinate(state, SearchLimits::on_deep_stack(stop), job))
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
        while bounds.value().is_none()
            && coordinator.narrow(root, mover, &mut bounds, 1, UNLIMITED).is_some()
        {}
        let line = bounds.value().map_or(Vec::new(), |value| coordinator.best_line(root, value));
        coordinator.history.clone_from(state.history());
        let moves = if scope == Scope::AllMoves {
            self.solve_moves(coordinator, root, bounds)
        } else {
            Vec::new()
        };
        let settled = |found: &MoveValue| found.winner.is_some() && found.optimal.is_some();
        Solution {
            winner: bounds.winner(mover),
            bounds: [[bounds.least, bounds.most], [-bounds.most, -bounds.least]][mover],
            complete: !line.is_empty() && moves.iter().all(settled),
            line,
            moves,
        }
    }

    /// Finds each move's winner, and whether it keeps the root's `value`. The moves take turns with
    /// growing budgets, so that a solve which is stopped has settled the easy ones. The table keeps
    /// what an unfinished turn found.
    fn solve_moves(
        &self,
        coordinator: &mut Coordinator<G, T>,
        root: &G::Position,
        value: Bounds,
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
        let value = |(played, bounds): (Move, Bounds)| MoveValue {
            played,
            winner: bounds.winner(mover),
            optimal: optimal(bounds),
        };
        moves.into_iter().map(value).collect()
    }
}

impl<G: Game, T: Theory<G>> Solver for TypedSolver<G, T> {
    fn method(&self) -> Method {
        self.shared.style.method
    }

    fn solve(&self, state: &dyn State, scope: Scope, stop: &AtomicBool) -> Solution {
        *self.moves.lock().unwrap_or_else(PoisonError::into_inner) = None;
        let Some(outcome) = state.outcome() else {
            return self.coordinate_on_deep_stack(state, stop, |coordinator, state| {
                self.solve_open(coordinator, state, scope)
            });
        };
        let bounds = [state.stakes().value(outcome, state.score(), Seat::First); 2];
        Solution { winner: Some(outcome), bounds, line: vec![], moves: vec![], complete: true }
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

    fn write_proof(
        &self,
        state: &dyn State,
        value: i32,
        out: &mut (dyn Write + Send),
        stop: &AtomicBool,
    ) -> io::Result<()> {
        self.coordinate_on_deep_stack(state, stop, |coordinator, state| {
            strategy::write(coordinator, state.position(), value, &self.proof_space, out)
        })
    }

    fn progress(&self) -> Progress {
        let comparisons = self.shared.lookups.load(Relaxed) as f64 * WAYS as f64;
        Progress {
            nodes: self.shared.nodes.load(Relaxed),
            moves: *self.moves.lock().unwrap_or_else(PoisonError::into_inner),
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
