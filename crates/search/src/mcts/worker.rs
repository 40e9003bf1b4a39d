//! One thread of a search.

use torneio_rules::{Dice, InputError, Seat};

use super::budget::Budget;
use super::choice::Reader;
use super::config::Config;
use super::simulate::{Shared, Simulator, Walker};
use super::tree::ROOT;
use crate::Random;
use crate::evaluator::Batch;
use crate::tree_search::reports::Reports;

/// Aligned so that two threads' workers share no cache line.
#[repr(align(128))]
pub(super) struct Worker {
    pub simulator: Simulator,
    pub walker: Box<dyn Walker>,
    pub random: Random,
    pub batch: Batch,
}

/// What a worker is given for the search of a move.
pub(super) struct Task<'a> {
    pub shared: &'a Shared,
    pub config: &'a Config,
    /// Whether the search is `uct` on one thread.
    pub is_plain: bool,
    /// The free places below which the tree's arrays must be enlarged.
    pub spare: usize,
    pub mover: Seat,
    /// The root's visits from earlier moves.
    pub kept_visits: u32,
}

/// Why a worker stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    Finished,
    /// It can go on once the tree's arrays have been enlarged.
    Cramped,
}

impl Worker {
    /// Simulates for as long as `budget` allows.
    pub fn run(
        &mut self,
        task: &Task,
        budget: &mut Budget,
        mut reports: Option<&mut Reports>,
    ) -> Result<Stop, InputError> {
        let Task { shared, config, spare, .. } = *task;
        let is_inline = config.batch == 1 && !config.techniques.network;
        let stop = loop {
            if !budget.allows_another(&shared.tree) {
                break Stop::Finished;
            } else if shared.tree.is_cramped(spare) {
                break Stop::Cramped;
            } else if task.is_plain {
                self.walker.simulate_plainly(
                    &mut self.simulator,
                    &shared.tree,
                    &mut self.random.dice(),
                );
                budget.done += 1;
            } else if is_inline {
                self.simulator.simulate(&mut *self.walker, shared, self.random.dice());
                budget.done += 1;
            } else {
                let most = budget.batch(config.batch);
                self.batch.clear();
                let (batch, dice) = ((&mut self.batch, most), &mut self.random.dice());
                budget.done += self.simulator.gather(&mut *self.walker, shared, batch, dice) as u64;
                if let Some(evaluator) = &config.parts.evaluator {
                    self.batch.evaluate(&**evaluator)?;
                }
                self.simulator.answer(&shared.tree, &self.batch, &mut self.random.dice())?;
            }
            if let Some(reports) = &mut reports
                && reports.is_due(budget.done)
            {
                self.report(task, reports);
            }
        };
        self.simulator.cut_trunk(&shared.tree, 0);
        Ok(stop)
    }

    /// It draws on no stream, so that reports change no move.
    #[cold]
    fn report(&mut self, task: &Task, reports: &mut Reports) {
        let mut reader =
            Reader { shared: task.shared, walker: &mut *self.walker, mover: task.mover };
        let mut found = reader.decision(&mut Dice::new(0));
        found.nodes = task.shared.tree.node(ROOT).visits.saturating_sub(task.kept_visits).into();
        found.top = reader.candidates(reports.top, found.best);
        reports.send(found);
    }
}
