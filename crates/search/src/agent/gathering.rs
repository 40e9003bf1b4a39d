//! One network call for the searches of many games.

use std::sync::Arc;

use torneio_rules::{InputError, Shape, State};

use super::{Decision, Random};
use crate::evaluator::{Batch, Evaluator};

/// A search that pauses whenever it needs its network. It finds the move that
/// [`Agent::choose`](super::Agent::choose) finds.
pub trait Resumable {
    /// Begins the search of a move, in a game that is not over. The decision will have the `top` best
    /// moves.
    fn begin(&mut self, state: &dyn State, random: &mut Random, top: usize);

    /// Takes from `answered` the evaluations that it waits for, if any. Then it either adds leaves to
    /// `next`, or gives its decision.
    fn resume(&mut self, answered: &Batch, next: &mut Batch) -> Option<Decision>;
}

/// The leaves that the agents of one [recipe](super::Recipe::gathering) have for their network. Each
/// search that is under way must be resumed exactly once between two evaluations.
pub struct Gathering {
    evaluator: Arc<dyn Evaluator>,
    answered: Batch,
    next: Batch,
}

impl Gathering {
    pub(super) fn new(evaluator: Arc<dyn Evaluator>, shape: Shape) -> Gathering {
        Gathering { evaluator, answered: Batch::new(shape), next: Batch::new(shape) }
    }

    /// Lets a search go on. Unless it gives its decision, it then waits for the next evaluation.
    pub fn resume(&mut self, search: &mut dyn Resumable) -> Option<Decision> {
        search.resume(&self.answered, &mut self.next)
    }

    /// Evaluates all the leaves that wait, in one call.
    pub fn evaluate(&mut self) -> Result<(), InputError> {
        std::mem::swap(&mut self.answered, &mut self.next);
        self.next.clear();
        self.answered.evaluate(&*self.evaluator)
    }
}
