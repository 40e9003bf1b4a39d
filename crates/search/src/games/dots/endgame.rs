//! The exact value of an endgame of independent chains and loops, in closed form.
//!
//! The mover must open a part. Values are net boxes for the other player, who is *in control*.
//! The controlled value is Berlekamp's; the exact value of long parts follows Allcock's theorem.

use std::fmt;

/// A run of boxes that each have two sides left, and that no other box depends on.
///
/// A chain has at least one box, and a loop an even number from four. The boxes of all the parts
/// of one endgame must fit an `i32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    /// So many boxes, from the border to the border.
    Chain(u32),
    /// So many boxes in a ring.
    Loop(u32),
}

impl Part {
    /// The number of boxes.
    pub fn boxes(self) -> u32 {
        let (Part::Chain(boxes) | Part::Loop(boxes)) = self;
        boxes
    }

    /// The boxes that a player leaves to keep control once the part is opened. A short chain has
    /// none, as it can be opened so that they cannot be left: for two boxes, down the middle.
    pub fn handout(self) -> Option<u32> {
        match self {
            Part::Chain(..=2) => None,
            Part::Chain(_) => Some(2),
            Part::Loop(_) => Some(4),
        }
    }

    /// The controller's net boxes if this part is opened and the others have the value `rest`.
    pub fn opened(self, rest: i32) -> i32 {
        let boxes = self.boxes() as i32;
        let take_all = boxes - rest;
        self.handout().map_or(take_all, |left| take_all.max(boxes - 2 * left as i32 + rest))
    }
}

/// `3` for a chain, `4L` for a loop.
impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Part::Chain(boxes) => write!(f, "{boxes}"),
            Part::Loop(boxes) => write!(f, "{boxes}L"),
        }
    }
}

/// The net boxes under best play for the player who is not to move, with the parts in any order.
pub fn value(parts: &[Part]) -> i32 {
    PartCounts::of(parts.iter().copied()).value()
}

/// The controller's net boxes if he keeps control until the last part, or until only 3-chains
/// remain after a loop. It never exceeds the [`value`]. With a short chain there is none, because
/// control then changes hands whatever he does.
pub fn controlled_value(parts: &[Part]) -> Option<i32> {
    let counts = PartCounts::of(parts.iter().copied());
    (counts.ones + counts.twos == 0).then(|| counts.controlled_value())
}

/// The [`value`] of what is left without one part equal to `gone`, which must be among `parts`.
pub fn value_without(parts: &[Part], gone: Part) -> i32 {
    let place = parts.iter().position(|&part| part == gone);
    let others = parts.iter().enumerate().filter(|&(index, _)| Some(index) != place);
    PartCounts::of(others.map(|(_, &part)| part)).value()
}

/// Every kind of part that is best to open: chains and then loops, shortest first.
pub fn best_to_open(parts: &[Part]) -> Vec<Part> {
    let (best, mut kinds) = (value(parts), parts.to_vec());
    kinds.sort_unstable();
    kinds.dedup();
    kinds.retain(|&part| part.opened(value_without(parts, part)) == best);
    kinds
}

/// All that the value depends on. Only `ones` and `twos` count short chains.
#[derive(Default)]
struct PartCounts {
    ones: i32,
    twos: i32,
    boxes: i32,
    chains: i32,
    threes: i32,
    loops: i32,
    four_loops: i32,
}

impl PartCounts {
    fn of(parts: impl Iterator<Item = Part>) -> PartCounts {
        let mut counts = PartCounts::default();
        for part in parts {
            match part {
                Part::Chain(0) => {}
                Part::Chain(1) => counts.ones += 1,
                Part::Chain(2) => counts.twos += 1,
                Part::Chain(boxes) => {
                    counts.boxes += boxes as i32;
                    counts.chains += 1;
                    counts.threes += i32::from(boxes == 3);
                }
                Part::Loop(boxes) => {
                    counts.boxes += boxes as i32;
                    counts.loops += 1;
                    counts.four_loops += i32::from(boxes == 4);
                }
            }
        }
        counts
    }

    /// The players give each other the short chains in turn, shortest first, so equal pairs cancel.
    /// By induction on the parts, opening a long one sooner is never better: it leaves the
    /// opponent the choice of who opens next.
    fn value(&self) -> i32 {
        let long = self.long_value();
        match (self.ones % 2, self.twos % 2) {
            (0, 0) => long,
            (1, 0) => 1 - long,
            (0, _) => 2 - long,
            _ => long - 1,
        }
    }

    fn controlled_value(&self) -> i32 {
        // What the controller saves by not handing out boxes at the very end.
        let terminal_bonus = match (self.chains, self.loops) {
            (0, 0) => 0,
            (0, _) => 8,
            (chains, 1..) if chains == self.threes => 6,
            _ => 4,
        };
        self.boxes - 4 * self.chains - 8 * self.loops + terminal_bonus
    }

    fn long_value(&self) -> i32 {
        let PartCounts { boxes, threes, four_loops, .. } = *self;
        let controlled = self.controlled_value();
        if controlled >= 2 || boxes == 0 {
            return controlled;
        }
        let is_loop_and_two_threes = boxes == 10 && threes == 2;
        if controlled == 0 && four_loops > 0 && !is_loop_and_two_threes {
            return 0;
        }
        if threes >= 2 || threes == 1 && boxes % 4 != 3 {
            return 2 - boxes % 2;
        }
        // Each 4-loop turns a value v into |v − 4|.
        if controlled + 4 * four_loops >= 2 {
            return 4 - (controlled.rem_euclid(8) - 4).abs();
        }
        let without_four_loops = [4, 3, 2, 3][boxes as usize % 4];
        if four_loops % 2 == 0 { without_four_loops } else { 4 - without_four_loops }
    }
}
