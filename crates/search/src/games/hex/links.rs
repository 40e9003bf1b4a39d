//! The virtual connections between two points, each known by its carrier: the empty cells that
//! it needs.

use torneio_rules::hex::Cells;

use super::graph::within;
use crate::hardware::kernel::count;

/// Carriers are compared so many at a time, without a branch for each.
const LANES: usize = 4;

/// Carriers of which none contains another. The fields keep their order, so that a short list lies in
/// one cache line.
#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Carriers<B, const FREELY: usize, const MOST: usize> {
    common: B,
    len: usize,
    /// Those from `len` on hold the set of all cells, which covers no smaller carrier.
    slots: [B; MOST],
}

impl<B: Cells, const FREELY: usize, const MOST: usize> Carriers<B, FREELY, MOST> {
    fn new() -> Self {
        Carriers { common: !B::EMPTY, len: 0, slots: [!B::EMPTY; MOST] }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.slots[..LANES].fill(!B::EMPTY);
        if self.len > LANES {
            self.slots.fill(!B::EMPTY);
        }
        (self.common, self.len) = (!B::EMPTY, 0);
    }

    #[inline(always)]
    pub fn list(&self) -> &[B] {
        &self.slots[..self.len]
    }

    /// The cells that every carrier needs: all, if there is no carrier.
    #[inline(always)]
    pub fn common(&self) -> B {
        self.common
    }

    /// Whether a carrier, or one of the unused slots that fill up their lanes, passes `test`.
    #[inline(always)]
    fn any(&self, test: impl Fn(B) -> bool) -> bool {
        let mut found = false;
        for (index, lanes) in self.slots.as_chunks::<LANES>().0.iter().enumerate() {
            found = lanes.iter().fold(found, |found, &known| found | test(known));
            if LANES * (index + 1) >= self.len {
                break;
            }
        }
        found
    }

    /// Whether one of them needs no more than `carrier` does.
    #[inline(always)]
    pub fn cover(&self, carrier: B) -> bool {
        self.any(|known| within(known, carrier))
    }

    /// Adds a carrier if it is worth having. Beyond the first `FREELY`, that means that it avoids
    /// a cell that all the others need.
    #[inline(always)]
    pub fn offer(&mut self, carrier: B) -> bool {
        if self.cover(carrier) {
            return false;
        }
        // A carrier that makes others needless always takes their place.
        if self.any(|known| within(carrier, known) & (known != !B::EMPTY)) {
            let mut kept = 0;
            for index in 0..self.len {
                let known = std::mem::replace(&mut self.slots[index], !B::EMPTY);
                let stays = !within(carrier, known);
                self.slots[kept] = if stays { known } else { !B::EMPTY };
                kept += usize::from(stays);
            }
            self.len = kept;
        } else if (self.len >= FREELY) & within(self.common, carrier) | (self.len == MOST) {
            return false;
        }
        self.slots[self.len] = carrier;
        self.len += 1;
        self.common &= carrier;
        true
    }
}

/// What is known between two points. A *full* connection holds even if the opponent moves first;
/// a *semi* connection needs one move, which is part of its carrier.
#[derive(Clone, Debug)]
pub(super) struct Link<B> {
    pub fulls: Carriers<B, 3, 12>,
    pub semis: Carriers<B, 16, 32>,
    /// Whether it waits for the OR rule.
    pub queued: bool,
}

impl<B: Cells> Link<B> {
    pub fn new() -> Self {
        Link { fulls: Carriers::new(), semis: Carriers::new(), queued: false }
    }

    /// The OR rule: semi connections that no one cell of the opponent's can all stop make a full
    /// one. Uses only those that avoid `avoided`. They may all need cells of `captured`, which
    /// then joins the carrier.
    #[inline(always)]
    pub fn or_rule(&self, avoided: B, captured: B) -> Option<B> {
        let semis = self.semis.list();
        let usable = |semi: B| if (semi & avoided).any() { !B::EMPTY } else { semi };
        let all_need = semis.iter().fold(!B::EMPTY, |common, &semi| common & usable(semi));
        let mut carrier = if all_need.any() { captured } else { B::EMPTY };
        if !within(all_need, carrier) || (carrier & avoided).any() {
            return None;
        }
        // Greedily, the semi connection that adds fewest cells among those that help.
        let mut common = !carrier;
        while common.any() {
            // From the top: whether it is useless, the cells that it adds, and its index in five bits.
            let mut best = u32::MAX;
            for (index, &semi) in (0..).zip(semis) {
                let is_useless = (semi & avoided).any() | within(common, semi);
                best = best.min(u32::from(is_useless) << 16 | count(semi & !carrier) << 5 | index);
            }
            let next = (best >> 16 == 0).then(|| semis[best as usize % 32])?;
            (common, carrier) = (common & next, carrier | next);
        }
        Some(carrier)
    }
}

#[cfg(test)]
mod tests {
    use torneio_rules::Dice;

    use super::*;

    #[test]
    fn carriers_are_those_of_a_plain_list() {
        let (mut dice, mut carriers, mut longest) = (Dice::new(1), Carriers::<u64, 6, 8>::new(), 0);
        for _ in 0..300 {
            let mut plain: Vec<u64> = Vec::new();
            carriers.clear();
            for _ in 0..dice.below(40) {
                let carrier = (dice.word() | dice.word()) & 0xfff;
                let common = plain.iter().fold(!0, |common, known| common & known);
                let (is_covered, before) =
                    (plain.iter().any(|&it| within(it, carrier)), plain.len());
                plain.retain(|&known| is_covered || !within(carrier, known));
                let is_wanted = plain.len() < before.max(6) || !within(common, carrier);
                let is_added = !is_covered && is_wanted && plain.len() < 8;
                plain.extend(is_added.then_some(carrier));
                assert_eq!((carriers.common(), carriers.cover(carrier)), (common, is_covered));
                assert_eq!((carriers.offer(carrier), carriers.list()), (is_added, &plain[..]));
                longest = longest.max(plain.len());
            }
        }
        assert_eq!(longest, 8);
    }

    #[test]
    fn the_or_rule_needs_semi_connections_with_no_cell_in_common() {
        let (mut dice, mut found) = (Dice::new(2), 0);
        for _ in 0..2000 {
            let mut link = Link::<u64>::new();
            (0..dice.below(12))
                .for_each(|_| _ = link.semis.offer(dice.word() & 0x3ff | 1 << dice.below(10)));
            let (avoided, captured) = (dice.word() & 1, dice.word() & 6);
            let all_need = |cells: u64| {
                let usable = link.semis.list().iter().filter(|&&semi| within(semi, cells));
                usable.fold(!0, |common, semi| common & semi)
            };
            let carrier = link.or_rule(avoided, captured);
            assert_eq!(carrier.is_some(), within(all_need(!avoided), captured));
            if let Some(carrier) = carrier {
                assert!(within(all_need(carrier), captured & carrier) && carrier & avoided == 0);
                found += 1;
            }
        }
        assert!(found > 500);
    }
}
