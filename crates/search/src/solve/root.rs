//! From single questions to a whole solution.

use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use torneio_rules::{Game, GameState, InputError, Move, Outcome, Seat, State, moves};

use super::expand::Experience;
use super::numbering::Space;
use super::table::{Table, WAYS};
use super::team::Team;
use super::worker::{Kit, Leash, Shared};
use super::{Limits, Method, MoveValue, Progress, Scope, Settings, Solution, Solver, Theory};
use super::{snapshot, strategy};
use crate::threads::{SOLVER_STACK, Threads};

const UNLIMITED: u64 = u64::MAX / 2;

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
    let kit = |theory| {
        let (history, candidates, children) = Default::default();
        Kit {
            theory,
            experience: Experience::new(game.step_limit()),
            history,
            candidates,
            children,
        }
    };
    let kits = std::iter::repeat_n(theory, settings.threads.max(1)).map(kit).collect();
    Ok(Box::new(Typed {
        game: game.clone(),
        fingerprint,
        proof_space,
        shared,
        kits: Mutex::new(kits),
        moves: Mutex::default(),
    }))
}

fn typed<G: Game>(state: &dyn State) -> &GameState<G> {
    state.downcast().expect("a solver solves the game it was made for")
}

struct Typed<G, T> {
    game: G,
    fingerprint: u64,
    proof_space: Space,
    shared: Shared,
    kits: Mutex<Vec<Kit<T>>>,
    /// See [`Progress::moves`].
    moves: Mutex<Option<[usize; 2]>>,
}

/// The least and the most that a position can be worth to one seat.
#[derive(Clone, Copy, Debug)]
struct Bounds {
    least: i32,
    most: i32,
}

impl Bounds {
    fn value(self) -> Option<i32> {
        (self.least == self.most).then_some(self.least)
    }

    fn winner(self, seat: Seat) -> Option<Outcome> {
        (self.least.signum() == self.most.signum()).then(|| Outcome::by_lead(seat, self.least))
    }
}

impl<G: Game, T: Theory<G>> Team<'_, G, T> {
    /// Asks whether `seat` gets the possible value nearest to `wanted` that is still in doubt.
    fn narrow(
        &mut self,
        position: &G::Position,
        seat: Seat,
        bounds: &mut Bounds,
        wanted: i32,
        budget: u64,
    ) -> Option<()> {
        let stride = self.game.stakes().stride();
        let need = (wanted + (bounds.most - wanted).rem_euclid(stride))
            .clamp(bounds.least + stride, bounds.most);
        match self.ask(position, seat, need, budget)? {
            true => bounds.least = need,
            false => bounds.most = need - stride,
        }
        Some(())
    }

    /// See [`Solver::attempt`].
    fn attempt(&mut self, root: &G::Position, nodes: u64) -> Option<(Outcome, Option<Move>)> {
        let (mover, most) = (self.game.mover(root), self.game.stakes().most());
        let (mut bounds, deadline) = (Bounds { least: -most, most }, self.nodes() + nodes);
        while bounds.winner(mover).is_none() {
            self.narrow(root, mover, &mut bounds, 1, deadline.checked_sub(self.nodes())?)?;
        }
        let best = match bounds.least >= 0 {
            true => Some(self.good_move(root, bounds.least, deadline + nodes)?),
            false => None,
        };
        Some((bounds.winner(mover)?, best))
    }

    /// Best play from a position that is worth `value` to its mover. The first move may cost any
    /// work; the rest, a small share of what has been spent.
    fn best_line(&mut self, position: &G::Position, value: i32) -> Vec<Move> {
        let (game, seat) = (self.game, self.game.mover(position));
        let (mut position, mut line, mut deadline) = (*position, Vec::new(), UNLIMITED);
        while game.outcome(&position).is_none() {
            let need = if game.mover(&position) == seat { value } else { -value };
            let found = match need == -game.stakes().most() {
                true => self.stubborn_move(&position),
                false => self.good_move(&position, need, deadline),
            };
            let Some(found) = found else { break };
            position = moves::after(game, &position, found, &mut self.history);
            line.push(found);
            deadline = deadline.min(self.nodes() + self.nodes() / 32 + 64 * Self::SHORT);
        }
        line
    }
}

