//! When a table's promise holds for a position that has a history.
//!
//! A player who keeps to the stored houses never lowers his floor, and any cycle that he completes
//! so pays at least that floor. History can spoil this in one way only: play may run into an
//! earlier position, and end there. An earlier position is harmless if
//! - he has kept to the stored houses since, for then the cycle is one of his own;
//! - ending there pays him enough; or
//! - no reply to the stored houses leads there, as when its floor is lower than the present one.

use std::collections::HashSet;

use torneio_rules::bits::Bits;
use torneio_rules::ouri::{Cycle, Houses};

use super::Endgames;
use super::entry::{play, surplus};

/// A position, and whether the claimant is to move.
type Node = (Houses, bool);

/// That one player, the claimant, gains at least so much from the board.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub by_mover: bool,
    pub gain: i32,
}

impl Endgames {
    /// Whether the stored houses make good a claim that the floor allows, after the positions
    /// `past`, oldest first. It is `None` if `budget` positions were not enough to tell.
    pub(in crate::games::ouri) fn upholds(
        &self,
        claim: Claim,
        houses: Houses,
        past: &[[u64; 2]],
        budget: usize,
    ) -> Option<bool> {
        let root = (houses, claim.by_mover);
        let dangers = self.dangers(claim.gain, root, past);
        let Some(highest) = dangers.iter().map(|&node| self.floor(node)).max() else {
            return Some(true);
        };
        let (mut seen, mut stack) = (HashSet::from([root]), vec![root]);
        while let Some((houses, claims)) = stack.pop() {
            let stored = claims.then(|| self.entry(houses).house);
            let playable = houses.playable(self.game.rules).members().map(|flag| flag / 8);
            for house in playable.filter(|&house| stored.is_none_or(|stored| stored == house)) {
                let (next, captured, _) = play(houses, house, self.game.rules);
                let node = (next, !claims);
                if captured == 0 && self.floor(node) <= highest && seen.insert(node) {
                    if dangers.contains(&node) {
                        return Some(false);
                    }
                    stack.push(node);
                }
            }
            if seen.len() > budget {
                return None;
            }
        }
        Some(true)
    }

    /// The earlier positions that only a search can show to be harmless.
    fn dangers(&self, gain: i32, root: Node, past: &[[u64; 2]]) -> Vec<Node> {
        let pay = |(houses, claims): Node| match self.game.cycle {
            Cycle::Split => 0,
            Cycle::Own => surplus(if claims { houses } else { houses.turned() }),
        };
        let (floor, mut later, mut kept, mut dangers) = (self.floor(root), root, true, Vec::new());
        for &[own, other] in past.iter().rev() {
            let node @ (houses, claims) = (Houses { own, other }, !later.1);
            if kept && claims {
                let house = self.entry(houses).house;
                kept = house < 6 && play(houses, house, self.game.rules).0 == later.0;
            }
            if !kept && pay(node) < gain && self.floor(node) >= floor {
                dangers.push(node);
            }
            later = node;
        }
        dangers
    }

    fn floor(&self, (houses, claims): Node) -> i32 {
        let value = self.entry(houses).value;
        if claims { value.floor } else { -value.ceiling }
    }
}
