//! Alpha-beta that chooses each child by what the table knows of that child's replies.
//!
//! A proof is small where its lines run into each other. A move whose replies are mostly refuted
//! already is likely to succeed, and adds few new positions to the proof. Finding it costs an
//! expansion of several children, which pays only above large subtrees.

use torneio_rules::Game;

use super::expand::{Child, Listed};
use super::{Halt, Until, Worker};
use crate::solve::Theory;
use crate::solve::entry::ProofNumbers;

/// An open child, and what has been seen of its replies.
struct Prospect {
    child: Child,
    /// Those that are not refuted yet. `None` until the child is first looked into.
    open_replies: Option<Vec<Child>>,
    all_replies: usize,
}

impl<G: Game, T: Theory<G>> Worker<'_, G, T> {
    /// Searches the children from index `first` on, each to the end, until one succeeds. Each search
    /// fills the table, so the next child is chosen afresh. Threads divide the children as they do
    /// in [`Worker::depth_first`].
    pub(super) fn fewest_replies_first(
        &mut self,
        position: &G::Position,
        first: usize,
    ) -> Result<ProofNumbers, Halt> {
        let unseen = |child| Prospect { child, open_replies: None, all_replies: 0 };
        let mut prospects: Vec<_> = self.data.children.drain(first..).map(unseen).collect();
        let mut last_was_small = false;
        // Threads that came a moment apart would see different tables, and choose differently.
        self.mark_line();
        loop {
            self.set_open(prospects.len());
            // Large searches are joined, and small ones are left to the thread that is in them.
            let to_join = |worker: &Self, prospects: &[Prospect]| {
                prospects.iter().position(|it| !last_was_small && worker.is_busy(&it.child))
            };
            let chosen = to_join(self, &prospects).or_else(|| {
                let own = self.most_promising(position, &mut prospects)?;
                // Another thread may have chosen while this one looked ahead.
                to_join(self, &prospects).or(Some(own))
            });
            let Some(index) = chosen else { return Ok(ProofNumbers::settled(false)) };
            let (child, before) = (prospects.remove(index).child, self.nodes);
            if self.visit_child(position, &child, Until::ANSWERED)?.answer() == Some(true) {
                return Ok(ProofNumbers::settled(true));
            }
            last_was_small = self.is_small(self.nodes - before);
            self.lookups += prospects.len() as u64;
            if prospects.iter_mut().any(|it| it.child.consult(&self.shared.table) == Some(true)) {
                return Ok(ProofNumbers::settled(true));
            }
            prospects.retain(|it| it.child.numbers.answer().is_none());
        }
    }

    /// The first prospect with at least half of its replies refuted, or else the one with the fewest
    /// open. Prospects that turn out to fail are removed, and `None` says that all of them did.
    fn most_promising(
        &mut self,
        position: &G::Position,
        prospects: &mut Vec<Prospect>,
    ) -> Option<usize> {
        let (mut best, mut fewest, mut index) = (0, usize::MAX, 0);
        while prospects.len() > 1 && index < prospects.len() {
            let prospect = &mut prospects[index];
            if !prospect.child.mover_changes {
                return Some(index);
            }
            if !self.is_busy(&prospect.child) {
                let Some(open) = self.count_open_replies(position, prospect) else {
                    prospects.remove(index);
                    continue;
                };
                if 2 * open <= prospect.all_replies {
                    return Some(index);
                } else if open < fewest {
                    (best, fewest) = (index, open);
                }
            }
            index += 1;
        }
        (!prospects.is_empty()).then_some(best)
    }

    /// `None` if a reply is known to succeed. That result is then stored.
    fn count_open_replies(
        &mut self,
        position: &G::Position,
        prospect: &mut Prospect,
    ) -> Option<usize> {
        let (first, question) = (self.data.children.len(), prospect.child.question);
        let is_refuted = match &mut prospect.open_replies {
            Some(replies) => {
                self.data.children.append(replies);
                self.consult_table(first, first) == Some(true)
            }
            None => {
                self.nodes += 1;
                let next = self.position_after(position, &prospect.child);
                let listed = self.list_children(&next, question.need);
                prospect.all_replies = self.data.candidates.len();
                listed == Listed::Answered(true)
            }
        };
        let replies = self.data.children.drain(first..);
        if is_refuted {
            self.shared.table.put(question.key, question.unbanked, ProofNumbers::settled(true), 1);
            return None;
        }
        let open = prospect.open_replies.get_or_insert_default();
        open.extend(replies);
        Some(open.len())
    }
}
