//! Exact values of positions that have come down to chains and loops.

use arrayvec::ArrayVec;
use torneio_rules::Key;
use torneio_rules::bits::Bits;

use super::coins::{Board, Coins};
use super::endgame::{self, Part};

/// A hash of one part. The sum over several does not depend on their order or their places.
#[inline]
pub(super) fn part_key(part: Part) -> u128 {
    match part {
        Part::Chain(coins) => Key::stable(&(2 * u64::from(coins))).0,
        Part::Loop(coins) => Key::stable(&(2 * u64::from(coins) + 1)).0,
    }
}

const SLOTS: usize = 1 << 10;

/// The endgame formula, behind a small cache.
#[derive(Clone, Debug)]
pub(super) struct Values(Vec<(u128, i32)>);

impl Values {
    pub fn new() -> Values {
        // The key of no parts is zero, and so is their value.
        Values(vec![(0, 0); SLOTS])
    }

    /// The net coins of the player who must open one of the runs in `links`, which touch nothing.
    #[inline]
    pub fn of_opening<B: Bits>(&mut self, board: &Board<B>, coins: &Coins, links: u64) -> i32 {
        let parts = || board.runs(coins, links).map(|run| board.part(coins, run));
        let key = parts().fold(0u128, |sum, part| sum.wrapping_add(part_key(part)));
        let slot = key as usize % SLOTS;
        if self.0[slot].0 != key {
            self.0[slot] = (key, -endgame::value(&parts().collect::<ArrayVec<Part, 64>>()));
        }
        self.0[slot].1
    }

    /// The mover's net coins from here on, in a position without joints.
    #[inline]
    pub fn without_joints<B: Bits>(&mut self, board: &Board<B>, coins: &Coins) -> i32 {
        let opened = board.flood(coins, coins.loose, coins.links);
        let then = self.of_opening(board, coins, coins.links & !opened);
        // Declining costs two coins of a chain that is open at one end, or four of one that is
        // open at both.
        let price = |run: u64| match ((run & coins.loose).count(), run.count()) {
            (1, 2..) => Some(2),
            (2, 4..) => Some(4),
            _ => None,
        };
        let declined = board.runs(coins, opened).filter_map(price).min().map(|p| -2 * p - then);
        opened.count() as i32 + declined.map_or(then, |declined| declined.max(then))
    }
}
