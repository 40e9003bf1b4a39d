//! A node's counts and links, as they stood at one moment.

use std::ops::Range;

use torneio_rules::{Outcome, Seat, Step};

/// What is known for certain of a step, for the player who takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Proof {
    Loss = 1,
    Draw = 2,
    Win = 3,
}

impl Proof {
    pub(crate) fn of(outcome: Outcome, chooser: Seat) -> Proof {
        [Proof::Loss, Proof::Draw, Proof::Win][(outcome.sign(chooser) + 1) as usize]
    }

    pub(crate) fn outcome(self, chooser: Seat) -> Outcome {
        Outcome::by_lead(chooser, self as i32 - Proof::Draw as i32)
    }
}

/// The part of a node that is read only when the search passes through it. It is a copy, which
/// later changes to the tree do not reach.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub visits: u32,
    /// The sum of the chooser's rewards, where a win is 2, a draw 1 and a loss 0. It is unused in a
    /// tree that keeps estimates.
    pub reward: u32,
    /// One word, so that a node's children and what is proven of it always change together.
    ///
    /// | Bits | Hold |
    /// |---|---|
    /// | 0 to 30 | The index of the first child |
    /// | 31 | Whether the game's analysis has been asked for |
    /// | 32 to 47 | The step |
    /// | 48 to 60 | The number of children |
    /// | 61 | Whether the children include a best step for certain, so that no more will come |
    /// | 62, 63 | The [`Proof`], or zero |
    pub(super) link: u64,
}

/// The most nodes in a tree.
pub(super) const MOST_NODES: usize = (1 << 31) - (1 << 16);
/// The most children of a node.
pub(crate) const MOST_CHILDREN: usize = (1 << 13) - 1;

const FIRST_CHILD: u64 = (1 << 31) - 1;
pub(super) const ANALYSED: u64 = 1 << 31;
const STEP_SHIFT: u32 = 32;
const WIDTH_SHIFT: u32 = 48;
const COMPLETE: u64 = 1 << 61;
const PROOF_SHIFT: u32 = 62;
const CHILDREN: u64 = FIRST_CHILD | (MOST_CHILDREN as u64) << WIDTH_SHIFT | COMPLETE;

impl Node {
    #[inline]
    pub fn step(&self) -> Step {
        Step((self.link >> STEP_SHIFT) as u16)
    }

    #[inline]
    pub fn children(&self) -> Range<usize> {
        let first = (self.link & FIRST_CHILD) as usize;
        first..first + ((self.link >> WIDTH_SHIFT) as usize & MOST_CHILDREN)
    }

    #[inline]
    pub fn has_all_children(&self) -> bool {
        self.link & COMPLETE != 0
    }

    #[inline]
    pub fn is_analysed(&self) -> bool {
        self.link & ANALYSED != 0
    }

    #[inline]
    pub fn proof(&self) -> Option<Proof> {
        match self.link >> PROOF_SHIFT {
            0 => None,
            1 => Some(Proof::Loss),
            2 => Some(Proof::Draw),
            _ => Some(Proof::Win),
        }
    }
}

/// The link of a node that has no children.
#[inline]
pub(super) fn leaf(step: Step) -> u64 {
    u64::from(step.0) << STEP_SHIFT
}

#[inline]
pub(super) fn with_children(link: u64, block: &Range<usize>, complete: bool) -> u64 {
    let width = (block.len() as u64) << WIDTH_SHIFT;
    link & !CHILDREN | block.start as u64 | width | if complete { COMPLETE } else { 0 }
}

#[inline]
pub(super) fn with_proof(link: u64, proof: Option<Proof>) -> u64 {
    link & !(3 << PROOF_SHIFT) | proof.map_or(0, |proof| proof as u64) << PROOF_SHIFT
}

/// Whether two links of one node have the same children and the same proof.
#[inline]
pub(super) fn agree(one: u64, other: u64) -> bool {
    (one ^ other) & !ANALYSED == 0
}
