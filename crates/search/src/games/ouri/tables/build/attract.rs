//! Settling, layer by layer, all positions from which the claimant can force his way to settled ones.
//!
//! Each stored house leads to an earlier layer, so following the houses makes progress. Among the
//! houses that lead to the same layer the lowest is kept, whichever thread comes first.

use torneio_rules::bits::Bits;
use torneio_rules::ouri::{Cycle, Houses};

use super::cell::{Cell, Slot};
use super::unmove::unmoves;
use super::{Batches, Contest};
use crate::games::ouri::tables::control::{Control, SPAN};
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

/// Calls `visit` with each item that passes `test`, and its index. Few do, so the tests are made
/// 64 at a time, in a form that compiles to vector instructions.
#[inline(always)]
pub(super) fn sift<T>(
    items: &mut [T],
    test: impl Fn(&mut T) -> bool,
    mut visit: impl FnMut(usize, &mut T),
) {
    /// Multiplying by this gathers the lowest bits of a word's bytes in its top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    for (first, group) in (0..).step_by(64).zip(items.chunks_mut(64)) {
        let mut flags = [0u8; 64];
        flags.iter_mut().zip(&mut *group).for_each(|(flag, item)| *flag = test(item).into());
        let bytes = |index| u64::from_le_bytes(flags.as_chunks().0[index]).wrapping_mul(GATHER);
        let passed = u64::from_le_bytes(std::array::from_fn(|index| (bytes(index) >> 56) as u8));
        for offset in passed.members().map(|bit| bit as usize) {
            visit(first + offset, &mut group[offset]);
        }
    }
}

/// Settles the positions in which a capture, or the end, gives the mover exactly `value`: the
/// claimant's at once, and the defender's if he has no quiet move left.
pub(super) fn settle_by_exits(
    slots: &mut [Slot],
    seeds: u32,
    (value, claims): (i32, bool),
    control: Control,
) -> Batches {
    let mask = Cell::VALUE | Cell::SETTLED | if claims { 0 } else { Cell::MOVES };
    let wanted = Cell::new(value, 0, 0).0;
    control.each(slots.chunks_mut(SPAN).enumerate(), |(task, slots)| {
        let mut found = Vec::new();
        let is_due = |slot: &mut Slot| slot.get_alone().0 & mask == wanted;
        sift(slots, is_due, |offset, slot| {
            slot.set(slot.get().with(Cell::SETTLED));
            found.push(unrank(seeds, task * SPAN + offset));
        });
        found.shrink_to_fit();
        found
    })
}

impl Contest<'_> {
    /// Settles all that follows from `layer`. Returns the defender's positions that lost a move
    /// and might now lie in a haven.
    pub(super) fn attract(self, mut layer: Layer) -> Batches {
        let mut changed = Vec::new();
        loop {
            let tasks = regrouped(std::mem::take(&mut layer.defender));
            layer.claimant.extend(self.control.each(tasks, |task| self.claim(task)));
            let tasks = regrouped(std::mem::take(&mut layer.claimant));
            if tasks.is_empty() {
                return changed;
            }
            for [settled, weakened] in self.control.each(tasks, |task| self.close_in(task)) {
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
            let old = slot.update(self.control.is_parallel(), |old| match old.has(Cell::SETTLED) {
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
        (self.control.advance)(won.iter().map(|batch| batch.len() as u64).sum());
        let (mut lost, mut weakened, most) = (Vec::new(), Vec::new(), -self.threshold);
        let is_last =
            |cell: Cell| (cell.0 & Cell::MOVES == Cell::ONE_MOVE) & (cell.value() <= most);
        let is_open = |cell: Cell| !cell.has(Cell::SETTLED);
        self.predecessors(&won, self.defender, is_open, |Unmove { before, .. }, slot| {
            let old = slot.update(self.control.is_parallel(), |old| match is_last(old) {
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
