//! The parts of the search that a program can replace, and what they are shown of the tree.

use std::sync::Arc;

use torneio_rules::{Dice, Step};

use super::tree::Proof;
use crate::evaluator::Evaluator;

/// A node whose children are being compared. Values are for its mover, from 0 (lost) to 1 (won).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Parent {
    /// The visits of all its children, and one for its own evaluation.
    pub visits: u32,
    /// The mean result of the finished simulations through it.
    pub mean: f32,
    /// The result of its own rollout or evaluation, or 0.5 if it has had none.
    pub evaluation: f32,
}

/// A step from a [`Parent`]. Values are for the player who takes it, from 0 (lost) to 1 (won).
///
/// With `batch` or `threads`, some simulations are still on their way. Each counts here as a visit
/// that was lost, a *virtual loss*, so that any rule spreads them over the tree.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Child {
    /// The step.
    pub step: Step,
    /// Its chance of being the best, by the network or the game's policy. Without either, all steps
    /// have the same.
    pub prior: f32,
    /// The simulations through it.
    pub visits: u32,
    /// Their mean result, or 0.5 if there are none. For a [`Selection`] under `rave`, it is mixed
    /// with the RAVE mean.
    pub mean: f32,
    /// How many of the visits are still on their way.
    pub pending: u32,
    /// What the search has proved of it. Its mean is then that outcome.
    pub proof: Option<Proof>,
}

impl Child {
    /// This child by its finished simulations alone.
    #[must_use]
    pub fn settled(&self) -> Child {
        let visits = self.visits - self.pending;
        let mean = match (visits, self.pending) {
            (_, 0) => self.mean,
            _ if self.proof.is_some() => self.mean,
            (0, _) => 0.5,
            _ => self.mean * self.visits as f32 / visits as f32,
        };
        Child { visits, mean, pending: 0, ..*self }
    }
}

/// The index of the first of the highest `scores`. A score that is not a number is passed over.
///
/// ```
/// assert_eq!(torneio_search::mcts::highest([0.2, f32::NAN, 0.7, 0.7]), 2);
/// ```
pub fn highest(scores: impl IntoIterator<Item = f32>) -> usize {
    let better = |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
    scores.into_iter().enumerate().fold((0, f32::NEG_INFINITY), better).0
}

/// The rule by which a simulation descends the tree. The [module's page](super) has an example.
pub trait Selection: Send + Sync + 'static {
    /// The index of the child to visit. There is at least one, and those that are proven to lose
    /// are left out. A rule that draws only on `dice` keeps games repeatable.
    fn select(&self, parent: &Parent, children: &[Child], dice: &mut Dice) -> usize;
}

/// How the root's visits are spent, and which step is then played. Every call in one search gets the
/// same children in the same order.
///
/// Whatever the policy chooses, the search plays a proven win, and avoids a proven loss if it can.
///
/// ```
/// use torneio_search::mcts::{Child, Parent, Parts, RootPolicy, highest};
///
/// /// Visits every step equally often, and plays the one with the best mean.
/// #[derive(Clone)]
/// struct Even;
///
/// impl RootPolicy for Even {
///     fn select(&mut self, _: &Parent, children: &[Child]) -> Option<usize> {
///         Some(highest(children.iter().map(|child| -(child.visits as f32))))
///     }
///
///     fn choose(&self, _: &Parent, children: &[Child]) -> usize {
///         highest(children.iter().map(|child| child.mean))
///     }
/// }
///
/// let parts = Parts::default().with_root_policy(Even);
/// ```
pub trait RootPolicy: Send + 'static {
    /// Begins the search of a move. The number of simulations is known unless time limits them. The
    /// children may have visits already, from a tree that was kept.
    fn begin(&mut self, _children: &[Child], _simulations: Option<u64>, _dice: &mut Dice) {}

    /// The index of the child that the next simulation visits, or `None` to leave that to the
    /// selection rule.
    fn select(&mut self, _parent: &Parent, _children: &[Child]) -> Option<usize> {
        None
    }

    /// Whether the next choice needs the results of those before it. A batch then ends early.
    fn awaits_results(&self) -> bool {
        false
    }

    /// The index of the child to play.
    fn choose(&self, parent: &Parent, children: &[Child]) -> usize;

    /// A weight for each child, in proportion to its chance in [the search's
    /// policy](crate::Decision::policy). It is also asked about the later steps of a move.
    fn policy(&self, _parent: &Parent, children: &[Child]) -> Vec<f32> {
        children.iter().map(|child| child.visits as f32).collect()
    }
}

/// How a node's value follows from its children's. Without one, it is the mean of all results.
///
/// ```
/// use torneio_search::mcts::{Backup, Child, Parent, Parts};
///
/// /// Trusts the most visited child.
/// struct Robust;
///
/// impl Backup for Robust {
///     fn value(&self, parent: &Parent, children: &[Child]) -> f32 {
///         children.iter().max_by_key(|child| child.visits).map_or(parent.mean, |child| child.mean)
///     }
/// }
///
/// let parts = Parts::default().with_backup(Robust);
/// ```
pub trait Backup: Send + Sync + 'static {
    /// The value of `parent` for its mover, from 0 to 1. It is asked after each simulation, from the
    /// leaf up, with the children that have been visited and without virtual losses. The answer
    /// becomes the node's [`Child::mean`].
    fn value(&self, parent: &Parent, children: &[Child]) -> f32;
}

/// What replaces parts of `mcts`. [`Ruleset::mcts`](crate::Ruleset::mcts) makes an agent of it.
#[derive(Clone, Default)]
pub struct Parts {
    pub(super) selection: Option<Arc<dyn Selection>>,
    pub(super) root_policy: Option<Arc<dyn Fn() -> Box<dyn RootPolicy> + Send + Sync>>,
    pub(super) backup: Option<Arc<dyn Backup>>,
    pub(super) evaluator: Option<Arc<dyn Evaluator>>,
}

impl Parts {
    /// Selects by `rule`, in place of the option `select`.
    #[must_use]
    pub fn with_selection(self, rule: impl Selection) -> Parts {
        Parts { selection: Some(Arc::new(rule)), ..self }
    }

    /// Gives each agent a clone of `policy`, in place of the option `root`.
    #[must_use]
    pub fn with_root_policy(self, policy: impl RootPolicy + Clone + Sync) -> Parts {
        Parts { root_policy: Some(Arc::new(move || Box::new(policy.clone()))), ..self }
    }

    /// Backs values up by `rule`, in place of the option `minimax`.
    #[must_use]
    pub fn with_backup(self, rule: impl Backup) -> Parts {
        Parts { backup: Some(Arc::new(rule)), ..self }
    }

    pub(crate) fn has_evaluator(&self) -> bool {
        self.evaluator.is_some()
    }

    /// Takes priors and values from `evaluator`, in place of the option `net`.
    #[must_use]
    pub fn with_evaluator(self, evaluator: impl Evaluator) -> Parts {
        Parts { evaluator: Some(Arc::new(evaluator)), ..self }
    }
}
