//! Depth-first proof-number search (Nagai), with the 1+ε rule (Pawlewicz and Lew) and a focus on
//! the best-ranked children (Henderson's focused df-pn).

use torneio_rules::Game;

use super::Theory;
use super::entry::Numbers;
use super::expand::Child;
use super::worker::{Halt, Worker};

impl<G: Game, T: Theory<G>> Worker<'_, G, T> {
    /// Works on the child that seems easiest to succeed with, until the position is settled or
    /// one of its numbers reaches its limit.
    ///
    /// The children's numbers are kept here and not only in the table, so the search advances
    /// however small the table is.
    #[inline(always)]
    pub fn most_proving_first(
        &mut self,
        position: &G::Position,
        first: usize,
        limits: Numbers,
    ) -> Result<Numbers, Halt> {
        let style = self.shared.style;
        loop {
            let open = &self.kit.children[first..];
            let in_focus = 1 + (open.len() as f32 * style.focus).ceil() as usize;
            let focused = &open[..in_focus.min(open.len())];
            let Some(numbers) = combine(focused) else { return Ok(Numbers::settled(false)) };
            if numbers.reach >= limits.reach || numbers.miss >= limits.miss {
                return Ok(numbers);
            }

            let (index, runner_up) = self.easiest(focused);
            let child = focused[index];
            let rival = runner_up.max(child.numbers.reach);
            let patience = (rival + 1).saturating_add((rival as f32 * style.epsilon) as u64);
            let child_limits = Numbers {
                reach: patience.min(limits.reach).max(child.numbers.reach + 1),
                miss: limits.miss - numbers.miss + child.numbers.miss,
            };
            let found = self.visit_child(position, &child, child_limits)?;
            match found.answer() {
                Some(true) => return Ok(found),
                Some(false) => _ = self.kit.children.remove(first + index),
                None => self.kit.children[first + index].numbers = found,
            }
            if self.shared.parallel
                && let Some(reached) = self.consult_table(first)
            {
                return Ok(Numbers::settled(reached));
            }
        }
    }

    /// The child with the least proof number, and the next least number. A child that another
    /// thread is in counts for more, so that threads spread over children that are nearly as good.
    #[inline]
    fn easiest(&self, children: &[Child]) -> (usize, u64) {
        let (mut best, mut least, mut runner_up) = (0, Numbers::INFINITE, Numbers::INFINITE);
        for (index, child) in children.iter().enumerate() {
            let reach = child.numbers.reach;
            let reach = if self.is_busy(child) { 2 * reach + 1 } else { reach };
            runner_up = runner_up.min(reach.max(least));
            if reach < least {
                (best, least) = (index, reach);
            }
        }
        (best, runner_up)
    }
}

/// A parent's numbers: one child must succeed, or all must fail.
#[inline]
fn combine(children: &[Child]) -> Option<Numbers> {
    children.iter().map(|child| child.numbers).reduce(|all, one| Numbers {
        reach: all.reach.min(one.reach),
        miss: (all.miss + one.miss).min(Numbers::LARGEST),
    })
}
