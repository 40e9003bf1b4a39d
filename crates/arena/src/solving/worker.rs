//! The worker's end of a solve on an [`Executor`](crate::remote::Executor).

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use torneio_rules::{InputError, Seat, State};
use torneio_search::Ruleset;
use torneio_search::solve::{Limits, Method, Solver};

use super::SolveOptions;
use super::finding::{Finding, Report};
use crate::{Arena, Control, Result};

/// A job that runs out of time passes on the results that took the work of so many ordinary nodes,
/// which is about a twentieth of a second.
const HINT_WORK: u64 = 1 << 16;
const MOST_HINTS: usize = 200;

/// What all the jobs of a solve have in common.
#[derive(Serialize, Deserialize)]
pub(super) struct Kit {
    /// The full spec.
    pub game: String,
    pub plain: bool,
    pub seed: u64,
    pub is_proof_number: bool,
    pub memory: Option<u64>,
    pub threads: usize,
    pub tables: Option<PathBuf>,
}

/// One subproblem, and the time after which it is given back.
#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    pub question: Finding,
    pub hints: Vec<Finding>,
    pub seconds: f64,
}

/// Does jobs of one solve, one at a time. Its table lasts from job to job, so keep it between them.
pub struct SolveWorker {
    game: Ruleset,
    solver: Box<dyn Solver>,
}

impl SolveWorker {
    /// A worker for the solve whose kit this is.
    pub fn new(arena: &Arena, kit: &[u8], control: &Control) -> Result<SolveWorker> {
        let Kit { game, plain, seed, is_proof_number, memory, threads, tables } = from_json(kit)?;
        let method = Some(if is_proof_number { Method::ProofNumber } else { Method::AlphaBeta });
        let options = SolveOptions {
            plain,
            seed,
            method,
            memory,
            threads: Some(threads),
            tables,
            ..SolveOptions::default()
        };
        let (game, mut settings) =
            (arena.registry().game(&game, None)?.item, options.settings(control)?);
        settings.costly_work = Some(HINT_WORK);
        Ok(SolveWorker { solver: game.solver(&settings)?, game })
    }

    /// Does a job, and gives the result for the executor's reply.
    pub fn solve(&self, job: &str, control: &Control) -> Result<String> {
        let (Job { mut question, hints, seconds }, solver) =
            (from_json(job.as_bytes())?, &*self.solver);
        let (began, before) = (Instant::now(), solver.progress());
        hints.iter().try_for_each(|hint| hint.teach(&self.game, solver))?;
        let state = question.state(&self.game)?;
        let until =
            Duration::try_from_secs_f64(seconds).ok().and_then(|limit| began.checked_add(limit));
        let limits = Limits { work: u64::MAX, until, stop: control.stop_flag() };
        question.holds = solver.reaches(&*state, question.at_least, limits);
        control.check()?;

        let (after, mut costly) = (solver.progress(), solver.take_costly());
        question.nodes = after.nodes - before.nodes;
        let mut findings = self.children(&*state, &question);
        if question.holds.is_none() {
            costly.sort_by_key(|found| std::cmp::Reverse(found.nodes));
            findings.extend(costly.into_iter().take(MOST_HINTS).map(Finding::from));
        }
        findings.insert(0, question);
        let report = Report {
            seconds: Some(began.elapsed().as_secs_f64()),
            collision_chance: after.collision_chance - before.collision_chance,
            findings,
        };
        Ok(serde_json::to_string(&report).expect("a report is plain data"))
    }

    /// What the coordinator can use of the positions one move on: all that is known of them if the
    /// question is still open, and otherwise a move that succeeds.
    fn children(&self, state: &dyn State, question: &Finding) -> Vec<Finding> {
        let (least, success) = (question.at_least, Some(state.to_move() == Some(Seat::First)));
        let is_open = question.holds.is_none();
        let options = (state.outcome().is_none() && (is_open || question.holds == success))
            .then(|| self.solver.options(state, least));
        let known = options.flatten().into_iter().flatten().filter_map(|played| {
            let mut next = state.fork();
            next.play(played);
            let found = self.solver.standing(&*next, least);
            let (holds, numbers, nodes) = (found.holds, found.numbers, found.nodes);
            let is_useful = if is_open { nodes > 0 } else { holds == success };
            is_useful.then(|| Finding {
                holds,
                numbers,
                nodes,
                ..Finding::open(&self.game, &*next, least)
            })
        });
        known.collect()
    }
}

pub(super) fn from_json<T: serde::de::DeserializeOwned>(json: &[u8]) -> Result<T, InputError> {
    serde_json::from_slice(json).map_err(|error| {
        InputError::new(format!(
            "a worker and the coordinator have different versions of Torneio: {error}"
        ))
    })
}
