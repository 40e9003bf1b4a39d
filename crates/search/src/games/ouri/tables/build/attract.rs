//! Settling, layer by layer, all positions from which the claimant can force his way to settled ones.
//!
//! Each stored house leads to an earlier layer, so following the houses makes progress. Among the
//! houses that lead to the same layer the lowest is kept, whichever thread comes first.

use std::ops::Range;

use torneio_rules::ouri::{Cycle, Houses};

use super::cell::{Cell, Slot};
use super::unmove::unmoves;
use super::{Batches, Contest};
use crate::games::ouri::tables::crew::spans;
use crate::games::ouri::tables::entry::surplus;
use crate::games::ouri::tables::ranking::{rank, unrank};

/// The most positions in one task.
const BATCH: usize = 4096;
/// The predecessors that are gathered before their slots are read, so that the reads overlap.
const GATHERED: usize = 256;
/// No position has more: each of six houses can have held up to 31 seeds.
const MOST_UNMOVES: usize = 6 * 32;

/// Positions that have just been settled, by who is to move.
pub(super) struct Layer {
    pub claimant: Batches,
    pub defender: Batches,
}

/// A quiet move, taken back.
#[derive(Clone, Copy)]
struct Unmove {
    before: Houses,
    rank: u32,
    house: u32,
}

/// Joins small batches, so that a task is worth its cost.
pub(super) fn regrouped(batches: Batches) -> Vec<Batches> {
    let (mut groups, mut size) = (Vec::<Batches>::new(), BATCH);
    for batch in batches.into_iter().filter(|batch| !batch.is_empty()) {
        if size + batch.len() > BATCH {
            groups.push(Vec::new());
            size = 0;
        }
        size += batch.len();
        groups.last_mut().expect("a group was begun").push(batch);
    }
    groups
}

/// Calls `visit` with each rank of `span` that passes `test`, without a branch on each.
#[inline(always)]
pub(super) fn sift<T>(
    items: &[T],
    span: Range<usize>,
    test: impl Fn(&T) -> bool,
    mut visit: impl FnMut(usize),
) {
    for (first, group) in span.clone().step_by(256).zip(items[span].chunks(256)) {
        let (mut passed, mut count) = ([0u8; 256], 0);
        for (offset, item) in group.iter().enumerate() {
            passed[count % 256] = offset as u8;
            count += usize::from(test(item));
        }
        passed[..count].iter().for_each(|&offset| visit(first + usize::from(offset)));
    }
}

impl Contest<'_> {
    /// Settles the positions in which a capture, or the end, gives exactly the threshold: for the
    /// claimant at once, and for a defender who has no quiet move left.
    pub(super) fn settle_by_exits(self) -> Layer {
        let settle = |slots: &[Slot], mask: u16, value: i32| {
            let wanted = Cell::new(value, 0, 0).0;
            self.crew.each(spans(slots.len()), |span| {
                let mut found = Vec::new();
                let is_due = |slot: &Slot| slot.get().0 & mask == wanted;
                sift(slots, span, is_due, |rank| {
                    slots[rank].set(slots[rank].get().with(Cell::SETTLED));
                    found.push(unrank(self.seeds, rank));
                });
                found
            })
        };
        let mask = Cell::VALUE | Cell::SETTLED;
        Layer {
            claimant: settle(self.claimant, mask, self.threshold),
            defender: settle(self.defender, mask | Cell::MOVES, -self.threshold),
        }
    }

    /// Settles all that follows from `layer`. Returns the defender's positions that lost a move
    /// and might now lie in a haven.
    pub(super) fn attract(self, mut layer: Layer) -> Batches {
        let mut changed = Vec::new();
        loop {
            let tasks = regrouped(std::mem::take(&mut layer.defender));
            layer.claimant.extend(self.crew.each(tasks, |task| self.claim(task)));
            let tasks = regrouped(std::mem::take(&mut layer.claimant));
            if tasks.is_empty() {
                return changed;
            }
            for [settled, weakened] in self.crew.each(tasks, |task| self.close_in(task)) {
                layer.defender.push(settled);
                changed.extend((!weakened.is_empty()).then_some(weakened));
            }
        }
    }

    /// Settles the claimant's positions that have a move to one of `lost`.
    fn claim(self, lost: Batches) -> Vec<Houses> {
        let mut won = Vec::new();
        let is_open = |cell: Cell| cell.0 & (Cell::SETTLED | Cell::RECENT) != Cell::SETTLED;
        self.predecessors(&lost, self.claimant, is_open, |unmove, slot| {
            let claim = Cell::settled(self.threshold, unmove.house).with(Cell::RECENT);
            let old = slot.update(self.crew.parallel, |old| match old.has(Cell::SETTLED) {
                true => Cell(old.0.min(claim.0)),
                false => claim,
            });
            if !old.has(Cell::SETTLED) {
                won.push(unmove.before);
            }
        });
        won
    }

    /// Takes a move from each of the defender's positions that lead to one of `won`. Returns those
    /// that this settles, and those that it may leave in a haven.
    fn close_in(self, won: Batches) -> [Vec<Houses>; 2] {
        for &houses in won.iter().flatten() {
            let slot = &self.claimant[rank(houses)];
            slot.set(slot.get().without(Cell::RECENT));
        }
        (self.crew.advance)(won.iter().map(|batch| batch.len() as u64).sum());
        let (mut lost, mut weakened, most) = (Vec::new(), Vec::new(), -self.threshold);
        let is_last =
            |cell: Cell| (cell.0 & Cell::MOVES == Cell::ONE_MOVE) & (cell.value() <= most);
        let is_open = |cell: Cell| !cell.has(Cell::SETTLED);
        self.predecessors(&won, self.defender, is_open, |Unmove { before, .. }, slot| {
            let old = slot.update(self.crew.parallel, |old| match is_last(old) {
                true => Cell::settled(most, 0),
                false => Cell(old.0 - Cell::ONE_MOVE),
            });
            if is_last(old) {
                lost.push(before);
            } else if self.game.cycle == Cycle::Own && old.value().max(surplus(before)) <= most {
                weakened.push(before);
            }
        });
        [lost, weakened]
    }

    /// Calls `visit` for each quiet move into `positions` from one whose slot `is_open`.
    #[inline(always)]
    fn predecessors(
        self,
        positions: &Batches,
        slots: &[Slot],
        is_open: impl Fn(Cell) -> bool,
        mut visit: impl FnMut(Unmove, &Slot),
    ) {
        let blank = Unmove { before: Houses { own: 0, other: 0 }, rank: 0, house: 0 };
        let mut found = [blank; GATHERED + MOST_UNMOVES];
        let mut positions = positions.iter().flatten();
        loop {
            let mut count = 0;
            while count < GATHERED
                && let Some(&houses) = positions.next()
            {
                unmoves(houses, self.game.rules, |before, house, is_move| {
                    found[count] = Unmove { before, rank: 0, house };
                    count += usize::from(is_move);
                });
            }
            if count == 0 {
                return;
            }
            found[..count].iter_mut().for_each(|unmove| unmove.rank = rank(unmove.before) as u32);
            let (mut open, mut kept) = ([0u16; GATHERED + MOST_UNMOVES], 0);
            for (index, unmove) in found[..count].iter().enumerate() {
                open[kept] = index as u16;
                kept += usize::from(is_open(slots[unmove.rank as usize].get()));
            }
            for unmove in open[..kept].iter().map(|&index| found[usize::from(index)]) {
                visit(unmove, &slots[unmove.rank as usize]);
            }
        }
    }
}
