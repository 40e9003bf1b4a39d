//! Actions for steps whose meaning is unknown.

use std::collections::BTreeSet;

use crate::Step;

/// A step limit up to this is small enough for each step to be its own action.
const SMALL_LIMIT: usize = 1024;

const FEWEST_SPARE: usize = 256;

pub(super) enum Numbering {
    /// Each step below this limit is its own action.
    Identity(usize),
    /// The steps that the sampling saw are numbered in ascending order. The other legal steps of a
    /// position take the spare actions after them, also in ascending order.
    Packed { seen: Vec<Step>, spare: usize },
}

impl Numbering {
    /// `widest` is the most legal steps that a sampled position had.
    pub fn new(step_limit: usize, seen: &BTreeSet<Step>, widest: usize) -> Numbering {
        let spare = FEWEST_SPARE.max(2 * widest);
        match step_limit <= SMALL_LIMIT.max(2 * (seen.len() + spare)) {
            true => Numbering::Identity(step_limit),
            false => Numbering::Packed { seen: seen.iter().copied().collect(), spare },
        }
    }

    pub fn actions(&self) -> usize {
        match self {
            Numbering::Identity(limit) => *limit,
            Numbering::Packed { seen, spare } => seen.len() + spare,
        }
    }

    /// `legal` lists the position's steps in ascending order.
    pub fn action(&self, step: Step, legal: impl FnOnce() -> Vec<Step>) -> usize {
        let Numbering::Packed { seen, spare } = self else { return step.index() };
        seen.binary_search(&step).unwrap_or_else(|_| {
            let earlier = legal().into_iter().take_while(|&other| other < step);
            let rank = earlier.filter(|other| seen.binary_search(other).is_err()).count();
            assert!(
                rank < *spare,
                "a position has over {spare} steps that random games never offered, which the \
                 default encoding cannot number; implement `Game::encoding`"
            );
            seen.len() + rank
        })
    }
}