impl<G: Game, T: Theory<G>> Typed<G, T> {
    fn on_leash<R>(
        &self,
        state: &GameState<G>,
        leash: Leash,
        job: impl FnOnce(&mut Team<G, T>, &GameState<G>) -> R,
    ) -> R {
        let kits = &mut **self.kits.lock().unwrap_or_else(PoisonError::into_inner);
        let history = state.history().clone();
        job(&mut Team { game: &self.game, shared: &self.shared, kits, leash, history }, state)
    }

    /// Runs `job` on a thread whose stack is deep enough.
    fn with_team<R: Send>(
        &self,
        state: &dyn State,
        stop: &AtomicBool,
        job: impl FnOnce(&mut Team<G, T>, &GameState<G>) -> R + Send,
    ) -> R {
        let state = typed(state);
        (Threads::new(1).with_stack(SOLVER_STACK))
            .run_on_new_stack(|| self.on_leash(state, Leash::long(stop), job))
            .expect("the system can start one thread")
    }

    fn solve_open(&self, team: &mut Team<G, T>, state: &GameState<G>, scope: Scope) -> Solution {
        let (root, most) = (state.position(), self.game.stakes().most());
        let mover = self.game.mover(root);
        // The winner is asked for first, and then one value after another outwards: margins are
        // mostly small, and a neighbouring question is cheap.
        let mut bounds = Bounds { least: -most, most };
        while bounds.value().is_none()
            && team.narrow(root, mover, &mut bounds, 1, UNLIMITED).is_some()
        {}
        let line = bounds.value().map_or(Vec::new(), |value| team.best_line(root, value));
        team.history.clone_from(state.history());
        let moves = if scope == Scope::AllMoves {
            self.solve_moves(team, root, bounds)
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

    /// The moves take turns with growing budgets, so that a solve that is stopped has settled
    /// the easy ones. The table keeps what an unfinished turn found.
    fn solve_moves(
        &self,
        team: &mut Team<G, T>,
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
        while budget == 0 || settled < count && budget < UNLIMITED / 4 && !team.stopped() {
            for (played, bounds) in
                moves.iter_mut().filter(|(_, bounds)| budget == 0 || wanted(*bounds).is_some())
            {
                let next = moves::after(&self.game, root, *played, &mut team.history);
                while let Some(need) = wanted(*bounds)
                    && (budget == 0 || !team.stopped())
                    && team.narrow(&next, mover, bounds, need, budget).is_some()
                {}
                settled += usize::from(wanted(*bounds).is_none());
                *self.moves.lock().unwrap_or_else(PoisonError::into_inner) = Some([settled, count]);
            }
            budget = (4 * budget).max(256 * Team::<G, T>::SHORT);
        }
        let value = |(played, bounds): (Move, Bounds)| MoveValue {
            played,
            winner: bounds.winner(mover),
            optimal: optimal(bounds),
        };
        moves.into_iter().map(value).collect()
    }
}

impl<G: Game, T: Theory<G>> Solver for Typed<G, T> {
    fn method(&self) -> Method {
        self.shared.style.method
    }

    fn solve(&self, state: &dyn State, scope: Scope, stop: &AtomicBool) -> Solution {
        *self.moves.lock().unwrap_or_else(PoisonError::into_inner) = None;
        let Some(outcome) = state.outcome() else {
            return self.with_team(state, stop, |team, state| self.solve_open(team, state, scope));
        };
        let bounds = [state.stakes().value(outcome, state.score(), Seat::First); 2];
        Solution { winner: Some(outcome), bounds, line: vec![], moves: vec![], complete: true }
    }

    fn attempt(&self, state: &dyn State, limits: Limits) -> Option<(Outcome, Option<Move>)> {
        let nodes = limits.work.min(UNLIMITED / 4).div_ceil(T::COST);
        self.on_leash(typed(state), Leash::short(limits.stop, limits.until), |team, state| {
            state.outcome().map(|end| (end, None)).or_else(|| team.attempt(state.position(), nodes))
        })
    }

    fn write_proof(
        &self,
        state: &dyn State,
        value: i32,
        out: &mut (dyn Write + Send),
        stop: &AtomicBool,
    ) -> io::Result<()> {
        self.with_team(state, stop, |team, state| {
            strategy::write(team, state.position(), value, &self.proof_space, out)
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
