//! Finding where the claimant gets the threshold by endless play, under `cycle=own`.
//!
//! A *haven* is a set of unsettled positions in which his row leads by the threshold or more, in
//! which he can stay, and which the defender can leave only by conceding the threshold. Settling
//! havens and attracting to them until none is left solves the co-Büchi game.
//!
//! Two facts keep this cheap. The defender's quiet moves never lessen the claimant's lead, so it is
//! tested only where the defender is to move. And a new haven must hold a position that has changed
//! since the last search: one that has become eligible, or has lost a move. So the search goes
//! forward from those alone, assuming that whatever it has visited is safe until that is refuted.

use torneio_rules::bits::Bits;
use torneio_rules::ouri::Houses;

use super::attract::{Layer, regrouped, sift};
use super::cell::{Cell, Slot};
use super::{Batches, Contest};
use crate::games::ouri::tables::control::SPAN;
use crate::games::ouri::tables::entry::surplus;
use crate::games::ouri::tables::ranking::{rank, unrank};

/// The recursion stops here, and leaves the rest to the next pass.
const DEEPEST: u32 = 200;

/// A position, and whether the claimant is to move.
type Node = (Houses, bool);

/// One task's part in a pass of the search.
struct HavenSearch<'a> {
    contest: Contest<'a>,
    /// Visited, and not refuted when last examined.
    unrefuted: Vec<Node>,
    /// The slots whose marks must be wiped.
    marked: Vec<&'a Slot>,
    /// Whether anything was marked, so that another pass is needed.
    has_marked: bool,
}

impl<'a> Contest<'a> {
    /// The defender's unsettled positions that no higher threshold allowed in a haven.
    pub(super) fn newly_eligible(self, limits: &mut [i8]) -> Batches {
        self.control.each(limits.chunks_mut(SPAN).enumerate(), |(task, limits)| {
            let (mut found, threshold) = (Vec::new(), self.threshold as i8);
            let is_due = |limit: &mut i8| *limit == threshold;
            sift(limits, is_due, |offset, _| {
                let rank = task * SPAN + offset;
                if !self.defender[rank].get().has(Cell::SETTLED) {
                    found.push(unrank(self.seeds, rank));
                }
            });
            found
        })
    }

    /// Settles a haven for each of the defender's positions in `roots` that lies in one.
    pub(super) fn settle_havens(self, roots: Batches) -> Layer {
        let search =
            || HavenSearch { contest: self, unrefuted: vec![], marked: vec![], has_marked: false };
        let (mut searches, survivors): (Vec<_>, Batches) = (self.control)
            .each(regrouped(roots), |task| {
                let (mut search, roots) = (search(), task.into_iter().flatten());
                let survivors = roots
                    .filter(|&root| search.may_hold((root, false), self.slot((root, false)), 0))
                    .collect();
                (search, survivors)
            })
            .into_iter()
            .unzip();
        while searches.iter().any(|search| search.has_marked) && !self.control.is_stopped() {
            self.control.each(&mut searches, HavenSearch::review);
        }
        let layer = self.settle_from(survivors);
        self.control.each(searches, |search| {
            for slot in search.marked {
                slot.set(slot.get().without(Cell::VISITED | Cell::REFUTED));
            }
        });
        layer
    }

