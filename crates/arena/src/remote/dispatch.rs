//! Cutting a run into jobs, and taking their games in.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use torneio_rules::InputError;

use super::job::{GivenOpening, Job, JobResult, from_json, to_json};
use super::{Executor, Reply};
use crate::design::Fixture;
use crate::experiment::Plan;
use crate::openings::level_number;
use crate::play::{Backlog, Collector, Meter};
use crate::results::Ledger;
use crate::{Error, Result};

/// The length of a job, if its games are short and it is quick to set up. A lost worker or a stopped
/// run loses this much of each worker's time.
const JOB_SECONDS: f64 = 2.0;

/// Has `executor` play until the ledger is complete or the control stops the run.
pub(crate) fn dispatch(backlog: Backlog, executor: &mut dyn Executor, kit: Vec<u8>) -> Result<()> {
    let Backlog { plan, control, supervisor, store, ledger, at_tick } = backlog;
    let counts @ [resumed, planned] = [ledger.finished(), plan.schedule.len()];
    let progress = Meter::start(control, counts, "the executor's workers", ledger.is_sequential());
    let done = ledger.done().to_vec();
    let mut fixtures = plan.schedule.fixtures().filter(|fixture| !done[fixture.index as usize]);
    // A job plays one game at a time of an agent that has a limit.
    let agents = plan.games.iter().flat_map(|game| &game.agents);
    let most_jobs = agents.filter_map(|agent| agent.item.instances()).min().unwrap_or(u32::MAX);

    let is_decided = AtomicBool::new(false);
    let collector = Collector::new(store, ledger, supervisor, &is_decided, 1);
    let (mut pace, mut left, mut unfinished, mut wanted) =
        (Pace::default(), planned - resumed, 0, 1);
    let run = || -> Result<()> {
        executor.open(kit)?;
        while (left > 0 || unfinished > 0) && !is_decided.load(Relaxed) {
            let mut jobs = Vec::new();
            while left > 0 && unfinished < wanted {
                control.check()?;
                let games = pace.next_size(left, wanted);
                let job = job(plan, &collector.ledger(), fixtures.by_ref().take(games as usize))?;
                jobs.push(to_json(&job)?);
                (left, unfinished) = (left - games, unfinished + 1);
            }
            control.check()?;
            let Reply { results, wanted: asked } = executor.exchange(jobs)?;
            wanted = asked.clamp(1, most_jobs as usize);
            for result in results {
                let result: JobResult = from_json(&result)?;
                unfinished -= 1;
                pace.add(&result);
                for game in result.games {
                    collector.accept(0, game.into_played(&plan.schedule)?)?;
                }
            }
            collector.save_all().and_then(|()| at_tick())?;
            let ledger = collector.ledger();
            progress.show(ledger.finished(), ledger.llr());
        }
        Ok(())
    };
    match run() {
        Err(Error::Stopped) => collector.finish(false),
        status => collector.finish(status.is_ok()).and(status),
    }
}

fn job(
    plan: &Plan,
    ledger: &Ledger,
    fixtures: impl Iterator<Item = Fixture>,
) -> Result<Job, InputError> {
    let (mut job, mut wanted) = (Job::default(), BTreeSet::new());
    for Fixture { index, game, opening, .. } in fixtures {
        job.places.push(index);
        wanted.insert((game, opening));
    }
    for (game, number) in wanted {
        let design = &plan.schedule.design().games[game];
        let (position, moves) = if design.openings.level {
            // Finding these takes searches, which are the workers' to do.
            let Some(moves) = ledger.openings(game).get(&level_number(number)) else { continue };
            (String::new(), moves.clone())
        } else {
            let line = plan.games[game].openings.get(number, number);
            line.map_err(|error| error.at(&design.label.name))?.into_notation()
        };
        job.openings.push(GivenOpening { game, number, position, moves });
    }
    Ok(job)
}

/// The totals of the finished jobs.
#[derive(Default)]
struct Pace {
    jobs: u64,
    games: u64,
    setup_seconds: f64,
    play_seconds: f64,
}

impl Pace {
    fn add(&mut self, result: &JobResult) {
        self.jobs += 1;
        self.games += result.games.len() as u64;
        self.setup_seconds += result.setup_seconds;
        self.play_seconds += result.play_seconds;
    }

    /// The games of the next job, when `left` have no job yet and so many `jobs` run or wait.
    fn next_size(&self, left: u64, jobs: usize) -> u64 {
        let seconds = JOB_SECONDS.max(10.0 * self.setup_seconds / self.jobs.max(1) as f64);
        let fitting = (seconds * self.games as f64 / self.play_seconds) as u64;
        // The first games to finish are the quickest, so jobs grow only as the evidence does. They
        // shrink again towards the end, so that the workers finish together.
        let games = fitting.min(2 * self.games).min(left / jobs as u64);
        games.next_multiple_of(2).max(2).min(left)
    }
}
