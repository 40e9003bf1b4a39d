//! A position in Berlekamp's terms: chains, loops and joints, loony moves, the long-chain rule,
//! Nimstring values, and the exact end of an endgame.

mod finish;
mod keys;
mod nimstring;
mod offer;
mod runs;
mod strings;

use torneio_rules::bits::Bits;
use torneio_rules::dots::Lattice;

pub use finish::Finish;
pub use nimstring::{Nimber, Nimstring, Region};
pub use offer::{Handout, Offer};
pub use runs::Run;
pub use strings::{Boxes, Lines};

use super::endgame::Part;
use strings::Strings;

/// All that the theory says about a position.
///
/// Chains, loops and joints are those that remain once the boxes on offer are taken.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The numbering of lines and boxes.
    pub lattice: Lattice,
    /// What the mover can take.
    pub offer: Offer,
    /// Chains and then loops, shortest first.
    pub runs: Vec<Run>,
    /// The boxes with three or four sides left.
    pub joints: Boxes,
    /// The legal moves by kind.
    pub moves: Moves,
    /// The long-chain rule.
    pub rule: LongChainRule,
    /// Who can get control.
    pub nimstring: Nimstring,
    /// Best play, if the game goes on and no joint remains.
    pub finish: Option<Finish>,
}

/// The legal moves. Each is of exactly one kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Moves {
    /// They close a box.
    pub captures: Lines,
    /// They leave the opponent nothing to take.
    pub safe: Lines,
    /// They leave boxes, which the opponent cannot use to choose who moves next.
    pub sacrifices: Lines,
    /// They leave boxes that the opponent may take, or decline with a handout.
    pub loony: Lines,
}

/// The long-chain rule, counted from this position, so that it holds after any earlier play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LongChainRule {
    /// The chains of three boxes or more so far. Loops do not count.
    pub long_chains: u32,
    /// Whether the mover wants an odd number of them in the end. The opponent wants the other.
    pub mover_wants_odd: bool,
    /// What follows.
    pub control: Control,
}

/// Whom the long-chain rule gives control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// The count is final, and suits the mover.
    Mover,
    /// The count is final, and suits the opponent.
    Opponent,
    /// Joints remain, so the count can change.
    TooEarly,
    /// The mover can take all or decline, whatever the count.
    Loony,
    /// No long chain or loop is left or can form, so there is nothing to control.
    NothingLong,
}

impl Analysis {
    /// Analyzes the position with the lines `free` undrawn, on the lattice of a game. Nimstring
    /// searches at most `budget` positions for each region, and as many again to judge the moves.
    pub fn of(lattice: Lattice, free: Lines, budget: u64) -> Analysis {
        let strings = &Strings::new(lattice);
        let offer = Offer::of(strings, free);
        let runs = runs::runs(strings, offer.rest);
        let joints = strings.boxes(offer.rest, |sides| sides > 2);
        Analysis {
            moves: Moves::of(strings, free),
            rule: LongChainRule::of(strings, offer, &runs, joints),
            nimstring: Nimstring::of(lattice, strings, free, budget),
            finish: (joints == 0).then(|| Finish::of(strings, free, offer, &runs)).flatten(),
            lattice,
            offer,
            runs,
            joints,
        }
    }
}

impl Moves {
    fn of(strings: &Strings, free: Lines) -> Moves {
        let mut moves = Moves { captures: strings.captures(free), ..Moves::default() };
        for line in (free ^ moves.captures).members() {
            let after = free ^ Lines::bit(line);
            let kind = match strings.settle(after) {
                None => &mut moves.loony,
                Some(rest) if rest == after => &mut moves.safe,
                Some(_) => &mut moves.sacrifices,
            };
            *kind |= Lines::bit(line);
        }
        moves
    }
}

impl LongChainRule {
    fn of(strings: &Strings, offer: Offer, runs: &[Run], joints: Boxes) -> LongChainRule {
        let is_long_chain = |run: &&Run| matches!(run.part, Part::Chain(3..));
        let long_chains = runs.iter().filter(is_long_chain).count() as u32;
        // The move passes (lines − boxes + double-crosses) more times. Under control there is one
        // double-cross for each long chain and two for each loop, less one at the end, and the
        // controller has the last turn.
        let lines_and_boxes = offer.rest.count() + strings.open(offer.rest).count();
        let mover_wants_odd = lines_and_boxes.is_multiple_of(2);
        let control = match () {
            () if offer.handout.is_some() => Control::Loony,
            () if joints.any() => Control::TooEarly,
            () if runs.iter().all(|run| run.part.handout().is_none()) => Control::NothingLong,
            () if mover_wants_odd == (long_chains % 2 == 1) => Control::Mover,
            () => Control::Opponent,
        };
        LongChainRule { long_chains, mover_wants_odd, control }
    }
}
