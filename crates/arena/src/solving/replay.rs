//! Estimating how long a solve would take on more cores, from the times of its stored jobs.
//!
//! The top tree hands out subproblems as it does in a real solve, and each takes the time that it took
//! then. One that the real solve never ran takes the mean time, and gives nothing.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::fmt;
use std::time::Duration;

use serde::Serialize;
use torneio_board::Position;
use torneio_board::wording::{grouped, table};
use torneio_rules::{InputError, Key};
use torneio_search::solve::{Scope, Settings, Solver};

use super::SolveOptions;
use super::checkpoint::Checkpoints;
use super::finding::{Finding, Report};
use super::top_tree::TopTree;
use crate::{Control, Result};

/// What a solve's jobs would take on some numbers of cores.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Replayed {
    /// The jobs that are stored.
    pub jobs: usize,
    /// Their time together.
    pub job_seconds: f64,
    /// The time of those that one core would need.
    pub one_core_seconds: f64,
    /// An estimate for each number of cores.
    pub estimates: Vec<Estimate>,
}

/// The time on one number of cores.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The jobs that run at once.
    pub cores: usize,
    /// The time from the first job to the answer.
    pub seconds: f64,
    /// How many times as fast as one core that is.
    pub speed_up: f64,
}

/// Replays the finished solve of `root` that an executor has left in the checkpoint of `options`.
pub fn replay(
    root: &Position,
    options: &SolveOptions,
    cores: &[usize],
    control: &Control,
) -> Result<Replayed> {
    let Some(path) = options.checkpoint.as_ref().filter(|path| path.is_dir()) else {
        return Err(
            InputError::new("a replay needs the checkpoint of a solve on an executor").into()
        );
    };
    let folder = Checkpoints::claim(path, options.plain, control)?;
    let mut record = Record {
        root,
        scope: options.scope(),
        settings: options.settings(control)?,
        jobs: HashMap::new(),
    };
    let solver = root.game.item.solver(&record.settings)?;
    folder.of(&root.game.spec.short, false).store.read(|report| {
        if let (Some(own), Some(_)) = (report.findings.first(), report.seconds) {
            record.jobs.entry(record.key(&*solver, own)?).or_insert(report);
        }
        Ok(())
    })?;
    drop(solver);

    let (jobs, job_seconds) =
        (record.jobs.len(), record.jobs.values().filter_map(|it| it.seconds).sum());
    let time_on = |cores, unknown| {
        let lacking = || {
            InputError::new(
                "it does not hold all the jobs of this solve; finish that on an executor",
            )
            .at(path.display())
        };
        Result::<f64>::Ok(record.time_on(cores, unknown, control)?.ok_or_else(lacking)?)
    };
    // One core is not charged for the jobs that were never run, so the speed-ups err on the low side.
    let one_core_seconds = time_on(1, 0.0)?;
    let estimate = |&cores: &usize| {
        let seconds = time_on(cores, job_seconds / jobs as f64)?;
        Ok(Estimate {
            cores,
            seconds,
            speed_up: if seconds > 0.0 { one_core_seconds / seconds } else { 1.0 },
        })
    };
    let estimates = cores.iter().map(estimate).collect::<Result<_>>()?;
    Ok(Replayed { jobs, job_seconds, one_core_seconds, estimates })
}

struct Record<'a> {
    root: &'a Position,
    scope: Scope,
    settings: Settings,
    /// By the key of their subproblems.
    jobs: HashMap<Option<Key>, Report>,
}

impl Record<'_> {
    fn key(&self, solver: &dyn Solver, question: &Finding) -> Result<Option<Key>, InputError> {
        Ok(solver.standing(&*question.state(&self.root.game.item)?, question.at_least).key)
    }

    /// The seconds to the answer, if the jobs lead to it. A job that was never run takes `unknown`.
    fn time_on(&self, cores: usize, unknown: f64, control: &Control) -> Result<Option<f64>> {
        let (game, mut now) = (&self.root.game.item, Duration::ZERO);
        let solver = game.solver(&self.settings)?;
        let mut tree = TopTree::new(game, &*solver, &*self.root.state, self.scope);
        // The time at which each running job ends, and its key.
        let mut running = BinaryHeap::new();
        while !tree.is_finished() {
            control.check()?;
            for subproblem in tree.next_subproblems(cores.saturating_sub(running.len())) {
                let key = self.key(&*solver, &subproblem.question)?;
                let seconds = self.jobs.get(&key).and_then(|job| job.seconds).unwrap_or(unknown);
                running.push(Reverse((
                    now + Duration::try_from_secs_f64(seconds).unwrap_or_default(),
                    key,
                )));
            }
            let Some(&Reverse((next, _))) = running.peek() else { return Ok(None) };
            now = next;
            while let Some(&Reverse((_, key))) = running.peek().filter(|job| job.0.0 == now) {
                running.pop();
                self.jobs.get(&key).map(|report| tree.take(report)).transpose()?;
            }
        }
        Ok(Some(now.as_secs_f64()))
    }
}

impl fmt::Display for Replayed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Replayed { jobs, job_seconds, one_core_seconds, estimates } = self;
        writeln!(
            f,
            "{} jobs took {job_seconds:.1} s together. By their times, the solve would take:\n",
            grouped(*jobs as u64)
        )?;
        let one = Estimate { cores: 1, seconds: *one_core_seconds, speed_up: 1.0 };
        let rows =
            [&one].into_iter().chain(estimates).map(|Estimate { cores, seconds, speed_up }| {
                [grouped(*cores as u64), format!("{seconds:.1}"), format!("{speed_up:.1}")]
            });
        f.write_str(&table(
            0,
            [["cores", "seconds", "speed-up"].map(String::from)].into_iter().chain(rows),
        ))
    }
}
