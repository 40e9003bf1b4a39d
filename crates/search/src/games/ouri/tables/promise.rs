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

#[cfg(test)]
mod tests {
    use torneio_rules::Dice;
    use torneio_rules::ouri::{Ouri, Rules};

    use super::*;

    /// Where play leads without a capture, if only this house or else any may be played.
    fn quiet_moves(game: Ouri, houses: Houses, only: Option<u32>) -> Vec<Houses> {
        let playable = houses.playable(game.rules).members().map(|flag| flag / 8);
        let allowed = playable.filter(|&house| only.is_none_or(|only| only == house));
        let played = allowed.map(|house| play(houses, house, game.rules));
        played.filter(|&(_, captured, _)| captured == 0).map(|(next, ..)| next).collect()
    }

    /// The least that the claimant gets, if he keeps to the stored houses and play ends in `past`.
    fn worst_ending(tables: &Endgames, root: Node, past: &[Node]) -> Option<i32> {
        let (mut seen, mut stack) = (HashSet::from([root]), vec![root]);
        while let Some((houses, claims)) = stack.pop() {
            let stored = claims.then(|| tables.entry(houses).house);
            let nodes =
                quiet_moves(tables.game, houses, stored).into_iter().map(|it| (it, !claims));
            stack.extend(nodes.filter(|&node| seen.insert(node) && !past.contains(&node)));
        }
        let pay = |&(houses, claims): &Node| match (tables.game.cycle, claims) {
            (Cycle::Split, _) => 0,
            (Cycle::Own, true) => surplus(houses),
            (Cycle::Own, false) => -surplus(houses),
        };
        past.iter().filter(|node| seen.contains(node)).map(pay).min()
    }

    /// A wrong promise seldom changes who wins, so an audit of whole games needs long to show one.
    #[test]
    fn an_upheld_promise_leads_to_no_earlier_position_that_pays_less() {
        let mut dice = Dice::new(8);
        for cycle in [Cycle::Own, Cycle::Split] {
            let tables = Endgames::in_memory(Ouri { rules: Rules::Cnjm, cycle }, 6);
            let (mut upheld, mut refused) = (0, 0);
            for _ in 0..10_000 {
                let mut counts = [0; 12];
                (0..3 + dice.below(4)).for_each(|_| counts[dice.below(12) as usize] += 1);
                let (mut root, mut past) =
                    ((Houses::from_counts(counts), dice.below(2) == 0), vec![]);
                for _ in 0..dice.below(40) {
                    let mut onward = quiet_moves(tables.game, root.0, None);
                    onward.retain(|&next| !past.contains(&(next, !root.1)));
                    if !onward.is_empty() {
                        past.push(root);
                        root = (onward[dice.below(onward.len() as u32) as usize], !root.1);
                    }
                }
                let value = tables.entry(root.0).value;
                let gain = if root.1 { value.floor } else { value.turned().floor };
                let words: Vec<_> = past.iter().map(|(it, _)| [it.own, it.other]).collect();
                let claim = Claim { by_mover: root.1, gain };
                let [hurried, answer] =
                    [1, 1 << 20].map(|it| tables.upholds(claim, root.0, &words, it));
                assert!(hurried.is_none() || hurried == answer, "{root:?} after {past:?}");
                if answer.unwrap() {
                    let worst = worst_ending(&tables, root, &past);
                    assert!(worst.is_none_or(|pay| pay >= gain), "{root:?} after {past:?}");
                    upheld += u32::from(worst.is_some());
                } else {
                    refused += 1;
                }
            }
            assert!(upheld > 50 && refused > 5, "{cycle:?}: {upheld} and {refused}");
        }
    }
}
