//! Nimstring: the same moves, but whoever cannot finish a turn loses, so whoever takes the last box
//! does. Its winner can make the opponent open the first long chain or loop. It counts no boxes,
//! and so says nothing certain about who wins Dots-and-Boxes.

use std::collections::HashMap;
use std::fmt;
use std::hash::BuildHasherDefault;

use torneio_rules::bits::Bits;

use super::keys::{KeyHasher, Keys};
use super::{Boxes, Lines, captures};
use crate::games::dots::coins::Board;

/// The value of a Nimstring position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nimber {
    /// It plays as a Nim heap of this size.
    Heap(u8),
    /// The mover can take or decline boxes on offer, and so wins whatever else is on the board.
    Loony,
}

impl Nimber {
    /// Whether the player to move wins Nimstring.
    pub fn mover_wins(self) -> bool {
        self != Nimber::Heap(0)
    }

    /// The value of independent games side by side, where `None` is an unknown one.
    fn sum(one: Option<Nimber>, other: Option<Nimber>) -> Option<Nimber> {
        match (one, other) {
            (Some(Nimber::Loony), _) | (_, Some(Nimber::Loony)) => Some(Nimber::Loony),
            (Some(Nimber::Heap(a)), Some(Nimber::Heap(b))) => Some(Nimber::Heap(a ^ b)),
            _ => None,
        }
    }
}

/// `*0`, `*3` or `loony`.
impl fmt::Display for Nimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Nimber::Heap(size) => write!(f, "*{size}"),
            Nimber::Loony => f.write_str("loony"),
        }
    }
}

/// Boxes that share no undrawn line with any others.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Region {
    /// Its boxes.
    pub boxes: Boxes,
    /// Its undrawn lines.
    pub lines: Lines,
    /// Its value, unless it was too large for the budget.
    pub value: Option<Nimber>,
}

/// A position as a game of Nimstring.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Nimstring {
    /// The independent regions.
    pub regions: Vec<Region>,
    /// The value of their sum, if it is known.
    pub value: Option<Nimber>,
    /// Every move that wins Nimstring, if the budget sufficed to judge all moves.
    pub winning: Option<Lines>,
    /// The positions that were searched.
    pub positions: u64,
}

impl Nimstring {
    /// Searches at most `budget` positions for each region, and as many again for the moves.
    pub(super) fn of(board: &Board<Lines>, free: Lines, budget: u64) -> Nimstring {
        let (keys, known) = (Keys::new(board), HashMap::default());
        let mut search = Search { board, keys, known, positions: 0, limit: 0 };
        let region = |lines| {
            search.allow(budget);
            Region { boxes: board.coins(lines).all(), lines, value: search.value(lines) }
        };
        let regions: Vec<Region> = regions(board, free).map(region).collect();
        let values = || regions.iter().map(|region| region.value);
        let value = values().fold(Some(Nimber::Heap(0)), Nimber::sum);
        search.allow(budget);
        let is_known = values().all(|value| value.is_some());
        let winning = is_known.then(|| search.winning(free)).flatten();
        Nimstring { regions, value, winning, positions: search.positions }
    }
}

/// The lines of each independent region, in the order of their lowest lines. A move in one region
/// changes no box of another.
fn regions(board: &Board<Lines>, mut free: Lines) -> impl Iterator<Item = Lines> {
    let coins = board.coins(free);
    let mut unseen = coins.all();
    std::iter::from_fn(move || {
        let boxes = board.flood(&coins, board.boxes_beside(free.members().next()?), unseen);
        unseen ^= boxes;
        let region = if unseen.any() { board.lines(boxes) & free } else { free };
        free ^= region;
        Some(region)
    })
}

/// Every `None` here means that the budget or the memory ran out.
struct Search<'a> {
    board: &'a Board<Lines>,
    keys: Keys,
    /// The heaps of connected regions with no box on offer.
    known: HashMap<[u64; 2], u8, BuildHasherDefault<KeyHasher>>,
    positions: u64,
    limit: u64,
}

impl Search<'_> {
    fn allow(&mut self, budget: u64) {
        self.limit = self.positions.saturating_add(budget);
    }

    fn winning(&mut self, free: Lines) -> Option<Lines> {
        let captures = captures(self.board, free);
        free.members().try_fold(0, |winning, line| {
            // After a capture the same player is the mover.
            let wins = self.value(free ^ Lines::bit(line))?.mover_wins() == captures.has(line);
            Some(winning | Lines::from(wins) << line)
        })
    }

    /// Boxes that cannot be declined are worth nothing: taking them leaves the value as it was.
    fn value(&mut self, free: Lines) -> Option<Nimber> {
        match self.board.take_unless_loony(free) {
            Some(rest) => self.heap(rest).map(Nimber::Heap),
            None => Some(Nimber::Loony),
        }
    }

    fn heap(&mut self, free: Lines) -> Option<u8> {
        // Most positions are one known region, and the table says so sooner than a flood fill.
        if let Some(&heap) = self.known.get(&self.keys.of(free)) {
            return Some(heap);
        }
        regions(self.board, free).try_fold(0, |sum, region| Some(sum ^ self.region(region)?))
    }

    fn region(&mut self, region: Lines) -> Option<u8> {
        let key = self.keys.of(region);
        if let Some(&heap) = self.known.get(&key) {
            return Some(heap);
        }
        if self.positions == self.limit {
            return None;
        }
        self.positions += 1;
        // A heap is at most its number of lines, so an option's is below 128.
        let mut options = 0u128;
        let sacrifices = self.board.lines(self.board.coins(region).links);
        for line in region.members() {
            let after = region ^ Lines::bit(line);
            let rest = if sacrifices.has(line) {
                self.board.take_unless_loony(after)
            } else {
                Some(after)
            };
            // A loony move loses in every sum, and so is no option.
            if let Some(rest) = rest {
                options |= 1 << self.heap(rest)?;
            }
        }
        let heap = options.trailing_ones() as u8;
        self.known.try_reserve(1).ok()?;
        self.known.insert(key, heap);
        Some(heap)
    }
}
