//! Perfect play for the agents, once every line left gives something away.

use std::collections::HashMap;

use torneio_rules::Key;
use torneio_rules::bits::Bits;

use super::coins::Board;
use super::shape::GraphHasher;
use super::values::Values;

/// The graphs that one question may visit: some milliseconds' work.
const MOST_GRAPHS: usize = 5000;

/// The chain analyzer as an agent uses it.
#[derive(Clone, Debug)]
pub(super) struct Endgames<B> {
    board: Board<B>,
    hasher: GraphHasher,
    values: Values,
    /// Emptied for each question, so that an answer never depends on those before it.
    known: HashMap<Key, i32>,
}

impl<B: Bits> Endgames<B> {
    pub fn new(board: Board<B>) -> Self {
        Endgames { board, hasher: GraphHasher::new(), values: Values::new(), known: HashMap::new() }
    }

    /// The mover's net boxes from here on, if only chains and loops are left.
    #[inline]
    pub fn formula(&mut self, free: B) -> Option<i32> {
        let coins = self.board.coins(free);
        (!coins.joints.any()).then(|| self.values.without_joints(&self.board, &coins))
    }

    /// A best line and the mover's net boxes from here on, if no safe line is left and the joints
    /// are few enough to search.
    pub fn best_line(&mut self, free: B) -> Option<(u32, i32)> {
        let coins = self.board.coins(free);
        let opened = self.board.lines(self.board.flood(&coins, coins.loose, coins.links));
        if self.board.safe_lines(&coins, free & !opened).any() {
            return None;
        }
        self.known.clear();
        self.search(free)
    }

    fn search(&mut self, free: B) -> Option<(u32, i32)> {
        let (coins, mut lines) = (self.board.coins(free), Vec::new());
        self.board.candidate_lines(&coins, free, |line, _| lines.push(line));
        let mut best = None;
        for line in lines {
            let next = free ^ B::bit(line);
            let (taken, rest) = (coins.count() - self.board.coins(next).count(), self.value(next)?);
            let value = if taken > 0 { taken + rest } else { -rest };
            if best.is_none_or(|(_, most)| value > most) {
                best = Some((line, value));
            }
        }
        best
    }

    fn value(&mut self, free: B) -> Option<i32> {
        if let Some(value) = self.formula(free) {
            return Some(value);
        }
        let key = self.hasher.key(&self.board, &self.board.coins(free));
        if let Some(&value) = self.known.get(&key) {
            return Some(value);
        }
        let (_, value) = self.search(free).filter(|_| self.known.len() < MOST_GRAPHS)?;
        self.known.insert(key, value);
        Some(value)
    }
}
