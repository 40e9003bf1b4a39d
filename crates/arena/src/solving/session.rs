//! The solves of one call, which share a time limit and take turns with the memory.

use std::io;
use std::sync::Mutex;

use torneio_board::Position;
use torneio_board::solution::Answer;
use torneio_rules::State;
use torneio_rules::proof::Header;
use torneio_search::solve::{Extent, Method, Scope, Settings};

use super::Summary;
use super::checkpoint::Checkpoint;
use super::dispatch::{Dispatcher, Tally};
use super::time_limit::{TimeLimit, Watched};
use super::top_tree::TopTree;
use super::worker::Kit;
use crate::files::Target;
use crate::remote::Executor;
use crate::{Error, Result, lock};

pub(super) struct Session<'a> {
    pub settings: Settings,
    pub scope: Scope,
    pub time: TimeLimit<'a>,
    /// Where the search is done, if not here.
    pub remote: Option<Remote<'a>>,
    /// Files that could not be written. They do not keep the answer from being given.
    pub failures: Vec<Error>,
}

/// An executor, and what each of its workers may use.
pub(super) struct Remote<'a> {
    pub executor: &'a mut (dyn Executor + Send),
    pub memory: Option<u64>,
    pub threads: usize,
}

impl Session<'_> {
    /// Refuses a checkpoint that cannot be used.
    pub fn try_checkpoint(&self, position: &Position, checkpoint: &Checkpoint) -> Result<()> {
        if checkpoint.table.exists() {
            checkpoint.table.load(&*position.game.item.solver(&self.settings)?)?;
        }
        Ok(checkpoint.store.read(|_| Ok(()))?)
    }

    /// Gives the solver all that the checkpoint knows. With an executor, its workers then find the
    /// rest. Returns what they did, and the seconds that it took.
    fn prepare(&mut self, position: &Position, watched: Watched) -> Result<(Tally, f64)> {
        let (game, Watched { solver, checkpoint, .. }) = (&position.game.item, watched);
        checkpoint.map(|it| it.table.load(solver)).transpose()?;
        let (mut tree, mut job_seconds) =
            (TopTree::new(game, solver, &*position.state, self.scope), 0.0);
        let store = checkpoint.map(|it| &it.store);
        if let Some(store) = store {
            store.read(|report| {
                job_seconds += report.seconds.unwrap_or(0.0);
                tree.take(&report)
            })?;
        }
        let Some(Remote { executor, memory, threads }) = &mut self.remote else {
            return Ok(Default::default());
        };
        let kit = Kit {
            game: position.game.spec.full.clone(),
            plain: self.settings.plain,
            seed: self.settings.seed,
            is_proof_number: solver.style().method == Method::ProofNumber,
            memory: *memory,
            threads: *threads,
            tables: self.settings.tables.as_deref().map(std::path::absolute).transpose()?,
        };
        let kit = serde_json::to_vec(&kit).map_err(io::Error::from)?;
        let (dispatcher, tally, control) =
            (Dispatcher { tree, store, job_seconds }, Mutex::default(), self.time.control);
        let watched = Watched { checkpoint: None, remote: Some(&tally), ..watched };
        let (ended, seconds) = self
            .time
            .run(watched, |stop| dispatcher.run((*executor, kit), &tally, stop, control))?;
        ended.map(|()| (*lock(&tally), seconds))
    }

    /// Solves one position. Its table is freed on return, so the next has the same memory.
    pub fn solve(
        &mut self,
        position: &Position,
        checkpoint: Option<&Checkpoint>,
        proof: Option<(&Target, Extent)>,
    ) -> Result<Summary> {
        let (game, state, scope) = (&position.game.spec.full, &*position.state, self.scope);
        let solver = &*position.game.item.solver(&self.settings)?;
        let watched = Watched { task: &position.game.spec.short, solver, checkpoint, remote: None };
        let (remote, remote_seconds) = self.prepare(position, watched)?;
        let solve = |stop: &_| solver.solve(state, scope, stop);
        let (solution, seconds) = self.time.run(watched, solve)?;
        let (answer, progress) =
            (Answer::new(game, state, scope, Some(&solution)), solver.progress());

        let mut written = None;
        if let (Some((target, extent)), Some(value)) = (proof, answer.value()) {
            // Should the process not outlive a large proof, the result has been told.
            self.time.control.note(format_args!("Solved: {}. Writing the proof", answer.verdict()));
            let header = header(position, value);
            let write = |stop: &_| {
                target.write_with(|out| {
                    write!(out, "{header}")?;
                    Ok(solver.write_proof(state, value, extent, out, stop)?)
                })
            };
            let (result, _) =
                self.time.run(Watched { task: "writing the proof", ..watched }, write)?;
            written = self.record(target, result);
        }
        self.failures.extend(
            checkpoint.and_then(|it| it.keep_costly(solver).and(it.table.save(solver)).err()),
        );
        Ok(Summary {
            answer,
            companion: None,
            stopped: None,
            method: if solver.style().method == Method::ProofNumber { "dfpn" } else { "alphabeta" },
            plain: self.settings.plain,
            nodes: progress.nodes + remote.nodes,
            seconds: seconds + remote_seconds,
            collision_chance: progress.collision_chance + remote.collision_chance,
            proof: written,
            svg: None,
            failures: Vec::new(),
        })
    }

    /// Gives the file's name if it was written, and notes the failure if it was not just stopped.
    pub fn record(&mut self, target: &Target, written: Result<()>) -> Option<String> {
        match written {
            Ok(()) => return Some(target.name.display().to_string()),
            Err(Error::Io { cause, .. })
                if cause.kind() == io::ErrorKind::Interrupted && self.time.is_over() => {}
            Err(error) => self.failures.push(error),
        }
        None
    }
}

/// The moves are kept apart from the position, whose text does not hold a game's history.
fn header(Position { game, state, .. }: &Position, value: i32) -> Header {
    let origin: &dyn State = &*state.rewound();
    let moves = torneio_board::record::notation(&**state);
    Header {
        game: game.spec.full.clone(),
        position: (origin.key() != game.item.start().key()).then(|| origin.position_text()),
        moves: (!moves.is_empty()).then(|| moves.join(" ")),
        value,
    }
}
