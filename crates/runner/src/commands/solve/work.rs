//! The solves of one command, which share a time limit and take turns with the memory.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::commands::position::Position;
use crate::commands::table::as_ouri;
use crate::files::Target;
use crate::rules::State;
use crate::rules::proof::Header;
use crate::search::solve::{Method, Scope, Settings, Solution, Solver};
use crate::solving::{Answer, Summary, TableFile, Watch};

pub(super) struct Work {
    pub settings: Settings,
    pub scope: Scope,
    pub watch: Watch,
    /// Files that could not be written. They do not keep the answer from being printed.
    pub failures: Vec<anyhow::Error>,
}

impl Work {
    pub fn solver(
        &self,
        position: &Position,
        table: Option<&TableFile>,
    ) -> Result<Box<dyn Solver>> {
        let solver = position.game.item.solver(&self.settings)?;
        table.map(|table| table.load(&*solver)).transpose()?;
        Ok(solver)
    }

    /// Solves one position. Its table is freed on return, so the next has the same memory.
    pub fn solve(
        &mut self,
        position: &Position,
        table: Option<&TableFile>,
        proof: Option<&Target>,
    ) -> Result<Summary> {
        let (game, state, scope) = (&position.game.spec.full, &*position.state, self.scope);
        let shared: Arc<dyn Solver> = self.solver(position, table)?.into();
        let Settings { plain, tables, .. } = &self.settings;
        let (solver, builds_tables) =
            (&*shared, !plain && tables.is_none() && as_ouri(state).is_ok());
        let solve = |stop: &_| match builds_tables {
            true => solve_or_leave(Arc::clone(&shared), state.fork(), scope, stop),
            false => Ok(Some(solver.solve(state, scope, stop))),
        };
        let (solution, seconds) =
            self.watch.run(&position.game.spec.short, solver, table, solve)?;
        let solution = solution.context("cannot start a thread")?;
        let (answer, progress) =
            (Answer::new(game, state, scope, solution.as_ref()), solver.progress());

        let mut written = None;
        if let (Some(target), Some(value)) = (proof, answer.value()) {
            let header = header(position, value);
            let write = |stop: &_| {
                target.write(|out| {
                    write!(out, "{header}")?;
                    solver.write_proof(state, value, out, stop)
                })
            };
            let (result, _) = self.watch.run("writing the proof", solver, table, write)?;
            written = self.record(target, result);
        }
        self.failures.extend(table.and_then(|table| table.save(solver).err()));
        Ok(Summary {
            answer,
            without_swap: None,
            stopped: None,
            method: if solver.method() == Method::ProofNumber { "dfpn" } else { "alphabeta" },
            plain: self.settings.plain,
            nodes: progress.nodes,
            seconds,
            collision_chance: progress.collision_chance,
            proof: written,
            svg: None,
        })
    }

    /// Gives the file's name if it was written, and notes the failure if it was not just stopped.
    pub fn record(&mut self, target: &Target, written: io::Result<()>) -> Option<String> {
        let name = target.name.display().to_string();
        match written {
            Ok(()) => return Some(name),
            Err(error) if error.kind() == io::ErrorKind::Interrupted && self.watch.is_over() => {}
            failed => self.failures.extend(failed.context(format!("cannot write {name}")).err()),
        }
        None
    }
}

/// Solves on a thread that is left behind if it does not heed `stop`, as it does not while it
/// builds an Ouri table in memory.
fn solve_or_leave(
    solver: Arc<dyn Solver>,
    state: Box<dyn State>,
    scope: Scope,
    stop: &AtomicBool,
) -> io::Result<Option<Solution>> {
    const TICK: Duration = Duration::from_millis(5);
    const PATIENCE: Duration = Duration::from_millis(200);
    let ((sender, solved), own_stop) =
        (mpsc::channel(), Arc::new(AtomicBool::new(stop.load(Relaxed))));
    let heard = Arc::clone(&own_stop);
    std::thread::Builder::new()
        .spawn(move || _ = sender.send(solver.solve(&*state, scope, &heard)))?;
    while !stop.load(Relaxed) {
        match solved.recv_timeout(TICK) {
            Err(RecvTimeoutError::Timeout) => {}
            ended => return Ok(ended.ok()),
        }
    }
    own_stop.store(true, Relaxed);
    Ok(solved.recv_timeout(PATIENCE).ok())
}

/// The moves are kept apart from the position, whose text does not hold a game's history.
fn header(Position { game, state }: &Position, value: i32) -> Header {
    let origin: &dyn State = &*state.rewound();
    let moves = crate::record::notation(&**state);
    Header {
        game: game.spec.full.clone(),
        position: (origin.key() != game.item.start().key()).then(|| origin.position_text()),
        moves: (!moves.is_empty()).then(|| moves.join(" ")),
        value,
    }
}
