//! The coordinator's end of a solve on an [`Executor`]: it keeps the workers busy with the leaves of
//! the top tree, and stores what they find.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::finding::Report;
use super::store::{Store, warn_of_failed_save};
use super::top_tree::{Subproblem, TopTree};
use super::worker::{Job, from_json};
use crate::remote::Executor;
use crate::{Control, Result, lock};

/// A job's time grows with the solve. Short jobs spread a new solve over the workers quickly. Long
/// ones waste less on splitting, and the longest bounds what a lost worker costs.
const SHORTEST_JOB: f64 = 0.1;
const LONGEST_JOB: f64 = 60.0;
/// A job may take this share of the time that each worker has spent so far.
const JOB_SHARE: f64 = 0.05;

/// What the workers have done.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub jobs: u64,
    pub running: usize,
    pub nodes: u64,
    pub collision_chance: f64,
    /// The share of the top tree that is settled.
    pub settled: f64,
}

pub(super) struct Dispatcher<'a> {
    pub tree: TopTree<'a>,
    pub store: Option<&'a Store>,
    /// The time of all jobs so far, with those of earlier runs.
    pub job_seconds: f64,
}

impl Dispatcher<'_> {
    /// Runs until the tree's solver knows all that the solve needs, or until `stop` is set.
    pub fn run(
        mut self,
        (executor, kit): (&mut dyn Executor, Vec<u8>),
        tally: &Mutex<Tally>,
        stop: &AtomicBool,
        control: &Control,
    ) -> Result<()> {
        if !self.keep(Vec::new(), control) || stop.load(Relaxed) {
            return Ok(());
        }
        match executor.open(kit).and_then(|()| self.exchange(executor, tally, stop, control)) {
            // An interruption ends the solve with what it has proved.
            Err(_) if control.is_stopped() => Ok(()),
            ended => ended,
        }
    }

    /// Stores the reports and what the tree concludes from them. Says whether there is more to solve.
    fn keep(&mut self, mut reports: Vec<Report>, control: &Control) -> bool {
        let is_finished = self.tree.is_finished();
        reports.push(self.tree.take_conclusions());
        if let Some(Err(error)) = self.store.map(|store| store.add(&reports)) {
            warn_of_failed_save(&error, control);
        }
        !is_finished
    }

    fn exchange(
        &mut self,
        executor: &mut dyn Executor,
        tally: &Mutex<Tally>,
        stop: &AtomicBool,
        control: &Control,
    ) -> Result<()> {
        let (mut running, mut wanted) = (0, 0usize);
        loop {
            let seconds = (JOB_SHARE * self.job_seconds / wanted.max(1) as f64)
                .clamp(SHORTEST_JOB, LONGEST_JOB);
            let as_text = |Subproblem { question, hints }| {
                serde_json::to_string(&Job { question, hints, seconds })
                    .expect("a job is plain data")
            };
            let jobs = Vec::from_iter(
                self.tree.next_subproblems(wanted.saturating_sub(running)).into_iter().map(as_text),
            );
            running += jobs.len();
            let reply = executor.exchange(jobs)?;
            (running, wanted) = (running.saturating_sub(reply.results.len()), reply.wanted);

            let (mut tally, mut reports) = (lock(tally), Vec::new());
            for result in reply.results {
                let report: Report = from_json(result.as_bytes())?;
                self.tree.take(&report)?;
                self.job_seconds += report.seconds.unwrap_or(0.0);
                tally.jobs += 1;
                tally.nodes += report.findings.first().map_or(0, |own| own.nodes);
                tally.collision_chance += report.collision_chance;
                reports.push(report);
            }
            (tally.running, tally.settled) = (running, self.tree.settled());
            drop(tally);
            if !self.keep(reports, control) || stop.load(Relaxed) {
                return Ok(());
            }
        }
    }
}
