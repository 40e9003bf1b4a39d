//! The virtual connections between two points, each known by its carrier: the empty cells that
//! it needs.

use arrayvec::ArrayVec;
use torneio_rules::hex::Cells;

use super::graph::within;

/// Carriers of which none contains another.
#[derive(Clone, Debug, Default)]
pub(super) struct Carriers<B, const FREELY: usize, const MOST: usize> {
    list: ArrayVec<B, MOST>,
    /// The cells that some carrier avoids.
    avoidable: B,
}

impl<B: Cells, const FREELY: usize, const MOST: usize> Carriers<B, FREELY, MOST> {
    #[inline]
    pub fn clear(&mut self) {
        self.list.clear();
        self.avoidable = B::EMPTY;
    }

    #[inline]
    pub fn list(&self) -> &[B] {
        &self.list
    }

    /// The cells that every carrier needs: all, if there is no carrier.
    #[inline]
    pub fn common(&self) -> B {
        !self.avoidable
    }

    /// Whether one of them needs no more than `carrier` does.
    #[inline]
    pub fn cover(&self, carrier: B) -> bool {
        self.list.iter().any(|&known| within(known, carrier))
    }

    /// Adds a carrier if it is worth having. Beyond the first `FREELY`, that means that it avoids
    /// a cell that all the others need.
    #[inline]
    pub fn offer(&mut self, carrier: B) -> bool {
        let avoids = !within(self.common(), carrier);
        if !avoids && self.cover(carrier) {
            return false;
        }
        let before = self.list.len();
        self.list.retain(|known| !within(carrier, *known));
        let wanted = avoids || self.list.len() < FREELY.max(before);
        let added = wanted && self.list.try_push(carrier).is_ok();
        if added {
            self.avoidable |= !carrier;
        }
        added
    }
}

/// What is known between two points. A *full* connection holds even if the opponent moves first;
/// a *semi* connection needs one move, which is part of its carrier.
#[derive(Clone, Debug, Default)]
pub(super) struct Link<B> {
    pub fulls: Carriers<B, 3, 12>,
    pub semis: Carriers<B, 16, 32>,
    /// Whether it waits for the OR rule.
    pub queued: bool,
}

impl<B: Cells> Link<B> {
    /// The OR rule: semi connections that no one cell of the opponent's can all stop make a full
    /// one. Uses only those that avoid `avoided`. They may all need cells of `captured`, which
    /// then joins the carrier.
    #[inline]
    pub fn or_rule(&self, avoided: B, captured: B) -> Option<B> {
        let usable = || self.semis.list().iter().copied().filter(|&semi| !(semi & avoided).any());
        let all_need = usable().fold(!B::EMPTY, |common, semi| common & semi);
        let mut carrier = if all_need.any() { captured } else { B::EMPTY };
        if !within(all_need, carrier) || (carrier & avoided).any() {
            return None;
        }
        // Greedily, the semi connection that adds fewest cells among those that help.
        let mut common = !carrier;
        while common.any() {
            let helpful = usable().filter(|&semi| !within(common, semi));
            let next = helpful.min_by_key(|&semi| (semi & !carrier).count())?;
            (common, carrier) = (common & next, carrier | next);
        }
        Some(carrier)
    }
}
