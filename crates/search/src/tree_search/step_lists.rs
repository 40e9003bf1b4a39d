//! The lists of steps that a game's [`Knowledge`] gives, made safe to search.
//!
//! A search proves a loss by refuting every step of a list, and plays the steps without testing
//! them. But the lists are only advice. So the searches read them through this module, which drops
//! steps that are illegal or repeated and adds those that are missing. A sound list passes
//! unchanged and in its own order.

use torneio_rules::{Game, Step};

use crate::{Facts, Knowledge, Recent, Weighted};

/// Weights are kept in this range, so that the sum of a list and its reciprocal are both finite.
const LEAST_WEIGHT: f32 = 1e-30;
const MOST_WEIGHT: f32 = 1e30;

/// The working memory of the checks, which one thread keeps from node to node.
#[derive(Debug, Default)]
pub(crate) struct StepLists {
    /// The legal steps of the position that was last asked about.
    legal: Vec<Step>,
    /// By step: whether it is legal there and has not been listed yet.
    is_unlisted: Vec<bool>,
}

impl StepLists {
    /// Calls `visit` with every legal step and its priority.
    #[inline(always)]
    pub fn priorities<G: Game>(
        &mut self,
        (game, knowledge): (&G, &mut impl Knowledge<G>),
        position: &G::Position,
        mut visit: impl FnMut(Step, i8),
    ) {
        if knowledge.facts().vouches_for_step_lists() {
            return knowledge.priorities(game, position, visit);
        }
        self.begin(game, position);
        knowledge.priorities(game, position, self.admitted(&mut visit));
        let missing = self.legal.iter().filter(|step| self.is_unlisted[step.index()]);
        missing.for_each(|&step| visit(step, 0));
    }

    /// Calls `visit` with the steps that quiescence search follows. Any may be missing, because
    /// that search never proves a loss.
    #[inline(always)]
    pub fn urgent_steps<G: Game>(
        &mut self,
        (game, knowledge): (&G, &mut impl Knowledge<G>),
        position: &G::Position,
        visit: impl FnMut(Step, i8),
    ) {
        if knowledge.facts().vouches_for_step_lists() {
            return knowledge.urgent_steps(game, position, visit);
        }
        self.begin(game, position);
        knowledge.urgent_steps(game, position, self.admitted(visit));
    }

    /// Fills the empty list `steps` from the policy, or from the root's policy if `is_root`. The
    /// list then has a best step, and every weight is finite and above zero.
    #[inline]
    pub fn policy<G: Game>(
        &mut self,
        (game, knowledge): (&G, &mut impl Knowledge<G>),
        (position, recent): (&G::Position, Recent),
        is_root: bool,
        steps: &mut Vec<Weighted>,
    ) {
        match is_root {
            true => knowledge.root_policy(game, position, recent, steps),
            false => knowledge.policy(game, position, recent, steps),
        }
        if !knowledge.facts().vouches_for_step_lists() {
            self.begin(game, position);
            steps.retain(|&(step, _)| self.admit(step));
            knowledge.facts().sufficient_steps(game, position, |step| {
                if self.admit(step) {
                    steps.push((step, LEAST_WEIGHT));
                }
            });
        }
        for (_, weight) in steps {
            // The comparison is false for a weight that is not a number.
            *weight = if *weight > LEAST_WEIGHT { weight.min(MOST_WEIGHT) } else { LEAST_WEIGHT };
        }
    }

    /// Marks the legal steps of `position`, and no others, as not listed yet.
    fn begin<G: Game>(&mut self, game: &G, position: &G::Position) {
        self.is_unlisted.resize(game.step_limit(), false);
        self.legal.drain(..).for_each(|step| self.is_unlisted[step.index()] = false);
        game.steps(position, |step| {
            self.legal.push(step);
            self.is_unlisted[step.index()] = true;
        });
    }

    /// Whether `step`, which may be any number, is legal and new to the list. It is then listed.
    #[inline]
    fn admit(&mut self, step: Step) -> bool {
        self.is_unlisted.get_mut(step.index()).is_some_and(std::mem::take)
    }

    /// `visit`, for the steps that are admitted.
    #[inline]
    fn admitted(&mut self, mut visit: impl FnMut(Step, i8)) -> impl FnMut(Step, i8) {
        move |step, priority| {
            if self.admit(step) {
                visit(step, priority);
            }
        }
    }
}
