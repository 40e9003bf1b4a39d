//! The boxes that the mover can take at once, and the cheapest way to decline the last of them.

use torneio_rules::bits::Bits;

use super::{Boxes, Lines};
use crate::games::dots::coins::Board;

/// What the mover can take in this turn.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Offer {
    /// Every box that he can take without giving up the move.
    pub boxes: Boxes,
    /// The lines that are undrawn once he has.
    pub rest: Lines,
    /// How he can make the opponent move first in the rest. With one, the position is loony.
    pub handout: Option<Handout>,
}

/// A double-dealing move, made after taking all the other boxes on offer.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Handout {
    /// The boxes that it gives away: two, or four where two cannot be left.
    pub boxes: u32,
    /// The line that gives them away.
    pub line: u32,
    /// The lines with which the opponent takes them.
    pub(super) spared: Lines,
}

impl Offer {
    pub(super) fn of(board: &Board<Lines>, free: Lines) -> Offer {
        let (rest, _) = board.take_all(free);
        let boxes = board.coins(free).all() ^ board.coins(rest).all();
        // The boxes on offer form trees, which can be taken from the leaves down to any line. A
        // line with one such box beside it is a root, where two can be left. A line with two, each
        // tied to another, is the middle of four; in a tree with a root, two are cheaper.
        let handout = |line: u32| {
            let beside = board.boxes_beside(line) & boxes;
            let spare = |spared: Lines, coin| {
                let others = board.lines(Boxes::bit(coin)) & (free ^ Lines::bit(line));
                others.any().then(|| spared | Lines::bit(others.lowest()))
            };
            let spared = beside.members().try_fold(0, spare)?;
            Some(Handout { boxes: 2 * beside.count(), line, spared })
        };
        let handout = (free ^ rest).members().filter_map(handout).min_by_key(|found| found.boxes);
        Offer { boxes, rest, handout }
    }
}