    /// What else the search visited depends on the threads' timing. What the surviving roots reach,
    /// when the claimant plays his lowest safe house, does not.
    fn settle_from(self, survivors: Batches) -> Layer {
        let mut stack: Vec<Node> = survivors.iter().flatten().map(|&root| (root, false)).collect();
        let (mut claimant, mut defender) = (Vec::new(), Vec::new());
        while let Some(node @ (houses, claims)) = stack.pop() {
            let slot = self.slot(node);
            if slot.get().has(Cell::SETTLED | Cell::REFUTED) {
                continue;
            }
            if claims {
                let is_safe = |&(_, next): &(u32, Houses)| {
                    let cell = self.slot((next, false)).get();
                    cell.has(Cell::VISITED | Cell::SETTLED) && !cell.has(Cell::REFUTED)
                };
                let (house, next) =
                    self.quiet_moves(houses).find(is_safe).expect("a haven is closed");
                slot.set(Cell::settled(self.threshold, house));
                stack.push((next, false));
                claimant.push(houses);
            } else {
                slot.set(Cell::settled(-self.threshold, 0));
                stack.extend(self.quiet_moves(houses).map(|(_, next)| (next, true)));
                defender.push(houses);
            }
        }
        let batches = |all: Vec<Houses>| all.chunks(1024).map(<[Houses]>::to_vec).collect();
        Layer { claimant: batches(claimant), defender: batches(defender) }
    }

    #[inline]
    fn slot(self, (houses, claims): Node) -> &'a Slot {
        &(if claims { self.claimant } else { self.defender })[rank(houses)]
    }

    #[inline]
    fn quiet_moves(self, houses: Houses) -> impl Iterator<Item = (u32, Houses)> {
        let rules = self.game.rules;
        houses.playable(rules).members().filter_map(move |flag| {
            let (after, captured) = houses.sow(flag / 8, rules);
            (captured == 0).then_some((flag / 8, after.turned()))
        })
    }
}

impl<'a> HavenSearch<'a> {
    /// False only if `node` is certainly neither settled nor in a haven.
    #[inline(always)]
    fn may_hold(&mut self, node: Node, slot: &'a Slot, depth: u32) -> bool {
        let cell = slot.get();
        if cell.has(Cell::SETTLED | Cell::VISITED) {
            return !cell.has(Cell::REFUTED);
        }
        slot.set(cell.with(Cell::VISITED));
        self.marked.push(slot);
        self.has_marked = true;
        if depth < DEEPEST && !self.examine(node, depth + 1) {
            slot.set(cell.with(Cell::VISITED | Cell::REFUTED));
            return false;
        }
        self.unrefuted.push(node);
        true
    }

    /// Looks at all the successors before it enters any: their reads then overlap, and one that is
    /// already refuted spares the defender a search.
    fn examine(&mut self, (houses, claims): Node, depth: u32) -> bool {
        let (contest, most) = (self.contest, -self.contest.threshold);
        let (mut open, mut count) = ([(houses, &contest.claimant[0]); 8], 0);
        if claims {
            for (_, next) in contest.quiet_moves(houses).filter(|found| surplus(found.1) <= most) {
                let slot = contest.slot((next, false));
                open[count % 8] = (next, slot);
                // None is settled, or this position would be too.
                count += usize::from(!slot.get().has(Cell::REFUTED) & (slot.get().value() <= most));
            }
            open[..count].iter().any(|&(next, slot)| self.may_hold((next, false), slot, depth))
        } else {
            let mut flags = 0;
            for (_, next) in contest.quiet_moves(houses) {
                let slot = contest.slot((next, true));
                open[count % 8] = (next, slot);
                flags |= slot.get().0;
                count += usize::from(!slot.get().has(Cell::SETTLED | Cell::VISITED));
            }
            let mut open = open[..count].iter();
            flags & Cell::REFUTED == 0
                && open.all(|&(next, slot)| self.may_hold((next, true), slot, depth))
        }
    }

    /// Examines each unrefuted position again, since what it relied on may have been refuted. Two
    /// threads can both take a position for new, and one then wipe the other's refutation; but it
    /// lists the position as unrefuted, and so refutes it again here.
    fn review(&mut self) {
        self.has_marked = false;
        for node in std::mem::take(&mut self.unrefuted) {
            if self.examine(node, 0) {
                self.unrefuted.push(node);
            } else {
                let slot = self.contest.slot(node);
                slot.set(slot.get().with(Cell::REFUTED));
                self.has_marked = true;
            }
        }
    }
}
